#include "problem.h"

static const CeedScalar lobatto3[] = {-1, 0, 1};

// The mass or the Laplacian on elements that are the reference one, with a coefficient for each.
static CeedOperator Model(CeedElemRestriction r, CeedBasis b, const char *name, const CeedScalar *coefficients) {
  CeedInt num_elem, num_points;
  CeedElemRestriction stored;
  MUST(CeedElemRestrictionGetNumElements(r, &num_elem));
  MUST(CeedBasisGetNumQuadraturePoints(b, &num_points));
  const bool is_mass = !strcmp(name, "MassApply");
  const CeedInt size = is_mass ? 1 : 3, length = num_elem * size * num_points;
  CeedVector weights = Empty(num_points);
  CeedScalar data[length];
  MUST(CeedBasisApply(b, 1, CEED_NOTRANSPOSE, CEED_EVAL_WEIGHT, CEED_VECTOR_NONE, weights));
  for (CeedInt i = 0; i < length; i++) {
    data[i] = i / num_points % size == 2 ? 0 : coefficients[i / num_points / size] * At(weights, i % num_points);
  }
  MUST(CeedElemRestrictionCreateStrided(ceed, num_elem, num_points, size, length,
                                        (CeedInt[]){1, num_points, size * num_points}, &stored));
  CeedOperator op = OperatorOf(Gallery(name));
  MUST(CeedOperatorSetField(op, is_mass ? "u" : "du", r, b, CEED_VECTOR_ACTIVE));
  MUST(CeedOperatorSetField(op, "qdata", Keep(stored), CEED_BASIS_NONE, VectorOf(data, length)));
  MUST(CeedOperatorSetField(op, is_mass ? "v" : "dv", r, b, CEED_VECTOR_ACTIVE));
  return op;
}

static CeedElemRestriction Discontinuous(CeedInt num_elem, CeedInt nodes) {
  CeedElemRestriction r;
  MUST(CeedElemRestrictionCreateStrided(ceed, num_elem, nodes, 1, num_elem * nodes, (CeedInt[]){1, nodes, nodes}, &r));
  return Keep(r);
}

TEST(MultigridLevels) {
  enum { COARSE = NUM_ELEM + 1, FINE = 2 * NUM_ELEM + 1 };
  const CeedScalar interp[] = {1, 0, 0.5, 0.5, 0, 1}, coefficients[NUM_ELEM] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
  CeedElemRestriction r = RestrictionOf((Mesh){.nodes = 2});
  CeedBasis b = Lagrange(1, 1, 2, 4, CEED_GAUSS);
  CeedOperator fine =
      Model(RestrictionOf((Mesh){.nodes = 3}), Lagrange(1, 1, 3, 4, CEED_GAUSS), "MassApply", coefficients);
  CeedVector ones = Filled(FINE, 1), x = Noise(COARSE), y = Empty(FINE), z = Empty(FINE);
  CeedVector galerkin = Empty(COARSE), direct = Empty(COARSE);
  MUST(CeedOperatorSetName(fine, "mass"));
  for (int form = 0; form < 3; form++) {
    CeedOperator coarse, up, down;
    if (form == 0) MUST(CeedOperatorMultigridLevelCreate(fine, ones, r, b, &coarse, &up, &down));
    if (form == 1) MUST(CeedOperatorMultigridLevelCreateTensorH1(fine, ones, r, b, interp, &coarse, &up, &down));
    if (form == 2) MUST(CeedOperatorMultigridLevelCreateH1(fine, ones, r, b, interp, &coarse, &up, &down));
    MUST(Apply(Keep(up), x, y));
    for (CeedInt i = 0; i < FINE; i++) EXPECT_NEAR(At(y, i), (At(x, i / 2) + At(x, (i + 1) / 2)) / 2);

    // The coarse operator is R A P.
    MUST(Apply(fine, y, z));
    MUST(Apply(Keep(down), z, galerkin));
    MUST(Apply(Keep(coarse), x, direct));
    for (CeedInt i = 0; i < COARSE; i++) EXPECT_NEAR(At(galerkin, i), At(direct, i));
    const char *name;
    MUST(CeedOperatorGetName(up, &name));
    EXPECT(!strcmp(name, "prolongation for mass"));
  }

  // Where two processes share every node, each prolongs half.
  CeedOperator coarse, up;
  MUST(CeedOperatorMultigridLevelCreate(fine, Filled(FINE, 2), r, b, &coarse, &up, NULL));
  MUST(Apply(Keep(up), Filled(COARSE, 1), y));
  EXPECT_NEAR(Sum(y), FINE / 2.0);
  MUST(CeedOperatorDestroy(&coarse));

  REFUSED(CeedOperatorMultigridLevelCreate(fine, NULL, r, b, &coarse, &up, NULL), INCOMPATIBLE, "multiplicity");
  REFUSED(CeedOperatorMultigridLevelCreateH1(fine, ones, r, b, NULL, &coarse, &up, NULL), INCOMPATIBLE, "matrix");
  REFUSED(CeedOperatorMultigridLevelCreate(SumOf(fine, fine), ones, r, b, &coarse, &up, NULL), UNSUPPORTED,
          "composite");
  CeedBasis fewer = Lagrange(1, 1, 2, 3, CEED_GAUSS);
  REFUSED(CeedOperatorMultigridLevelCreateH1(fine, ones, r, fewer, interp, &coarse, &up, NULL), DIMENSION, "points");
}

