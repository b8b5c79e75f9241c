#include <stdint.h>

#include "boundary.h"

ceedgo_slot *ceedgo_chunks[CEEDGO_MAX_CHUNKS];

static ceedgo_slot *chunk_at(int i) {
  return i < CEEDGO_MAX_CHUNKS ? __atomic_load_n(&ceedgo_chunks[i], __ATOMIC_ACQUIRE) : NULL;
}

static size_t chunk_length(int i) { return (size_t)CEEDGO_FIRST_CHUNK_SLOTS << i; }

ptrdiff_t ceedgo_slot_number(const void *p) {
  const ceedgo_slot *chunk;
  size_t before = 0;
  for (int i = 0; (chunk = chunk_at(i)); before += chunk_length(i++)) {
    const uintptr_t offset = (uintptr_t)p - (uintptr_t)chunk;
    if (offset < sizeof *chunk * chunk_length(i) && offset % sizeof *chunk == 0) return before + offset / sizeof *chunk;
  }
  return -1;
}

ceedgo_slot *ceedgo_slot_at(size_t number) {
  ceedgo_slot *chunk;
  for (int i = 0; (chunk = chunk_at(i)); number -= chunk_length(i++)) {
    if (number < chunk_length(i)) return &chunk[number];
  }
  return NULL;
}

bool ceedgo_is_slot(const void *p) { return ceedgo_slot_number(p) >= 0; }
