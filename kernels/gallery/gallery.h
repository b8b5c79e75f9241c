// The QFunctions that libCEED's clients ask for by name. Hosts compile this file with the library, and devices from
// its text.
//
// A field is [size][Q], and a gradient is [direction][component][Q]. A symmetric matrix is stored as its diagonal and
// then the rest in Voigt's order: xx yy xy, or xx yy zz yz xz xy.
#include <ceed/types.h>

#define GALLERY(name) \
  CEED_QFUNCTION(name)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out)
#define EACH_POINT CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++)
#define AT(field, row) (field)[(row)*Q + i]

// ---- Copies. The context is the number of components.

GALLERY(Identity) {
  const CeedInt size = *(const CeedInt *)ctx;
  for (CeedInt c = 0; c < size; c++) {
    EACH_POINT AT(out[0], c) = AT(in[0], c);
  }
  return 0;
}

GALLERY(IdentityScalar) {
  EACH_POINT AT(out[0], 0) = AT(in[0], 0);
  return 0;
}

GALLERY(Scale) {
  const CeedInt size = *(const CeedInt *)ctx;
  for (CeedInt c = 0; c < size; c++) {
    EACH_POINT AT(out[0], c) = AT(in[0], c) * AT(in[1], c);
  }
  return 0;
}

GALLERY(ScaleScalar) {
  const CeedInt size = *(const CeedInt *)ctx;
  for (CeedInt c = 0; c < size; c++) {
    EACH_POINT AT(out[0], c) = AT(in[0], c) * AT(in[1], 0);
  }
  return 0;
}

// ---- Geometry, from the Jacobian J = in[0] and the weight w = in[1]:
// w |J| for mass, and w |J| inv(J) inv(J)^T for Poisson.

// An entry of the 3 x 3 Jacobian, with indices that wrap around.
#define J3(d, c) AT(in[0], (d) % 3 * 3 + (c) % 3)
#define COFACTOR(d, c) (J3(d + 1, c + 1) * J3(d + 2, c + 2) - J3(d + 1, c + 2) * J3(d + 2, c + 1))
#define DETERMINANT (J3(0, 0) * COFACTOR(0, 0) + J3(0, 1) * COFACTOR(0, 1) + J3(0, 2) * COFACTOR(0, 2))
#define METRIC(a, b) \
  (COFACTOR(a, 0) * COFACTOR(b, 0) + COFACTOR(a, 1) * COFACTOR(b, 1) + COFACTOR(a, 2) * COFACTOR(b, 2))

GALLERY(Mass1DBuild) {
  EACH_POINT AT(out[0], 0) = AT(in[1], 0) * AT(in[0], 0);
  return 0;
}

GALLERY(Mass2DBuild) {
  EACH_POINT AT(out[0], 0) = AT(in[1], 0) * (AT(in[0], 0) * AT(in[0], 3) - AT(in[0], 1) * AT(in[0], 2));
  return 0;
}

GALLERY(Mass3DBuild) {
  EACH_POINT AT(out[0], 0) = AT(in[1], 0) * DETERMINANT;
  return 0;
}

GALLERY(Poisson1DBuild) {
  EACH_POINT AT(out[0], 0) = AT(in[1], 0) / AT(in[0], 0);
  return 0;
}

GALLERY(Poisson2DBuild) {
  EACH_POINT {
    const CeedScalar x_r = AT(in[0], 0), y_r = AT(in[0], 1), x_s = AT(in[0], 2), y_s = AT(in[0], 3);
    const CeedScalar scale = AT(in[1], 0) / (x_r * y_s - y_r * x_s);
    AT(out[0], 0) = scale * (x_s * x_s + y_s * y_s);
    AT(out[0], 1) = scale * (x_r * x_r + y_r * y_r);
    AT(out[0], 2) = -scale * (x_r * x_s + y_r * y_s);
  }
  return 0;
}

GALLERY(Poisson3DBuild) {
  EACH_POINT {
    const CeedScalar scale = AT(in[1], 0) / DETERMINANT;
    const CeedScalar metric[6] = {METRIC(0, 0), METRIC(1, 1), METRIC(2, 2), METRIC(1, 2), METRIC(0, 2), METRIC(0, 1)};
    for (CeedInt k = 0; k < 6; k++) AT(out[0], k) = scale * metric[k];
  }
  return 0;
}

// ---- Operators: in[1] times each of n components of in[0].

#define SCALAR_TIMES(n)                                                          \
  EACH_POINT {                                                                   \
    for (CeedInt c = 0; c < n; c++) AT(out[0], c) = AT(in[1], 0) * AT(in[0], c); \
  }                                                                              \
  return 0

#define MATRIX2_TIMES(n)                                                      \
  EACH_POINT {                                                                \
    const CeedScalar xx = AT(in[1], 0), yy = AT(in[1], 1), xy = AT(in[1], 2); \
    for (CeedInt c = 0; c < n; c++) {                                         \
      const CeedScalar x = AT(in[0], c), y = AT(in[0], n + c);                \
      AT(out[0], c) = xx * x + xy * y;                                        \
      AT(out[0], n + c) = xy * x + yy * y;                                    \
    }                                                                         \
  }                                                                           \
  return 0

#define MATRIX3_TIMES(n)                                                                 \
  EACH_POINT {                                                                           \
    const CeedScalar xx = AT(in[1], 0), yy = AT(in[1], 1), zz = AT(in[1], 2);            \
    const CeedScalar yz = AT(in[1], 3), xz = AT(in[1], 4), xy = AT(in[1], 5);            \
    for (CeedInt c = 0; c < n; c++) {                                                    \
      const CeedScalar x = AT(in[0], c), y = AT(in[0], n + c), z = AT(in[0], 2 * n + c); \
      AT(out[0], c) = xx * x + xy * y + xz * z;                                          \
      AT(out[0], n + c) = xy * x + yy * y + yz * z;                                      \
      AT(out[0], 2 * n + c) = xz * x + yz * y + zz * z;                                  \
    }                                                                                    \
  }                                                                                      \
  return 0

GALLERY(MassApply) { SCALAR_TIMES(1); }
GALLERY(Vector3MassApply) { SCALAR_TIMES(3); }
GALLERY(Poisson1DApply) { SCALAR_TIMES(1); }
GALLERY(Poisson2DApply) { MATRIX2_TIMES(1); }
GALLERY(Poisson3DApply) { MATRIX3_TIMES(1); }
GALLERY(Vector3Poisson1DApply) { SCALAR_TIMES(3); }
GALLERY(Vector3Poisson2DApply) { MATRIX2_TIMES(3); }
GALLERY(Vector3Poisson3DApply) { MATRIX3_TIMES(3); }
