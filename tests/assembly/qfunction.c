// The assembled QFunction, its reuse, the order of entries, and what assembly refuses.
#include "problem.h"
#include "qfunctions.h"

#define BuildOrUpdate(op, v, r) CeedOperatorLinearAssembleQFunctionBuildOrUpdate(op, v, r, CEED_REQUEST_IMMEDIATE)

enum { NUM_NODES = NUM_ELEM + 1 };

static CeedOperator OnLines(CeedInt num_comp) {
  return ValuesAndGradient(RestrictionOf((Mesh){.nodes = 2, .num_comp = num_comp}),
                           Lagrange(1, num_comp, 2, 3, CEED_GAUSS));
}

static CeedVector CoefficientOf(CeedOperator op) {
  CeedOperatorField field;
  CeedVector v;
  MUST(CeedOperatorGetFieldByName(op, "coefficient", &field));
  MUST(CeedOperatorFieldGetVector(field, &v));
  return Keep(v);
}

TEST(Layout) {
  CeedOperator op = OnLines(1);
  CeedVector values, coefficient = CoefficientOf(op);
  CeedElemRestriction r;
  CeedInt strides[3], layout[3], size;
  MUST(CeedOperatorLinearAssembleQFunction(op, &values, &r, CEED_REQUEST_IMMEDIATE));
  MUST(CeedElemRestrictionGetStrides(Keep(r), strides));
  MUST(CeedElemRestrictionGetELayout(r, layout));
  MUST(CeedElemRestrictionGetNumComponents(r, &size));
  EXPECT(size == 4 && !memcmp(strides, layout, sizeof layout));
  for (CeedInt i = 0; i < NUM_ELEM * 3 * 4; i++) {
    const CeedInt entry = i % 4, point = i / 4 % 3, elem = i / 12;
    EXPECT_NEAR(At(values, point * strides[0] + entry * strides[1] + elem * strides[2]),
                MixEntry(At(coefficient, 3 * elem + point), entry / 2, entry % 2));
  }
  MUST(CeedVectorDestroy(&values));
}

TEST(Reuse) {
  CeedOperator part = OnLines(1), op = SumOf(part, part);
  CeedVector diagonal = Empty(NUM_NODES), coefficient = CoefficientOf(part);
  CeedContextFieldLabel gain;
  MUST(CeedOperatorGetContextFieldLabel(op, "gain", &gain));
#define TRACE() (MUST(Diagonal(op, diagonal)), Sum(diagonal))
  const CeedScalar before = TRACE();
  MUST(CeedVectorScale(coefficient, 2));
  const CeedScalar after = TRACE();
  EXPECT(!Near(after, before));

  MUST(CeedOperatorSetQFunctionAssemblyReuse(op, true));
  EXPECT_NEAR(TRACE(), after);
  MUST(CeedVectorScale(coefficient, 0.5));
  EXPECT_NEAR(TRACE(), after);
  MUST(CeedOperatorSetQFunctionAssemblyDataUpdateNeeded(op, true));
  EXPECT_NEAR(TRACE(), before);
  MUST(CeedOperatorSetContextDouble(op, gain, &(double){3}));
  EXPECT_NEAR(TRACE(), 3 * before);

  MUST(CeedOperatorAssemblyDataStrip(op));
  EXPECT_NEAR(TRACE(), 3 * before);
  MUST(CeedVectorScale(coefficient, 2));
  EXPECT_NEAR(TRACE(), 3 * after);
}

TEST(BuildOrUpdateGivesOneVector) {
  CeedOperator op = OnLines(1);
  CeedVector first = NULL, second = NULL;
  CeedElemRestriction r = (CeedElemRestriction)&r, s = NULL;
  CeedQFunctionAssemblyData data;
  bool is_setup, is_needed;
  MUST(CeedOperatorGetQFunctionAssemblyData(op, &data));
  MUST(CeedQFunctionAssemblyDataIsSetup(data, &is_setup));
  EXPECT(!is_setup);
  REFUSED(CeedQFunctionAssemblyDataGetObjects(data, &second, &s), INCOMPLETE, "no assembled QFunction");

  MUST(CeedOperatorSetQFunctionAssemblyReuse(op, true));
  MUST(BuildOrUpdate(op, &first, &r));
  MUST(BuildOrUpdate(op, &first, &r));
  MUST(CeedQFunctionAssemblyDataIsSetup(data, &is_setup));
  MUST(CeedQFunctionAssemblyDataIsUpdateNeeded(data, &is_needed));
  MUST(CeedQFunctionAssemblyDataGetObjects(data, &second, &s));
  EXPECT(is_setup && !is_needed && Keep(first) == Keep(second) && Keep(r) == Keep(s));

  // Assembly reads that vector, and it outlives the operator's use of it.
  CeedVector diagonal = Empty(NUM_NODES);
  MUST(CeedVectorSetValue(first, 0));
  MUST(Diagonal(op, diagonal));
  MUST(CeedOperatorAssemblyDataStrip(op));
  EXPECT(Dot(diagonal, diagonal) == 0 && Sum(first) == 0);
}