TEST(LevelsShareTheAssembledQFunction) {
  CeedOperator coarse, fine = ValuesAndGradient(RestrictionOf((Mesh){.nodes = 3}), Lagrange(1, 1, 3, 3, CEED_GAUSS));
  CeedVector values[2] = {NULL, NULL};
  CeedElemRestriction r[2];
  MUST(CeedOperatorMultigridLevelCreate(fine, NULL, RestrictionOf((Mesh){.nodes = 2}), Lagrange(1, 1, 2, 3, CEED_GAUSS),
                                        &coarse, NULL, NULL));
  MUST(CeedOperatorSetQFunctionAssemblyReuse(fine, true));
  for (int i = 0; i < 2; i++) {
    MUST(CeedOperatorLinearAssembleQFunctionBuildOrUpdate(i ? Keep(coarse) : fine, &values[i], &r[i], NULL));
    MUST(CeedElemRestrictionDestroy(&r[i]));
  }
  EXPECT(Keep(values[0]) == Keep(values[1]));
  MUST(CeedOperatorAssemblyDataStrip(fine));
  ExpectAssembly(coarse, DIAGONAL);
}

TEST(PartsThatShareANode) {
  CeedBasis b = Lagrange(1, 1, 2, 2, CEED_GAUSS);
  CeedOperator left = ValuesAndGradient(RestrictionOf((Mesh){.nodes = 2, .length = 17, .orientation = FLIPPED}), b);
  CeedOperator op = SumOf(left, ValuesAndGradient(RestrictionOf((Mesh){.nodes = 2, .first = 6, .length = 17}), b));
  CeedVector counts = Empty(17);
  MUST(CeedOperatorCompositeGetMultiplicity(op, 0, NULL, counts));
  EXPECT_VALUES(counts, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 0);
  MUST(CeedOperatorCompositeGetMultiplicity(op, 1, (CeedInt[]){0}, counts));
  EXPECT_VALUES(counts, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0);
  REFUSED(CeedOperatorCompositeGetMultiplicity(op, 1, (CeedInt[]){2}, counts), DIMENSION, "Cannot skip part 2");
  REFUSED(CeedOperatorCompositeGetMultiplicity(op, 0, NULL, Empty(16)), DIMENSION, "needs 17 values");
  REFUSED(CeedOperatorCompositeGetMultiplicity(left, 0, NULL, counts), MINOR, "composite");
}

TEST(FastDiagonalisationInvertsTheMass) {
  CeedOperator inverse,
      op = Model(Discontinuous(2, 9), Lagrange(2, 1, 3, 4, CEED_GAUSS), "MassApply", (CeedScalar[]){2, 5});
  CeedVector x = Noise(18), y = Empty(18), z = Empty(18);
  MUST(CeedOperatorCreateFDMElementInverse(op, &inverse, CEED_REQUEST_IMMEDIATE));
  MUST(Apply(op, x, y));
  MUST(Apply(Keep(inverse), y, z));
  for (CeedInt i = 0; i < 18; i++) EXPECT_NEAR(At(z, i), At(x, i));

  CeedBasis simplex = NoisyBasis(CEED_FE_SPACE_H1, CEED_TOPOLOGY_TRIANGLE, 1, 3, 3);
  op = ValuesAndGradient(RestrictionOf((Mesh){.nodes = 3}), simplex);
  REFUSED(CeedOperatorCreateFDMElementInverse(op, &inverse, NULL), BACKEND, "tensor-product basis");
  op = ValuesAndGradient(RestrictionOf((Mesh){.nodes = 3}), Lagrange(1, 1, 3, 1, CEED_GAUSS));
  REFUSED(CeedOperatorCreateFDMElementInverse(op, &inverse, NULL), INCOMPATIBLE, "positive definite");
}

TEST(FastDiagonalisationNearlyInvertsTheLaplacian) {
  CeedOperator inverse,
      op = Model(Discontinuous(1, 9), Lagrange(2, 1, 3, 4, CEED_GAUSS), "Poisson2DApply", (CeedScalar[]){3});
  // An odd function has no share of the constant, which the Laplacian loses.
  CeedScalar odd[9];
  for (int i = 0; i < 9; i++) odd[i] = lobatto3[i % 3] * (2 + lobatto3[i / 3]);
  CeedVector y = Empty(9), z = Empty(9);
  MUST(CeedOperatorCreateFDMElementInverse(op, &inverse, CEED_REQUEST_IMMEDIATE));
  MUST(Apply(op, VectorOf(odd, 9), y));
  MUST(Apply(Keep(inverse), y, z));
  for (CeedInt i = 0; i < 9; i++) EXPECT(fabs(At(z, i) - odd[i]) < 1e-2);
}
