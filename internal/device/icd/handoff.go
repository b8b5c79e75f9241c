package icd

// #include "handoff.h"
import "C"

import (
	"sync/atomic"
	"unsafe"
)

// A Handoff is the struct in handoff.h. It is on a C stack, with no queue and no wait list at first. It takes a
// marker, a barrier, a launch, or a buffer's read, write, copy or fill, and the caller still has their other
// operands.
type Handoff C.handoff

// MaxHandoffWaits is the longest wait list that a Handoff holds.
const MaxHandoffWaits = C.HANDOFF_MAX_WAITS

// Await adds an event to the wait list.
func (h *Handoff) Await(e Event) {
	storeHandle(&h.waits[h.num_waits], e.id)
	h.num_waits++
}

// Take completes the handoff. If the driver accepts it, issued goes up by one, and done, unless nil, gets its event.
func (h *Handoff) Take(c *Command, issued *atomic.Uint64, done *Event) {
	storeHandle(&h.queue, c.Queue.id)
	storeHandle(&h.kernel, c.Kernel.id)
	for i := range c.Mems {
		storeHandle(&h.buffers[i], c.Mems[i].id)
		h.offsets[i] = C.size_t(c.Windows[i].Origin[0])
	}
	h.num_issued, h.event = C.uintptr_t(uintptr(unsafe.Pointer(issued))), C.uintptr_t(uintptr(unsafe.Pointer(done)))
}

// storeHandle avoids Go's write barrier, which would inspect the garbage that was there.
func storeHandle[H any](to *H, handle H) {
	*(*uintptr)(unsafe.Pointer(to)) = *(*uintptr)(unsafe.Pointer(&handle))
}
