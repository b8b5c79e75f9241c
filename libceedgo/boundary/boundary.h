// The handles of all three interfaces, as C sees them. None of this needs the Go runtime.
#pragma once

#include <stdbool.h>
#include <stddef.h>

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
