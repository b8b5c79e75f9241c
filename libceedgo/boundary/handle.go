// Package boundary is what the three C interfaces share: handles, and good manners in the host's process.
//
// The library keeps no signal handlers, so Go cannot recover from a nil dereference.
package boundary

/*
#cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
#include "boundary.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	pointer "github.com/mattn/go-pointer"

	"ceedgo/internal/device"
	"ceedgo/internal/memory"
)

// Why an address is not a live handle.
var (
	ErrNull      = errors.New("is NULL")
	ErrDestroyed = errors.New("was destroyed")
	ErrForeign   = errors.New("is not a handle from this library")
)

// quarantine is how many other handles are freed before a slot is used again. Until then a stale handle is
// recognised. go-pointer's tokens cannot be the handles, because malloc reuses their addresses at once.
const quarantine = 1 << 16

var arena struct {
	sync.Mutex
	numChunks int
	unused    []C.ceedgo_slot
	freed     []*C.ceedgo_slot // oldest first
}

// New returns a handle to an object. Its first word is dispatch.
func New(object any, dispatch unsafe.Pointer) (unsafe.Pointer, error) {
	slot, err := takeSlot()
	if err != nil {
		return nil, err
	}
	slot.dispatch, slot.owner, slot.data = dispatch, nil, nil
	atomic.StorePointer(&slot.token, pointer.Save(object))
	return unsafe.Pointer(slot), nil
}

// Lookup returns the object behind a handle. Any address is safe to pass.
func Lookup(handle unsafe.Pointer) (any, error) {
	if handle == nil {
		return nil, ErrNull
	}
	if !isSlot(handle) {
		return nil, ErrForeign
	}
	if object := pointer.Restore(atomic.LoadPointer(&(*C.ceedgo_slot)(handle).token)); object != nil {
		return object, nil
	}
	return nil, ErrDestroyed
}

// Free destroys a live handle. Its slot keeps the dispatch word and the owner.
func Free(handle unsafe.Pointer) {
	slot := (*C.ceedgo_slot)(handle)
	pointer.Unref(atomic.SwapPointer(&slot.token, nil))
	arena.Lock()
	defer arena.Unlock()
	arena.freed = append(arena.freed, slot)
}

func takeSlot() (*C.ceedgo_slot, error) {
	arena.Lock()
	defer arena.Unlock()
	if len(arena.freed) > quarantine {
		slot := arena.freed[0]
		arena.freed = arena.freed[1:]
		return slot, nil
	}
	if len(arena.unused) == 0 {
		if arena.numChunks == C.CEEDGO_MAX_CHUNKS {
			return nil, fmt.Errorf("%w: no handles are left", device.ErrOutOfMemory)
		}
		slots, err := memory.Alloc[C.ceedgo_slot](C.CEEDGO_FIRST_CHUNK_SLOTS << arena.numChunks)
		if err != nil {
			return nil, err
		}
		atomic.StorePointer(chunkAddress(arena.numChunks), memory.Address(slots))
		arena.unused = slots
		arena.numChunks++
	}
	slot := &arena.unused[0]
	arena.unused = arena.unused[1:]
	return slot, nil
}

func chunkAddress(i int) *unsafe.Pointer {
	return (*unsafe.Pointer)(unsafe.Pointer(&C.ceedgo_chunks[i]))
}

// chunks yields the arena's slots, chunk by chunk, without the lock.
func chunks(yield func([]C.ceedgo_slot) bool) {
	for i := range C.CEEDGO_MAX_CHUNKS {
		first := (*C.ceedgo_slot)(atomic.LoadPointer(chunkAddress(i)))
		if first == nil || !yield(unsafe.Slice(first, C.CEEDGO_FIRST_CHUNK_SLOTS<<i)) {
			return
		}
	}
}

// isSlot is ceedgo_is_slot without the 40 ns of a call into C.
func isSlot(p unsafe.Pointer) bool {
	for chunk := range chunks {
		if offset := uintptr(p) - uintptr(memory.Address(chunk)); offset < uintptr(len(chunk))*C.sizeof_ceedgo_slot {
			return offset%C.sizeof_ceedgo_slot == 0
		}
	}
	return false
}
