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
	owner *accelerator
	queue icd.Queue

	// OpenCL cannot ask whether a queue is empty, so Idle watches a marker. Commands are counted to know
	// whether that marker, or a Synchronize, came after the last of them.
	enqueued, finished atomic.Int64
	mu                 sync.Mutex // guards the rest
	probe              mark
	probed             int64
}

func (s *stream) command() icd.Command { return icd.Command{Queue: s.queue} }

// started flushes a command, because a stream's work must start without anyone waiting for it.
func (s *stream) started(step string, err error) error {
	s.enqueued.Add(1)
	if err == nil {
		err = s.queue.Flush()
	}
	return failure(step, err)
}

func (s *stream) Copy(dst, src unsafe.Pointer, size int, _ device.Direction) error {
	if size == 0 || dst == src {
		return nil
	}
	return s.started("copy", s.command().CopySVM(dst, src, size))
}

var zeros [16]byte

func (s *stream) Zero(dst unsafe.Pointer, size int) error {
	if size == 0 {
		return nil
	}
	// Drivers store one pattern at a time, so take the widest that the alignment allows.
	bits := int(uintptr(dst)) | size | len(zeros)
	return s.started("fill", s.command().FillSVM(dst, zeros[:bits&-bits], size))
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
		err = s.command().Launch(k.kernel, &r)
	}
	if err != nil {
		return failure(fmt.Sprintf("launch %s on %v blocks of %v threads", k.name, geometry.Grid, geometry.Block), err)
	}
	return s.started("launch", nil)
}

func (s *stream) Record(event device.Event) error {
	m := event.(*mark)
	m.mu.Lock()
	defer m.mu.Unlock()
	var done icd.Event
	if err := (icd.Command{Queue: s.queue, Done: &done}).Marker(); err != nil {
		return failure("record an event", err)
	}
	m.replace(done)
	return failure("flush", s.queue.Flush())
}

func (s *stream) Await(event device.Event) error {
	m := event.(*mark)
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.event == (icd.Event{}) {
		return nil
	}
	return s.started("await an event", icd.Command{Queue: s.queue, After: []icd.Event{m.event}}.Barrier())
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
	status, err := s.probe.event.Status()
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
	if err := s.queue.Finish(); err != nil {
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

// A mark is a device.Event: the marker that was last recorded, if any.
type mark struct {
	mu    sync.RWMutex
	event icd.Event
}

func (m *mark) replace(event icd.Event) {
	if m.event != (icd.Event{}) {
		m.event.Release()
	}
	m.event = event
}

func (m *mark) Synchronize() error {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.event == (icd.Event{}) {
		return nil
	}
	return failure("wait for an event", m.event.Wait())
}

func (m *mark) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.replace(icd.Event{})
	return nil
}
