// The threads that help with a job. They are C's, since goroutines take longer to wake than a small job takes to run.
//
// The caller works through the tasks itself, and helpers join in when they get a core. So a helper that is slow to
// start costs nothing, and a caller that finds the pool in use gets the same result alone.
#include "pool.h"

#include <fenv.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "../../../hostthread/hostthread.h"

#define LOAD(word) __atomic_load_n(word, __ATOMIC_SEQ_CST)
#define ADD(word, n) __atomic_fetch_add(word, n, __ATOMIC_SEQ_CST)

static struct {
  pthread_mutex_t in_use;  // held by the caller, who alone writes the next four fields
  int num_helpers;
  const Job *job;
  void *context;
  fenv_t environment;  // the host's traps and rounding, for every thread

  // The rest is atomic.
  uint32_t jobs_posted, helpers_finished, sleepers;
  int32_t vacancies, next_task, error;
  int raised;  // the helpers' floating-point flags
} pool = {.in_use = PTHREAD_MUTEX_INITIALIZER};

static int64_t nanoseconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

// Waits until *word is not `stale`. It spins for about as long as a sleep and a wake-up would take. Yielding would give
// a busy neighbour the rest of the time slice.
static void await_change(uint32_t *word, uint32_t stale) {
  enum { SPIN_NS = 100000 };
  for (int64_t end = 0; LOAD(word) == stale;) {
    const int64_t now = nanoseconds(CLOCK_MONOTONIC);
    if (!end) end = now + SPIN_NS;
    if (now < end) continue;
    ADD(&pool.sleepers, 1);
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, stale, NULL, NULL, 0);
    ADD(&pool.sleepers, -1);
  }
}

static void announce(uint32_t *word) {
  ADD(word, 1);
  if (LOAD(&pool.sleepers)) syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

// Returns how many it took.
static int take_tasks(int thread) {
  const Job *job = pool.job;
  int taken = 0;
  for (int i; (i = ADD(&pool.next_task, 1)) < job->num_tasks; taken++) {
    Task *task = &job->tasks[i];
    for (int k = 0; k < task->num_predecessors; k++) await_change(&job->tasks[task->predecessors[k]].done, 0);
    const int error = LOAD(&pool.error) ? 0 : cpu_run_task(job, task, thread, pool.context);
    if (error) __atomic_store_n(&pool.error, error, __ATOMIC_SEQ_CST);
    announce(&task->done);
  }
  return taken;
}

static void *help(void *unused) {
  (void)unused;
  for (;;) {
    const uint32_t seen = LOAD(&pool.jobs_posted);
    const int thread = ADD(&pool.vacancies, -1);
    if (thread > 0) {
      fesetenv(&pool.environment);
      take_tasks(thread);
      __atomic_fetch_or(&pool.raised, fetestexcept(FE_ALL_EXCEPT), __ATOMIC_SEQ_CST);
      announce(&pool.helpers_finished);
    }
    await_change(&pool.jobs_posted, seen);
  }
  return NULL;
}

// Helpers take no signals but their own faults. Where the system refuses a thread, the others do its share.
static void start_helpers(int count) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
  sigset_t blocked, callers;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, &callers);
  for (pthread_t id; pool.num_helpers < count && !pthread_create(&id, NULL, help, NULL); pool.num_helpers++) {
    pthread_detach(id);
  }
  pthread_sigmask(SIG_SETMASK, &callers, NULL);
}

// Runs the pool's job, and sets *alone_ns from the caller's share.
static int lead_helpers(void *alone_ns) {
  const int64_t start = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
  const int wanted = pool.job->num_threads - 1;
  fegetenv(&pool.environment);
  __atomic_store_n(&pool.vacancies, wanted, __ATOMIC_SEQ_CST);
  announce(&pool.jobs_posted);
  const int taken = take_tasks(0);
  *(int64_t *)alone_ns = taken ? (nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start) * pool.job->num_tasks / taken : 0;
  const int unfilled = __atomic_exchange_n(&pool.vacancies, 0, __ATOMIC_SEQ_CST);
  const uint32_t joined = unfilled > 0 ? wanted - unfilled : wanted;
  for (uint32_t n; (n = LOAD(&pool.helpers_finished)) < joined;) await_change(&pool.helpers_finished, n);
  feraiseexcept(pool.raised & ~fetestexcept(FE_ALL_EXCEPT));
  return pool.error;
}

Outcome pool_run(const Job *job, void *context) {
  if (pthread_mutex_trylock(&pool.in_use)) {
    const int64_t start = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    const int error = cpu_run_alone(job, context);
    return (Outcome){error, nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start};
  }
  if (pool.num_helpers < job->num_threads - 1) start_helpers(job->num_threads - 1);
  for (int i = 0; i < job->num_tasks; i++) job->tasks[i].done = 0;
  pool.job = job, pool.context = context, pool.next_task = pool.error = pool.raised = pool.helpers_finished = 0;
  Outcome outcome;
  outcome.error = ceedgo_run_as_host(lead_helpers, &outcome.alone_ns);
  pthread_mutex_unlock(&pool.in_use);
  return outcome;
}