TEST(ADiagonalRefreshesTheVectorThatAClientHolds) {
  CeedOperator op = ChainGain(1, 3);
  CeedVector held = NULL;
  CeedElemRestriction r;
  CeedContextFieldLabel gain;
  MUST(BuildOrUpdate(op, &held, &r));
  EXPECT_VALUES(Keep(held), 3, 3);
  MUST(CeedOperatorGetContextFieldLabel(op, "gain", &gain) ?: CeedOperatorSetContextDouble(op, gain, &(double){7}));
  MUST(Diagonal(op, Empty(2)));
  EXPECT_VALUES(held, 7, 7);
  Keep(r);
}

TEST(NoPartIsAssembledUnlessAllCan) {
  CeedOperator last = OnLines(1);
  CeedVector diagonal = Filled(NUM_NODES, 1), values = Filled(8 * NUM_ELEM, 1);
  MUST(CeedVectorSetArray(CoefficientOf(last), CEED_MEM_HOST, CEED_USE_POINTER, NULL));
  REFUSED(Diagonal(SumOf(OnLines(1), last), diagonal), BACKEND, "has no values");
  REFUSED(CeedOperatorLinearAssemble(SumOf(OnLines(1), last), values), BACKEND, "has no values");
  EXPECT(Sum(diagonal) == NUM_NODES && Sum(values) == 8 * NUM_ELEM);
}

TEST(FailureLeavesTheOperatorUsable) {
  CeedOperator op = OnLines(1);
  CeedVector diagonal = Empty(NUM_NODES), coefficient = CoefficientOf(op);
  CeedScalar norm;
  MUST(CeedVectorSetValue(coefficient, -1000));
  // A device reports the failure when the host next waits for it.
  REFUSED(Diagonal(op, diagonal) ?: CeedVectorNorm(diagonal, CEED_NORM_1, &norm), BACKEND, "returned error 9");
  MUST(CeedVectorSetValue(coefficient, 1));
  ExpectAssembly(op, DIAGONAL);
}

TEST(OrderOfEntries) {
  CeedOperator op = OnLines(2);
  CeedSize count;
  CeedInt *rows, *columns;
  MUST(CeedOperatorLinearAssembleSymbolic(op, &count, &rows, &columns));
  // The second element has nodes 1 and 2.
  EXPECT(count == 16 * NUM_ELEM);
  EXPECT(!memcmp(rows + 16, (CeedInt[]){2, 2, 4, 4, 3, 3, 5, 5, 2, 2, 4, 4, 3, 3, 5, 5}, 16 * sizeof *rows));
  EXPECT(!memcmp(columns + 16, (CeedInt[]){2, 4, 2, 4, 2, 4, 2, 4, 3, 5, 3, 5, 3, 5, 3, 5}, 16 * sizeof *rows));
  free(rows), free(columns);

  MUST(CeedOperatorLinearAssemblePointBlockDiagonalSymbolic(op, &count, &rows, &columns));
  EXPECT(count == 4 * NUM_NODES);
  EXPECT(!memcmp(rows + 4, (CeedInt[]){2, 2, 3, 3}, 4 * sizeof *rows));
  EXPECT(!memcmp(columns + 4, (CeedInt[]){2, 3, 2, 3}, 4 * sizeof *rows));
  free(rows), free(columns);
}

