// Keeps the Go runtime out of the host's way as the process loads us, forks and exits.
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "_cgo_export.h"
#include "boundary.h"

bool ceedgo_forked;

static const int signals_go_takes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGPIPE, SIGURG};
enum { NUM_TAKEN = sizeof signals_go_takes / sizeof *signals_go_takes };

static struct sigaction host_actions[NUM_TAKEN];
static sigset_t host_mask;
static unsigned host_fp_traps;

static void note_fork(void) { ceedgo_forked = true; }

void ceedgo_move_handlers_to_signal_stack(void) {
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action;
    if (sigaction(number, NULL, &action)) continue;
    if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN || action.sa_flags & SA_ONSTACK) continue;
    action.sa_flags |= SA_ONSTACK;
    sigaction(number, &action, NULL);
  }
}

// Go's threads inherit this state, so they take none of the host's signals and no floating-point traps.
__attribute__((constructor(101))) static void before_go_starts(void) {
  for (int i = 0; i < NUM_TAKEN; i++) sigaction(signals_go_takes[i], NULL, &host_actions[i]);
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &host_mask);
  host_fp_traps = ceedgo_mask_fp_traps();
}

// Go's constructor comes first in the link, and has installed its handlers by now. The host gets every signal back:
// a crash in a QFunction then looks like any other, and MPI, which only replaces default actions, installs its
// backtrace. The price is that a nil dereference in Go is a crash too, so inputs are validated and never probed.
__attribute__((constructor)) static void after_go_starts(void) {
  for (int i = 0; i < NUM_TAKEN; i++) sigaction(signals_go_takes[i], &host_actions[i], NULL);
  ceedgo_move_handlers_to_signal_stack();
  ceedgo_restore_fp_traps(host_fp_traps);
  pthread_sigmask(SIG_SETMASK, &host_mask, NULL);
  pthread_atfork(NULL, NULL, note_fork);
}

// A host may exit from a signal handler, where entering Go is unsafe, so do it only on request.
__attribute__((destructor)) static void before_exit(void) {
  if (ceedgo_forked || !(getenv("CEEDGO_TRACE") || getenv("CEEDGO_CHECK"))) return;
  const unsigned fp_traps = ceedgo_mask_fp_traps();
  goBeforeExit();
  ceedgo_restore_fp_traps(fp_traps);
}
