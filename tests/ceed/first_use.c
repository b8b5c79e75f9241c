// Each case runs in a child that is forked before the library's first use, and changes the process before that use.
#include <ceed.h>
#include <dirent.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXPECT(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

static size_t frame_bytes = 1;

static int Double(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  (void)ctx;
  volatile char frame[frame_bytes];
  for (size_t i = 0; i < frame_bytes; i += 4096) frame[frame_bytes - 1 - i] = 2;
  for (CeedInt i = 0; i < Q; i++) out[0][i] = frame[frame_bytes - 1] * in[0][i];
  return 0;
}

// The default error handler aborts.
static void Compute(CeedInt num_elem) {
  enum { SIZE = 64 };
  Ceed ceed;
  CeedElemRestriction rstr;
  CeedQFunction qf;
  CeedOperator op;
  CeedVector x, y;
  CeedScalar sum;
  CeedInit("/cpu/self", &ceed);
  CeedElemRestrictionCreateStrided(ceed, num_elem, SIZE, 1, num_elem * SIZE, CEED_STRIDES_BACKEND, &rstr);
  CeedElemRestrictionCreateVector(rstr, &x, &y);
  CeedQFunctionCreateInterior(ceed, 1, Double, "", &qf);
  CeedQFunctionAddInput(qf, "u", 1, CEED_EVAL_NONE);
  CeedQFunctionAddOutput(qf, "v", 1, CEED_EVAL_NONE);
  CeedOperatorCreate(ceed, qf, NULL, NULL, &op);
  CeedOperatorSetField(op, "u", rstr, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "v", rstr, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedVectorSetValue(x, 1);
  for (int i = 0; i < 5; i++) CeedOperatorApply(op, x, y, CEED_REQUEST_IMMEDIATE);
  CeedVectorNorm(y, CEED_NORM_1, &sum);
  EXPECT(sum == 2 * num_elem * SIZE);
}

static void ExpectRefusal(const char *cause) {
  Ceed ceed;
  const char *message;
  setenv("CEED_ERROR_HANDLER", "store", 1);
  EXPECT(CeedInit("/cpu/self", &ceed) == CEED_ERROR_MAJOR);
  EXPECT(!CeedGetErrorMessage(NULL, &message) && strstr(message, cause));
}

static int CountEntries(const char *directory) {
  int count = 0;
  DIR *listing = opendir(directory);
  while (readdir(listing)) count++;
  closedir(listing);
  return count - 2;
}

static void SetLimit(int resource, rlim_t value) {
  struct rlimit limit;
  getrlimit(resource, &limit);
  limit.rlim_cur = value;
  if (!setrlimit(resource, &limit)) return;
  puts("skipped: a hard limit is too low");
  exit(0);
}

static void Ignore(int number) { (void)number; }

static void TheProcessStaysAsItWas(void) {
  sigset_t mask;
  sigfillset(&mask);
  sigprocmask(SIG_SETMASK, &mask, NULL);
  for (int number = 1; number < NSIG; number++) signal(number, Ignore);
  SetLimit(RLIMIT_NOFILE, 100);
  const int num_descriptors = CountEntries("/proc/self/fd");

  Compute(3);
  sigprocmask(SIG_SETMASK, NULL, &mask);
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action;
    if (number == SIGKILL || number == SIGSTOP || sigaction(number, NULL, &action)) continue;
    EXPECT(action.sa_handler == Ignore && !(action.sa_flags & SA_ONSTACK) && sigismember(&mask, number));
  }
  stack_t alternate;
  EXPECT(!sigaltstack(NULL, &alternate) && alternate.ss_flags == SS_DISABLE);
  EXPECT(sysconf(_SC_OPEN_MAX) == 100 && CountEntries("/proc/self/fd") == num_descriptors);
}

static void AGigabyteOfAddressSpaceIsEnough(void) {
  SetLimit(RLIMIT_AS, 1 << 30);
  Compute(3);
}

static void *ComputeAndWait(void *barrier) {
  Compute(3);
  pthread_barrier_wait(barrier);
  return NULL;
}

static void SmallThreadsTakeLittleAddressSpace(void) {
  enum { NUM_THREADS = 400 };
  pthread_t threads[NUM_THREADS];
  pthread_attr_t attributes;
  pthread_barrier_t barrier;
  SetLimit(RLIMIT_AS, (rlim_t)3 << 30);
  mallopt(M_ARENA_MAX, 1);  // each has 64 MiB
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 128 << 10);
  pthread_barrier_init(&barrier, NULL, NUM_THREADS);
  for (int i = 0; i < NUM_THREADS; i++) EXPECT(!pthread_create(&threads[i], &attributes, ComputeAndWait, &barrier));
  for (int i = 0; i < NUM_THREADS; i++) pthread_join(threads[i], NULL);
}

static void TooLittleAddressSpaceIsAnError(void) {
  SetLimit(RLIMIT_AS, 200 << 20);
  ExpectRefusal("ulimit -v");
}

static void TooFewThreadsIsAnError(void) {
  enum { NOBODY = 65534 };
  if (getuid() == 0) EXPECT(!setuid(NOBODY));  // root has no such limit
  SetLimit(RLIMIT_NPROC, 2);
  ExpectRefusal("ulimit -u");
}

static void HelpersHaveLargeStacksWhereThereIsNoLimit(void) {
  SetLimit(RLIMIT_STACK, RLIM_INFINITY);
  setenv("CEEDGO_THREADS", "2", 1);
  frame_bytes = 12 << 20;
  Compute(3000);
}

int main(void) {
  void (*const cases[])(void) = {
      TheProcessStaysAsItWas,         AGigabyteOfAddressSpaceIsEnough, SmallThreadsTakeLittleAddressSpace,
      TooLittleAddressSpaceIsAnError, TooFewThreadsIsAnError,          HelpersHaveLargeStacksWhereThereIsNoLimit};
  EXPECT(CountEntries("/proc/self/task") == 1);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    int status;
    if (fork() == 0) {
      cases[i]();
      exit(0);
    }
    EXPECT(wait(&status) > 0);
    if (status) return fprintf(stderr, "case %zu has the wait status %d\n", i, status), 1;
  }
}
