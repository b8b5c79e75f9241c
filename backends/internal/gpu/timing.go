package gpu

// #include "calls.h"
import "C"

import (
	"cmp"
	"sync"
	"time"

	"ceedgo/internal/device"
)

// A clock puts a device's events on the host's clock. The driver gives only the time between two events, in single
// precision, so each command is placed from the one that was placed before it.
type clock struct {
	mu    sync.Mutex // guards the rest
	event *event
	time  time.Time
}

// Time implements device.Timer, with an event on either side of the command.
func (s *stream) Time(enqueue func(device.Stream) error) (device.Timing, error) {
	d, enqueued := s.device, time.Now()
	if s.IsCapturing() { // the command does not run now, and asking for its time would spoil the capture
		return func() (device.Interval, bool, error) { return device.Interval{}, true, device.ErrCapturing }, enqueue(s)
	}
	before, beforeErr := s.stamp()
	if err := enqueue(s); err != nil {
		before.discard()
		return nil, err
	}
	after, afterErr := s.stamp()
	return func() (device.Interval, bool, error) {
		var length time.Duration
		err := cmp.Or(beforeErr, afterErr)
		if err == nil {
			var status C.gpu_status
			if length, status = after.since(before); status == C.GPU_NOT_READY {
				return device.Interval{}, false, nil
			}
			err = d.check("event_elapsed", status)
		}
		after.discard()
		if err != nil {
			before.discard()
			return device.Interval{}, true, err
		}
		start := d.clock.place(before, enqueued, time.Now().Add(-length))
		return device.Interval{Device: d.info.Name, Start: start, Length: length}, true, nil
	}, nil
}

// place takes over an event that completed between two times, and returns when. The bounds keep the two clocks from
// drifting apart.
func (c *clock) place(e *event, earliest, latest time.Time) time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	estimate := earliest
	if c.event != nil {
		if gap, status := e.since(c.event); status == 0 {
			estimate = c.time.Add(gap)
		}
	}
	if estimate.After(latest) {
		estimate = latest
	}
	if estimate.Before(earliest) {
		estimate = earliest
	}
	c.event.discard()
	c.event, c.time = e, estimate
	return estimate
}

// stamp records a new event that keeps its time.
func (s *stream) stamp() (*event, error) {
	var handle C.gpu_event
	if err := s.device.check("event_create", C.gpu_timed_event_create(s.device.c, &handle)); err != nil {
		return nil, err
	}
	e := &event{s.device, handle}
	return e, s.Record(e)
}

func (e *event) since(earlier *event) (time.Duration, C.gpu_status) {
	var milliseconds C.float
	status := C.gpu_event_elapsed(e.device.c, &milliseconds, earlier.handle, e.handle)
	return time.Duration(float64(milliseconds) * float64(time.Millisecond)), status
}

// discard closes an event, if there is one. A failure is none of the program's business.
func (e *event) discard() {
	if e != nil {
		_ = e.Close()
	}
}
