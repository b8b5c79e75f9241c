// The twins of the subroutines in qfunctions.f90, for devices.
#include <ceed/types.h>

CEED_QFUNCTION(mass)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar *factors = (const CeedScalar *)ctx;
  for (CeedInt i = 0; i < Q; i++) out[0][i] = factors[0] * factors[1] * in[0][i] * in[1][i];
  return 0;
}

CEED_QFUNCTION(reverse)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  (void)ctx;
  for (CeedInt k = 0; k < 16; k++) {
    for (CeedInt i = 0; i < Q; i++) out[k][i] = in[15 - k][i];
  }
  return 0;
}
