// The dense helpers of backend.h.
#include "problem.h"

static const CeedScalar tall[] = {1, -1, 1, 4, 1, 4, 1, -1}, identity[] = {1, 0, 0, 1};

TEST(QR) {
  CeedScalar factors[8], tau[4], a[8], transposed[] = {1, 1, 1, 1, -1, 4, 4, -1};
  memcpy(factors, tall, sizeof tall), memcpy(a, tall, sizeof tall);
  MUST(CeedQRFactorization(ceed, factors, tau, 4, 2));
  MUST(CeedHouseholderApplyQ(a, factors, tau, CEED_TRANSPOSE, 4, 2, 2, 2, 1));
  ExpectSame("R", a, VALUES(-2, -3, 0, -5, 0, 0, 0, 0));
  EXPECT(Near(factors[0], -2) && Near(factors[1], -3) && Near(factors[3], -5));
  MUST(CeedHouseholderApplyQ(a, factors, tau, CEED_NOTRANSPOSE, 4, 2, 2, 2, 1));
  ExpectSame("product", a, tall, 8);
  MUST(CeedHouseholderApplyQ(transposed, factors, tau, CEED_TRANSPOSE, 4, 2, 2, 1, 4));
  ExpectSame("transpose of R", transposed, VALUES(-2, 0, 0, 0, -3, -5, 0, 0));
  REFUSED(CeedQRFactorization(ceed, factors, tau, 2, 4), UNSUPPORTED, "fewer rows");
  REFUSED(CeedHouseholderApplyQ(a, factors, tau, CEED_TRANSPOSE, 1, 2, 2, 2, 1), DIMENSION, "2 reflections");
}

TEST(Pseudoinverse) {
  CeedScalar inverse[8], product[4];
  MUST(CeedMatrixPseudoinverse(ceed, tall, 4, 2, inverse));
  ExpectSame("pseudoinverse", inverse, VALUES(0.4, 0.1, 0.1, 0.4, -0.1, 0.1, 0.1, -0.1));
  MUST(CeedMatrixMatrixMultiply(ceed, inverse, tall, product, 2, 2, 4));
  ExpectSame("product", product, identity, 4);
  REFUSED(CeedMatrixPseudoinverse(ceed, (CeedScalar[]){1, 0, 2, 0}, 2, 2, inverse), MINOR, "no pseudoinverse");
  REFUSED(CeedMatrixMatrixMultiply(ceed, inverse, tall, product, 2, -2, 4), DIMENSION, "2 × -2");
}

// Sets product to Xᵀ A X.
static void Project(const CeedScalar *a, const CeedScalar *x, CeedScalar *product) {
  CeedScalar transposed[9], half[9];
  for (int i = 0; i < 9; i++) transposed[i] = x[i % 3 * 3 + i / 3];
  MUST(CeedMatrixMatrixMultiply(ceed, transposed, a, half, 3, 3, 3));
  MUST(CeedMatrixMatrixMultiply(ceed, half, x, product, 3, 3, 3));
}

TEST(Eigenproblems) {
  CeedScalar a[] = {-1, 3, 0, 3, -1, 0, 0, 0, 3}, b[] = {2, 1, 0, 1, 2, 0, 0, 0, 1}, x[9], lambda[3], product[9];
  memcpy(x, a, sizeof a);
  MUST(CeedSymmetricSchurDecomposition(ceed, x, lambda, 3));
  Project(a, x, product);
  ExpectSame("spectrum", lambda, VALUES(2, 3, -4));
  ExpectSame("diagonal form", product, VALUES(2, 0, 0, 0, 3, 0, 0, 0, -4));

  MUST(CeedSimultaneousDiagonalization(ceed, a, b, x, lambda, 3));
  ExpectSame("spectrum", lambda, VALUES(2. / 3, 3, -4));
  Project(a, x, product);
  ExpectSame("diagonal form", product, VALUES(2. / 3, 0, 0, 0, 3, 0, 0, 0, -4));
  Project(b, x, product);
  ExpectSame("Gram matrix", product, VALUES(1, 0, 0, 0, 1, 0, 0, 0, 1));
  REFUSED(CeedSimultaneousDiagonalization(ceed, b, a, x, lambda, 3), MINOR, "positive definite");
  REFUSED(CeedSymmetricSchurDecomposition(ceed, (CeedScalar[]){1, NAN, NAN, 1}, lambda, 2), MINOR, "not finite");
}
