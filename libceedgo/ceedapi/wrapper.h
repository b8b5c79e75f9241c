// The body of each public function. It calls the error handler only after Go has returned, so the handler may throw or
// longjmp.
#pragma once

#include <ceed/backend.h>

#include "errors.h"

// Each wrapper lists its handles, which lead to the Ceed whose handler is in force.
#define RAISE(code, ...)                                                                                    \
  (CeedErrorImpl(ceedgo_ceed_of(handles, sizeof handles / sizeof *handles), "libceedgo", 0, __func__, code, \
                 __VA_ARGS__),                                                                              \
   code)

#define REQUIRE(pointer) \
  if (!(pointer)) return RAISE(CEED_ERROR_INCOMPATIBLE, "The argument %s is NULL", #pointer)

#define FORKED "libceedgo cannot be used in the child of a fork, until it calls exec"

#define FORWARD(call)                                        \
  if (ceedgo_forked) return RAISE(CEED_ERROR_MAJOR, FORKED); \
  const unsigned fp_traps = ceedgo_mask_fp_traps();          \
  const int code = call;                                     \
  ceedgo_restore_fp_traps(fp_traps);                         \
  return code ? RAISE(code, "%s", ceedgo_message()) : CEED_ERROR_SUCCESS

// The functions that return a Ceed are used to raise errors, so they give NULL and raise none themselves.
#define FORWARD_CEED(call)                              \
  if (ceedgo_forked) return ceedgo_ceed_of(handles, 1); \
  const unsigned fp_traps = ceedgo_mask_fp_traps();     \
  const Ceed ceed = call;                               \
  ceedgo_restore_fp_traps(fp_traps);                    \
  return ceed
