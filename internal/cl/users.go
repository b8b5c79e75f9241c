package cl

import (
	"math/bits"
	"sync"

	"ceedgo/internal/device/icd"
)

// A queueSet is a context's queues, dealt in turn into groups. A storage has a bit for each group that has used it,
// which costs an enqueue one load, and spares a release the queues that have nothing to do with it.
type queueSet struct {
	mu     sync.Mutex // guards the rest
	groups [64]map[*Queue]struct{}
	next   int
}

func (s *queueSet) add(q *Queue) {
	s.mu.Lock()
	defer s.mu.Unlock()
	q.group, s.next = s.next, (s.next+1)%len(s.groups)
	if s.groups[q.group] == nil {
		s.groups[q.group] = map[*Queue]struct{}{}
	}
	s.groups[q.group][q] = struct{}{}
}

func (s *queueSet) remove(q *Queue) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.groups[q.group], q)
}

func (s *queueSet) in(groups uint64) (queues []*Queue) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for ; groups != 0; groups &= groups - 1 {
		for q := range s.groups[bits.TrailingZeros64(groups)] {
			queues = append(queues, q)
		}
	}
	return queues
}

func (s *storage) noteUser(q *Queue) {
	if bit := uint64(1) << q.group; s.userGroups.Load()&bit == 0 {
		s.userGroups.Or(bit)
	}
}

// users includes every queue that has used the storage.
func (s *storage) users() []*Queue { return s.root.context.queues.in(s.userGroups.Load()) }

// afterUsers calls done once the users have finished all that their drivers have been given so far: at once, if they
// are known to be idle. Commands carry no event unless the client asks for one, so nothing finer is known.
func (s *storage) afterUsers(done func()) {
	var countdown Object
	countdown.start(destroyFunc(done))
	for _, q := range s.users() {
		if marker := q.markIssued(); marker != nil {
			countdown.hold()
			marker.notify(icd.COMPLETE, func(int32) { countdown.drop() })
			marker.drop()
		}
	}
	countdown.drop()
}

type destroyFunc func()

func (f destroyFunc) destroy() { f() }
