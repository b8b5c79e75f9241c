package cl

import (
	"cmp"

	"ceedgo/internal/device/icd"
	"ceedgo/internal/trace"
)

// HandOver ends OpenCL's use of shared buffers, once this queue and all others that use them have finished.
func (q *Queue) HandOver(buffers []*Mem) error {
	defer q.endWait(trace.Begin(trace.Wait, "CeedgoHandOver"))
	if err := q.checkShared(buffers); err != nil {
		return err
	}
	if err := q.finish(); err != nil {
		return err
	}
	return changeHands(buffers, true, func(m *Mem) error {
		if err := m.exclude(); err != nil {
			return err
		}
		err := q.handOver(m)
		m.store.share.away.Store(err == nil)
		return err
	})
}

// exclude refuses further commands on a shared buffer, once none is held. One that only the client can release might
// never be, so that is an error.
func (m *Mem) exclude() error {
	c, s := m.context, m.store.share
	for {
		c.placing.Lock()
		c.graph.Lock()
		numHeld, numMoving := s.numHeld, c.numMoving
		s.away.Store(numHeld == 0)
		c.placing.Unlock()
		if numHeld > 0 && numMoving > 0 {
			c.progress.Wait()
		}
		c.graph.Unlock()
		switch {
		case numHeld == 0:
			return nil
		case numMoving == 0:
			return Refuse(icd.INVALID_OPERATION, "a command on buffer %p in another queue waits for a user event",
				m.handle)
		}
	}
}

func (q *Queue) handOver(m *Mem) (err error) {
	for _, user := range m.store.users() {
		user.awaitIssued((*Event).wait)
		err = cmp.Or(err, user.tellFailures())
	}
	if err != nil {
		return err
	}
	m.store.userGroups.Store(0)
	// Another vendor may have the newest bytes.
	if err := m.useAll(reads).fetch(q, "CeedgoHandOver", (*Event).wait); err != nil {
		return err
	}
	return q.member.runNow(q.device, m.store.share.handOver)
}

// TakeBack resumes OpenCL's use of shared buffers.
func (q *Queue) TakeBack(buffers []*Mem) error {
	defer trace.Begin(trace.Wait, "CeedgoTakeBack").End()
	if err := q.checkShared(buffers); err != nil {
		return err
	}
	return changeHands(buffers, false, func(m *Mem) error {
		s := m.store.share
		if s.synchronize != nil {
			if err := s.synchronize(); err != nil {
				return err
			}
		}
		q.recordWrites([]use{m.useAll(writes)})
		err := q.member.runNow(q.device, s.takeBack)
		s.away.Store(err != nil)
		return err
	})
}

func (q *Queue) checkShared(buffers []*Mem) error {
	for i, m := range buffers {
		_, _, err := m.SharedPointer()
		if err = cmp.Or(err, m.checkIn(q.context, "a buffer")); err != nil {
			return err
		}
		if sharer := m.store.share.device; sharer != q.device {
			return Refuse(icd.INVALID_COMMAND_QUEUE, "buffers[%d] is shared by %s, and the queue is for %s",
				i, sharer.name, q.device.name)
		}
	}
	return nil
}

// changeHands passes over buffers that are already where they should go, so a call that failed can be repeated.
func changeHands(buffers []*Mem, away bool, change func(*Mem) error) (err error) {
	for _, m := range buffers {
		s := m.store.share
		s.mu.Lock()
		if s.away.Load() != away {
			err = change(m)
		}
		s.mu.Unlock()
		if err != nil {
			return err
		}
	}
	return nil
}
