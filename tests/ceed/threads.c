#include <pthread.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness.h"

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
