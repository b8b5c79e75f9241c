#include <pthread.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness.h"
#include "qfunctions.h"

enum { THREADS = 4 };
static pthread_barrier_t barrier;

static void OnThreads(void *(*work)(void *), void *argument) {
  pthread_t threads[THREADS];
  pthread_barrier_init(&barrier, NULL, THREADS);
  for (int i = 0; i < THREADS; i++) EXPECT(!pthread_create(&threads[i], NULL, work, argument));
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

static void *WithOwnCeed(void *unused) {
  pthread_barrier_wait(&barrier);
  Start();
  Gallery("Poisson3DApply");
  CeedVector y = Empty(101);
  MUST(Apply(ChainGain(100, 3), Filled(101, 1), y));
  EXPECT_NEAR(At(y, 50), 6);
  Finish();
  return unused;
}

// First use is what races, so a trial is a new process that starts its threads before it has called the library.
__attribute__((constructor)) static void RunTrialIfAsked(void) {
  if (!(resource = getenv("THREADS_TRIAL"))) return;
  OnThreads(WithOwnCeed, NULL);
  exit(0);
}

TEST(EachThreadHasItsOwnCeed) {
  setenv("THREADS_TRIAL", resource, 1);
  for (int trial = 0; trial < (OnDevice() ? 5 : 100); trial++) {
    pid_t child;
    int status;
    EXPECT(!posix_spawn(&child, "/proc/self/exe", NULL, NULL, (char *[]){"trial", NULL}, environ));
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
  }
  unsetenv("THREADS_TRIAL");
}

static CeedElemRestriction shared_chain;
static CeedVector shared_input;

static void *WithSharedObjects(void *shared_ceed) {
  MUST(CeedReferenceCopy(shared_ceed, &ceed));
  CeedVector e = Empty(200), y = Empty(101);
  CeedOperator op = ChainGain(100, 3);
  pthread_barrier_wait(&barrier);
  for (int i = 0; i < 200; i++) {
    MUST(CeedElemRestrictionApply(shared_chain, CEED_NOTRANSPOSE, shared_input, e, CEED_REQUEST_IMMEDIATE));
    MUST(Apply(op, shared_input, y));
    EXPECT(At(e, 7) == 1 && At(y, 50) == 6);
  }
  Finish();
  return NULL;
}

TEST(ThreadsShareWhatNoneOfThemChanges) {
  shared_chain = Chain(100);
  shared_input = Filled(101, 1);
  OnThreads(WithSharedObjects, ceed);
}

enum { ELEMS = 4000, ROUNDS = 50 };
static CeedScalar shared_sum[2];

// All elements have the same two nodes, and one point at their centre. Each call adds 1/4 to each node, per element.
static void *AddingAtPoints(void *unused) {
  CeedInt nodes[2 * ELEMS], lists[2 * ELEMS + 1];
  for (int i = 0; i < 2 * ELEMS; i++) nodes[i] = i % 2;
  for (int i = 0; i <= 2 * ELEMS; i++) lists[i] = i <= ELEMS ? ELEMS + 1 + i : i - ELEMS - 1;
  CeedElemRestriction r, points;
  CeedOperator op;
  Start();
  CeedBasis b = Lagrange(1, 1, 2, 2, CEED_GAUSS);
  CeedVector sum = Empty(2), halves = Filled(2, 0.5);
  MUST(CeedElemRestrictionCreate(ceed, ELEMS, 2, 1, 1, 2, CEED_MEM_HOST, CEED_COPY_VALUES, nodes, &r));
  MUST(
      CeedElemRestrictionCreateAtPoints(ceed, ELEMS, ELEMS, 1, ELEMS, CEED_MEM_HOST, CEED_COPY_VALUES, lists, &points));
  MUST(CeedOperatorCreateAtPoints(ceed, GainFunction(Gain, Gain_loc, 1), NULL, NULL, &op));
  MUST(CeedOperatorSetField(Keep(op), "u", Keep(r), b, CEED_VECTOR_ACTIVE));
  MUST(CeedOperatorSetField(op, "v", r, b, CEED_VECTOR_ACTIVE));
  MUST(CeedOperatorAtPointsSetPoints(op, Keep(points), Filled(ELEMS, 0)));
  MUST(CeedVectorSetArray(sum, CEED_MEM_HOST, CEED_USE_POINTER, shared_sum));
  pthread_barrier_wait(&barrier);
  for (int round = 0; round < ROUNDS; round++) {
    MUST(CeedOperatorLinearAssembleAddDiagonal(op, sum, CEED_REQUEST_IMMEDIATE));
    MUST(CeedOperatorApplyAdd(op, halves, sum, CEED_REQUEST_IMMEDIATE));
    for (int elem = 0; elem < ELEMS / 2; elem++) {
      MUST(CeedElemRestrictionApplyBlock(r, elem, CEED_TRANSPOSE, halves, sum, CEED_REQUEST_IMMEDIATE));
    }
  }
  Finish();
  return unused;
}

TEST(ThreadsAddIntoOneArrayOnAHost) {
  if (OnDevice()) return;
  OnThreads(AddingAtPoints, NULL);
  EXPECT(fabs(shared_sum[0] + shared_sum[1] - 1.5 * THREADS * ELEMS * ROUNDS) < 0.01);
}
