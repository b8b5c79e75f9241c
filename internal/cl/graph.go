package cl

import (
	"fmt"
	"maps"
	"slices"

	"ceedgo/internal/device/icd"
)

// Held commands are on Go's heap, whose exhaustion ends the process. So a context holds a bounded weight of them: one
// for each, and for a launch one more for every argumentsPerWeight.
const (
	maxHeldWeight      = 1 << 20
	argumentsPerWeight = 8
)

// A heldCommand is one that its driver cannot be given yet. It waits for a user event, for another vendor, for data
// that is with another vendor, or behind a command that does.
//
// A failure in its wait list fails it at once. Its place in the queue only orders it, and passes on no failure.
type heldCommand struct {
	Command
	work
	uses  []use
	event *Event

	// Guarded by context.graph.
	unmet     int // events of the wait list that do not clear it yet
	behind    int // held commands of the queue that must leave first
	followers []*heldCommand
	leaving   bool
	left      bool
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

func (c *Context) isFull() bool { return c.heldWeight.Load() >= maxHeldWeight }

// awaitRoom slows a client that is far ahead of its devices. It returns at once if only the client can make room.
func (c *Context) awaitRoom() {
	c.graph.Lock()
	defer c.graph.Unlock()
	for c.heldWeight.Load() > maxHeldWeight/2 && c.numMoving > 0 {
		c.progress.Wait()
	}
}

// hold keeps a copy of a command, and issues that when it can.
func (c *Command) hold(w *work, uses []use) (*Event, error) {
	q := c.Queue
	if q.context.isFull() {
		return nil, Refuse(icd.OUT_OF_RESOURCES, "the context has reached its limit of %d commands that wait for user "+
			"events", maxHeldWeight)
	}
	// The address of a mapping is due now, unless the call blocks.
	if w.makesMapping() && !c.Blocking {
		if err := w.mapping.stage(); err != nil {
			return nil, err
		}
	}
	h := &heldCommand{
		Command: Command{Queue: q, After: slices.Clone(c.After), Blocking: c.Blocking},
		work:    *w, uses: slices.Clone(uses), event: c.Done,
	}
	if h.kernel != nil {
		h.state = h.kernel.snapshot()
		h.kernel.numHeld.Add(1)
	}
	if h.event == nil {
		h.event = new(Event)
	}
	q.adoptEvent(h.event, w.kind)
	h.event.hold()
	h.eachOperand((*Object).hold)
	h.link()
	return h.event, nil
}

// eachOperand visits the objects that must live until the command has been issued.
func (h *heldCommand) eachOperand(visit func(*Object)) {
	for _, e := range h.After {
		visit(&e.Object)
	}
	if h.mapping != nil {
		visit(&h.mapping.Object)
	}
	for _, u := range h.uses {
		visit(&u.mem.Object)
	}
	if h.kernel != nil {
		for _, arg := range h.state.args {
			if arg.sampler != nil {
				visit(&arg.sampler.Object)
			}
		}
		visit(&h.kernel.Object)
	}
}

// count adds the command to, or takes it from, the counts of held ones. The caller holds context.graph.
func (h *heldCommand) count(change int32) {
	h.Queue.numHeld.Add(change)
	weight := 1
	if h.kernel != nil {
		weight += len(h.state.args) / argumentsPerWeight
	}
	h.Queue.context.heldWeight.Add(change * int32(weight))
	for _, u := range h.uses {
		if s := u.mem.store.share; s != nil {
			s.numHeld += change
		}
	}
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
	switch {
	case q.inOrder() || !h.waitsForAll(&h.work):
		if q.gate != nil {
			follow(q.gate)
		}
	default:
		for earlier := range q.loose {
			follow(earlier)
		}
		q.loose = map[*heldCommand]struct{}{}
	}
	if q.inOrder() || h.kind == icd.COMMAND_BARRIER {
		q.gate = h
	}
	if !q.inOrder() {
		q.loose[h] = struct{}{}
	}
	h.count(1)

	h.unmet = len(h.After)
	for _, e := range h.After {
		if !h.observe(e) {
			e.addDependent(h)
			e.watchIfNeeded()
		}
	}
	h.leaveIfFree()
}

// addDependent drops those that another event has failed, whenever the list would have to grow.
func (e *Event) addDependent(h *heldCommand) {
	if len(e.dependents) == cap(e.dependents) {
		e.dependents = slices.DeleteFunc(e.dependents, func(other *heldCommand) bool { return other.event.failed() })
		e.dependents = slices.Grow(e.dependents, len(e.dependents))
	}
	e.dependents = append(e.dependents, h)
}

// observe takes note of the state of an event in the wait list, and reports whether the command is done with it.
func (h *heldCommand) observe(e *Event) bool {
	switch {
	case h.event.failed():
	case e.failed():
		h.event.failLocked(icd.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, e.failure)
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
		h.Queue.context.numMoving++
		h.Queue.worker.post(h.leave)
	}
}

// leave issues the command, unless it has failed, and lets those behind it go on.
func (h *heldCommand) leave() {
	var err error
	if !h.event.failed() {
		if err = h.run(); err != nil {
			h.Queue.context.Report(commandKinds[h.kind].name, err)
		}
	}
	if h.kernel != nil {
		h.kernel.numHeld.Add(-1)
	}
	// Letting go comes first, so that a client who has waited for the command makes the last release itself.
	h.eachOperand((*Object).drop)
	h.unlink(err)
	h.event.drop()
}

func (h *heldCommand) run() error {
	q := h.Queue
	if err := h.earlierFailure(); err != nil {
		return err
	}
	if h.onHost != nil {
		if err := h.awaitTurn(); err != nil {
			return err
		}
		if err := h.onHost(); err != nil {
			return err
		}
	}
	// Another vendor's command may take the bytes away again before this one has been issued.
	for issued := false; !issued; {
		var err error
		for _, u := range h.uses {
			if err = u.fetch(q, commandKinds[h.kind].name, (*Event).waitInTask); err != nil {
				return err
			}
		}
		if issued, err = h.issueIfInPlace(); err != nil {
			return err
		}
	}
	// The client's own flush may be long past. If this one fails, the next wait flushes again.
	_ = q.Flush()
	return nil
}

// awaitTurn returns once all that the command waits for is complete.
func (h *heldCommand) awaitTurn() error {
	marker := new(Event)
	if err := h.issue(&work{kind: h.kind, call: markerCall}, nil, marker); err != nil {
		return err
	}
	h.Queue.adoptEvent(marker, h.kind)
	marker.issued.Store(true)
	defer marker.drop()
	_ = h.Queue.Flush() // If this fails, so does the wait.
	marker.waitInTask()
	return marker.tellFailure()
}

func (h *heldCommand) issueIfInPlace() (bool, error) {
	if context := h.Queue.context; context.tracks(h.uses) {
		context.placing.Lock()
		defer context.placing.Unlock()
	}
	if !h.Queue.hasBytes(h.uses) {
		return false, nil
	}
	return true, h.issue(&h.work, h.uses, h.event)
}

func (h *heldCommand) unlink(err error) {
	q, e := h.Queue, h.event
	q.context.graph.Lock()
	defer q.context.graph.Unlock()
	if err != nil {
		e.failLocked(StatusOf(err), &failure{cause: fmt.Errorf("%s: %w", commandKinds[h.kind].name, err)})
	} else if !e.failed() {
		e.issued.Store(true)
		e.changed()
	}
	// That comes before a new command can pass, so that one which blocks finds the failure.
	if q.gate == h {
		q.gate = nil
	}
	delete(q.loose, h)
	h.count(-1)
	for _, follower := range h.followers {
		follower.behind--
		follower.leaveIfFree()
	}
	h.followers, h.left = nil, true
	q.context.stoppedMoving()
}

// stoppedMoving ends a task that numMoving counts. The caller holds c.graph.
func (c *Context) stoppedMoving() {
	c.numMoving--
	c.progress.Broadcast()
}

// awaitHeld returns when the commands that are held now have been issued, or have failed.
func (q *Queue) awaitHeld() {
	if q.numHeld.Load() == 0 {
		return
	}
	q.context.graph.Lock()
	defer q.context.graph.Unlock()
	for _, h := range append(slices.Collect(maps.Keys(q.loose)), q.gate) {
		for h != nil && !h.left {
			q.context.progress.Wait()
		}
	}
}
