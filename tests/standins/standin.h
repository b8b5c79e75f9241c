// What the stand-ins share: checks on their caller, and failures on demand.
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition)                                                                       \
  do {                                                                                           \
    if (!(condition)) {                                                                          \
      fprintf(stderr, "stand-in: %s:%d: the caller broke %s\n", __func__, __LINE__, #condition); \
      abort();                                                                                   \
    }                                                                                            \
  } while (0)

// Fails the nth call from now, or none for 0, and returns the name of the last one that was failed.
// STANDIN_FAIL=n does the same from the start.
const char *standin_fail_call(long n);

// The number of objects that the caller has yet to release.
long standin_live_objects(void);

#pragma GCC visibility push(hidden)
extern _Atomic long live_objects;
bool fails_now(const char *function);
#pragma GCC visibility pop
