// The host's forks, exits, descriptors, stacks and memory are as they would be with a C library.
#include <execinfo.h>
#include <malloc.h>
#include <setjmp.h>
#include <ucontext.h>

#include "host.h"

static bool forked;

TEST(AForkedChildMayCleanUpButNotCompute) {
  CeedVector v = Filled(1, 0);
  const pid_t child = fork();
  if (!child) {
    forked = true;
    alarm(20);
    REFUSED(CeedVectorSetValue(v, 1), MAJOR, "child of a fork");
    MUST(CeedVectorDestroy(&v));
    exit(v != NULL);
  }
  int status;
  EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

TEST(SuccessIsSilentUntilTheHostSetsTheLog) {
  if (InChild()) {
    InQFunction((void (*)(void))sched_yield);
    fputs("now:", stderr);
    setenv("CEEDGO_LOG", "info", 1);
    Ceed other;
    MUST(CeedInit(resource, &other));
    Keep(other);
    return;
  }
  EXPECT(RunInChild(__func__) == 0 && printed == strstr(printed, "now:ceedgo "));
}

TEST(TheDefaultHandlerAborts) {
  if (InChild()) {
    unsetenv("CEED_ERROR_HANDLER");
    CeedVectorSetValue(NULL, 0);
    return;
  }
  const int status = RunInChild(__func__);
  EXPECT(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
  EXPECT(!strcmp(printed, "libceedgo:0 in CeedVectorSetValue(): The CeedVector is NULL\n"));
}

TEST(TheExitHandlerExitsWithTheCode) {
  if (InChild()) {
    MUST(CeedSetErrorHandler(ceed, CeedErrorExit));
    CeedVectorCopy(Filled(1, 0), Empty(2));
    return;
  }
  EXPECT(WEXITSTATUS(RunInChild(__func__)) == CEED_ERROR_INCOMPATIBLE);
}

TEST(LeaksAreListedOnRequest) {
  if (InChild()) {
    setenv("CEEDGO_CHECK", "1", 1);
    MUST(CeedVectorReference(Empty(1)));
    return;
  }
  EXPECT(RunInChild(__func__) == 0 && strstr(printed, ": 1 Ceed\n") && strstr(printed, ": 1 CeedVector\n"));
}

static __thread bool ran_here;

static void UseMuchStack(void) {
  volatile char frame[4 << 20];
  for (size_t i = 0; i < sizeof frame; i += 1024) frame[i] = 1;
  ran_here = true;
}

TEST(AQFunctionRunsOnTheCallersThreadAndStack) {
  InQFunction(UseMuchStack);
  EXPECT(ran_here);
}

static bool reached_caller;
static const void *callers_caller;

static void LookUpTheStack(void) {
  void *frames[64];
  for (int i = backtrace(frames, 64) - 1; i >= 0; i--) reached_caller |= frames[i] == callers_caller;
}

TEST(ABacktraceLeadsFromAQFunctionToTheCaller) {
  callers_caller = __builtin_return_address(0);
  InQFunction(LookUpTheStack);
  EXPECT(reached_caller);
}

// This replaces the C library's function, which reads /proc and is what would make a call from a fiber slow.
static int num_stack_queries;
int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes) {
  (void)thread, (void)attributes;
  return ++num_stack_queries;
}

static ucontext_t scheduler, fibers[2];

static void Yield(void) { swapcontext(&fibers[0], &scheduler); }

static void StartFiber(int i, void (*body)(void)) {
  static char stacks[2][64 << 10];
  getcontext(&fibers[i]);
  fibers[i].uc_link = &scheduler;
  fibers[i].uc_stack = (stack_t){.ss_sp = stacks[i], .ss_size = sizeof stacks[i]};
  makecontext(&fibers[i], body, 0);
  swapcontext(&scheduler, &fibers[i]);
}

static void YieldInQFunction(void) { InQFunction(Yield); }

static void Compute(void) {
  CeedVector y = Empty(3);
  Churn(200);
  MUST(Apply(ChainGain(2, 3), Filled(3, 1), y));
  EXPECT_VALUES(y, 3, 6, 3);
}

TEST(FibersMayCall) {
  StartFiber(0, Compute);
  StartFiber(1, Compute);
  EXPECT(num_stack_queries == 0);
}

TEST(FibersThatReturnOutOfTurnAreStopped) {
  if (InChild()) {
    StartFiber(0, YieldInQFunction);
    const ucontext_t first = fibers[0];
    StartFiber(1, YieldInQFunction);
    setcontext(&first);
  }
  EXPECT(WIFSIGNALED(RunInChild(__func__)) && strstr(printed, "returned out of turn"));
}

// The numbers are used again, for a file that would show a stray write.
TEST(TheHostMayCloseEveryDescriptor) {
  if (InChild()) {
    Churn(2000);
    for (int fd = 3; fd < 64; fd++) dup2(STDOUT_FILENO, fd);
    Churn(2000);
    Compute();
    return;
  }
  EXPECT(RunInChild(__func__) == 0 && !*printed);
}

static void *ComputeLater(void *main_thread) {
  pthread_join((pthread_t)main_thread, NULL);
  Start();
  Compute();
  Finish();
  fputs("computed", stdout);
  return NULL;
}

TEST(TheProcessEndsWithTheHostsLastThread) {
  if (InChild()) {
    pthread_t last;
    EXPECT(!pthread_create(&last, NULL, ComputeLater, (void *)pthread_self()));
    pthread_exit(NULL);
  }
  EXPECT(RunInChild(__func__) == 0 && !strcmp(printed, "computed"));
}

TEST(TemporaryVectorsReuseTheirMemory) {
  enum { LENGTH = 1 << 18, BYTES = LENGTH * sizeof(CeedScalar) };
  const size_t before = mallinfo2().arena;
  for (int step = 0; step < 30; step++) {
    Filled(LENGTH, 1);
    Filled(LENGTH, 2);
    EXPECT(DestroyKept() == 0 && mallinfo2().arena < before + 5 * BYTES);
  }
}

static jmp_buf escape;

static int Jump(Ceed from, const char *file, int line, const char *func, int code, const char *format, va_list *args) {
  (void)from, (void)file, (void)line, (void)func, (void)format, (void)args;
  longjmp(escape, code);
}

TEST(AHandlerMayLongjmp) {
  static CeedOperator op;
  static CeedVector x, y;
  op = ChainGain(1, 2), x = Filled(2, 1), y = Empty(2);
  MUST(CeedSetErrorHandler(ceed, Jump));
  if (!setjmp(escape)) {
    Apply(op, x, x);
    EXPECT(!"the handler returned");
  }
  MUST(Apply(op, x, y));
  EXPECT_VALUES(y, 2, 2);
}

static int code_before_main = -1;

static void UseALittle(void) {
  Ceed early;
  if (forked) return;
  code_before_main = CeedInit("/cpu/self", &early) || CeedDestroy(&early);
  if (code_before_main) _Exit(1);
}

__attribute__((constructor)) static void BeforeMain(void) {
  UseALittle();
  atexit(UseALittle);
}

TEST(ConstructorsAndExitHandlersMayCall) { EXPECT(code_before_main == 0); }
