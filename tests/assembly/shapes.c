// More shapes of operator, held to their dense matrices.
#include "problem.h"

static CeedInt Power(CeedInt base, CeedInt dim) { return dim ? base * Power(base, dim - 1) : 1; }

TEST(TensorProducts) {
  const struct {
    CeedInt dim, num_comp, P, Q;
    CeedQuadMode rule;
  } shapes[] = {
      {1, 3, 4, 5, CEED_GAUSS},         {2, 2, 3, 4, CEED_GAUSS}, {2, 1, 4, 4, CEED_GAUSS_LOBATTO},
      {2, 1, 4, 3, CEED_GAUSS},         {3, 2, 2, 2, CEED_GAUSS}, {3, 1, 3, 3, CEED_GAUSS_LOBATTO},
      {3, 1, 3, 7, CEED_GAUSS_LOBATTO}, {3, 1, 4, 5, CEED_GAUSS},
  };
  for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
    const CeedInt dim = shapes[i].dim, num_comp = shapes[i].num_comp, P = shapes[i].P;
    CeedElemRestriction r = RestrictionOf((Mesh){.nodes = Power(P, dim), .num_comp = num_comp, .by_component = i % 2});
    CeedOperator op = ValuesAndGradient(r, Lagrange(dim, num_comp, P, shapes[i].Q, shapes[i].rule));
    MUST(CeedOperatorSetQFunctionAssemblyReuse(op, i % 3 == 0));
    ExpectAssembly(op, EVERYTHING);
  }
}

TEST(TensorFactorsWithNoSymmetry) {
  const CeedScalar interp[] = {1, 2, -1, 3, 0.5, 4}, grad[] = {2, 0, 1, -3, 5, 1}, rule[] = {1, 1, 1};
  CeedBasis b;
  MUST(CeedBasisCreateTensorH1(ceed, 3, 1, 2, 3, interp, grad, rule, rule, &b));
  ExpectAssembly(ValuesAndGradient(RestrictionOf((Mesh){.nodes = 8, .orientation = FLIPPED}), Keep(b)), EVERYTHING);
}

TEST(Tetrahedra) {
  CeedElemRestriction r = RestrictionOf((Mesh){.nodes = 10, .num_comp = 3, .by_component = true});
  ExpectAssembly(ValuesAndGradient(r, NoisyBasis(CEED_FE_SPACE_H1, CEED_TOPOLOGY_TET, 3, 10, 11)), EVERYTHING);
}

TEST(OrientedDivergence) {
  CeedElemRestriction r = RestrictionOf((Mesh){.nodes = 5, .orientation = FLIPPED});
  CeedBasis b = NoisyBasis(CEED_FE_SPACE_HDIV, CEED_TOPOLOGY_QUAD, 1, 5, 7);
  const Field values = INTERP(r, b), divergence = DERIVATIVE(r, b, DIV);
  ExpectAssembly(MixOperator((Problem){.in = {divergence, values}, .out = {values, divergence}}), EVERYTHING);
}

TEST(CurlOrientedDiagonalIsExact) {
  const CeedInt offsets[] = {0, 1};
  const CeedInt8 tridiagonal[] = {0, 1, -1, 0, -1, 0};
  const CeedScalar shapes[] = {2, 3};
  CeedElemRestriction r;
  CeedBasis b;
  CeedVector diagonal = Empty(2);
  MUST(CeedElemRestrictionCreateCurlOriented(ceed, 1, 2, 1, 1, 2, CEED_MEM_HOST, CEED_COPY_VALUES, offsets, tridiagonal,
                                             &r));
  MUST(CeedBasisCreateHcurl(ceed, CEED_TOPOLOGY_LINE, 1, 2, 1, shapes, shapes, shapes, shapes, &b));
  CeedQFunction qf;
  MUST(CeedQFunctionCreateIdentity(ceed, 1, CEED_EVAL_INTERP, CEED_EVAL_INTERP, &qf));
  CeedOperator op = OperatorOf(Keep(qf));
  MUST(CeedOperatorSetField(op, "input", Keep(r), Keep(b), CEED_VECTOR_ACTIVE));
  MUST(CeedOperatorSetField(op, "output", r, b, CEED_VECTOR_ACTIVE));
  MUST(Diagonal(op, diagonal));
  // The shape functions are 2 and -2 - 3.
  EXPECT_VALUES(diagonal, 4, 25);
}

