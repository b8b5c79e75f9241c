// Fits Go's runtime under a limit on address space (ulimit -v).
//
// As it starts, Go reserves two tables of 512 MiB, with an entry for every address that its heap could have, and later
// maps the few pages of them that it uses. Under a limit they get addresses that are not reserved at all, far from
// where the kernel, the loader and the sanitizers put anything.
#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "internal.h"

enum { TABLE_BYTES = 512 << 20, NUM_TABLES = 2 };
static const uintptr_t TABLES_START = 0x330000000000, TABLES_END = TABLES_START + NUM_TABLES * TABLE_BYTES;

static bool is_limited;
static int num_tables;

uintptr_t __real_x_cgo_mmap(void *address, uintptr_t length, int32_t protection, int32_t flags, int32_t file,
                            uint32_t offset);

// The result is an address, or an errno.
uintptr_t __wrap_x_cgo_mmap(void *address, uintptr_t length, int32_t protection, int32_t flags, int32_t file,
                            uint32_t offset) {
  if (is_limited && !(flags & MAP_FIXED)) {
    if (!address && length == TABLE_BYTES && protection == PROT_NONE && num_tables < NUM_TABLES) {
      return TABLES_START + num_tables++ * TABLE_BYTES;
    }
    // Go tries random addresses for its heap.
    if ((uintptr_t)address < TABLES_END && (uintptr_t)address + length > TABLES_START) return ENOMEM;
  }
  return __real_x_cgo_mmap(address, length, protection, flags, file, offset);
}

const char *ceedgo_check_address_space(void) {
  // Go's heap and its other tables, and for each of its threads a stack and an arena of malloc's.
  enum { NEEDED_BYTES = 768 << 20 };
  struct rlimit limit;
  is_limited = !getrlimit(RLIMIT_AS, &limit) && limit.rlim_cur != RLIM_INFINITY;
  if (!is_limited) return NULL;
  void *room = mmap(NULL, NEEDED_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED) return "libceedgo needs 768 MiB of address space, and the limit (ulimit -v) leaves less";
  munmap(room, NEEDED_BYTES);
  return NULL;
}
