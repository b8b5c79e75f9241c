#pragma once

// Returns the exit status of a command, which no shell reads. Its output goes to the file `log`.
__attribute__((visibility("hidden"))) int ceedgo_run_unnoticed(char *const *arguments, char *const *environment,
                                                               const char *log);
