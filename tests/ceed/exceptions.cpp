#include <stdexcept>

#include "host.h"

static int Throw(Ceed, const char *, int, const char *func, int, const char *, va_list *) {
  throw std::runtime_error(func);
}

TEST(AHandlerMayThrow) {
  CeedOperator op = ChainGain(1, 2);
  CeedVector x = Filled(2, 1), y = Empty(2);
  int caught = 0;
  MUST(CeedSetErrorHandler(ceed, Throw));
  for (int i = 0; i < 1000; i++) {
    try {
      Apply(op, x, x);
    } catch (const std::runtime_error &error) {
      caught += !strcmp(error.what(), "CeedOperatorApply");
    }
  }
  MUST(Apply(op, x, y));
  EXPECT(caught == 1000 && At(y, 0) == 2);
}

static int Throwing(void *, CeedInt, const CeedScalar *const *, CeedScalar *const *) { throw 1; }

TEST(AnExceptionFromAQFunctionTerminatesWhereItIsThrown) {
  if (InChild()) {
    try {
      Apply(GainOperator(Chain(1), GainFunction(Throwing, "", 0)), Filled(2, 1), Empty(2));
    } catch (int) {
    }
    return;
  }
  EXPECT(WIFSIGNALED(RunInChild(__func__)) && strstr(printed, "an exception cannot leave"));
}
