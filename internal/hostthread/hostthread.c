#include "hostthread.h"

#include "state.h"

__thread ceedgo_thread_state ceedgo_thread = {.mxcsr = CEEDGO_GO_MXCSR};

int ceedgo_run_as_host(int (*work)(void *), void *argument) {
  ceedgo_use_host_arithmetic();
  const int result = work(argument);
  ceedgo_use_go_arithmetic();
  return result;
}
