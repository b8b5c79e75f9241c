#include "harness.h"
#include "qfunctions.h"

static CeedVector AtOnePoint(const char *name, CeedVector first, CeedVector second, CeedSize size) {
  CeedVector result = Empty(size);
  MUST(CeedQFunctionApply(Gallery(name), 1, (CeedVector[]){first, second}, &result));
  return result;
}

TEST(GalleryGeometry) {
  CeedVector weight = VECTOR(2), line = VECTOR(4), plane = VECTOR(2, 1, 0, 3),
             space = VECTOR(2, 1, 0, 0, 3, 1, 1, 0, 1);
  EXPECT_VALUES(AtOnePoint("Mass1DBuild", line, weight, 1), 8);
  EXPECT_VALUES(AtOnePoint("Mass2DBuild", plane, weight, 1), 12);
  EXPECT_VALUES(AtOnePoint("Mass3DBuild", space, weight, 1), 14);
  EXPECT_VALUES(AtOnePoint("Poisson1DBuild", line, weight, 1), 0.5);
  EXPECT_VALUES(AtOnePoint("Poisson2DBuild", plane, weight, 3), 3, 5. / 3, -1);
  // The rows of the adjugate are (3, 1, -3), (-1, 2, 1) and (1, -2, 6).
  EXPECT_VALUES(AtOnePoint("Poisson3DBuild", space, weight, 6), 38. / 7, 12. / 7, 82. / 7, 2. / 7, -34. / 7, -8. / 7);
}

TEST(GalleryOperators) {
  CeedVector one = VECTOR(2), three = VECTOR(1, 2, 3), six = VECTOR(1, 2, 3, 4, 5, 6);
  EXPECT_VALUES(AtOnePoint("MassApply", VECTOR(5), one, 1), 10);
  EXPECT_VALUES(AtOnePoint("Poisson1DApply", VECTOR(5), one, 1), 10);
  EXPECT_VALUES(AtOnePoint("Vector3MassApply", three, one, 3), 2, 4, 6);
  EXPECT_VALUES(AtOnePoint("Vector3Poisson1DApply", three, one, 3), 2, 4, 6);
  EXPECT_VALUES(AtOnePoint("Poisson2DApply", VECTOR(1, 10), three, 2), 31, 23);
  EXPECT_VALUES(AtOnePoint("Vector3Poisson2DApply", VECTOR(1, 0, 1, 0, 1, 10), three, 6), 1, 3, 31, 3, 2, 23);
  EXPECT_VALUES(AtOnePoint("Poisson3DApply", VECTOR(1, 10, 100), six, 3), 561, 426, 345);
  EXPECT_VALUES(AtOnePoint("Vector3Poisson3DApply", VECTOR(1, 0, 0, 0, 1, 0, 0, 0, 1), six, 9), 1, 6, 5, 6, 2, 4, 5, 4,
                3);
}

static CeedVector Scaled(const char *name, CeedInt scale_size, CeedInt size) {
  CeedQFunction qf = Gallery(name);
  CeedQFunctionContext ctx;
  CeedVector result = Empty(2), inputs[] = {VECTOR(1, 2), VECTOR(3, 5)};
  MUST(CeedQFunctionAddInput(qf, "input", 2, CEED_EVAL_NONE));
  MUST(CeedQFunctionAddInput(qf, "scale", scale_size, CEED_EVAL_NONE));
  MUST(CeedQFunctionAddOutput(qf, "output", 2, CEED_EVAL_NONE));
  REFUSED(CeedQFunctionApply(qf, 1, inputs, &result), INCOMPLETE, "needs a context");
  MUST(CeedQFunctionContextCreate(ceed, &ctx));
  MUST(CeedQFunctionContextSetData(Keep(ctx), CEED_MEM_HOST, CEED_COPY_VALUES, sizeof size, &size));
  MUST(CeedQFunctionSetContext(qf, ctx));
  MUST(CeedQFunctionApply(qf, 1, inputs, &result));
  return result;
}

TEST(GalleryCopies) {
  EXPECT_VALUES(Scaled("Scale", 2, 2), 3, 10);
  EXPECT_VALUES(Scaled("Scale (scalar)", 1, 2), 3, 6);

  CeedQFunction identity;
  CeedVector u = VECTOR(1, 2, 3, 4, 5, 6), v = Empty(6);
  MUST(CeedQFunctionCreateIdentity(ceed, 2, CEED_EVAL_INTERP, CEED_EVAL_INTERP, &identity));
  MUST(CeedQFunctionApply(Keep(identity), 3, &u, &v));
  EXPECT_VALUES(v, 1, 2, 3, 4, 5, 6);
}

