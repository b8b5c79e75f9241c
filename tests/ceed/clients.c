// What real solvers do that libCEED's own tests do not.
#include <pthread.h>

#include "harness.h"
#include "qfunctions.h"

// libCEED's fluids example declares QFunctions for terms that a run may not have.
TEST(AFieldOfSizeZeroMayBeDeclared) {
  CeedQFunction qf;
  CeedVector empty = Empty(0);
  MUST(CeedQFunctionCreateInterior(ceed, 1, Gain, Gain_loc, &qf));
  MUST(CeedQFunctionAddInput(Keep(qf), "u", 0, CEED_EVAL_NONE));
  MUST(CeedQFunctionAddOutput(qf, "v", 0, CEED_EVAL_NONE));
  REFUSED(CeedQFunctionAddInput(qf, "w", -1, CEED_EVAL_NONE), DIMENSION, "cannot have size -1");
  REFUSED(CeedQFunctionApply(qf, 4, &empty, &empty), DIMENSION, "\"u\" has size 0");
}

enum { THREADS = 3, NUM_ELEM = 20000, APPLIES = 100 };
static pthread_barrier_t barrier;
static __thread bool has_met;

// Holds each thread at the start of an apply until all are in one, which they could not be if they took turns.
static int MeetAndGain(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  if (!has_met) pthread_barrier_wait(&barrier);
  has_met = true;
  return Gain(ctx, Q, in, out);
}

static void *AddIntoSharedArray(void *array) {
  Start();
  CeedOperator op = GainOperator(Chain(NUM_ELEM), GainFunction(MeetAndGain, Gain_loc, 1));
  CeedVector x = Filled(NUM_ELEM + 1, 1), y = Empty(NUM_ELEM + 1);
  for (int i = 0; i < APPLIES; i++) {
    pthread_barrier_wait(&barrier);
    has_met = false;
    MUST(CeedVectorSetArray(y, CEED_MEM_HOST, CEED_USE_POINTER, array));
    MUST(CeedOperatorApplyAdd(op, x, y, CEED_REQUEST_IMMEDIATE));
    MUST(CeedVectorTakeArray(y, CEED_MEM_HOST, NULL));
  }
  Finish();
  return NULL;
}

// Palace gives each OpenMP thread a Ceed and a part of the mesh, and all the same output.
TEST(ThreadsAddIntoOneArrayAtOnce) {
  static CeedScalar sums[NUM_ELEM + 1];
  pthread_t threads[THREADS];
  pthread_barrier_init(&barrier, NULL, THREADS);
  for (int i = 0; i < THREADS; i++) EXPECT(!pthread_create(&threads[i], NULL, AddIntoSharedArray, sums));
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  for (int i = 1; i < NUM_ELEM; i++) EXPECT_NEAR(sums[i], 2 * THREADS * APPLIES);
}
