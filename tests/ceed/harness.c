#include "harness.h"

#include "qfunctions.h"

enum { MAX_TESTS = 64, MAX_KEPT = 1024, SKIPPED = 77 };

static struct {
  const char *name;
  void (*body)(void);
} tests[MAX_TESTS];
static int num_tests;
static const char *running;

const char *resource;
__thread Ceed ceed;
static __thread CeedObject kept[MAX_KEPT];
static __thread int num_kept;

void AddTest(const char *name, void (*body)(void)) {
  EXPECT(num_tests < MAX_TESTS);
  tests[num_tests].name = name;
  tests[num_tests++].body = body;
}

void Fail(const char *file, int line, const char *format, ...) {
  va_list args;
  va_start(args, format);
  fprintf(stderr, "%s:%d: %s failed on %s: ", file, line, running, resource);
  vfprintf(stderr, format, args);
  fputc('\n', stderr);
  _Exit(1);
}

// The last error, whether or not it had a Ceed.
const char *Message(void) {
  const char *message;
  CeedGetErrorMessage(ceed, &message);
  if (!strcmp(message, "No error message stored")) CeedGetErrorMessage(NULL, &message);
  return message;
}

void CheckCode(const char *file, int line, const char *call, int code, int wanted, const char *text) {
  if (code != wanted || (code && !strstr(Message(), text))) {
    Fail(file, line, "%s gave %d (%s), not %d (%s)", call, code, Message(), wanted, text);
  }
  const char *unused;
  if (code) CeedResetErrorMessage(ceed, &unused), CeedResetErrorMessage(NULL, &unused);
}

bool Near(double a, double b) { return fabs(a - b) <= 1e-12 * (1 + fabs(b)); }

void CheckValues(const char *file, int line, CeedVector v, const CeedScalar *wanted, CeedSize count) {
  CeedSize length;
  MUST(CeedVectorGetLength(v, &length));
  if (length != count) Fail(file, line, "the length is %td, not %td", length, count);
  for (CeedSize i = 0; i < count; i++) {
    if (!Near(At(v, i), wanted[i])) Fail(file, line, "entry %td is %.17g, not %.17g", i, At(v, i), wanted[i]);
  }
}

void Start(void) {
  const int code = CeedInit(resource, &ceed);
  if (code == CEED_ERROR_UNSUPPORTED) {
    printf("skipped: %s\n", Message());
    exit(SKIPPED);
  }
  MUST(code);
}

void Finish(void) {
  // The Ceed goes first, so every case also shows that objects keep it alive.
  Ceed mine = ceed;
  MUST(CeedDestroy(&mine));
  if (DestroyKept()) Fail(__FILE__, __LINE__, "%s", Message());
  ceed = NULL;
}

int DestroyKept(void) {
  int errors = 0;
  while (num_kept > 0) errors += CeedObjectDestroy(&kept[--num_kept]) != CEED_ERROR_SUCCESS;
  return errors;
}

void *KeepObject(void *object) {
  EXPECT(num_kept < MAX_KEPT);
  return kept[num_kept++] = object;
}

int main(int argc, char **argv) {
  int num_run = 0;
  resource = argc > 1 ? argv[1] : "/cpu/self";
  setenv("CEED_ERROR_HANDLER", "store", 1);
  for (int i = 0; i < num_tests; i++) {
    running = tests[i].name;
    if (argc > 2 && strcmp(argv[2], running)) continue;
    Start();
    tests[i].body();
    Finish();
    num_run++;
  }
  return !num_run;
}

bool OnDevice(void) {
  CeedMemType type;
  MUST(CeedGetPreferredMemType(ceed, &type));
  return type == CEED_MEM_DEVICE;
}

CeedVector Empty(CeedSize length) {
  CeedVector v;
  MUST(CeedVectorCreate(ceed, length, &v));
  return Keep(v);
}

CeedVector Filled(CeedSize length, CeedScalar value) {
  CeedVector v = Empty(length);
  MUST(CeedVectorSetValue(v, value));
  return v;
}