TEST(UserFunctionAndItsFields) {
  CeedQFunction qf = GainFunction(Gain, Gain_loc, 3);
  CeedVector u = VECTOR(1, 2), v = Filled(3, 9);
  MUST(CeedQFunctionApply(qf, 2, &u, &v));
  EXPECT_VALUES(v, 3, 6, 9);

  CeedQFunctionField *outputs;
  CeedEvalMode mode;
  const char *name, *field;
  MUST(CeedQFunctionGetName(qf, &name));
  MUST(CeedQFunctionGetFields(qf, NULL, NULL, NULL, &outputs));
  MUST(CeedQFunctionFieldGetData(outputs[0], &field, NULL, &mode));
  EXPECT(!strcmp(name, "Gain") && !strcmp(field, "v") && mode == CEED_EVAL_INTERP);
  REFUSED(CeedQFunctionAddInput(qf, "late", 1, CEED_EVAL_NONE), MAJOR, "is in use");
}

static double global_gain = 5;

static int GlobalGain(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  (void)ctx;
  for (CeedInt i = 0; i < Q; i++) out[0][i] = global_gain * in[0][i];
  return 0;
}

// A host trusts the pointer, whatever became of the source. A device has to find the source.
TEST(MissingSource) {
  const char *sources[] = {"moved/away.h:GlobalGain", "", Gain_loc};
  CeedVector y = Empty(3);
  if (OnDevice()) {
    REFUSED(Apply(GainOperator(Chain(2), GainFunction(GlobalGain, sources[0], 1)), Filled(3, 1), y), BACKEND,
            "moved/away.h");
    return;
  }
  for (int i = 0; i < 3; i++, global_gain++) {
    MUST(Apply(GainOperator(Chain(2), GainFunction(GlobalGain, sources[i], 1)), Filled(3, 1), y));
    EXPECT_NEAR(At(y, 1), 2 * global_gain);
  }
}

TEST(ASourceRootCanBeAddedAfterAnApplyHasMissedIt) {
  char root[sizeof Gain_loc];
  *strrchr(strcpy(root, Gain_loc), '/') = 0;
  CeedQFunction qf = GainFunction(Gain, "qfunctions.h:Gain", 3);
  CeedOperator op = GainOperator(Chain(2), qf);
  CeedVector x = Filled(3, 1), y = Empty(3);
  if (OnDevice()) {
    REFUSED(Apply(op, x, y), BACKEND, "qfunctions.h");
    REFUSED(CeedQFunctionApply(qf, 3, &x, &y), BACKEND, "qfunctions.h");
  }
  MUST(CeedAddJitSourceRoot(ceed, root));
  MUST(Apply(op, x, y));
  EXPECT_VALUES(y, 3, 6, 3);
  MUST(CeedQFunctionApply(qf, 3, &x, &y));
  EXPECT_VALUES(y, 3, 3, 3);
}

TEST(AFailedApplyCanBeRetried) {
  CeedOperator op = GainOperator(Chain(13), GainFunction(PositiveGain, PositiveGain_loc, 3));
  CeedVector x = Filled(14, -1), y = Empty(14);
  if (OnDevice()) {
    MUST(Apply(op, x, y));
    REFUSED(CeedVectorSyncArray(y, CEED_MEM_HOST), BACKEND, "\"PositiveGain\" returned error 7");
  } else {
    REFUSED(Apply(op, x, y), BACKEND, "\"PositiveGain\" returned error 7");
  }
  MUST(CeedVectorSetValue(x, 1));
  MUST(Apply(op, x, y));
  EXPECT_NEAR(At(y, 5), 6);
}

TEST(OnItsOwnItLeavesWhatItDoesNotWrite) {
  CeedQFunction qf = GainFunction(ForgetfulGain, ForgetfulGain_loc, 3);
  CeedVector u = VECTOR(1, -1), v = Filled(2, 9);
  if (strstr(resource, "memcheck")) {
    REFUSED(CeedQFunctionApply(qf, 2, &u, &v), BACKEND, "unwritten");
    return;
  }
  MUST(CeedQFunctionApply(qf, 2, &u, &v));
  EXPECT_VALUES(v, 3, 9);
}
