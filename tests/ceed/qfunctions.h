#include <ceed/types.h>

#ifndef CEED_RUNNING_JIT_PASS
#pragma GCC diagnostic ignored "-Wunused-function"
#endif

CEED_QFUNCTION(Gain)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt i = 0; i < Q; i++) out[0][i] = *(const double *)ctx * in[0][i];
  return 0;
}

// Refuses a state that is not positive, as an equation of state would.
CEED_QFUNCTION(PositiveGain)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt i = 0; i < Q; i++) {
    if (!(in[0][i] > 0)) return 7;
    out[0][i] = *(const double *)ctx * in[0][i];
  }
  return 0;
}

// Leaves its output unwritten where the input is negative.
CEED_QFUNCTION(ForgetfulGain)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt i = 0; i < Q; i++) {
    if (in[0][i] >= 0) out[0][i] = *(const double *)ctx * in[0][i];
  }
  return 0;
}

// Copies, and stores 42 in its context.
CEED_QFUNCTION(Stamp)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt i = 0; i < Q; i++) out[0][i] = in[0][i];
  *(double *)ctx = 42;
  return 0;
}

CEED_QFUNCTION(SumAndProduct)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  (void)ctx;
  for (CeedInt i = 0; i < Q; i++) {
    out[0][i] = in[0][i] + in[1][i];
    out[1][i] = in[0][i] * in[1][i];
  }
  return 0;
}
