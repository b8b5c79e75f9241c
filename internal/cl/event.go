package cl

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"
	"unsafe"

	"ceedgo/internal/device/icd"
	"ceedgo/internal/trace"
)

// An Event is the state of a command, or a user event. It has settled once it is complete or has failed.
type Event struct {
	child
	queue   *Queue // nil for a user event
	command uint32
	watched bool // guarded by context.graph

	// These change under context.graph, and may be read without it.
	status  atomic.Int32 // as far as we know; the driver may be ahead
	issued  atomic.Bool  // native is set
	native  icd.Completion
	covered uint64   // a count of the queue's commands that are complete if this is; set with native
	failure *failure // set before a negative status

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

// adoptEvent makes a zero Event, to which the driver may have added its own, that of a command.
func (q *Queue) adoptEvent(e *Event, command uint32) {
	q.hold()
	e.queue, e.command = q, command
	e.status.Store(icd.QUEUED)
	e.adopt(q.context, e)
}

// cover notes that so many of a queue's commands came no later than the event's.
func (e *Event) cover(q *Queue, count uint64) {
	if q.inOrder() {
		e.covered = count
	}
}

// Kind is the handle's C type.
func (e *Event) Kind() string { return "cl_event" }

// Release fails a user event that nobody can set any more, since what waits for it would hang.
func (e *Event) Release() bool {
	if !addIfPositive(&e.references, -1) {
		return false
	}
	switch {
	case e.references.Load() > 0:
	case e.queue != nil && e.failed():
		e.queue.keepFailures(e.failure)
	case e.queue == nil && !e.settled():
		cause := Refuse(icd.INVALID_EVENT, "user event %p was released, and never set", e.handle)
		e.context.graph.Lock()
		e.failLocked(icd.INVALID_EVENT, &failure{cause: cause})
		e.context.graph.Unlock()
	}
	e.drop()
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
	var cancelled *failure
	if status < icd.COMPLETE {
		cancelled = &failure{cause: fmt.Errorf("user event %p was set to %d", e.handle, status)}
		cancelled.told.Store(true) // It is the client's own doing.
	}
	due := e.advanceLocked(status, cancelled)
	e.context.graph.Unlock()
	if earlier <= icd.COMPLETE {
		return Refuse(icd.INVALID_OPERATION, "event already has the status %d", earlier)
	}
	e.run(due, status)
	return nil
}

// advance takes a status from the driver.
func (e *Event) advance(status int32) {
	var f *failure
	if status < icd.COMPLETE {
		f = &failure{cause: Refuse(icd.Status(status), "%s failed in the driver", commandKinds[e.command].name)}
	} else if status == icd.COMPLETE {
		e.queue.finishedUpTo(e.covered)
	}
	e.context.graph.Lock()
	defer e.context.graph.Unlock()
	e.post(e.advanceLocked(status, f), status)
}

func (e *Event) failLocked(status icd.Status, f *failure) {
	e.post(e.advanceLocked(int32(status), f), int32(status))
}

// advanceLocked moves the status on, never back, and returns the callbacks that are now due. A negative status comes
// with its failure.
func (e *Event) advanceLocked(status int32, f *failure) (due []eventCallback) {
	if e.settled() || status >= e.status.Load() {
		return nil
	}
	if f != nil {
		e.failure = f
	}
	e.status.Store(status)
	e.callbacks = slices.DeleteFunc(e.callbacks, func(callback eventCallback) bool {
		if callback.trigger >= status {
			due = append(due, callback)
		}
		return callback.trigger >= status
	})
	switch {
	case f == nil || e.queue == nil:
	case len(due) > 0:
		f.told.Store(true)
	case e.references.Load() == 0:
		e.queue.keepFailures(f)
	}
	if e.settled() {
		e.changed()
	}
	return due
}

// changed tells those who wait that e was issued or has settled. The caller holds context.graph.
func (e *Event) changed() {
	c := e.context
	c.progress.Broadcast()
	if len(e.dependents) == 0 {
		e.watchIfNeeded()
		return
	}
	// A failure runs down a chain of any length, so the outermost call takes each event in turn.
	c.changes = append(c.changes, e)
	if len(c.changes) > 1 {
		return
	}
	for i := 0; i < len(c.changes); i++ {
		next := c.changes[i]
		next.dependents = slices.DeleteFunc(next.dependents, func(h *heldCommand) bool { return h.observe(next) })
		next.watchIfNeeded()
	}
	c.changes = nil
}

// watchIfNeeded has the queue's watcher wait for the driver, if a callback or another vendor's command needs to
// know. One wait at a time is enough for a queue, since all that a driver has finishes by itself.
func (e *Event) watchIfNeeded() {
	if e.watched || !e.issued.Load() || e.settled() || len(e.dependents)+len(e.callbacks) == 0 {
		return
	}
	e.watched = true
	e.context.numMoving++
	e.hold()
	e.queue.watcher.post(func() {
		defer e.drop()
		if e.queue.Flush() == nil {
			e.advance(icd.SUBMITTED)
		}
		e.waitInTask()
		e.context.graph.Lock()
		defer e.context.graph.Unlock()
		e.context.stoppedMoving()
	})
}

// OnStatus is clSetEventCallback.
func (e *Event) OnStatus(trigger int32, call func(status int32)) error {
	if trigger < icd.COMPLETE || trigger > icd.SUBMITTED {
		return Refuse(icd.INVALID_VALUE, "command_exec_callback_type %d is not CL_SUBMITTED, CL_RUNNING or CL_COMPLETE",
			trigger)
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
			e.failure.told.Store(true)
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
		_ = e.queue.device.driver.Finish(e.queue.native)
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
	wait := trace.Begin(trace.Wait, "clWaitForEvents")
	for _, e := range events {
		e.wait()
	}
	wait.End()
	var first error
	for i, e := range events {
		err := e.tellFailure()
		if e.queue != nil {
			trace.Collect(e.queue)
			err = cmp.Or(err, e.queue.tellFailures())
		}
		if err != nil && first == nil {
			first = Refuse(icd.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "event_list[%d]: %v", i, err)
		}
	}
	return first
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
		status := e.poll()
		if status < icd.COMPLETE {
			e.failure.told.Store(true)
		}
		return answer(status)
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
		return nil, Refuse(icd.PROFILING_INFO_NOT_AVAILABLE, "event has the status %d, not CL_COMPLETE",
			e.status.Load())
	case param == icd.PROFILING_COMMAND_COMPLETE:
		param = icd.PROFILING_COMMAND_END // They differ only by child kernels.
	}
	time, err := e.native.Time(param)
	return icd.Bytes(time), e.queue.member.refused(err)
}
