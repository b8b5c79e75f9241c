// The library is a guest: its Go runtime must not disturb the host's signals, stacks, forks or floating point.
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "harness.h"

// What the next QFunction does besides copying.
static void (*side_effect)(void);

static int Hooked(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  (void)ctx;
  side_effect();
  memcpy(out[0], in[0], Q * sizeof **in);
  return 0;
}

static void InQFunction(void (*action)(void)) {
  side_effect = action;
  MUST(Apply(GainOperator(Chain(1), GainFunction(Hooked, "", 0)), Filled(2, 1), Empty(2)));
}

// Makes Go allocate, collect and grow its stacks.
static void Churn(int rounds) {
  for (int i = 0; i < rounds; i++) {
    CeedBasis b;
    MUST(CeedBasisCreateTensorH1Lagrange(ceed, 1, 1, 20, 20, CEED_GAUSS, &b));
    MUST(CeedBasisDestroy(&b));
  }
}

// Runs a case again in a new process, in which InChild is true. Returns the wait status, and what it printed.
static bool InChild(void) { return getenv("IN_CHILD"); }
static char printed[4096];

static int RunInChild(const char *name) {
  FILE *output = tmpfile();
  posix_spawn_file_actions_t actions;
  pid_t child;
  int status;
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  posix_spawn_file_actions_init(&actions);
  for (int fd = 1; fd <= 2; fd++) posix_spawn_file_actions_adddup2(&actions, fileno(output), fd);
  char *arguments[] = {"child", (char *)resource, (char *)name, NULL}, *environment[] = {"IN_CHILD=1", NULL};
  EXPECT(!posix_spawn(&child, "/proc/self/exe", &actions, NULL, arguments, environment));
  EXPECT(waitpid(child, &status, 0) == child);
  rewind(output);
  printed[fread(printed, 1, sizeof printed - 1, output)] = 0;
  fclose(output);
  return status;
}

static bool forked;

TEST(AForkedChildGetsAnErrorAndExits) {
  CeedVector v = Filled(1, 0);
  const pid_t child = fork();
  if (!child) {
    forked = true;
    alarm(20);
    REFUSED(CeedVectorSetValue(v, 1), MAJOR, "child of a fork");
    exit(0);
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

static void Crash(void) {
  volatile int *volatile nowhere = NULL;
  *nowhere = 1;
}

TEST(ACrashInAQFunctionIsAnOrdinaryCrash) {
  if (InChild()) InQFunction(Crash);
  const int status = RunInChild(__func__);
  EXPECT(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV && !*printed);
}

static void ExitWithSignal(int number) { _Exit(number); }

TEST(TheHostsLateHandlerSeesThatCrash) {
  if (InChild()) {
    signal(SIGSEGV, ExitWithSignal);
    InQFunction(Crash);
  }
  EXPECT(WEXITSTATUS(RunInChild(__func__)) == SIGSEGV);
}

static volatile sig_atomic_t ticks;

static void Tick(int number) {
  volatile char frame[8192];
  for (size_t i = 0; i < sizeof frame; i++) frame[i] = number;
  ticks++;
}

// Its frame is larger than a goroutine's whole stack.
TEST(AHandlerThatIsSetBeforeCeedInitIsSafe) {
  Ceed other;
  signal(SIGALRM, Tick);
  MUST(CeedInit(resource, &other));
  Keep(other);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
  while (ticks < 2000) Churn(1);
  setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}

static volatile bool sleeping = true;

static void Sleep(void) { EXPECT(!nanosleep(&(struct timespec){0, 200000000}, NULL)); }

static void *ChurnWhileSleeping(void *shared_ceed) {
  for (ceed = shared_ceed; sleeping;) Churn(1);
  return NULL;
}

static void CountUrgent(int number) { ticks += number; }

TEST(TheRuntimeSendsNoSignals) {
  pthread_t other;
  ticks = 0;
  sigaction(SIGURG, &(struct sigaction){.sa_handler = CountUrgent, .sa_flags = SA_ONSTACK}, NULL);
  EXPECT(!pthread_create(&other, NULL, ChurnWhileSleeping, ceed));
  Churn(2000);
  InQFunction(Sleep);
  sleeping = false;
  pthread_join(other, NULL);
  EXPECT(ticks == 0);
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
