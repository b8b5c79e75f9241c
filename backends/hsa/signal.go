package hsa

// #include "calls.h"
import "C"

import (
	"sync"
	"sync/atomic"

	"ceedgo/internal/device"
)

// A signal falls from 1 to 0 when its command has run. It goes back to the pool only when no later command or
// event refers to it, since they would take its next use for this one.
type signal struct {
	device     *gpu
	handle     C.hsa_signal_t
	references atomic.Int32
}

func (d *gpu) newSignal() (*signal, error) {
	var handle C.hsa_signal_t
	d.mu.Lock()
	if n := len(d.idleSignals); n > 0 {
		handle, d.idleSignals = d.idleSignals[n-1], d.idleSignals[:n-1]
	}
	d.mu.Unlock()
	if handle != 0 {
		C.hsa_signal_store_screlease(d.api, handle, 1)
	} else if err := d.check("hsa_signal_create", C.hsa_signal_create(d.api, &handle)); err != nil {
		return nil, err
	}
	return (&signal{device: d, handle: handle}).retain(), nil
}

// A nil signal is one that has completed. Its handle, 0, is no dependency to the runtime either.
func (s *signal) id() C.hsa_signal_t {
	if s == nil {
		return 0
	}
	return s.handle
}

func (s *signal) retain() *signal {
	if s != nil {
		s.references.Add(1)
	}
	return s
}

func (s *signal) release() {
	if s != nil && s.references.Add(-1) == 0 {
		d := s.device
		d.mu.Lock()
		defer d.mu.Unlock()
		d.idleSignals = append(d.idleSignals, s.handle)
	}
}

// wait wakes now and then, because a failed queue never completes its signals.
func (s *signal) wait() error {
	for s != nil && C.hsa_signal_wait_scacquire(s.device.api, s.handle, C.uint64_t(s.device.ticksPerSecond/10)) > 0 {
		if err := s.device.checkFault(); err != nil {
			return err
		}
	}
	return nil
}

// An event is the signal of the last command before its latest recording.
type event struct {
	mu     sync.Mutex // guards signal
	signal *signal
}

func (d *gpu) NewEvent() (device.Event, error) { return new(event), nil }

// current returns a reference to the signal.
func (e *event) current() *signal {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.signal.retain()
}

// set takes over a reference.
func (e *event) set(s *signal) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.signal.release()
	e.signal = s
}

func (e *event) Synchronize() error {
	s := e.current()
	defer s.release()
	return s.wait()
}

func (e *event) Close() error {
	e.set(nil)
	return nil
}
