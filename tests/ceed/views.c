#include "harness.h"

static char *text;
static size_t size;
static FILE *stream;

#define EXPECT_PRINTS(call, wanted)                                   \
  do {                                                                \
    stream = open_memstream(&text, &size);                            \
    MUST(call);                                                       \
    fclose(stream);                                                   \
    if (strcmp(text, wanted)) Fail(__FILE__, __LINE__, "\n%s", text); \
    free(text);                                                       \
  } while (0)

TEST(OfACeed) {
  MUST(CeedSetNumViewTabs(ceed, 1));
  EXPECT_PRINTS(CeedView(ceed, stream),
                "  Ceed\n    Ceed Resource: /cpu/self/ref/serial\n    Preferred MemType: host\n");
}

TEST(OfAVector) {
  CeedVector v = VECTOR(0.5, 1e-7, 3);
  EXPECT_PRINTS(CeedVectorView(v, NULL, stream), "CeedVector length 3\n  0.5\n  1e-07\n  3\n");
  EXPECT_PRINTS(CeedVectorViewRange(v, 2, 0, -2, "%5.1f%%", stream),
                "CeedVector length 3\n  start: 2\n  stop:  0\n  step:  -2\n    3.0%\n  ...\n");
  REFUSED(CeedVectorView(v, "%s", stdout), INCOMPATIBLE, "not a printf format for one double");
}

TEST(OfARestrictionAndABasis) {
  EXPECT_PRINTS(CeedObjectView((CeedObject)Chain(3), stream),
                "CeedElemRestriction from (4, 1) to 3 elements with 2 nodes each and component stride 1\n");
  EXPECT_PRINTS(CeedBasisView(Lagrange(2, 3, 1, 2, CEED_GAUSS_LOBATTO), stream),
                "CeedBasis in a H^1 space on a quadrilateral element\n"
                "  P: 1\n  Q: 2\n  dimension: 2\n  field components: 3\n"
                "  qref1d:   \t -1.00000000\t  1.00000000\n"
                "  qweight1d:\t  1.00000000\t  1.00000000\n"
                "  interp1d:\n    [0]\t  1.00000000\n    [1]\t  1.00000000\n"
                "  grad1d:\n    [0]\t  0.00000000\n    [1]\t  0.00000000\n");
}

TEST(OfAnOperatorAndItsParts) {
  CeedOperator part = ChainGain(3, 1), sum;
  CeedQFunction qf;
  CeedQFunctionContext ctx;
  MUST(CeedOperatorGetQFunction(part, &qf));
  MUST(CeedOperatorGetContext(part, &ctx));
  EXPECT_PRINTS(CeedQFunctionContextView(Keep(ctx), stream),
                "CeedQFunctionContext\n  Context Data Size: 8\n  Labeled double field: gain\n");
  EXPECT_PRINTS(
      CeedQFunctionView(Keep(qf), stream),
      "User CeedQFunction - Gain\n"
      "  1 input field:\n    Input field 0:\n      Name: \"u\"\n      Size: 1\n      EvalMode: \"interpolation\"\n"
      "  1 output field:\n    Output field 0:\n      Name: \"v\"\n      Size: 1\n      EvalMode: \"interpolation\"\n");
  EXPECT_PRINTS(
      CeedOperatorView(part, stream),
      "CeedOperator - Gain\n  3 elements with 2 quadrature points each\n  2 fields\n"
      "  1 input field:\n    Input field 0:\n      Name: \"u\"\n      Size: 1\n      EvalMode: interpolation\n"
      "      Active vector\n"
      "  1 output field:\n    Output field 0:\n      Name: \"v\"\n      Size: 1\n      EvalMode: interpolation\n"
      "      Active vector\n");
  MUST(CeedOperatorCreateComposite(ceed, &sum));
  MUST(CeedOperatorCompositeAddSub(Keep(sum), part));
  MUST(CeedOperatorSetName(part, "chain"));
  EXPECT_PRINTS(CeedOperatorViewTerse(sum, stream), "Composite CeedOperator\n  SubOperator 0 - chain\n");
}
