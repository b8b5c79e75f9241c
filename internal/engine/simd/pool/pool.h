#pragma once

#include "../../../../kernels/cpu/cpu.h"

typedef struct {
  int error;
  int64_t alone_ns;  // what the job would take the caller by itself on a free core, going by its share
} Outcome;

// Computes in the host's floating-point environment, on every thread.
Outcome pool_run(const Job *, void *context);
