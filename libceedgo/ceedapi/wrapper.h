// The body of each public function. It calls the error handler only after Go has returned, so the handler may throw or
// longjmp.
#pragma once

#include <ceed/backend.h>

#include "../guest/guest.h"
#include "errors.h"

// Each wrapper lists its handles, which lead to the Ceed whose handler is in force.
#define RAISE(code, ...)                                                                                    \
  (CeedErrorImpl(ceedgo_ceed_of(handles, sizeof handles / sizeof *handles), "libceedgo", 0, __func__, code, \
                 __VA_ARGS__),                                                                              \
   code)

#define REQUIRE(pointer) \
  if (!(pointer)) return RAISE(CEED_ERROR_INCOMPATIBLE, "The argument %s is NULL", #pointer)

#define FORWARD(go_call)          \
  int code = CEED_ERROR_MAJOR;    \
  const char *refusal;            \
  {                               \
    CEEDGO_ENTER(call);           \
    refusal = call.refusal;       \
    if (!refusal) code = go_call; \
  }                               \
  return code ? RAISE(code, "%s", refusal ? refusal : ceedgo_message()) : CEED_ERROR_SUCCESS

// The functions that return a Ceed are used to raise errors, so they give NULL and raise none themselves.
#define FORWARD_CEED(go_call) \
  CEEDGO_ENTER(call);         \
  return call.refusal ? ceedgo_ceed_of(handles, 1) : go_call

// A forked child that only exits runs its parent's clean-up. The objects go with the process.
#define FORGET_AFTER_FORK(handle) \
  if (ceedgo_forked) return *handle = NULL, CEED_ERROR_SUCCESS
