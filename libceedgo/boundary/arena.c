#include <stdint.h>

#include "boundary.h"

ceedgo_slot *ceedgo_chunks[CEEDGO_MAX_CHUNKS];

bool ceedgo_is_slot(const void *p) {
  for (int i = 0; i < CEEDGO_MAX_CHUNKS; i++) {
    const ceedgo_slot *chunk = __atomic_load_n(&ceedgo_chunks[i], __ATOMIC_ACQUIRE);
    if (!chunk) break;
    const uintptr_t offset = (uintptr_t)p - (uintptr_t)chunk;
    if (offset < (sizeof *chunk * CEEDGO_FIRST_CHUNK_SLOTS << i)) return offset % sizeof *chunk == 0;
  }
  return false;
}
