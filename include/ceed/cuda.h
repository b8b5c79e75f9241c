// The part of the interface that needs CUDA's header.
#pragma once

#include <cuda.h>

#include "ceed.h"

// Always fails with CEED_ERROR_UNSUPPORTED: a QFunction is compiled into its operator's kernel, from its source.
CEED_EXTERN int CeedQFunctionSetCUDAUserFunction(CeedQFunction qf, CUfunction f);
