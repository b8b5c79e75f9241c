// The physics at each quadrature point. A GPU compiles this file at run time, so it includes only what a GPU has.
#include <ceed/types.h>
#ifndef CEED_RUNNING_JIT_PASS
#include <math.h>
#endif

#define POISSON_PI 3.14159265358979323846

// The exact solution, which is zero on the boundary of the unit cube.
CEED_QFUNCTION_HELPER CeedScalar Solution(CeedScalar x, CeedScalar y, CeedScalar z) {
  return sin(POISSON_PI * x) * sin(POISSON_PI * y) * sin(POISSON_PI * z);
}

// The load f w |J|, from the position, the Jacobian and the weight. The forcing f is minus the solution's Laplacian.
CEED_QFUNCTION(Load)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  (void)ctx;
  const CeedScalar *x = in[0], *weight = in[2];
  for (CeedInt i = 0; i < Q; i++) {
    CeedScalar J[9];
    for (CeedInt k = 0; k < 9; k++) J[k] = in[1][k * Q + i];
    const CeedScalar volume =
        J[0] * (J[4] * J[8] - J[5] * J[7]) - J[1] * (J[3] * J[8] - J[5] * J[6]) + J[2] * (J[3] * J[7] - J[4] * J[6]);
    out[0][i] = 3 * POISSON_PI * POISSON_PI * Solution(x[i], x[Q + i], x[2 * Q + i]) * weight[i] * volume;
  }
  return 0;
}