TEST(ElementsThatReachAnUnknownTwice) {
  for (Orientation o = PLAIN; o <= CURL_ORIENTED; o++) {
    const Mesh mesh = {.nodes = 9, .num_comp = 2, .by_component = o == FLIPPED, .period = 4, .orientation = o};
    CeedElemRestriction r = RestrictionOf(mesh);
    CeedOperator tensor = ValuesAndGradient(r, Lagrange(2, 2, 3, 4, CEED_GAUSS));
    ExpectAssembly(tensor, EVERYTHING);
    MUST(CeedOperatorAssemblyDataStrip(tensor));
    ExpectAssembly(tensor, DIAGONAL | POINT_BLOCKS);
    const Field trial = INTERP(r, NoisyBasis(CEED_FE_SPACE_H1, CEED_TOPOLOGY_TRIANGLE, 2, 9, 9));
    ExpectAssembly(MixOperator((Problem){.in = {trial, STORED(r)}, .out = {STORED(r)}}), EVERYTHING);
  }
}

TEST(ManyComponents) {
  CeedElemRestriction r = RestrictionOf((Mesh){.nodes = 2, .num_comp = 17});
  CeedBasis b = Lagrange(1, 17, 2, 3, CEED_GAUSS);
  Field spare = INTERP(r, b);
  spare.passive = Empty(17 * (NUM_ELEM + 1));
  const Field values = INTERP(r, b), gradient = DERIVATIVE(r, b, GRAD);
  ExpectAssembly(MixOperator((Problem){.in = {values, gradient}, .out = {gradient, spare, values}}), EVERYTHING);
}

TEST(VelocityAndPressure) {
  enum { VELOCITIES = 2 * (8 * NUM_ELEM + 1), LENGTH = VELOCITIES + 3 * NUM_ELEM + 1 };
  CeedElemRestriction u = RestrictionOf((Mesh){.nodes = 9, .num_comp = 2, .length = LENGTH});
  CeedElemRestriction p = RestrictionOf((Mesh){.nodes = 4, .first = VELOCITIES});
  CeedBasis quadratic = Lagrange(2, 2, 3, 3, CEED_GAUSS), linear = Lagrange(2, 1, 2, 3, CEED_GAUSS);
  const Field gradient = DERIVATIVE(u, quadratic, GRAD), pressure = INTERP(p, linear), velocity = INTERP(u, quadratic);
  CeedOperator op = MixOperator((Problem){.in = {gradient, pressure, velocity}, .out = {pressure, gradient}});
  ExpectAssembly(op, MATRIX | DIAGONAL);

  CeedSize count;
  CeedInt *rows, *columns;
  REFUSED(CeedOperatorLinearAssemblePointBlockDiagonalSymbolic(op, &count, &rows, &columns), INCOMPATIBLE,
          "must agree");
}

TEST(TwoSpacesWithOneBasis) {
  enum { HALF = 3 * NUM_ELEM + 1 };
  CeedBasis b = Lagrange(2, 1, 2, 2, CEED_GAUSS);
  const Field u = INTERP(RestrictionOf((Mesh){.nodes = 4, .length = 2 * HALF}), b);
  const Field w = INTERP(RestrictionOf((Mesh){.nodes = 4, .first = HALF}), b);
  ExpectAssembly(MixOperator((Problem){.in = {u, w}, .out = {w, u}}), EVERYTHING);
}

TEST(TwoBasesOnOneSpace) {
  CeedElemRestriction r = RestrictionOf((Mesh){.nodes = 9}), twin = RestrictionOf((Mesh){.nodes = 9});
  const Field trial = DERIVATIVE(r, Lagrange(2, 1, 3, 3, CEED_GAUSS), GRAD);
  const Field test = DERIVATIVE(twin, Lagrange(2, 1, 3, 3, CEED_GAUSS_LOBATTO), GRAD);
  ExpectAssembly(MixOperator((Problem){.in = {trial, STORED(r)}, .out = {test, STORED(twin)}}), EVERYTHING);
}

TEST(Rectangular) {
  CeedElemRestriction from = RestrictionOf((Mesh){.nodes = 4, .num_comp = 2, .orientation = CURL_ORIENTED});
  CeedElemRestriction to = RestrictionOf((Mesh){.nodes = 7, .num_comp = 3, .orientation = FLIPPED});
  CeedBasis tensor = Lagrange(2, 2, 2, 3, CEED_GAUSS),
            dense = NoisyBasis(CEED_FE_SPACE_H1, CEED_TOPOLOGY_QUAD, 3, 7, 9);
  CeedOperator op = MixOperator((Problem){.in = {DERIVATIVE(from, tensor, GRAD)}, .out = {INTERP(to, dense)}});
  ExpectAssembly(op, MATRIX);
  REFUSED(Diagonal(op, Filled(1000, 0)), DIMENSION, "has no diagonal");
}

