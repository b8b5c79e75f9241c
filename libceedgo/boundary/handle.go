// Package boundary is the handles that the three C interfaces give out.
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

// A cell holds the object of a live handle. The cells of a chunk share one token: a token for each handle would cost
// an OpenCL event two calls into C and a place in a large map.
type cell = atomic.Pointer[any]

var arena struct {
	sync.Mutex
	numChunks int
	unused    []C.ceedgo_slot
	// The queue of freed slots is linked through them, where the garbage collector does not have to scan it.
	oldest, newest *C.ceedgo_slot
	numFreed       int
}

// New returns a handle to an object. Its first word is dispatch.
func New(object any, dispatch unsafe.Pointer) (unsafe.Pointer, error) {
	return NewTo(&object, dispatch)
}

// NewTo is New without an allocation, for an object in a variable that never changes.
func NewTo(object *any, dispatch unsafe.Pointer) (unsafe.Pointer, error) {
	slot, err := takeSlot()
	if err != nil {
		return nil, err
	}
	slot.dispatch, slot.owner, slot.data = dispatch, nil, nil
	cellOf(unsafe.Pointer(slot)).Store(object)
	return unsafe.Pointer(slot), nil
}

// Lookup returns the object behind a handle. Any address is safe to pass.
func Lookup(handle unsafe.Pointer) (any, error) {
	if handle == nil {
		return nil, ErrNull
	}
	c := cellOf(handle)
	if c == nil {
		return nil, ErrForeign
	}
	if object := c.Load(); object != nil {
		return *object, nil
	}
	return nil, ErrDestroyed
}

// Free destroys a live handle. Its slot keeps the dispatch word and the owner.
func Free(handle unsafe.Pointer) {
	cellOf(handle).Store(nil)
	arena.Lock()
	defer arena.Unlock()
	slot := (*C.ceedgo_slot)(handle)
	if arena.numFreed++; arena.numFreed == 1 {
		arena.oldest = slot
	} else {
		arena.newest.next = slot
	}
	arena.newest = slot
}

func takeSlot() (*C.ceedgo_slot, error) {
	arena.Lock()
	defer arena.Unlock()
	if arena.numFreed > quarantine {
		slot := arena.oldest
		arena.oldest = slot.next
		arena.numFreed--
		return slot, nil
	}
	if len(arena.unused) == 0 {
		if err := addChunk(); err != nil {
			return nil, err
		}
	}
	slot := &arena.unused[0]
	arena.unused = arena.unused[1:]
	return slot, nil
}

func addChunk() error {
	if arena.numChunks == C.CEEDGO_MAX_CHUNKS {
		return fmt.Errorf("%w: no handles are left", device.ErrOutOfMemory)
	}
	slots, err := memory.Alloc[C.ceedgo_slot](C.CEEDGO_FIRST_CHUNK_SLOTS << arena.numChunks)
	if err != nil {
		return err
	}
	token := pointer.Save(make([]cell, len(slots)))
	for i := range slots {
		slots[i].token = token
	}
	atomic.StorePointer(chunkAddress(arena.numChunks), memory.Address(slots))
	arena.unused = slots
	arena.numChunks++
	return nil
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

// cellOf returns nil unless p is a slot. It reads *p only if it is.
func cellOf(p unsafe.Pointer) *cell {
	for chunk := range chunks {
		offset := uintptr(p) - uintptr(memory.Address(chunk))
		if i := offset / C.sizeof_ceedgo_slot; i < uintptr(len(chunk)) && offset%C.sizeof_ceedgo_slot == 0 {
			return &pointer.Restore(chunk[i].token).([]cell)[i]
		}
	}
	return nil
}
