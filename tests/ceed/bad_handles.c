// Calls every function with each of its handles bad in turn, and each required pointer NULL.
#include "harness.h"

static struct {
  void *Ceed, *CeedObject, *CeedVector, *CeedElemRestriction, *CeedBasis, *CeedQFunction, *CeedQFunctionField;
  void *CeedQFunctionContext, *CeedContextFieldLabel, *CeedOperator, *CeedOperatorField, *CeedOperatorAssemblyData;
  void *CeedQFunctionAssemblyData;
} good;
static CeedScalar scratch[1024];
static void *const zeros = scratch;

static void MakeGoodHandles(void) {
  CeedQFunctionField *fields;
  good.Ceed = ceed;
  good.CeedObject = good.CeedVector = Filled(2, 1);
  good.CeedElemRestriction = Chain(1);
  good.CeedBasis = Lagrange(1, 1, 2, 2, CEED_GAUSS);
  good.CeedOperator = ChainGain(1, 1);
  good.CeedQFunction = Gallery("MassApply");
  MUST(CeedOperatorGetContext(good.CeedOperator, (CeedQFunctionContext *)&good.CeedQFunctionContext));
  MUST(CeedOperatorGetContextFieldLabel(good.CeedOperator, "gain",
                                        (CeedContextFieldLabel *)&good.CeedContextFieldLabel));
  MUST(CeedOperatorGetFieldByName(good.CeedOperator, "u", (CeedOperatorField *)&good.CeedOperatorField));
  MUST(CeedQFunctionGetFields(good.CeedQFunction, NULL, &fields, NULL, NULL));
  good.CeedQFunctionField = fields[0];
  MUST(CeedOperatorGetOperatorAssemblyData(good.CeedOperator, (void *)&good.CeedOperatorAssemblyData));
  MUST(CeedOperatorGetQFunctionAssemblyData(good.CeedOperator, (void *)&good.CeedQFunctionAssemblyData));
}

// Some functions take NULL for no object, and then only have to survive.
static void Judge(const char *call, bool refused, const void *given) {
  if (given && !refused) Fail(__FILE__, __LINE__, "%s was accepted", call);
  memset(scratch, 0, sizeof scratch);
}

#define BAD_HANDLE(call) bad = Spoiled(#call), Judge(#call, call, given)
#define NO_CEED(call) bad = Spoiled(#call), Judge(#call, !call, given)
#define BAD_POINTER(call) Judge(#call, call == CEED_ERROR_INCOMPATIBLE, zeros)

static void *given;
static void *(*Spoiled)(const char *call);

static void CallAll(void *(*spoil)(const char *call)) {
  void *bad;
  // The few calls that succeed leave references behind.
  unsetenv("CEEDGO_CHECK");
  MakeGoodHandles();
  Spoiled = spoil;
#include "bad_handles_calls.h"
}

static void *Null(const char *call) { return (void)call, given = NULL; }

static void *Destroyed(const char *call) {
  CeedVector v;
  MUST(CeedVectorCreate(ceed, 1, &v));
  given = v;
  MUST(CeedVectorDestroy(&v));
  return (void)call, given;
}

// Only the getters of a QFunction's fields take one.
static void *OtherKind(const char *call) {
  return given = strstr(call, "CeedQFunctionField") ? good.CeedVector : good.CeedQFunctionField;
}

static void *NoHandleAtAll(const char *call) { return given = (void *)call; }

TEST(NullHandles) { CallAll(Null); }
TEST(DestroyedHandles) { CallAll(Destroyed); }
TEST(HandlesOfAnotherKind) { CallAll(OtherKind); }
TEST(AddressesThatAreNoHandles) { CallAll(NoHandleAtAll); }
