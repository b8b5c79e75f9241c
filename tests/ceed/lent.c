// Memory that was lent with CEED_USE_POINTER stays the client's, which may write to it between calls.
#include "harness.h"
#include "qfunctions.h"

static CeedMemType Preferred(void) { return OnDevice() ? CEED_MEM_DEVICE : CEED_MEM_HOST; }

// Returns a vector that borrows another's memory, so that writing to the owner goes behind its back on any resource.
static CeedVector Borrower(CeedVector owner, CeedSize length) {
  CeedVector v = Empty(length);
  CeedScalar *memory;
  MUST(CeedVectorGetArray(owner, Preferred(), &memory));
  MUST(CeedVectorSetArray(v, Preferred(), CEED_USE_POINTER, memory));
  MUST(CeedVectorRestoreArray(owner, &memory));
  return v;
}

static void ExpectPassiveInputIsFollowed(void) {
  CeedVector owner = Filled(2, 0), qdata = Borrower(owner, 2), x = Filled(2, 1), y = Empty(2);
  CeedOperator op = OperatorOf(Gallery("MassApply"));
  CeedBasis b = Lagrange(1, 1, 2, 2, CEED_GAUSS_LOBATTO);
  MUST(CeedOperatorSetField(op, "u", Chain(1), b, CEED_VECTOR_ACTIVE));
  MUST(CeedOperatorSetField(op, "qdata", Chain(1), CEED_BASIS_NONE, qdata));
  MUST(CeedOperatorSetField(op, "v", Chain(1), b, CEED_VECTOR_ACTIVE));
  for (int step = 1; step <= 4; step++) {
    MUST(CeedVectorSetValue(owner, step));
    MUST(Apply(op, x, y));
    EXPECT_VALUES(y, step, step);
    EXPECT_VALUES(qdata, step, step);
  }
}

TEST(PassiveInputs) { ExpectPassiveInputIsFollowed(); }

TEST(PassiveInputsInSinglePrecision) {
  char name[100];
  Ceed usual = ceed;
  snprintf(name, sizeof name, "%s:passive=f32", resource);
  MUST(CeedInit(name, &ceed));
  ExpectPassiveInputIsFollowed();
  Keep(ceed);
  ceed = usual;
}

static CeedOperator WithLentContext(CeedQFunctionUser f, const char *source, double *data, CeedQFunctionContext *ctx) {
  CeedQFunction qf = GainFunction(f, source, 0);
  MUST(CeedQFunctionGetContext(qf, ctx));
  MUST(CeedQFunctionContextSetData(Keep(*ctx), CEED_MEM_HOST, CEED_USE_POINTER, 2 * sizeof *data, data));
  return GainOperator(Chain(1), qf);
}

TEST(Contexts) {
  static double data[2];
  CeedQFunctionContext ctx;
  CeedOperator op = WithLentContext(Gain, Gain_loc, data, &ctx);
  CeedVector x = Filled(2, 1), y = Empty(2);
  for (data[0] = 1; data[0] <= 3; data[0]++) {
    MUST(Apply(op, x, y));
    EXPECT_VALUES(y, data[0], data[0]);
  }
}

TEST(AContextKeepsTheStoresOfBothSides) {
  static double data[2], *taken;
  CeedQFunctionContext ctx;
  MUST(Apply(WithLentContext(Stamp, Stamp_loc, data, &ctx), Filled(2, 1), Empty(2)));
  data[1] = 7;
  MUST(CeedQFunctionContextTakeData(ctx, CEED_MEM_HOST, &taken));
  EXPECT(taken == data && data[0] == 42 && data[1] == 7);
}

// A device keeps the offsets that it was given, as libCEED's do.
TEST(Offsets) {
  static CeedInt offsets[] = {0, 1, 1, 2};
  CeedElemRestriction r;
  CeedVector x = VECTOR(1, 2, 3), y = Empty(3), e = Empty(4);
  MUST(CeedElemRestrictionCreate(ceed, 2, 2, 1, 1, 3, CEED_MEM_HOST, CEED_USE_POINTER, offsets, &r));
  CeedOperator op = GainOperator(Keep(r), GainFunction(Gain, Gain_loc, 1));
  for (int i = 0; i < 3; i++) MUST(Apply(op, x, y));
  MUST(CeedElemRestrictionApply(r, CEED_NOTRANSPOSE, x, e, CEED_REQUEST_IMMEDIATE));
  offsets[2] = 0;
  MUST(Apply(op, x, y));
  MUST(CeedElemRestrictionApply(r, CEED_NOTRANSPOSE, x, e, CEED_REQUEST_IMMEDIATE));
  if (OnDevice()) {
    EXPECT_VALUES(y, 1, 4, 3);
    EXPECT_VALUES(e, 1, 2, 2, 3);
    return;
  }
  EXPECT_VALUES(y, 2, 2, 3);
  EXPECT_VALUES(e, 1, 2, 1, 3);
  offsets[2] = 3;
  REFUSED(Apply(op, x, y), BACKEND, "out of range");
  REFUSED(CeedElemRestrictionApplyBlock(r, 1, CEED_NOTRANSPOSE, x, e, NULL), BACKEND, "out of range");
  EXPECT_VALUES(y, 2, 2, 3);
}

TEST(APointMovesToAnotherElement) {
  static CeedInt lists[] = {3, 4, 4, 0};
  CeedElemRestriction points;
  CeedOperator op;
  CeedBasis b = Lagrange(1, 1, 2, 2, CEED_GAUSS);
  CeedVector x = Filled(3, 1), y = Empty(3);
  MUST(CeedElemRestrictionCreateAtPoints(ceed, 2, 1, 1, 1, CEED_MEM_HOST, CEED_USE_POINTER, lists, &points));
  MUST(CeedOperatorCreateAtPoints(ceed, GainFunction(Gain, Gain_loc, 2), NULL, NULL, &op));
  MUST(CeedOperatorSetField(Keep(op), "u", Chain(2), b, CEED_VECTOR_ACTIVE));
  MUST(CeedOperatorSetField(op, "v", Chain(2), b, CEED_VECTOR_ACTIVE));
  MUST(CeedOperatorAtPointsSetPoints(op, Keep(points), VECTOR(0)));
  MUST(Apply(op, x, y));
  EXPECT_VALUES(y, 1, 1, 0);
  lists[1] = 3;
  MUST(Apply(op, x, y));
  EXPECT_VALUES(y, OnDevice(), 1, !OnDevice());
}
