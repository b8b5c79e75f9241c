package cl

import (
	"ceedgo/internal/device/icd"
	"ceedgo/internal/trace"
)

// A Command is what all clEnqueue* calls have in common. Each exported method is the call of the same name: it checks
// its own arguments, describes its work, and passes that to submit.
type Command struct {
	Queue    *Queue
	After    []*Event
	Blocking bool
	Done     *Event // nil, or a zero Event that becomes the command's if the call succeeds

	// Later, unless nil, may take the driver's call. The caller then makes it, and passes a failure to RefusedHandoff.
	Later *icd.Handoff
}

// A work is what one validated command does. It is large, so it is made in place and passed by its address. The bytes
// that it uses go beside it, so that they can stay on the stack.
type work struct {
	kind  uint32      // the CL_COMMAND_* that the client sees; by default that of the call
	call  icd.Command // its own operands; issue adds the queue, the wait list and the driver's objects
	bytes int         // that it transfers

	kernel *Kernel      // of a launch
	state  *kernelState // its arguments, or nil for those that the kernel has now
	space  icd.NDRange

	mapping  *mapping           // that a map command makes, or an unmap command ends
	lateCall func() icd.Command // gives the call, if that is known only when it is issued
	onHost   func() error       // runs in the background once all that the command waits for is complete
}

func (w *work) makesMapping() bool { return w.mapping != nil && w.kind != icd.COMMAND_UNMAP_MEM_OBJECT }

var markerCall = icd.Command{Kind: icd.COMMAND_MARKER}

// Marker is clEnqueueMarkerWithWaitList.
func (c Command) Marker() error { return c.submit(&work{call: icd.Command{Kind: icd.COMMAND_MARKER}}) }

// Barrier is clEnqueueBarrierWithWaitList.
func (c Command) Barrier() error {
	return c.submit(&work{call: icd.Command{Kind: icd.COMMAND_BARRIER}})
}

// submitTransfer submits a command that moves or fills bytes. Drivers refuse an empty one, so that becomes a marker.
func (c *Command) submitTransfer(w *work, uses ...use) error {
	if w.bytes == 0 {
		w.kind, w.call = w.call.Kind, markerCall
	}
	return c.submit(w, uses...)
}

// submit is the way of every command to its driver.
func (c *Command) submit(w *work, uses ...use) error {
	if w.kind == 0 {
		w.kind = w.call.Kind
	}
	if c.Blocking && trace.Enabled() {
		defer c.Queue.endWait(trace.Begin(trace.Wait, commandKinds[w.kind].name))
	}
	e, err := c.issueOrHold(w, uses)
	if e == nil {
		return err
	}
	if c.Blocking && !w.call.Blocking {
		e.wait()
		err = e.tellFailure()
	}
	if err != nil || c.Done == nil {
		e.Release()
	}
	return err
}

// issueOrHold returns the command's event, unless nobody needs one.
func (c *Command) issueOrHold(w *work, uses []use) (*Event, error) {
	context := c.Queue.context
	if context.isFull() {
		context.awaitRoom()
	}
	tracked := context.tracks(uses)
	if tracked {
		context.placing.Lock()
		defer context.placing.Unlock()
	}
	switch direct, err := c.admit(w, uses); {
	case err != nil:
		return nil, err
	case !direct:
		return c.hold(w, uses)
	}
	if err := c.earlierFailure(); err != nil {
		return nil, err
	}

	// A driver cannot block in a marker, and must not under our lock. A trace shows the wait apart from the command.
	e := c.Done
	w.call.Blocking = c.Blocking && w.call.Kind != icd.COMMAND_MARKER && !tracked && !trace.Enabled()
	if e == nil && c.Blocking && !w.call.Blocking {
		e = new(Event)
	}
	if tracked || !c.canHandOff(w) {
		c.Later = nil
	}
	if err := c.issue(w, uses, e); err != nil || e == nil {
		return nil, err
	}
	c.Queue.adoptEvent(e, w.kind)
	e.issued.Store(true)
	return e, nil
}

