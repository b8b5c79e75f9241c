package cl

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"ceedgo/internal/device/icd"
	"ceedgo/internal/memory"
	"ceedgo/internal/trace"
)

// A storage is the bytes of a buffer or an image and of all views of it, with a copy for each vendor.
//
// Coherence changes as commands are issued, not as they are enqueued or run. So a fetch first waits for the commands
// that are still writing its bytes. There are none if the client has ordered its commands, but two vendors may also
// work on different parts of one buffer at once, and then they take turns.
type storage struct {
	root       *Mem
	home       *member // the one whose object was made with the host's pointer
	share      *share  // nil unless libCEED and OpenMP can use the home's copy
	userGroups atomic.Uint64

	mu        sync.Mutex // guards the rest, and is held during a transfer
	coherence memory.Coherence
	writes    []write
	hostCopy  []byte                // every transfer passes through it; made on first use
	mappings  map[*mapping]struct{} // of all views, if the context is strict
}

// A write is that of a command which may not have run yet.
type write struct {
	queue  *Queue
	issued uint64 // the queue's count, with the command
	bytes  memory.Range
}

func (w write) isDone() bool { return w.queue.finished.Load() >= w.issued }

type access uint8

const (
	reads  access = 1 << iota // needs the current bytes
	writes                    // alone, it replaces every byte
	toHost                    // is for the host's copy, not the queue's vendor's
)

// A use is a command's access to some bytes of a memory object.
type use struct {
	mem   *Mem
	bytes memory.Range // in the storage
	how   access
}

// span is a range of m as a range of its storage.
func (m *Mem) span(offset, size int) memory.Range {
	return memory.Range{Start: m.offset + offset, End: m.offset + offset + size}
}

func (m *Mem) use(offset, size int, how access) use { return use{m, m.span(offset, size), how} }

// useAll is a use of a whole object. An image has no finer grain.
func (m *Mem) useAll(how access) use {
	if root := m.store.root; root.image != nil {
		return use{m, root.span(0, root.size), how}
	}
	return m.use(0, m.size, how)
}

func (u use) location(q *Queue) memory.Location {
	if u.how&toHost != 0 {
		return memory.Host
	}
	return q.member.location()
}

// tracks reports whether some bytes can be elsewhere than with a queue's driver: with another vendor, or handed over.
func (c *Context) tracks(uses []use) bool {
	return len(uses) > 0 && c.mixed() || slices.ContainsFunc(uses, func(u use) bool { return u.mem.store.share != nil })
}

// hasBytes reports whether the bytes are where the queue needs them.
func (q *Queue) hasBytes(uses []use) bool {
	return !q.context.mixed() || !slices.ContainsFunc(uses, func(u use) bool {
		s := u.mem.store
		s.mu.Lock()
		defer s.mu.Unlock()
		return u.how&reads != 0 && len(s.coherence.Needs(u.location(q), u.bytes)) > 0
	})
}

// fetch brings the bytes to where a queue needs them, and returns when they have arrived.
func (u use) fetch(q *Queue, cause string, wait func(*Event)) error {
	if !q.context.mixed() || u.how&reads == 0 {
		return nil
	}
	for {
		writer, err := u.fetchUnlessWritten(q, cause)
		if writer == nil {
			return err
		}
		writer.awaitIssued(wait)
	}
}

// fetchUnlessWritten stops at bytes that a queue may still be writing, and returns that queue.
func (u use) fetchUnlessWritten(q *Queue, cause string) (*Queue, error) {
	s := u.mem.store
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.coherence.Needs(u.location(q), u.bytes) {
		for _, w := range s.writes {
			if intersect(w.bytes, t.Range) && !w.isDone() {
				return w.queue, nil
			}
		}
		down := memory.Transfer{From: t.From, To: memory.Host, Range: t.Range}
		up := memory.Transfer{From: memory.Host, To: t.To, Range: t.Range}
		for _, leg := range []memory.Transfer{down, up} {
			if leg.From == leg.To {
				continue
			}
			if err := s.move(leg, cause); err != nil {
				return nil, err
			}
			s.coherence.Copied(leg)
		}
	}
	return nil, nil
}

