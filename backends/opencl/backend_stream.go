package opencl

import (
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"ceedgo/internal/device"
	"ceedgo/internal/device/icd"
)

// A stream is an in-order queue.
type stream struct {
	*queueState
	timing *device.Timing // where the timing of the next command goes, or nil
}

type queueState struct {
	owner *accelerator
	queue icd.Queue

	// OpenCL cannot ask whether a queue is empty, so Idle watches a marker. Commands are counted to know
	// whether that marker, or a Synchronize, came after the last of them.
	enqueued, finished atomic.Int64
	mu                 sync.Mutex // guards the rest
	probe              event
	probed             int64
}

// start flushes a command, because a stream's work must start without anyone waiting for it.
func (s *stream) start(step string, c icd.Command) (err error) {
	c.Queue = s.queue
	if s.timing == nil {
		_, err = s.owner.driver.Submit(c)
	} else {
		_, *s.timing, err = s.owner.driver.Time(c, s.owner.info.Name)
	}
	s.enqueued.Add(1)
	if err == nil {
		err = s.queue.Flush()
	}
	return failure(step, err)
}

func (s *stream) Time(enqueue func(device.Stream) error) (timing device.Timing, err error) {
	err = enqueue(&stream{s.queueState, &timing})
	return timing, err
}

func (s *stream) Copy(dst, src unsafe.Pointer, size int, _ device.Direction) error {
	if size == 0 || dst == src {
		return nil
	}
	return s.start("copy", icd.Command{Kind: icd.COMMAND_SVM_MEMCPY, Host: dst, Source: src, Region: icd.Point{size}})
}

var zeros [16]byte

func (s *stream) Zero(dst unsafe.Pointer, size int) error {
	if size == 0 {
		return nil
	}
	// Drivers store one pattern at a time, so take the widest that the alignment allows.
	bits := int(uintptr(dst)) | size | len(zeros)
	pattern := zeros[:bits&-bits]
	return s.start("fill",
		icd.Command{Kind: icd.COMMAND_SVM_MEMFILL, Host: dst, Value: pattern, Region: icd.Point{size}})
}

// Launch passes Geometry.SharedBytes, where it is not zero, as one more argument: a __local pointer.
func (s *stream) Launch(kernel device.Kernel, geometry device.Geometry, args []device.Arg) error {
	k := kernel.(*entry)
	r := icd.NDRange{Dimensions: 3, Local: geometry.Block}
	for i := range r.Global {
		r.Global[i] = geometry.Grid[i] * geometry.Block[i]
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	err := k.setArgs(args, geometry.SharedBytes)
	if err == nil {
		err = s.start("launch", icd.Command{Kind: icd.COMMAND_NDRANGE_KERNEL, Kernel: k.kernel, Range: &r})
	}
	// PoCL compiles a kernel at its first launch, on a thread of its own, and crashes if the program exits meanwhile.
	if err == nil && !k.hasRun && !s.owner.info.IsGPU {
		k.hasRun, err = true, s.Synchronize()
	}
	if err != nil {
		return fmt.Errorf("cannot launch %s on %v blocks of %v threads: %w", k.name, geometry.Grid, geometry.Block, err)
	}
	return nil
}

func (s *stream) Record(recorded device.Event) error {
	e := recorded.(*event)
	e.mu.Lock()
	defer e.mu.Unlock()
	marker, err := mark(s.queue)
	if err != nil {
		return failure("record an event", err)
	}
	e.replace(marker)
	return failure("flush", s.queue.Flush())
}

func (s *stream) Await(awaited device.Event) error {
	e := awaited.(*event)
	e.mu.RLock()
	defer e.mu.RUnlock()
	if e.marker == (icd.Event{}) {
		return nil
	}
	return s.start("await an event", icd.Command{Kind: icd.COMMAND_BARRIER, After: []icd.Event{e.marker}})
}

func (s *stream) Idle() (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	enqueued := s.enqueued.Load()
	if enqueued == s.finished.Load() {
		return true, nil
	}
	if enqueued != s.probed {
		if err := s.Record(&s.probe); err != nil {
			return false, err
		}
		s.probed = enqueued
	}
	status, err := s.probe.marker.Status()
	if err != nil {
		return false, failure("query a stream", err)
	}
	if status < 0 {
		return false, failure("run a command", icd.Status(status))
	}
	return status == icd.COMPLETE, nil
}

func (s *stream) Synchronize() error {
	enqueued := s.enqueued.Load()
	if err := s.owner.driver.Finish(s.queue); err != nil {
		return failure("wait for the device", err)
	}
	s.finished.Store(enqueued)
	return nil
}

func (s *stream) Close() error {
	if s == s.owner.defaultStream {
		return nil
	}
	err := s.Synchronize()
	s.owner.forget(s)
	s.probe.replace(icd.Event{})
	s.queue.Release()
	return err
}

// An event is a device.Event: the marker that was last recorded, if any.
type event struct {
	mu     sync.RWMutex
	marker icd.Event
}

func (e *event) replace(marker icd.Event) {
	e.marker.Release()
	e.marker = marker
}

func (e *event) Synchronize() error {
	e.mu.RLock()
	defer e.mu.RUnlock()
	if e.marker == (icd.Event{}) {
		return nil
	}
	return failure("wait for an event", e.marker.Wait())
}

func (e *event) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.replace(icd.Event{})
	return nil
}
