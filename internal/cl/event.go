package cl

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"ceedgo/internal/device/icd"
)

// An Event is the state of a command, or a user event. It has settled once it is complete or has failed.
type Event struct {
	child
	queue   *Queue // nil for a user event
	command uint32
	watched bool // guarded by context.graph

	// These change under context.graph, and may be read without it.
	status atomic.Int32 // as far as we know; the driver may be ahead
	issued atomic.Bool  // native is set
	native nativeEvent

	// Guarded by context.graph.
	dependents []*heldCommand
	callbacks  []eventCallback
}

type eventCallback struct {
	trigger int32
	call    func(status int32)
}

// NewUserEvent is clCreateUserEvent.
func (c *Context) NewUserEvent() *Event {
	e := &Event{command: icd.COMMAND_USER}
	e.status.Store(icd.SUBMITTED)
	e.adopt(c, e)
	return e
}

// newEvent is the client's, if it wants one.
func (c *Command) newEvent(command uint32) *Event {
	q, e := c.Queue, c.Done
	if e == nil {
		e = new(Event)
	}
	q.hold()
	e.queue, e.command = q, command
	e.status.Store(icd.QUEUED)
	e.adopt(q.context, e)
	return e
}

func (c *Command) issuedEvent(command uint32, native nativeEvent) *Event {
	e := c.newEvent(command)
	e.native = native
	e.issued.Store(true)
	return e
}

// Kind is the handle's C type.
func (e *Event) Kind() string { return "cl_event" }

// Release fails a user event that nobody can set any more, since what waits for it would hang.
func (e *Event) Release() bool {
	if e.queue != nil {
		return e.Object.Release()
	}
	e.hold()
	defer e.drop()
	if !e.Object.Release() {
		return false
	}
	if e.references.Load() == 0 && !e.settled() {
		e.advance(int32(icd.INVALID_EVENT))
	}
	return true
}

func (e *Event) destroy() {
	if e.issued.Load() {
		e.native.Release()
	}
	if e.queue != nil {
		e.queue.drop()
	}
	e.context.drop()
}

func (e *Event) settled() bool { return e.status.Load() <= icd.COMPLETE }
func (e *Event) failed() bool  { return e.status.Load() < icd.COMPLETE }

// clears reports whether a member's driver can be given a command that waits for e.
func (e *Event) clears(m *member) bool {
	status := e.status.Load()
	return status == icd.COMPLETE || status > icd.COMPLETE && e.issued.Load() && e.queue.member == m
}

// SetStatus is clSetUserEventStatus. The event's callbacks have run when it returns.
func (e *Event) SetStatus(status int32) error {
	switch {
	case e.queue != nil:
		return Refuse(icd.INVALID_EVENT, "event belongs to a command, and is not a user event")
	case status > icd.COMPLETE:
		return Refuse(icd.INVALID_VALUE, "execution_status %d is neither CL_COMPLETE nor negative", status)
	}
	e.context.graph.Lock()
	earlier := e.status.Load()
	due := e.advanceLocked(status)
	e.context.graph.Unlock()
	if earlier <= icd.COMPLETE {
		return Refuse(icd.INVALID_OPERATION, "event already has the status %d", earlier)
	}
	e.run(due, status)
	return nil
}

func (e *Event) advance(status int32) {
	e.context.graph.Lock()
	defer e.context.graph.Unlock()
	e.post(e.advanceLocked(status), status)
}

// advanceLocked moves the status on, never back, and returns the callbacks that are now due.
func (e *Event) advanceLocked(status int32) (due []eventCallback) {
	if e.settled() || status >= e.status.Load() {
		return nil
	}
	e.status.Store(status)
	e.callbacks = slices.DeleteFunc(e.callbacks, func(callback eventCallback) bool {
		if callback.trigger >= status {
			due = append(due, callback)
		}
		return callback.trigger >= status
	})
	if e.settled() {
		e.changed()
	}
	return due
}

// changed tells those who wait that e was issued or has settled. The caller holds context.graph.
func (e *Event) changed() {
	e.dependents = slices.DeleteFunc(e.dependents, func(h *heldCommand) bool { return h.observe(e) })
	e.watchIfNeeded()
	e.context.progress.Broadcast()
}

// watchIfNeeded has the queue's watcher wait for the driver, if a callback or another vendor's command needs to
// know. One thread per queue is enough, since all that a driver has finishes by itself.
func (e *Event) watchIfNeeded() {
	if e.watched || !e.issued.Load() || e.settled() || len(e.dependents)+len(e.callbacks) == 0 {
		return
	}
	e.watched = true
	e.hold()
	e.queue.watcher.post(func() {
		defer e.drop()
		if e.queue.Flush() == nil {
			e.advance(icd.SUBMITTED)
		}
		e.wait()
	})
}

