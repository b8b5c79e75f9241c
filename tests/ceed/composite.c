// Sums of operators, up to their limits.
#include "harness.h"
#include "qfunctions.h"

static CeedOperator Composite(void) {
  CeedOperator op;
  MUST(CeedOperatorCreateComposite(ceed, &op));
  return Keep(op);
}

// Work that grew faster than the number of parts would not finish.
TEST(AMillionParts) {
  enum { LIMIT = 1 << 20 };
  CeedOperator sum = Composite(), part = ChainGain(1, 1), *parts;
  CeedVector y = Empty(2);
  for (int i = 0; i < LIMIT; i++) {
    MUST(CeedOperatorCompositeAddSub(sum, part));
    if (i % 8 == 7) MUST(CeedOperatorCompositeGetSubList(sum, &parts));
  }
  EXPECT(parts[0] == part && parts[LIMIT - 1] == part);
  REFUSED(CeedOperatorCompositeAddSub(sum, part), DIMENSION, "limited to 1048576 parts");
  MUST(Apply(sum, Filled(2, 1), y));
  EXPECT_VALUES(y, LIMIT, LIMIT);
}

TEST(NestingIsLimitedFromEitherEnd) {
  CeedOperator outermost = Composite(), innermost = outermost;
  CeedVector y = Empty(2);
  for (int level = 1; level < 64; level++) {
    CeedOperator next = Composite();
    MUST(CeedOperatorCompositeAddSub(innermost, next));
    innermost = next;
  }
  REFUSED(CeedOperatorCompositeAddSub(innermost, Composite()), DIMENSION, "limited to 64 levels");
  REFUSED(CeedOperatorCompositeAddSub(Composite(), outermost), DIMENSION, "limited to 64 levels");
  MUST(CeedOperatorCompositeAddSub(innermost, ChainGain(1, 3)));
  MUST(Apply(outermost, Filled(2, 1), y));
  EXPECT_VALUES(y, 3, 3);
}

TEST(PartsThatDoubleAtEachLevel) {
  CeedOperator op = ChainGain(1, 1);
  CeedContextFieldLabel gain;
  CeedVector y = Filled(2, 9);
  for (int level = 0; level < 60; level++) {
    CeedOperator twice = Composite();
    MUST(CeedOperatorCompositeAddSub(twice, op) ?: CeedOperatorCompositeAddSub(twice, op));
    op = twice;
  }
  MUST(CeedOperatorGetContextFieldLabel(op, "gain", &gain) ?: CeedOperatorSetContextDouble(op, gain, &(double){2}));
  REFUSED(Apply(op, Filled(2, 1), y), DIMENSION, "limited to 1048576 parts");
  EXPECT_VALUES(y, 9, 9);
}
