// A QFunction's error is reported once, by its apply or by a use of that apply's result, and by no other call.
#include "harness.h"
#include "qfunctions.h"

#define FAILS(calls) REFUSED(calls, BACKEND, "returned error 7")

static CeedOperator Picky(void) { return GainOperator(Chain(2), GainFunction(PositiveGain, PositiveGain_loc, 3)); }

static int Read(CeedVector v) {
  const CeedScalar *values;
  return CeedVectorGetArrayRead(v, CEED_MEM_HOST, &values) ?: CeedVectorRestoreArrayRead(v, &values);
}

// Returns whether the error is still to come.
static bool ApplyBadly(CeedOperator op, CeedVector y) {
  CeedVector x = Filled(3, -1);
  if (OnDevice()) MUST(Apply(op, x, y));
  if (!OnDevice()) FAILS(Apply(op, x, y));
  return OnDevice();
}

TEST(EachResultReportsItsOwn) {
  CeedOperator op = Picky();
  CeedVector first = Filled(3, 0), good = Empty(3), second = Filled(3, 0);
  CeedScalar norm;
  const bool late = ApplyBadly(op, first);
  MUST(Apply(op, Filled(3, 1), good));
  ApplyBadly(op, second);
  MUST(CeedVectorNorm(Filled(3, 1), CEED_NORM_1, &norm));
  EXPECT_VALUES(good, 3, 6, 3);
  if (late) FAILS(CeedVectorNorm(second, CEED_NORM_1, &norm));
  if (late) FAILS(Read(first));
  MUST(Read(first) ?: Read(second));
}

TEST(ItFollowsTheValues) {
  CeedVector y = Filled(3, 0), sum = Filled(3, 1), image = Empty(3), copy = Empty(3);
  const bool late = ApplyBadly(Picky(), y);
  MUST(CeedVectorAXPY(sum, 1, y));
  MUST(Apply(ChainGain(2, 1), sum, image));
  MUST(CeedVectorCopy(image, copy));
  if (late) FAILS(Read(copy));
  MUST(Read(y));
}

TEST(ManyAppliesLaterItIsStillThere) {
  CeedOperator op = Picky();
  CeedVector x = Filled(3, 1), y = Filled(3, 0);
  const bool late = ApplyBadly(op, y);
  for (int i = 0; i < 300; i++) MUST(CeedOperatorApplyAdd(op, x, y, CEED_REQUEST_IMMEDIATE));
  if (late) FAILS(Read(y));
}

TEST(AResultThatIsNeverReadReportsItWhenDestroyed) {
  CeedVector y;
  MUST(CeedVectorCreate(ceed, 3, &y));
  if (ApplyBadly(Picky(), y)) FAILS(CeedVectorDestroy(&y));
  MUST(CeedVectorDestroy(&y));
}

TEST(AResultMayBeAnotherCeedsAndOutliveTheFirst) {
  CeedVector y = Filled(3, 0), x;
  CeedQFunction qf;
  CeedElemRestriction r;
  CeedOperator op;
  Ceed other;
  MUST(CeedInit(resource, &other));
  MUST(CeedElemRestrictionCreateStrided(other, 3, 1, 1, 3, CEED_STRIDES_BACKEND, &r));
  MUST(CeedQFunctionCreateInterior(other, 1, PositiveGain, PositiveGain_loc, &qf));
  MUST(CeedQFunctionAddInput(qf, "u", 1, CEED_EVAL_NONE) ?: CeedQFunctionAddOutput(qf, "v", 1, CEED_EVAL_NONE));
  MUST(CeedOperatorCreate(other, qf, NULL, NULL, &op));
  MUST(CeedOperatorSetField(op, "u", r, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE));
  MUST(CeedOperatorSetField(op, "v", r, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE));
  CeedQFunctionContext ctx;
  MUST(CeedQFunctionContextCreate(other, &ctx));
  MUST(CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_COPY_VALUES, sizeof(double), &(double){1}));
  MUST(CeedQFunctionSetContext(qf, ctx) ?: CeedVectorCreate(other, 3, &x) ?: CeedVectorSetValue(x, -1));
  EXPECT(Apply(op, x, y) == (OnDevice() ? CEED_ERROR_SUCCESS : CEED_ERROR_BACKEND));
  MUST(CeedOperatorDestroy(&op) ?: CeedQFunctionDestroy(&qf) ?: CeedQFunctionContextDestroy(&ctx));
  MUST(CeedElemRestrictionDestroy(&r) ?: CeedVectorDestroy(&x) ?: CeedDestroy(&other));
  if (OnDevice()) FAILS(Read(y));
}
