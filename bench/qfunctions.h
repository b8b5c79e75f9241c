// The benchmark's pointwise physics: mass and Poisson with one or three components, and a linearised flow.
#include <ceed/types.h>

#include "gradients.h"

CEED_QFUNCTION(MassSetup)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar cof[3][3];
    out[0][i] = in[1][i] * Cofactors(in[0], Q, i, cof);
  }
  return 0;
}

CEED_QFUNCTION(PoissonSetup)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar cof[3][3];
    const CeedScalar scale = in[1][i] / Cofactors(in[0], Q, i, cof);
    CeedInt k = 0;
    for (CeedInt r = 0; r < 3; r++)
      for (CeedInt s = r; s < 3; s++)
        out[0][Q * k++ + i] = scale * (cof[r][0] * cof[s][0] + cof[r][1] * cof[s][1] + cof[r][2] * cof[s][2]);
  }
  return 0;
}

CEED_QFUNCTION_HELPER void MassN(CeedInt n, CeedInt Q, const CeedScalar *u, const CeedScalar *w, CeedScalar *v) {
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    for (CeedInt c = 0; c < n; c++) v[c * Q + i] = w[i] * u[c * Q + i];
  }
}

CEED_QFUNCTION_HELPER void PoissonN(CeedInt n, CeedInt Q, const CeedScalar *du, const CeedScalar *g, CeedScalar *dv) {
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    const CeedScalar xx = g[i], xy = g[Q + i], xz = g[2 * Q + i], yy = g[3 * Q + i], yz = g[4 * Q + i],
                     zz = g[5 * Q + i];
    for (CeedInt c = 0; c < n; c++) {
      const CeedScalar a = du[c * Q + i], b = du[(n + c) * Q + i], d = du[(2 * n + c) * Q + i];
      dv[c * Q + i] = xx * a + xy * b + xz * d;
      dv[(n + c) * Q + i] = xy * a + yy * b + yz * d;
      dv[(2 * n + c) * Q + i] = xz * a + yz * b + zz * d;
    }
  }
}

CEED_QFUNCTION(Mass1)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  MassN(1, Q, in[0], in[1], out[0]);
  return 0;
}

CEED_QFUNCTION(Mass3)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  MassN(3, Q, in[0], in[1], out[0]);
  return 0;
}

CEED_QFUNCTION(Poisson1)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  PoissonN(1, Q, in[0], in[1], out[0]);
  return 0;
}

CEED_QFUNCTION(Poisson3)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  PoissonN(3, Q, in[0], in[1], out[0]);
  return 0;
}

// Stores w det J, and then dX_r/dx_c as [r][c].
CEED_QFUNCTION(FlowSetup)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar *jac = in[0];
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    const CeedScalar det = jac[i] * jac[3 * Q + i] - jac[Q + i] * jac[2 * Q + i];
    out[0][i] = in[1][i] * det;
    out[0][Q + i] = jac[3 * Q + i] / det;
    out[0][2 * Q + i] = -jac[2 * Q + i] / det;
    out[0][3 * Q + i] = -jac[Q + i] / det;
    out[0][4 * Q + i] = jac[i] / det;
  }
  return 0;
}

// One implicit step of Oseen's equations in two dimensions: u + (wind . grad) u - nu lap u + grad p, and div u.
CEED_QFUNCTION(Flow)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const CeedScalar *u = in[0], *du = in[1], *p = in[2], *wind = in[3], *g = in[4], nu = 0.01;
  CeedScalar *v = out[0], *dv = out[1], *q = out[2];
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    const CeedScalar w = g[i], Xx = g[Q + i], Xy = g[2 * Q + i], Yx = g[3 * Q + i], Yy = g[4 * Q + i];
    CeedScalar divergence = 0;
    for (CeedInt c = 0; c < 2; c++) {
      const CeedScalar dX = du[c * Q + i], dY = du[(2 + c) * Q + i], dx = dX * Xx + dY * Yx, dy = dX * Xy + dY * Yy;
      const CeedScalar flux_x = w * (nu * dx - (c == 0 ? p[i] : 0)), flux_y = w * (nu * dy - (c == 1 ? p[i] : 0));
      v[c * Q + i] = w * (u[c * Q + i] + wind[i] * dx + wind[Q + i] * dy);
      dv[c * Q + i] = Xx * flux_x + Xy * flux_y;
      dv[(2 + c) * Q + i] = Yx * flux_x + Yy * flux_y;
      divergence += c == 0 ? dx : dy;
    }
    q[i] = -w * divergence;
  }
  return 0;
}