// admit checks what all commands have in common, and reports whether the driver can be given this one now.
func (c *Command) admit(w *work, uses []use) (direct bool, err error) {
	q := c.Queue
	direct = w.onHost == nil
	for _, e := range c.After {
		if err := e.checkIn(q.context, "an event in event_wait_list"); err != nil {
			return false, err
		}
		if !e.clears(q.member) {
			e.poll()
			direct = direct && e.clears(q.member)
		}
	}
	for _, u := range uses {
		if err := u.mem.prepareFor(q); err != nil {
			return false, err
		}
	}
	return direct && q.hasBytes(uses) && !q.mustQueue(c.waitsForAll(w)), nil
}

// waitsForAll is true of a marker or barrier without a wait list, which follows all earlier commands in any queue.
func (c *Command) waitsForAll(w *work) bool {
	return len(c.After) == 0 && (w.kind == icd.COMMAND_MARKER || w.kind == icd.COMMAND_BARRIER)
}

// canHandOff reports whether the caller can make the driver's call. One that blocks stays here, since another thread
// may release its queue meanwhile. So does a launch whose arguments a held launch could replace before the call.
func (c *Command) canHandOff(w *work) bool {
	return c.Later != nil && !c.Blocking && w.call.Kind == w.kind && len(c.After) <= icd.MaxHandoffWaits &&
		(w.kernel == nil || w.kernel.numHeld.Load() == 0) && !trace.Enabled()
}

// issue gives the driver a command whose wait list clears it, and whose bytes are in place. The event may be nil.
func (c *Command) issue(w *work, uses []use, e *Event) error {
	q, call := c.Queue, &w.call
	if w.lateCall != nil {
		blocking := call.Blocking
		*call = w.lateCall()
		call.Blocking = blocking
	}
	call.Queue, call.WantsEvent = q.native, e != nil
	if err := c.passWaits(call); err != nil {
		return err
	}
	if k := w.kernel; k != nil {
		k.mu.Lock()
		defer k.mu.Unlock()
		if err := k.bind(q, w); err != nil {
			return q.member.refused(err)
		}
	} else {
		for i := range min(len(uses), len(call.Mems)) {
			call.Mems[i] = uses[i].mem.on(q)
		}
	}
	if c.Later != nil {
		q.handOff(c.Later, call, e)
		return nil
	}
	if err := q.enqueue(w, e); err != nil {
		return err
	}
	if call.Kind != icd.COMMAND_MARKER {
		q.recordWrites(uses)
	}
	return nil
}

// passWaits passes on the events of the wait list that the driver still has to wait for, unless one has failed.
func (c *Command) passWaits(call *icd.Command) error {
	for _, e := range c.After {
		switch {
		case e.failed():
			return Refuse(icd.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an event in event_wait_list failed with %v",
				icd.Status(e.status.Load()))
		case e.settled():
		case c.Later != nil:
			c.Later.Await(e.native.Event)
		default:
			call.After = append(call.After, e.native.Event)
		}
	}
	return nil
}

// enqueue makes the driver's call, and counts it.
func (q *Queue) enqueue(w *work, e *Event) (err error) {
	var result icd.Result
	covered := q.issued.Load()
	if trace.Enabled() {
		err = q.enqueueTraced(w, &result)
	} else {
		result, err = q.device.driver.Submit(w.call)
	}
	if err != nil {
		return q.member.refused(err)
	}
	if w.makesMapping() {
		w.mapping.mapped(result)
	}
	if q.issued.Add(1) == covered+1 { // No other thread's command came between.
		covered++
	}
	if e != nil {
		e.cover(q, covered)
		e.native = result.Completion
	}
	// Most programs end with a blocking read. What they release after it can then go at once, on their own thread.
	if w.call.Blocking && w.call.Kind == icd.COMMAND_READ_BUFFER && q.inOrder() {
		q.finishedUpTo(covered)
	}
	return nil
}

// handOff leaves the driver's call, and its counting, to the caller.
func (q *Queue) handOff(later *icd.Handoff, call *icd.Command, e *Event) {
	var done *icd.Event
	if e != nil {
		e.cover(q, q.issued.Load())
		done = &e.native.Event
	}
	later.Take(call, &q.issued, done)
}

// RefusedHandoff returns the error for a Handoff that the driver refused, and releases its event, if it had one.
func (q *Queue) RefusedHandoff(status icd.Status, e *Event) error {
	if e != nil {
		e.Release()
	}
	return q.member.refused(status)
}
