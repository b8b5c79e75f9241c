package cl

import (
	"slices"

	"ceedgo/internal/device/icd"
)

// A heldCommand is one that its driver cannot be given yet. It waits for a user event, for another vendor, for data
// that is with another vendor, or behind a command that does.
//
// A failure in its wait list fails it at once. Its place in the queue only orders it, and passes on no failure.
type heldCommand struct {
	Command
	work
	event *Event
	kept  []*Object

	// Guarded by context.graph.
	unmet     int // events of the wait list that do not clear it yet
	behind    int // held commands of the queue that must leave first
	followers []*heldCommand
	leaving   bool
}

// mustQueue reports whether a new command has to stay behind a held one.
func (q *Queue) mustQueue(waitsForAll bool) bool {
	if q.numHeld.Load() == 0 {
		return false
	}
	q.context.graph.Lock()
	defer q.context.graph.Unlock()
	return waitsForAll || q.gate != nil
}

// submitHeld keeps the objects of the wait list and of the uses alive, and any others that it is given.
func (c Command) submitHeld(w work, kept ...*Object) error {
	q := c.Queue
	h := &heldCommand{Command: Command{Queue: q, After: slices.Clone(c.After)}, work: w, kept: kept}
	h.event = c.newEvent(w.kind)
	h.event.hold()
	for _, e := range h.After {
		h.kept = append(h.kept, &e.Object)
	}
	for _, u := range w.uses {
		h.kept = append(h.kept, &u.mem.Object)
	}
	for _, o := range h.kept {
		o.hold()
	}
	h.link()
	return c.conclude(h.event, c.Blocking)
}

// link adds the command to the graph.
func (h *heldCommand) link() {
	q := h.Queue
	q.context.graph.Lock()
	defer q.context.graph.Unlock()
	follow := func(earlier *heldCommand) {
		h.behind++
		earlier.followers = append(earlier.followers, h)
	}
	if !q.inOrder() && h.waitsForAll(&h.work) {
		for earlier := range q.held {
			follow(earlier)
		}
	} else if q.gate != nil {
		follow(q.gate)
	}
	if q.inOrder() || h.kind == icd.COMMAND_BARRIER {
		q.gate = h
	}
	q.held[h] = struct{}{}
	q.numHeld.Add(1)

	h.unmet = len(h.After)
	for _, e := range h.After {
		if !h.observe(e) {
			e.dependents = append(e.dependents, h)
			e.watchIfNeeded()
		}
	}
	h.leaveIfFree()
}

// observe takes note of the state of an event in the wait list, and reports whether the command is done with it.
func (h *heldCommand) observe(e *Event) bool {
	switch {
	case h.event.failed():
	case e.failed():
		const status = int32(icd.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
		h.event.post(h.event.advanceLocked(status), status)
	case e.clears(h.Queue.member):
		h.unmet--
	default:
		return false
	}
	h.leaveIfFree()
	return true
}

func (h *heldCommand) leaveIfFree() {
	if !h.leaving && h.behind == 0 && (h.unmet == 0 || h.event.failed()) {
		h.leaving = true
		h.Queue.worker.post(h.leave)
	}
}

// leave issues the command, unless it has failed, and lets those behind it go on.
func (h *heldCommand) leave() {
	var native nativeEvent
	var err error
	if !h.event.failed() {
		if err = h.run(&native); err != nil {
			h.Queue.context.Report(commandNames[h.kind], err)
		}
	}
	// Letting go comes first, so that a client who has waited for the command makes the last release itself.
	if h.finally != nil {
		h.finally()
	}
	for _, o := range h.kept {
		o.drop()
	}
	h.unlink(native, err)
	h.event.drop()
}

func (h *heldCommand) run(done *nativeEvent) error {
	q := h.Queue
	if h.onHost != nil {
		before := new(nativeEvent)
		if err := h.Command.issue(&work{}, before); err != nil {
			return err
		}
		if err := h.conclude(h.issuedEvent(h.kind, *before), true); err != nil {
			return err
		}
		if err := h.onHost(); err != nil {
			return err
		}
	}
	for _, u := range h.uses {
		if err := u.fetch(q, commandNames[h.kind]); err != nil {
			return err
		}
	}
	if err := h.Command.issue(&h.work, done); err != nil {
		return err
	}
	// The client's own flush may be long past. If this one fails, the event says so.
	_ = q.Flush()
	return nil
}

func (h *heldCommand) unlink(native nativeEvent, err error) {
	q, e := h.Queue, h.event
	q.context.graph.Lock()
	defer q.context.graph.Unlock()
	if q.gate == h {
		q.gate = nil
	}
	delete(q.held, h)
	q.numHeld.Add(-1)
	if err != nil {
		status := int32(StatusOf(err))
		e.post(e.advanceLocked(status), status)
	} else if !e.failed() {
		e.native = native
		e.issued.Store(true)
		e.changed()
	}
	for _, follower := range h.followers {
		follower.behind--
		follower.leaveIfFree()
	}
	h.followers = nil
}
