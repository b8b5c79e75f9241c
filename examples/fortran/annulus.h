// What a GPU compiles in place of the subroutine `weigh` of annulus.F90.
#include <ceed/types.h>

CEED_QFUNCTION(weigh)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar density = *(const CeedScalar *)ctx, *J = in[0], *weight = in[1];
  for (CeedInt i = 0; i < Q; i++) out[0][i] = density * weight[i] * (J[i] * J[3 * Q + i] - J[Q + i] * J[2 * Q + i]);
  return 0;
}
