package memory

/*
#cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, LARGE = 64 << 10, HUGE_PAGE = 2 << 20 };

// Before 2.38, glibc's posix_memalign looks for more room than it returns, so it never reuses a block of its own.
static void *alloc_aligned(size_t size) {
  void *p = size < LARGE ? NULL : malloc(size);
  if (p && (size_t)p % CACHE_LINE == 0) return p;
  free(p);
  return posix_memalign(&p, CACHE_LINE, size) ? NULL : p;
}

static void *alloc_zeroed(size_t size) {
  void *p = alloc_aligned(size);
  if (!p) return NULL;
  // Streaming through q-data is up to a tenth faster on huge pages.
  if (size >= 2 * HUGE_PAGE) {
    const size_t lead = -(size_t)p % HUGE_PAGE;
    madvise((char *)p + lead, (size - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
  }
  return memset(p, 0, size);
}
*/
import "C"

import (
	"fmt"
	"math"
	"unsafe"

	"ceedgo/internal/device"
)

// Alloc returns n zeroed values from libc's heap, aligned to a cache line. T must hold no Go pointers.
//
// Whatever grows with the mesh comes from here: when Go's heap runs out, the process ends.
func Alloc[T any](n int) ([]T, error) {
	unit := int(unsafe.Sizeof(*new(T)))
	if n >= 0 && n <= math.MaxInt/unit {
		if p := C.alloc_zeroed(C.size_t(max(n*unit, 1))); p != nil {
			return unsafe.Slice((*T)(p), n), nil
		}
	}
	return nil, outOfMemory(n, unit)
}

// Append is Go's append on libc's heap, for a list that started as nil. The spare room is never touched, so it is
// not resident. After an error the list is as it was.
func Append[T any](list, more []T) ([]T, error) {
	if need, unit := len(list)+len(more), int(unsafe.Sizeof(*new(T))); need > cap(list) {
		p := C.realloc(Address(list), C.size_t(2*need*unit))
		if p == nil {
			return list, outOfMemory(2*need, unit)
		}
		list = unsafe.Slice((*T)(p), 2*need)[:len(list)]
	}
	return append(list, more...), nil
}

func outOfMemory(n, unit int) error {
	return fmt.Errorf("%w: cannot allocate %d values of %d bytes on the host", device.ErrOutOfMemory, n, unit)
}

// Free releases a slice from Alloc or Append. It accepts nil.
func Free[T any](values []T) { C.free(Address(values)) }

// Address is the address of a slice's first value, even if it has none.
func Address[T any](values []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(values)) }

// Afford refuses work that is about to take so many bytes of Go's heap, if the process cannot have them. It asks
// libc for them first, which can fail with an error.
func Afford(bytes int) error {
	const small, arena = 16 << 20, 64 << 20
	if bytes < small {
		return nil
	}
	p := C.realloc(nil, C.size_t(bytes)+arena)
	if p == nil {
		return outOfMemory(bytes, 1)
	}
	C.free(p)
	return nil
}
