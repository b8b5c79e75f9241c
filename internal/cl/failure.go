package cl

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"ceedgo/internal/device/icd"
)

// A failure is why an event failed, and with it all those that waited for it. The client is told at least once:
// through any of those events or, if it has let go of one, by the next wait on that one's queue.
type failure struct {
	cause error
	told  atomic.Bool
}

// A backlog holds the failures that the client has no event left to learn of.
type backlog struct {
	mu       sync.Mutex
	failures []*failure
	hasAny   atomic.Bool
}

func (b *backlog) add(failures ...*failure) {
	const enough = 64 // One wait answers for all of them.
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, f := range failures {
		if len(b.failures) < enough && !slices.Contains(b.failures, f) {
			b.failures = append(b.failures, f)
		}
	}
	b.failures = slices.DeleteFunc(b.failures, func(f *failure) bool { return f.told.Load() })
	b.hasAny.Store(len(b.failures) > 0)
}

func (b *backlog) take() (failures []*failure) {
	if b.hasAny.Load() {
		b.mu.Lock()
		defer b.mu.Unlock()
		failures, b.failures = b.failures, nil
		b.hasAny.Store(false)
	}
	return failures
}

// keepFailures leaves failures to the next wait on the queue, or in its context if the client has released it.
func (q *Queue) keepFailures(failures ...*failure) {
	q.untold.add(failures...)
	if q.references.Load() == 0 {
		q.context.untold.add(q.untold.take()...)
	}
}

// tellFailures returns the first failure that is due at a wait on the queue.
func (q *Queue) tellFailures() (err error) {
	if !q.untold.hasAny.Load() && !q.context.untold.hasAny.Load() {
		return nil
	}
	for _, f := range append(q.untold.take(), q.context.untold.take()...) {
		if !f.told.Swap(true) && err == nil {
			err = fmt.Errorf("an earlier command did not run: %w", f.cause)
		}
	}
	return err
}

// earlierFailure is for a command that blocks. It is then refused, since what it would return may be stale.
func (c *Command) earlierFailure() error {
	if !c.Blocking {
		return nil
	}
	for _, e := range c.After {
		if e.queue != nil {
			if err := e.queue.tellFailures(); err != nil {
				return err
			}
		}
	}
	return c.Queue.tellFailures()
}

// tellFailure returns the error of an event that has failed.
func (e *Event) tellFailure() error {
	if !e.failed() {
		return nil
	}
	e.failure.told.Store(true)
	return Refuse(icd.Status(e.status.Load()), "the command, or one that it waits for, failed: %v", e.failure.cause)
}
