package icd

// #include "handoff.h"
import "C"

import (
	"sync/atomic"
	"unsafe"
)

// A Handoff is the struct in handoff.h. It is on a C stack, with no queue and no wait list at first.
type Handoff C.handoff

// MaxHandoffWaits is the longest wait list that a Handoff holds.
const MaxHandoffWaits = C.HANDOFF_MAX_WAITS

// Await adds an event to the wait list.
func (h *Handoff) Await(e Event) {
	storeHandle(&h.waits[h.num_waits], e.id)
	h.num_waits++
}

// SetKernel names the kernel of a launch.
func (h *Handoff) SetKernel(k Kernel) { storeHandle(&h.kernel, k.id) }

// SetBuffer places the first or the second range of a transfer.
func (h *Handoff) SetBuffer(i int, m Mem, offset int) {
	storeHandle(&h.buffers[i], m.id)
	h.offsets[i] = C.size_t(offset)
}

// Enqueue completes the handoff. If the driver accepts it, issued goes up by one, and done, unless nil, gets its event.
func (h *Handoff) Enqueue(q Queue, issued *atomic.Uint64, done *Event) {
	storeHandle(&h.queue, q.id)
	h.num_issued, h.event = C.uintptr_t(uintptr(unsafe.Pointer(issued))), C.uintptr_t(uintptr(unsafe.Pointer(done)))
}

// storeHandle avoids Go's write barrier, which would inspect the garbage that was there.
func storeHandle[H any](to *H, handle H) {
	*(*uintptr)(unsafe.Pointer(to)) = *(*uintptr)(unsafe.Pointer(&handle))
}
