// What each generated wrapper does around its call into Go.
#pragma once

#include <stdio.h>

#include "../boundary/boundary.h"
#include "plugin.h"

#define REFUSE_IF(condition, reason, failure)                \
  if (condition) {                                           \
    fprintf(stderr, "ceedgo: %s: %s\n", __func__, (reason)); \
    return failure;                                          \
  }

#define REQUIRE(pointer, failure) REFUSE_IF(!pointer, #pointer " is NULL", failure)

#define REFUSE_AFTER_FORK(failure) REFUSE_IF(ceedgo_forked, "the child of a fork cannot offload", failure)

// For the calls that libomptarget makes as any process exits, even a child that never offloaded.
#define SKIP_AFTER_FORK(failure) \
  if (ceedgo_forked) return failure

#define WITH_TRAPS_MASKED(statement)                \
  const unsigned fp_traps = ceedgo_mask_fp_traps(); \
  statement;                                        \
  ceedgo_restore_fp_traps(fp_traps)
