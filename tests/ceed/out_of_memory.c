// Fails each of the library's allocations in turn. The call reports it, and works when it is made again.
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>

#include "harness.h"

static int fails_in;
static bool failed;

// A driver's own allocations are spared, since they are not ours to survive.
static bool Fails(const void *return_address) {
  Dl_info caller;
  const bool ours = fails_in > 0 && dladdr(return_address, &caller) && strstr(caller.dli_fname, "libceed");
  return ours && --fails_in == 0 && (failed = true);
}

// These two take the place of libc's.
int posix_memalign(void **p, size_t alignment, size_t size) {
  return !Fails(__builtin_return_address(0)) && (*p = memalign(alignment, size)) ? 0 : ENOMEM;
}

void *__libc_realloc(void *p, size_t size);
void *realloc(void *p, size_t size) { return Fails(__builtin_return_address(0)) ? NULL : __libc_realloc(p, size); }

#define RETRY(call)                                                                             \
  do {                                                                                          \
    const int code = call;                                                                      \
    if (!code) break;                                                                           \
    CheckCode(__FILE__, __LINE__, #call, code, failed ? CEED_ERROR_MAJOR : 0, "out of memory"); \
    MUST(call);                                                                                 \
  } while (0)

static void SolveNothingMuch(void) {
  static const CeedInt offsets[] = {0, 1, 1, 2}, lists[] = {3, 4, 5, 0, 1};
  CeedScalar u_values[] = {1, 2, 3};
  CeedElemRestriction nodes, blocked, stored, points;
  CeedBasis basis, projection;
  CeedVector u, v, e, qdata;
  CeedQFunction mass, identity;
  CeedOperator op, at_points;
  CeedOperatorField *fields;
  const CeedScalar *matrix, *result;
  const char *name;
  RETRY(CeedElemRestrictionCreate(ceed, 2, 2, 1, 1, 3, CEED_MEM_HOST, CEED_COPY_VALUES, offsets, &nodes));
  RETRY(CeedElemRestrictionCreateBlocked(ceed, 2, 2, 2, 1, 1, 3, CEED_MEM_HOST, CEED_COPY_VALUES, offsets, &blocked));
  RETRY(CeedElemRestrictionCreateStrided(ceed, 2, 2, 1, 4, CEED_STRIDES_BACKEND, &stored));
  RETRY(CeedElemRestrictionCreateAtPoints(ceed, 2, 2, 1, 2, CEED_MEM_HOST, CEED_COPY_VALUES, lists, &points));
  RETRY(CeedBasisCreateTensorH1Lagrange(ceed, 1, 1, 2, 2, CEED_GAUSS_LOBATTO, &basis));
  RETRY(CeedBasisCreateProjection(basis, basis, &projection));
  RETRY(CeedBasisGetGrad(projection, &matrix));
  RETRY(CeedQFunctionCreateIdentity(ceed, 1, CEED_EVAL_NONE, CEED_EVAL_NONE, &identity));
  RETRY(CeedQFunctionCreateInteriorByName(ceed, "MassApply", &mass));
  RETRY(CeedQFunctionGetName(identity, &name));
  RETRY(CeedElemRestrictionCreateVector(nodes, &u, NULL));
  RETRY(CeedElemRestrictionCreateVector(nodes, &v, &e));
  RETRY(CeedVectorCreate(ceed, 4, &qdata));
  RETRY(CeedVectorSetArray(u, CEED_MEM_HOST, CEED_COPY_VALUES, u_values));
  RETRY(CeedVectorSetValue(qdata, 1));
  RETRY(CeedElemRestrictionApply(blocked, CEED_NOTRANSPOSE, u, e, CEED_REQUEST_IMMEDIATE));
  RETRY(CeedOperatorCreate(ceed, mass, NULL, NULL, &op));
  RETRY(CeedOperatorCreateAtPoints(ceed, mass, NULL, NULL, &at_points));
  for (int i = 0; i < 2; i++) {
    RETRY(CeedOperatorSetField(i ? at_points : op, "u", nodes, basis, CEED_VECTOR_ACTIVE));
    RETRY(CeedOperatorSetField(i ? at_points : op, "qdata", i ? points : stored, CEED_BASIS_NONE, qdata));
    RETRY(CeedOperatorSetField(i ? at_points : op, "v", nodes, basis, CEED_VECTOR_ACTIVE));
  }
  RETRY(CeedOperatorAtPointsSetPoints(at_points, points, qdata));
  RETRY(CeedOperatorGetFields(op, NULL, &fields, NULL, NULL));
  RETRY(Apply(at_points, u, v));
  RETRY(CeedOperatorApplyAdd(op, u, v, CEED_REQUEST_IMMEDIATE));
  RETRY(CeedVectorGetArrayRead(v, CEED_MEM_HOST, &result));
  EXPECT(Near(result[0], 1) && Near(result[1], 6) && Near(result[2], 6));
  MUST(CeedVectorRestoreArrayRead(v, &result));
  void *rest[] = {projection, identity, u, qdata, blocked, nodes, stored, points, basis, v, e, mass, op, at_points};
  for (size_t i = 0; i < sizeof rest / sizeof *rest; i++) Keep(rest[i]);
}

// A mesh that outgrows the cache is surveyed on its second apply.
static void ApplyThrice(void) {
  enum { NUM_ELEM = 40000 };
  const int turn = fails_in;
  fails_in = 0;
  CeedOperator op = ChainGain(NUM_ELEM, 3);
  CeedVector u = Filled(NUM_ELEM + 1, 1), v = Filled(NUM_ELEM + 1, 0);
  fails_in = turn;
  for (int i = 0; i < 3; i++) RETRY(Apply(op, u, v));
  fails_in = 0;
  EXPECT_NEAR(Sum(v), 3 * 2 * NUM_ELEM);
}

// Returns the number of allocations that the work makes.
static int FailEachInTurn(void (*work)(void)) {
  for (int turn = 1;; turn++) {
    failed = false, fails_in = turn;
    work();
    fails_in = 0;
    Finish();
    Start();
    if (!failed) return turn - 1;
  }
}

TEST(EachAllocationInTurn) { EXPECT(FailEachInTurn(SolveNothingMuch) >= 20); }

TEST(EachAllocationOfALargeApply) {
  const int allocations = FailEachInTurn(ApplyThrice);
  if (!strcmp(resource, "/cpu/self")) EXPECT(allocations >= 10);
}
