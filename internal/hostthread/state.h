// What a thread has of the host's while it is inside the library.
#pragma once

#include <xmmintrin.h>

// Go needs rounding to nearest, subnormal numbers and no traps. It leaves the x87 unit alone.
enum { CEEDGO_GO_MXCSR = _MM_MASK_MASK };

// Whose code a thread is running.
typedef enum { CEEDGO_NEVER_ENTERED, CEEDGO_IN_HOST, CEEDGO_IN_LIBRARY } ceedgo_place;

// A place in a wrapper, laid out as a frame pointer expects.
typedef struct {
  const void *frame, *instruction;
} ceedgo_frame_record;

typedef struct {
  unsigned mxcsr;  // the host's
  ceedgo_place place;
  const ceedgo_frame_record *call;  // the innermost call of the library, or NULL
} ceedgo_thread_state;

extern __attribute__((visibility("hidden"), tls_model("initial-exec"))) __thread ceedgo_thread_state ceedgo_thread;

// These two switch the floating-point unit. Writing its register is slow, and seldom needed.
static inline void ceedgo_use_go_arithmetic(void) {
  const unsigned host = ceedgo_thread.mxcsr = _mm_getcsr();
  const unsigned go = CEEDGO_GO_MXCSR | (host & _MM_EXCEPT_MASK);
  if (go != host) _mm_setcsr(go);
}

// The flags that Go raised are dropped.
static inline void ceedgo_use_host_arithmetic(void) {
  if (_mm_getcsr() != ceedgo_thread.mxcsr) _mm_setcsr(ceedgo_thread.mxcsr);
}