// recordWrites notes what a command that has been issued writes.
func (q *Queue) recordWrites(uses []use) {
	if !q.context.mixed() {
		return
	}
	for _, u := range uses {
		switch s := u.mem.store; {
		case u.how&writes == 0:
		case u.how&toHost != 0:
			s.update(func(c *memory.Coherence) { c.Discard(u.bytes) })
		default:
			s.recordWrite(write{q, q.issued.Load(), u.bytes})
		}
	}
}

func (s *storage) recordWrite(next write) {
	const mostKeptApart = 32 // Past that, a queue's writes are taken together with the gaps between them.
	s.mu.Lock()
	defer s.mu.Unlock()
	s.coherence.Wrote(next.queue.member.location(), next.bytes)
	s.writes = slices.DeleteFunc(s.writes, write.isDone)
	for i, w := range slices.Backward(s.writes) {
		if w.queue == next.queue && (w.bytes == next.bytes || len(s.writes) >= mostKeptApart) {
			next.bytes.Start, next.bytes.End = min(w.bytes.Start, next.bytes.Start), max(w.bytes.End, next.bytes.End)
			s.writes[i] = next
			return
		}
	}
	s.writes = append(s.writes, next)
}

func (s *storage) update(change func(*memory.Coherence)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.coherence)
}

// move runs a transfer between the host's copy and one vendor's.
func (s *storage) move(t memory.Transfer, cause string) (err error) {
	root := s.root
	if s.hostCopy == nil {
		if s.hostCopy, err = memory.Alloc[byte](root.size); err != nil {
			return err
		}
	}
	how, name := reads, deviceToHost
	if t.From == memory.Host {
		how, name = writes, hostToDevice
	}
	defer trace.Begin(trace.Transfer, name).EndTransfer(t.Len(), cause)
	origin, region := icd.Point{t.Start}, icd.Point{t.Len()}
	if root.image != nil {
		origin, region = icd.Point{}, root.image.extent()
	}
	m := root.context.members[max(t.From, t.To)-memory.Host-1]
	call := root.hostCall(how, origin, region, icd.Pitch{}, unsafe.Pointer(&s.hostCopy[t.Start]))
	call.Mems[0] = root.natives[m.index]
	return m.runNow(m.devices[0], call)
}

// Migrate is clEnqueueMigrateMemObjects.
func (c Command) Migrate(mems []*Mem, flags uint64) error {
	if err := checkMigrationFlags(flags); err != nil {
		return err
	}
	how := reads
	if flags&icd.MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED != 0 {
		how = writes
	}
	if flags&icd.MIGRATE_MEM_OBJECT_HOST != 0 {
		how |= toHost
	}
	q, uses, lists := c.Queue, make([]use, len(mems)), new(icd.Lists)
	for i, m := range mems {
		if err := m.prepareFor(q); err != nil {
			return err
		}
		uses[i] = m.useAll(how)
		// Within a vendor a migration is only a hint, so the driver hears only of whole objects that it has to move.
		if m.parent == nil && how&reads != 0 && (how&toHost == 0 || !q.context.mixed()) {
			lists.Mems = append(lists.Mems, m.on(q))
		}
	}
	const kind = icd.COMMAND_MIGRATE_MEM_OBJECTS
	w := work{kind: kind, call: icd.Command{Kind: kind, Lists: lists, Flags: flags}}
	if how == reads|toHost && q.context.mixed() {
		// This alone fetches from the queue's own vendor, whose earlier commands must therefore be complete too.
		w.onHost = func() error { return nil }
	}
	return c.submit(&w, uses...)
}

func checkMigrationFlags(flags uint64) error {
	if flags&^(icd.MIGRATE_MEM_OBJECT_HOST|icd.MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0 {
		return Refuse(icd.INVALID_VALUE, "flags %#x has unknown bits", flags)
	}
	return nil
}
