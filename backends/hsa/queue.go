package hsa

// #include "calls.h"
import "C"

import (
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
)

// Hardware queues are scarce, so a device's streams share a few.
const (
	numQueues = 4
	queueSize = 1024
)

// A queue is a ring of AQL packets.
type queue struct {
	device *gpu
	ring   *ring

	mu       sync.Mutex // guards the ring's write side, and the rest
	written  uint64
	hostcall uint64 // the buffer of kernels that call the host, once one has asked
}

// takeQueue hands the queues out in turn, and creates each at its first use. The caller holds d.mu.
func (d *gpu) takeQueue() (*queue, error) {
	slot := &d.queues[d.nextQueue%numQueues]
	if *slot == nil {
		s := survey{runtime: d.runtime}
		size := min(queueSize, s.agentNumber(d.handle, C.HSA_AGENT_INFO_QUEUE_MAX_SIZE))
		var created unsafe.Pointer
		if s.err == nil {
			s.note("hsa_queue_create", C.hsa_queue_create(d.api, d.handle, C.uint32_t(size), unsafe.Pointer(d.fault), &created))
		}
		if s.err != nil {
			return nil, s.err
		}
		*slot = &queue{device: d, ring: (*ring)(created)}
	}
	d.nextQueue++
	return *slot, nil
}

// A packet starts after those before it in the ring, and its fences span the system, as the copy engines need.
const orderedHeader = 1<<C.HSA_PACKET_HEADER_BARRIER |
	C.HSA_FENCE_SCOPE_SYSTEM<<C.HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
	C.HSA_FENCE_SCOPE_SYSTEM<<C.HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE

func (q *queue) dispatch(p dispatchPacket, done *signal) error {
	p.header, p.completion = orderedHeader|C.HSA_PACKET_TYPE_KERNEL_DISPATCH, uint64(done.id())
	return q.submit((*packet)(unsafe.Pointer(&p)))
}

// barrier holds the queue until the signals complete.
func (q *queue) barrier(after [2]*signal, done *signal) error {
	p := barrierPacket{
		header:       orderedHeader | C.HSA_PACKET_TYPE_BARRIER_AND,
		dependencies: [5]uint64{uint64(after[0].id()), uint64(after[1].id())},
		completion:   uint64(done.id()),
	}
	return q.submit((*packet)(unsafe.Pointer(&p)))
}

func (q *queue) submit(p *packet) error {
	d, handle, size := q.device, unsafe.Pointer(q.ring), uint64(q.ring.size)
	q.mu.Lock()
	defer q.mu.Unlock()
	for {
		if err := d.checkFault(); err != nil {
			return err
		}
		if q.written-uint64(C.hsa_queue_load_read_index_scacquire(d.api, handle)) < size {
			break
		}
		time.Sleep(20 * time.Microsecond)
	}
	index := uint64(C.hsa_queue_add_write_index_relaxed(d.api, handle))
	q.written = index + 1
	slot := &unsafe.Slice((*packet)(q.ring.packets), size)[index%size]
	slot.body = p.body
	atomic.StoreUint32(&slot.header, p.header)
	C.hsa_signal_store_screlease(d.api, C.hsa_signal_t(q.ring.doorbell), C.int64_t(index))
	return nil
}
