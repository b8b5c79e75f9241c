package hsa

// #include "calls.h"
import "C"

import (
	"cmp"
	"errors"
	"sync"

	"ceedgo/internal/device"
)

// A stream chains its commands by their signals, since packets and copies run on different engines.
type stream struct {
	device *gpu
	queue  *queue

	mu      sync.Mutex // guards the rest
	pending []command  // oldest first
	retired int        // how many came before those
	failure error      // of a retired command, until it is reported
}

// A command holds what the device may touch until it has run.
type command struct {
	done   *signal
	after  [2]*signal // the command before it, and an event
	block  block
	isCopy bool
}

func (d *gpu) NewStream() (device.Stream, error) {
	s, err := d.newStream()
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (d *gpu) newStream() (*stream, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	q, err := d.takeQueue()
	if err != nil {
		return nil, err
	}
	s := &stream{device: d, queue: q}
	d.streams[s] = true
	return s, nil
}

func (d *gpu) release(c command) {
	c.done.release()
	c.after[0].release()
	c.after[1].release()
	d.putBlock(c.block)
}

// last is the newest command that may not have run. The caller holds s.mu.
func (s *stream) last() command {
	if len(s.pending) == 0 {
		return command{}
	}
	return s.pending[len(s.pending)-1]
}

// enqueue takes over what the command holds, gives it its signals, and has start hand it to an engine.
func (s *stream) enqueue(c command, start func(c command, followsCopy bool) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.retire()
	previous := s.last()
	c.after[0] = previous.done.retain()
	var err error
	if c.done, err = s.device.newSignal(); err == nil {
		err = start(c, previous.isCopy)
	}
	if err != nil {
		s.device.release(c)
		return err
	}
	s.pending = append(s.pending, c)
	return nil
}

// retire releases the commands that have run. The caller holds s.mu.
func (s *stream) retire() {
	for d := s.device; len(s.pending) > 0; s.retired++ {
		c := s.pending[0]
		value := C.hsa_signal_load_scacquire(d.api, c.done.handle)
		if value > 0 {
			return
		}
		if value < 0 {
			s.failure = cmp.Or(s.failure, errors.New("hsa_amd_memory_async_copy: the copy engine reported a failure"))
			C.hsa_signal_store_screlease(d.api, c.done.handle, 0) // or the commands after it would wait for ever
		}
		d.release(c)
		s.pending = s.pending[1:]
	}
}

// drain waits for the commands enqueued so far, oldest first, so that retire sees a failure before it blocks another.
func (s *stream) drain() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	goal := s.retired + len(s.pending)
	for s.retire(); s.retired < goal; s.retire() {
		oldest := s.pending[0].done.retain()
		s.mu.Unlock()
		err := oldest.wait()
		oldest.release()
		s.mu.Lock()
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *stream) Synchronize() error {
	err := s.drain()
	s.mu.Lock()
	defer s.mu.Unlock()
	err, s.failure = cmp.Or(err, s.failure), nil
	return err
}

func (s *stream) Idle() (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.retire()
	return len(s.pending) == 0, s.device.checkFault()
}

func (s *stream) Record(e device.Event) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	e.(*event).set(s.last().done.retain())
	return nil
}

func (s *stream) Await(e device.Event) error {
	awaited := e.(*event).current()
	if awaited == nil || C.hsa_signal_load_scacquire(s.device.api, awaited.handle) == 0 {
		awaited.release()
		return nil
	}
	return s.enqueue(command{after: [2]*signal{1: awaited}}, func(c command, _ bool) error {
		return s.queue.barrier(c.after, c.done)
	})
}

func (s *stream) Close() error {
	d := s.device
	if s == d.defaultStream {
		return nil
	}
	err := s.Synchronize()
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.streams, s)
	return err
}
