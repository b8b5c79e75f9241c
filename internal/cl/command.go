package cl

import (
	"ceedgo/internal/device/icd"
	"ceedgo/internal/trace"
)

// A Command is what all clEnqueue* calls have in common. Each exported method is the call of the same name. Those
// between them and the driver take a pointer, because copying at each level shows in the cost of an enqueue.
type Command struct {
	Queue    *Queue
	After    []*Event
	Blocking bool
	Done     *Event // nil, or a zero Event that becomes the command's if the call succeeds

	// Later, unless nil, may be filled in by a launch, or by a buffer's read, write, copy or fill. The caller then makes the
	// driver's call, and passes a failure to RefusedHandoff.
	Later *icd.Handoff
}

// A work is what one validated command does.
type work struct {
	kind  uint32 // CL_COMMAND_*
	uses  []use
	issue func(icd.Command) error // gives it to the driver; nil for a marker

	// onHold runs before the call returns if the command cannot be issued yet.
	onHold func() error
	// onHost runs in the background once all that the command waits for is complete, and before it is issued.
	onHost func() error
	// finally runs when the command has been issued, or never will be.
	finally func()
}

// submit gives a command straight to the driver, or holds it until that is possible.
func (c Command) submit(w work) error {
	direct, err := c.admit(&w)
	if err == nil && !direct && w.onHold != nil {
		err = w.onHold()
	}
	if err == nil && !direct {
		return c.submitHeld(w)
	}
	if w.finally != nil {
		defer w.finally()
	}
	if err != nil {
		return err
	}
	return c.submitDirect(&w)
}

func (c *Command) submitDirect(w *work) error {
	// A marker cannot block. And a driver may return from a blocking write before the bytes have arrived, where another
	// vendor's would miss them.
	mustWait := c.Blocking && (w.issue == nil || c.Queue.context.mixed())
	if c.Done == nil && !mustWait {
		return c.issue(w, nil)
	}
	var native nativeEvent
	if err := c.issue(w, &native); err != nil {
		return err
	}
	return c.conclude(c.issuedEvent(w.kind, native), mustWait)
}

// admit checks what all commands have in common, and reports whether the driver can be given this one now.
func (c *Command) admit(w *work) (direct bool, err error) {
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
	for _, u := range w.uses {
		if err := u.mem.prepareFor(q); err != nil {
			return false, err
		}
		direct = direct && u.ready(q)
	}
	return direct && !q.mustQueue(c.waitsForAll(w)), nil
}

// waitsForAll is true of a marker or barrier without a wait list, which follows all earlier commands in any queue.
func (c *Command) waitsForAll(w *work) bool {
	return len(c.After) == 0 && (w.kind == icd.COMMAND_MARKER || w.kind == icd.COMMAND_BARRIER)
}

// issue gives the driver a command whose wait list clears it, and whose data is in place.
func (c *Command) issue(w *work, done *nativeEvent) error {
	q := c.Queue
	native := icd.Command{Queue: q.native, Blocking: c.Blocking}
	if done != nil {
		native.Done = &done.Event
	}
	if err := c.passWaits(func(e icd.Event) { native.After = append(native.After, e) }); err != nil {
		return err
	}
	issue := w.issue
	if issue == nil {
		issue = icd.Command.Marker
	}
	earlier := q.issued.Load()
	var err error
	if q.device.placesEarly && isPlacement(w.kind) && w.issue != nil && (done != nil || c.Blocking) {
		err = q.issueWithMarker(issue, native, done)
	} else {
		err = issue(native)
	}
	if err != nil {
		return q.member.refused(err)
	}
	// Most programs end with a blocking read. What they release after it can then go at once, on their own thread.
	if q.issued.Add(1) == earlier+1 && c.Blocking && w.kind == icd.COMMAND_READ_BUFFER && w.issue != nil && q.inOrder() {
		q.finished.Store(earlier + 1)
	}
	for _, u := range w.uses {
		u.record(q)
	}
	return nil
}

// passWaits gives await the events of the wait list that the driver still has to wait for, unless one has failed.
func (c *Command) passWaits(await func(icd.Event)) error {
	for _, e := range c.After {
		if e.failed() {
			return errDependency(e)
		}
		if !e.settled() {
			await(e.native.Event)
		}
	}
	return nil
}

