// The count of background jobs, which holds up the process's exit.
#pragma once

#include <stdbool.h>

// Counts one more job, unless there are `limit` already.
bool background_enter(int limit);
void background_leave(void);

// Returns once no library is being loaded. A host that calls us from a constructor holds the loader's lock, and would
// wait for ever for a job that had started and then needed it.
void background_await_loader(void);
