#define _GNU_SOURCE
#include "background.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *address_in_library);

static int num_jobs;
static pid_t owner;  // the child of a fork has the count, but not the jobs

// A compiler crashes if its static objects are destroyed under it. The wait polls, and gives up, because a host may
// exit from a signal handler while it holds a lock that a job needs.
static void await_jobs(void) {
  enum { MILLISECONDS = 60000 };
  for (int i = 0; i < MILLISECONDS && getpid() == owner && __atomic_load_n(&num_jobs, __ATOMIC_ACQUIRE); i++) {
    usleep(1000);
  }
}

static void await_jobs_on_thread(void *unused) { await_jobs(); }

static void guard_process(void) { owner = getpid(), atexit(await_jobs); }

// exit runs its thread's destructors before any static object's, and atexit alone would miss those that a job creates.
static void guard_exit(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  static __thread bool is_guarded;
  pthread_once(&once, guard_process);
  if (!is_guarded) is_guarded = !__cxa_thread_atexit_impl(await_jobs_on_thread, NULL, &num_jobs);
}

bool background_enter(int limit) {
  guard_exit();
  if (__atomic_add_fetch(&num_jobs, 1, __ATOMIC_ACQ_REL) <= limit) return true;
  background_leave();
  return false;
}

void background_leave(void) { __atomic_sub_fetch(&num_jobs, 1, __ATOMIC_ACQ_REL); }

void background_await_loader(void) {
  Dl_info unused;
  dladdr(&num_jobs, &unused);
}
