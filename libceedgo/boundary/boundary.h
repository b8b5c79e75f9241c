// What the generated wrappers of all three interfaces share. None of it needs the Go runtime.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "../../internal/hostthread/state.h"

#define CEEDGO_HIDDEN __attribute__((visibility("hidden")))

// Every handle is the address of a slot.
typedef struct ceedgo_slot {
  const void *dispatch;       // first, where an OpenCL loader looks for it
  void *token;                // go-pointer's key to the objects of the slot's chunk
  struct ceedgo_slot *owner;  // the Ceed that hears of this handle's errors
  void *data;                 // what the interface's C code keeps for the object
  struct ceedgo_slot *next;   // in the queue of freed slots
} ceedgo_slot;

// The arena grows by chunks that double in size, and never shrinks.
enum { CEEDGO_FIRST_CHUNK_SLOTS = 4096, CEEDGO_MAX_CHUNKS = 24 };
extern CEEDGO_HIDDEN ceedgo_slot *ceedgo_chunks[CEEDGO_MAX_CHUNKS];

// Whether p is a handle, live or destroyed. It never reads *p.
CEEDGO_HIDDEN bool ceedgo_is_slot(const void *p);

// Slots are numbered from zero, for languages whose handles are integers. These give -1 and NULL for no slot.
CEEDGO_HIDDEN ptrdiff_t ceedgo_slot_number(const void *p);
CEEDGO_HIDDEN ceedgo_slot *ceedgo_slot_at(size_t number);

// Set in the child of a fork, where Go's threads are gone and a call into Go would hang.
extern CEEDGO_HIDDEN bool ceedgo_forked;

// Makes the host's present signal handlers run on the signal stack, since a goroutine's is too small for them.
CEEDGO_HIDDEN void ceedgo_move_handlers_to_signal_stack(void);

// A wrapper brackets its call into Go with these two. The value is for a call that this one is nested in.
static inline unsigned ceedgo_mask_fp_traps(void) {
  const unsigned outer = ceedgo_thread.mxcsr;
  ceedgo_use_go_arithmetic();
  return outer;
}

static inline void ceedgo_restore_fp_traps(unsigned outer) {
  ceedgo_use_host_arithmetic();
  ceedgo_thread.mxcsr = outer;
}
