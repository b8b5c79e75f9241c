// The state of error handling, which is in C so that it works where Go cannot run.
#pragma once

#include "../boundary/boundary.h"

enum { CEEDGO_MESSAGE_SIZE = 4096 };

// This thread's buffer, in which Go leaves the message of the error that it returns.
CEEDGO_HIDDEN char *ceedgo_message(void);

// The live Ceed behind the first of some addresses that has one, or NULL.
CEEDGO_HIDDEN struct Ceed_private *ceedgo_ceed_of(const void *const *handles, size_t count);

// Give the slot of a Ceed its handler, and take it away. The first fails if memory has run out.
CEEDGO_HIDDEN bool ceedgo_start_ceed(ceedgo_slot *slot);
CEEDGO_HIDDEN void ceedgo_end_ceed(ceedgo_slot *slot);
