// Fails, in turn, each call that a Ceed makes into CUDA or HIP and their compilers. The function must report it, leave
// the host's data alone, and work when it is called again. The drivers are stand-ins, which run no kernel of ours.
#include "../standins/standin.h"
#include "harness.h"

static int errors;

#define TWICE_AT_MOST(call) \
  if (call) {               \
    errors++;               \
    MUST(call);             \
  }

// Returns whether an error came from releasing something, which the driver then keeps.
static bool Live(const char *name) {
  CeedScalar values[] = {1, 2, 3}, norm;
  const CeedScalar *copied;
  Ceed host = ceed;
  TWICE_AT_MOST(CeedInit(name, &ceed));
  CeedOperator op = ChainGain(2, 3);
  CeedVector u = Empty(3), v = Empty(3), w = Empty(3);
  MUST(CeedVectorSetArray(u, CEED_MEM_HOST, CEED_USE_POINTER, values));
  TWICE_AT_MOST(Apply(op, u, v));
  TWICE_AT_MOST(CeedVectorNorm(v, CEED_NORM_2, &norm));
  TWICE_AT_MOST(CeedVectorCopy(u, w));
  TWICE_AT_MOST(CeedVectorGetArrayRead(w, CEED_MEM_HOST, &copied));
  for (int i = 0; i < 3; i++) EXPECT(values[i] == i + 1 && copied[i] == i + 1);
  MUST(CeedVectorRestoreArrayRead(w, &copied));
  const int errors_in_use = errors;
  errors += CeedDestroy(&ceed) != 0;
  errors += DestroyKept();
  ceed = host;
  return errors > errors_in_use;
}

static void FailEachInTurn(const char *name) {
  // The drivers are opened once, and one that fails then is taken to be missing.
  char absent[64];
  Ceed none;
  snprintf(absent, sizeof absent, "%s:device_id=9", name);
  EXPECT(CeedInit(absent, &none));

  long call = 1;
  for (;; call++) {
    const long before = standin_live_objects();
    errors = 0;
    standin_fail_call(call);
    const bool in_teardown = Live(name);
    const char *failed = standin_fail_call(0);
    if (errors != !!failed) Fail(__FILE__, __LINE__, "%d errors when call %ld, %s, failed", errors, call, failed);
    if (!failed) break;
    EXPECT(in_teardown || standin_live_objects() == before);
  }
  printf("%s: failed %ld calls\n", name, call - 1);
  EXPECT(call > 30);
}

TEST(EachCUDACall) { FailEachInTurn("/gpu/cuda/gen"); }

#ifdef HAS_HIP_STANDIN
TEST(EachHIPCall) { FailEachInTurn("/gpu/hip/gen"); }
#endif
