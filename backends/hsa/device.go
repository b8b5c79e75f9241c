package hsa

// #include "calls.h"
import "C"

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"ceedgo/internal/device"
	"ceedgo/internal/memory"
)

// defaultStackSize is for kernels whose stack the compiler could not size.
const defaultStackSize = 16 << 10

type gpu struct {
	*runtime
	agent
	index         int
	info          device.Info
	defaultStream *stream
	fault         *atomic.Int32 // the status of a queue that has failed; the runtime's thread writes it
	stackSize     atomic.Int64

	mu          sync.Mutex // guards the rest
	queues      [numQueues]*queue
	nextQueue   int
	streams     map[*stream]bool
	idleSignals []C.hsa_signal_t
	idleBlocks  map[int][]block
	pins        map[unsafe.Pointer]pin
}

func (b backend) Open(index int) (device.Device, error) {
	info, err := b.Describe(index)
	if err != nil {
		return nil, err
	}
	fault, err := memory.Alloc[atomic.Int32](1)
	if err != nil {
		return nil, err
	}
	r, _ := loadRuntime()
	d := &gpu{
		runtime: r, agent: r.gpus[index], index: index, info: info, fault: &fault[0],
		streams: map[*stream]bool{}, idleBlocks: map[int][]block{}, pins: map[unsafe.Pointer]pin{},
	}
	d.stackSize.Store(defaultStackSize)
	if d.defaultStream, err = d.newStream(); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open HSA device %d: %w", index, err), d.Close())
	}
	return d, nil
}

func (d *gpu) Info() device.Info { return d.info }

// Handle is the device's hsa_agent_t.
func (d *gpu) Handle() uintptr { return uintptr(d.handle) }

func (d *gpu) DefaultStream() device.Stream { return d.defaultStream }

func (d *gpu) BorrowStream(unsafe.Pointer) (device.Stream, error) {
	return nil, fmt.Errorf("HSA has no streams to borrow: %w", errors.ErrUnsupported)
}

func (d *gpu) Compiler() (device.Compiler, error) {
	return nil, fmt.Errorf("HSA has no compiler: %w", errors.ErrUnsupported)
}

// SetHeapSize implements device.Target. Kernels on AMD have no heap of the runtime's.
func (*gpu) SetHeapSize(int) error { return nil }

// SetStackSize sets the bytes of stack for each work-item of a kernel that recurses or calls through pointers.
func (d *gpu) SetStackSize(size int) error {
	const largest = 128 << 10 // the hardware gives a wavefront of 64 at most 8 MiB
	if size >= largest {
		return fmt.Errorf("a work-item's stack must be under %d bytes", largest)
	}
	d.stackSize.Store(int64(size))
	return nil
}

func (d *gpu) checkFault() error {
	if status := d.fault.Load(); status != 0 {
		return d.check("a queue of "+d.info.Name+" has failed", C.hsa_status_t(status))
	}
	return nil
}

// drain waits for every stream, and leaves their errors for their owners.
func (d *gpu) drain() error {
	d.mu.Lock()
	streams := slices.Collect(maps.Keys(d.streams))
	d.mu.Unlock()
	for _, s := range streams {
		if err := s.drain(); err != nil {
			return err
		}
	}
	return nil
}

func (d *gpu) Close() error {
	errs := []error{d.drain()}
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, q := range d.queues {
		if q != nil {
			errs = append(errs, d.check("hsa_queue_destroy", C.hsa_queue_destroy(d.api, unsafe.Pointer(q.ring))))
		}
	}
	for _, signal := range d.idleSignals {
		errs = append(errs, d.check("hsa_signal_destroy", C.hsa_signal_destroy(d.api, signal)))
	}
	for _, blocks := range d.idleBlocks {
		for _, b := range blocks {
			errs = append(errs, d.free(b.address()))
		}
	}
	err := errors.Join(errs...)
	if err == nil { // Otherwise a queue may live on, and write it.
		memory.Free(unsafe.Slice(d.fault, 1))
	}
	return err
}