TEST(AssemblyData) {
  CeedElemRestriction r = RestrictionOf((Mesh){.nodes = 4, .num_comp = 3}), *restrictions, blocks;
  CeedBasis b = Lagrange(2, 3, 2, 3, CEED_GAUSS), *bases;
  CeedOperatorAssemblyData data;
  CeedInt num_in, num_out, *num_modes, size;
  CeedSize **offsets, num_outputs;
  const CeedEvalMode **modes;
  const CeedScalar **matrices, *interp, *grad;
  MUST(CeedOperatorGetOperatorAssemblyData(ValuesAndGradient(r, b), &data));
  MUST(CeedOperatorAssemblyDataGetElemRestrictions(data, &num_in, &restrictions, &num_out, NULL));
  EXPECT(num_in == 1 && num_out == 1 && restrictions[0] == r);

  MUST(CeedOperatorAssemblyDataGetEvalModes(data, NULL, NULL, NULL, NULL, NULL, &num_modes, &modes, &offsets,
                                            &num_outputs));
  EXPECT(num_modes[0] == 3 && num_outputs == 9 && modes[0][1] == CEED_EVAL_GRAD && modes[0][2] == CEED_EVAL_INTERP);
  EXPECT(offsets[0][0] == 0 && offsets[0][1] == 3 && offsets[0][2] == 6);

  MUST(CeedOperatorAssemblyDataGetBases(data, NULL, &bases, &matrices, NULL, NULL, NULL));
  MUST(CeedBasisGetInterp(b, &interp));
  MUST(CeedBasisGetGrad(b, &grad));
  EXPECT(bases[0] == b);
  for (CeedInt i = 0; i < 9 * 4; i++) {
    const CeedScalar *point = matrices[0] + i / 4 * 12 + i % 4;
    EXPECT(Near(point[0], interp[i]) && Near(point[4], grad[i]) && Near(point[8], grad[36 + i]));
  }
  MUST(CeedOperatorCreateActivePointBlockRestriction(r, &blocks));
  MUST(CeedElemRestrictionGetNumComponents(Keep(blocks), &size));
  EXPECT(size == 9);
}

TEST(NoElements) {
  CeedOperator leaf = ChainGain(0, 1), none;
  MUST(CeedOperatorCreateComposite(ceed, &none));
  const CeedOperator operators[] = {leaf, SumOf(leaf, leaf), Keep(none)};
  for (int i = 0; i < 3; i++) {
    CeedVector v = Filled(2, 1), w = Filled(2, 1), x = Filled(2, 1);
    CeedSize count = -1;
    CeedInt *rows, *columns;
    MUST(Diagonal(operators[i], v));
    MUST(PointBlocks(operators[i], w));
    MUST(CeedOperatorLinearAssemble(operators[i], x));
    MUST(CeedOperatorLinearAssembleSymbolic(operators[i], &count, &rows, &columns));
    EXPECT(Sum(v) == 0 && Sum(w) == 0 && Sum(x) == 0 && count == 0);
    free(rows), free(columns);
  }
  CeedVector values;
  CeedElemRestriction r;
  CeedSize length;
  MUST(CeedOperatorLinearAssembleQFunction(leaf, &values, &r, CEED_REQUEST_IMMEDIATE));
  MUST(CeedVectorGetLength(Keep(values), &length));
  EXPECT(length == 0 && Keep(r));
}

TEST(Refusals) {
  CeedOperator op = OnLines(2);
  CeedVector v = NULL, untouched = Filled(2 * NUM_NODES, 1);
  CeedElemRestriction r;
  REFUSED(Diagonal(op, Empty(NUM_NODES)), DIMENSION, "needs 20 values");
  REFUSED(PointBlocks(op, untouched), DIMENSION, "needs 40 values");
  REFUSED(CeedOperatorLinearAssemble(op, untouched), DIMENSION, "need 144 values");
  REFUSED(BuildOrUpdate(SumOf(op, op), &v, &r), UNSUPPORTED, "composite");
  REFUSED(Diagonal(OperatorOf(Gallery("MassApply")), untouched), INCOMPLETE, "none of its fields");

  CeedBasis b = Lagrange(1, 1, 2, 3, CEED_GAUSS);
  const Field u = INTERP(RestrictionOf((Mesh){.nodes = 2, .length = NUM_NODES + 1}), b);
  Field shifted = INTERP(RestrictionOf((Mesh){.nodes = 2, .first = 1}), b);
  REFUSED(Diagonal(MixOperator((Problem){.in = {u}, .out = {shifted}}), untouched), UNSUPPORTED, "share unknowns");
  shifted.passive = Noise(NUM_NODES + 1);
  REFUSED(Diagonal(MixOperator((Problem){.in = {shifted}, .out = {u}}), untouched), BACKEND, "lacks an active input");

  MUST(CeedElemRestrictionCreateStrided(ceed, NUM_ELEM, 2, 2, 4 * NUM_ELEM, (CeedInt[]){1, 2, 4}, &r));
  REFUSED(PointBlocks(ValuesAndGradient(Keep(r), Lagrange(1, 2, 2, 2, CEED_GAUSS)), Empty(1000)), INCOMPATIBLE,
          "Point blocks need");
  EXPECT(Sum(untouched) == 2 * NUM_NODES);
}
