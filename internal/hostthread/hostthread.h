// Running the host's code, and arithmetic on its data, from inside a call that it made.
#pragma once

// Returns work(argument), run under the floating-point traps, rounding and flush-to-zero mode with which the host
// called us. The host sees the flags that it raises, so work must compute nothing from padding. This costs a few
// nanoseconds, or some tens if the host traps: give it a whole job, and not one QFunction call.
//
// Inside work, a backtrace leads to the host's call, and the library may be called again.
__attribute__((visibility("hidden"))) int ceedgo_run_as_host(int (*work)(void *), void *argument);
