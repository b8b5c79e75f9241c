// The map between a reference element and a physical one, in three dimensions.
#pragma once

#include <ceed/types.h>

// Fills cof with the cofactors of the Jacobian at point i, cof[r][c] = det * dX_r/dx_c, and returns det.
CEED_QFUNCTION_HELPER CeedScalar Cofactors(const CeedScalar *jac, CeedInt Q, CeedInt i, CeedScalar cof[3][3]) {
  CeedScalar t[3][3];  // t[r][c] = dx_c/dX_r
  for (CeedInt r = 0; r < 3; r++)
    for (CeedInt c = 0; c < 3; c++) t[r][c] = jac[(3 * r + c) * Q + i];
  for (CeedInt r = 0; r < 3; r++)
    for (CeedInt c = 0; c < 3; c++)
      cof[r][c] = t[(r + 1) % 3][(c + 1) % 3] * t[(r + 2) % 3][(c + 2) % 3] -
                  t[(r + 1) % 3][(c + 2) % 3] * t[(r + 2) % 3][(c + 1) % 3];
  return t[0][0] * cof[0][0] + t[0][1] * cof[0][1] + t[0][2] * cof[0][2];
}

// Stores w det J, and then dX_r/dx_c as [r][c]. The functions below take that as g.
CEED_QFUNCTION(GradientSetup)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar cof[3][3];
    const CeedScalar det = Cofactors(in[0], Q, i, cof);
    out[0][i] = in[1][i] * det;
    for (CeedInt k = 0; k < 9; k++) out[0][(1 + k) * Q + i] = cof[k / 3][k % 3] / det;
  }
  return 0;
}

CEED_QFUNCTION_HELPER CeedScalar Dot3(const CeedScalar a[3], const CeedScalar b[3]) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

CEED_QFUNCTION_HELPER void LoadGradient(CeedInt n, const CeedScalar *du, const CeedScalar *g, CeedInt Q, CeedInt i,
                                        CeedScalar gradient[][3]) {
  for (CeedInt c = 0; c < n; c++)
    for (CeedInt d = 0; d < 3; d++)
      gradient[c][d] = du[c * Q + i] * g[(1 + d) * Q + i] + du[(n + c) * Q + i] * g[(4 + d) * Q + i] +
                       du[(2 * n + c) * Q + i] * g[(7 + d) * Q + i];
}

CEED_QFUNCTION_HELPER void StoreFlux(CeedInt n, CeedScalar flux[][3], const CeedScalar *g, CeedInt Q, CeedInt i,
                                     CeedScalar *dv) {
  for (CeedInt r = 0; r < 3; r++) {
    const CeedScalar row[3] = {g[(1 + 3 * r) * Q + i], g[(2 + 3 * r) * Q + i], g[(3 + 3 * r) * Q + i]};
    for (CeedInt c = 0; c < n; c++) dv[(r * n + c) * Q + i] = g[i] * Dot3(row, flux[c]);
  }
}