func errDependency(e *Event) error {
	return Refuse(icd.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an event in event_wait_list failed with %v",
		icd.Status(e.status.Load()))
}

// conclude waits if it must, and releases the command's event unless the client gets it.
func (c Command) conclude(e *Event, wait bool) (err error) {
	if wait {
		if e.wait(); e.failed() {
			err = Refuse(icd.Status(e.status.Load()), "the command, or one that it waits for, failed")
		}
	}
	if err != nil || c.Done == nil {
		e.Object.Release()
	}
	return err
}

// transfer submits a command that moves bytes, and shows it in the trace. An empty one is just a marker.
func (c Command) transfer(name string, bytes int, w work) error {
	if bytes == 0 {
		w.issue = nil
	} else if trace.Enabled() {
		issue, cause := w.issue, commandNames[w.kind]
		w.issue = func(native icd.Command) error {
			defer trace.Begin(trace.Transfer, name).EndTransfer(bytes, cause)
			return issue(native)
		}
	}
	return c.submit(w)
}

// Marker is clEnqueueMarkerWithWaitList.
func (c Command) Marker() error { return c.submit(work{kind: icd.COMMAND_MARKER}) }

// Barrier is clEnqueueBarrierWithWaitList.
func (c Command) Barrier() error {
	return c.submit(work{kind: icd.COMMAND_BARRIER, issue: icd.Command.Barrier})
}

var commandNames = map[uint32]string{
	icd.COMMAND_NDRANGE_KERNEL:       "clEnqueueNDRangeKernel",
	icd.COMMAND_TASK:                 "clEnqueueTask",
	icd.COMMAND_NATIVE_KERNEL:        "clEnqueueNativeKernel",
	icd.COMMAND_READ_BUFFER:          "clEnqueueReadBuffer",
	icd.COMMAND_WRITE_BUFFER:         "clEnqueueWriteBuffer",
	icd.COMMAND_COPY_BUFFER:          "clEnqueueCopyBuffer",
	icd.COMMAND_READ_BUFFER_RECT:     "clEnqueueReadBufferRect",
	icd.COMMAND_WRITE_BUFFER_RECT:    "clEnqueueWriteBufferRect",
	icd.COMMAND_COPY_BUFFER_RECT:     "clEnqueueCopyBufferRect",
	icd.COMMAND_FILL_BUFFER:          "clEnqueueFillBuffer",
	icd.COMMAND_READ_IMAGE:           "clEnqueueReadImage",
	icd.COMMAND_WRITE_IMAGE:          "clEnqueueWriteImage",
	icd.COMMAND_COPY_IMAGE:           "clEnqueueCopyImage",
	icd.COMMAND_FILL_IMAGE:           "clEnqueueFillImage",
	icd.COMMAND_COPY_IMAGE_TO_BUFFER: "clEnqueueCopyImageToBuffer",
	icd.COMMAND_COPY_BUFFER_TO_IMAGE: "clEnqueueCopyBufferToImage",
	icd.COMMAND_MAP_BUFFER:           "clEnqueueMapBuffer",
	icd.COMMAND_MAP_IMAGE:            "clEnqueueMapImage",
	icd.COMMAND_UNMAP_MEM_OBJECT:     "clEnqueueUnmapMemObject",
	icd.COMMAND_MIGRATE_MEM_OBJECTS:  "clEnqueueMigrateMemObjects",
	icd.COMMAND_MARKER:               "clEnqueueMarkerWithWaitList",
	icd.COMMAND_BARRIER:              "clEnqueueBarrierWithWaitList",
	icd.COMMAND_SVM_FREE:             "clEnqueueSVMFree",
	icd.COMMAND_SVM_MEMCPY:           "clEnqueueSVMMemcpy",
	icd.COMMAND_SVM_MEMFILL:          "clEnqueueSVMMemFill",
	icd.COMMAND_SVM_MAP:              "clEnqueueSVMMap",
	icd.COMMAND_SVM_UNMAP:            "clEnqueueSVMUnmap",
	icd.COMMAND_SVM_MIGRATE_MEM:      "clEnqueueSVMMigrateMem",
}
