// Runs a child that the host does not notice: it gets no SIGCHLD, and its wait() finds nothing.
//
// A process signals its parent once it has called exec. So the parent is a go-between that never does, and shares our
// memory while this thread waits for it.
#define _GNU_SOURCE
#include "child.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FAILED = 127, STACK_BYTES = 256 << 10 };

typedef struct {
  char *const *arguments, *const *environment;
  const char *log;
} Command;

static int go_between(void *argument) {
  const Command *command = argument;
  signal(SIGCHLD, SIG_DFL);
  const int log = open(command->log, O_WRONLY | O_CREAT, 0600);
  if (log < 0 || dup2(log, STDOUT_FILENO) < 0 || dup2(log, STDERR_FILENO) < 0) _exit(FAILED);
#ifdef SYS_close_range
  syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0);
#endif

  sigset_t none, all;
  sigemptyset(&none), sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none), posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t child;
  int status;
  if (posix_spawn(&child, command->arguments[0], NULL, &attributes, command->arguments, command->environment) ||
      waitpid(child, &status, 0) != child) {
    _exit(FAILED);
  }
  _exit(WIFEXITED(status) ? WEXITSTATUS(status) : FAILED);
}

int ceedgo_run_unnoticed(char *const *arguments, char *const *environment, const char *log) {
  char *stack = malloc(STACK_BYTES);
  if (!stack) return FAILED;
  sigset_t all, callers;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &callers);
  int status = 0;
  const pid_t child =
      clone(go_between, stack + STACK_BYTES, CLONE_VM | CLONE_VFORK, &(Command){arguments, environment, log});
  const int ended = child > 0 && waitpid(child, &status, __WALL) == child && WIFEXITED(status);
  pthread_sigmask(SIG_SETMASK, &callers, NULL);
  free(stack);
  return ended ? WEXITSTATUS(status) : FAILED;
}