CeedVector VectorOf(const CeedScalar *values, CeedSize count) {
  CeedVector v = Empty(count);
  MUST(CeedVectorSetArray(v, CEED_MEM_HOST, CEED_COPY_VALUES, (CeedScalar *)values));
  return v;
}

CeedScalar At(CeedVector v, CeedSize i) {
  const CeedScalar *values;
  MUST(CeedVectorGetArrayRead(v, CEED_MEM_HOST, &values));
  const CeedScalar value = values[i];
  MUST(CeedVectorRestoreArrayRead(v, &values));
  return value;
}

CeedScalar Dot(CeedVector x, CeedVector y) {
  CeedSize length;
  CeedScalar sum = 0;
  MUST(CeedVectorGetLength(x, &length));
  for (CeedSize i = 0; i < length; i++) sum += At(x, i) * (y ? At(y, i) : 1);
  return sum;
}

CeedScalar Sum(CeedVector v) { return Dot(v, NULL); }

CeedBasis Lagrange(CeedInt dim, CeedInt num_comp, CeedInt P, CeedInt Q, CeedQuadMode mode) {
  CeedBasis basis;
  MUST(CeedBasisCreateTensorH1Lagrange(ceed, dim, num_comp, P, Q, mode, &basis));
  return Keep(basis);
}

CeedQFunction Gallery(const char *name) {
  CeedQFunction qf;
  MUST(CeedQFunctionCreateInteriorByName(ceed, name, &qf));
  return Keep(qf);
}

CeedOperator OperatorOf(CeedQFunction qf) {
  CeedOperator op;
  MUST(CeedOperatorCreate(ceed, qf, CEED_QFUNCTION_NONE, NULL, &op));
  return Keep(op);
}

CeedElemRestriction Chain(CeedInt num_elem) {
  CeedElemRestriction rstr;
  CeedInt *nodes = malloc((2 * num_elem + 1) * sizeof *nodes);
  for (CeedInt i = 0; i < 2 * num_elem; i++) nodes[i] = (i + 1) / 2;
  MUST(CeedElemRestrictionCreate(ceed, num_elem, 2, 1, 1, num_elem ? num_elem + 1 : 0, CEED_MEM_HOST, CEED_OWN_POINTER,
                                 nodes, &rstr));
  return Keep(rstr);
}

CeedQFunction GainFunction(CeedQFunctionUser f, const char *source, double gain) {
  CeedQFunction qf;
  CeedQFunctionContext ctx;
  MUST(CeedQFunctionCreateInterior(ceed, 1, f, source, &qf));
  MUST(CeedQFunctionAddInput(qf, "u", 1, CEED_EVAL_INTERP));
  MUST(CeedQFunctionAddOutput(qf, "v", 1, CEED_EVAL_INTERP));
  MUST(CeedQFunctionContextCreate(ceed, &ctx));
  MUST(CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_COPY_VALUES, sizeof gain, &gain));
  MUST(CeedQFunctionContextRegisterDouble(ctx, "gain", 0, 1, "multiplier"));
  MUST(CeedQFunctionSetContext(qf, ctx));
  MUST(CeedQFunctionContextDestroy(&ctx));
  return Keep(qf);
}

CeedOperator GainOperator(CeedElemRestriction rstr, CeedQFunction qf) {
  CeedBasis basis = Lagrange(1, 1, 2, 2, CEED_GAUSS_LOBATTO);
  CeedOperator op = OperatorOf(qf);
  MUST(CeedOperatorSetField(op, "u", rstr, basis, CEED_VECTOR_ACTIVE));
  MUST(CeedOperatorSetField(op, "v", rstr, basis, CEED_VECTOR_ACTIVE));
  return op;
}

CeedOperator ChainGain(CeedInt num_elem, double gain) {
  return GainOperator(Chain(num_elem), GainFunction(Gain, Gain_loc, gain));
}