TEST(StridedUnknownsAndPassiveFields) {
  CeedElemRestriction r;
  MUST(CeedElemRestrictionCreateStrided(ceed, NUM_ELEM, 4, 2, 8 * NUM_ELEM, (CeedInt[]){2, 1, 8}, &r));
  const Field u = DERIVATIVE(Keep(r), Lagrange(2, 2, 2, 3, CEED_GAUSS), GRAD);
  Field coefficient = INTERP(RestrictionOf((Mesh){.nodes = 9}), Lagrange(2, 1, 3, 3, CEED_GAUSS)), spare = coefficient;
  coefficient.passive = Noise(8 * NUM_ELEM + 1), spare.passive = Empty(8 * NUM_ELEM + 1);
  CeedOperator op = MixOperator((Problem){.in = {u}, .out = {spare, u}, .coefficient = coefficient, .vec_length = 7});
  ExpectAssembly(op, EVERYTHING);

  // Assembly leaves a passive output alone.
  MUST(CeedVectorSetValue(spare.passive, 1));
  MUST(Diagonal(op, Empty(8 * NUM_ELEM)));
  EXPECT(Sum(spare.passive) == 8 * NUM_ELEM + 1);
}

TEST(NestedComposites) {
  CeedElemRestriction r = RestrictionOf((Mesh){.nodes = 4, .num_comp = 2});
  CeedOperator quads = ValuesAndGradient(r, Lagrange(2, 2, 2, 3, CEED_GAUSS));
  CeedOperator lines = ValuesAndGradient(r, Lagrange(1, 2, 4, 2, CEED_GAUSS));
  CeedOperator lumped = MixOperator((Problem){.in = {STORED(r)}, .out = {STORED(r)}});
  ExpectAssembly(SumOf(SumOf(quads, lumped), SumOf(lines, quads)), EVERYTHING);
}

static CeedElemRestriction Points(CeedInt num_comp) {
  const CeedInt lists[] = {10, 12, 12, 13, 14, 15, 16, 17, 18, 20, 9, 8, 0, 1, 2, 3, 7, 6, 5, 4};
  CeedElemRestriction r;
  MUST(CeedElemRestrictionCreateAtPoints(ceed, NUM_ELEM, 10, num_comp, 10 * num_comp, CEED_MEM_HOST, CEED_COPY_VALUES,
                                         lists, &r));
  return Keep(r);
}

TEST(PointsBesideQuadrature) {
  CeedElemRestriction r = RestrictionOf((Mesh){.nodes = 8, .orientation = CURL_ORIENTED});
  CeedElemRestriction plain = RestrictionOf((Mesh){.nodes = 8});
  CeedBasis b = Lagrange(3, 1, 2, 3, CEED_GAUSS);
  Problem p = {.in = {DERIVATIVE(r, b, GRAD)}, .out = {INTERP(r, b)}, .points = Points(3), .coordinates = Noise(30)};
  p.coefficient = INTERP(plain, b), p.coefficient.passive = Noise(7 * NUM_ELEM + 1);
  CeedOperator op = SumOf(MixOperator(p), ValuesAndGradient(plain, b));
  ExpectAssembly(op, EVERYTHING);

  // The points move.
  MUST(CeedVectorScale(p.coordinates, 0.5));
  ExpectAssembly(op, EVERYTHING);
}

TEST(TwoBasesAndRepeatedUnknownsAtPoints) {
  CeedElemRestriction r = RestrictionOf((Mesh){.nodes = 4, .num_comp = 2, .period = 3, .orientation = FLIPPED});
  const Field trial = DERIVATIVE(r, Lagrange(2, 2, 2, 3, CEED_GAUSS), GRAD);
  const Field test = INTERP(r, Lagrange(2, 2, 2, 2, CEED_GAUSS)),
              coefficient = {.rstr = Points(1), .passive = Noise(10)};
  const Problem p = {
      .in = {trial}, .out = {test}, .coefficient = coefficient, .points = Points(2), .coordinates = Noise(20)};
  ExpectAssembly(MixOperator(p), EVERYTHING);
}

TEST(UnknownsAtPoints) {
  const Field u = STORED(Points(2)), coefficient = {.rstr = Points(1), .passive = Noise(10)};
  CeedOperator op = MixOperator(
      (Problem){.in = {u}, .out = {u}, .coefficient = coefficient, .points = Points(1), .coordinates = Noise(10)});
  ExpectAssembly(op, DIAGONAL | POINT_BLOCKS);
  REFUSED(CeedOperatorLinearAssemble(op, Empty(1000)), UNSUPPORTED, "no element matrices");
}
