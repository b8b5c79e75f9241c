// Fails each of the library's allocations in turn. The call reports it, and works when it is made again.
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>

#include "harness.h"

static int fails_in;
static bool failed;

// This takes the place of libc's. It spares a driver's own allocations, which are not ours to survive.
int posix_memalign(void **p, size_t alignment, size_t size) {
  Dl_info caller;
  const bool ours = fails_in > 0 && dladdr(__builtin_return_address(0), &caller) && strstr(caller.dli_fname, "libceed");
  if (ours && --fails_in == 0) return failed = true, ENOMEM;
  return (*p = memalign(alignment, size)) ? 0 : ENOMEM;
}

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

TEST(EachAllocationInTurn) {
  int turn = 0;
  do {
    failed = false, fails_in = ++turn;
    SolveNothingMuch();
    fails_in = 0;
    Finish();
    Start();
  } while (failed);
  EXPECT(turn > 20);
}