// OnStatus is clSetEventCallback.
func (e *Event) OnStatus(trigger int32, call func(status int32)) error {
	if trigger < icd.COMPLETE || trigger > icd.SUBMITTED {
		return Refuse(icd.INVALID_VALUE, "command_exec_callback_type %d is not CL_SUBMITTED, CL_RUNNING or CL_COMPLETE", trigger)
	}
	e.notify(trigger, call)
	return nil
}

func (e *Event) notify(trigger int32, call func(status int32)) {
	e.poll()
	e.hold() // until the callback has run
	callback := eventCallback{trigger, call}
	e.context.graph.Lock()
	status := e.status.Load()
	if status > trigger {
		e.callbacks = append(e.callbacks, callback)
		e.watchIfNeeded()
	}
	e.context.graph.Unlock()
	if status <= trigger {
		e.run([]eventCallback{callback}, status)
	}
}

func (e *Event) post(due []eventCallback, status int32) {
	if len(due) > 0 {
		e.context.callbacks.post(func() { e.run(due, status) })
	}
}

func (e *Event) run(due []eventCallback, status int32) {
	slices.SortStableFunc(due, func(a, b eventCallback) int { return int(b.trigger - a.trigger) })
	for _, callback := range due {
		if status < icd.COMPLETE {
			callback.call(status)
		} else {
			callback.call(callback.trigger)
		}
		e.drop()
	}
}

// poll catches up with the driver, and returns the status.
func (e *Event) poll() int32 {
	if !e.settled() && e.issued.Load() {
		if status, err := e.native.Status(); err == nil && status < e.status.Load() {
			e.advance(status)
		}
	}
	return e.status.Load()
}

// wait returns once e has settled.
func (e *Event) wait() {
	if !e.issued.Load() {
		e.context.graph.Lock()
		for !e.issued.Load() && !e.settled() {
			e.context.progress.Wait()
		}
		e.context.graph.Unlock()
	}
	if e.settled() {
		return
	}
	status := int32(icd.COMPLETE)
	if err := e.native.Wait(); err != nil {
		// The command may still be running, and the caller is about to reuse its memory.
		_ = e.queue.device.finish(e.queue.native)
		if status = e.poll(); status > icd.COMPLETE {
			status = int32(StatusOf(err))
		}
	}
	e.advance(status)
}

// Wait is clWaitForEvents.
func Wait(events []*Event) error {
	for _, e := range events {
		if err := e.checkIn(events[0].context, "an event in event_list"); err != nil {
			return err
		}
	}
	for _, e := range events {
		e.wait()
	}
	if i := slices.IndexFunc(events, (*Event).failed); i >= 0 {
		return Refuse(icd.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "event_list[%d] failed with %v",
			i, icd.Status(events[i].status.Load()))
	}
	return nil
}

// Info is clGetEventInfo.
func (e *Event) Info(param uint32) ([]byte, error) {
	switch param {
	case icd.EVENT_COMMAND_QUEUE:
		if e.queue == nil {
			return answer[unsafe.Pointer](nil)
		}
		return answer(e.queue.handle)
	case icd.EVENT_CONTEXT:
		return answer(e.context.handle)
	case icd.EVENT_COMMAND_TYPE:
		return answer(e.command)
	case icd.EVENT_COMMAND_EXECUTION_STATUS:
		return answer(e.poll())
	case icd.EVENT_REFERENCE_COUNT:
		return e.referenceCount()
	}
	return unknownQuery(param)
}

// ProfilingInfo is clGetEventProfilingInfo. Times are on the clock of the event's driver.
func (e *Event) ProfilingInfo(param uint32) ([]byte, error) {
	switch {
	case param < icd.PROFILING_COMMAND_QUEUED || param > icd.PROFILING_COMMAND_COMPLETE:
		return unknownQuery(param)
	case e.queue == nil || e.queue.properties&icd.QUEUE_PROFILING_ENABLE == 0:
		return nil, Refuse(icd.PROFILING_INFO_NOT_AVAILABLE, "event is not from a queue with CL_QUEUE_PROFILING_ENABLE")
	case e.poll() != icd.COMPLETE:
		return nil, Refuse(icd.PROFILING_INFO_NOT_AVAILABLE, "event has the status %d, not CL_COMPLETE", e.status.Load())
	case param == icd.PROFILING_COMMAND_COMPLETE:
		param = icd.PROFILING_COMMAND_END // They differ only by child kernels.
	}
	time, err := e.native.Time(param)
	return icd.Bytes(time), e.queue.member.refused(err)
}
