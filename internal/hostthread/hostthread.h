// Running the host's code, and arithmetic on its data, from inside a call that it made.
#pragma once

#include <stdint.h>

#pragma GCC visibility push(hidden)

// Returns work(argument), run under the floating-point traps, rounding and flush-to-zero mode with which the host
// called us. The host sees the flags that it raises, so work must compute nothing from padding. This costs a few
// nanoseconds, or some tens if the host traps: give it a whole job, and not one QFunction call.
//
// Inside work, a backtrace leads to the host's call, and the library may be called again.
int ceedgo_run_as_host(int (*work)(void *), void *argument);

// The same for a function of up to four integers or pointers.
int ceedgo_call_host(void *function, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d);
#define CEEDGO_CALL_HOST(function, a, b, c, d) \
  ceedgo_call_host((void *)(function), (uintptr_t)(a), (uintptr_t)(b), (uintptr_t)(c), (uintptr_t)(d))

#pragma GCC visibility pop
