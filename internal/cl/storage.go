package cl

import (
	"sync"
	"unsafe"

	"ceedgo/internal/device/icd"
	"ceedgo/internal/memory"
	"ceedgo/internal/trace"
)

// A storage is the bytes of a buffer or an image and of all views of it, with a copy for each vendor.
//
// Coherence changes as commands are issued, not as they are enqueued or run. That is sound: a command is issued only
// when every command of another vendor that comes before it is complete, so the bytes that it fetches are final.
type storage struct {
	root  *Mem
	home  *member // the one whose object was made with the host's pointer
	share *share  // nil unless libCEED and OpenMP can use the home's copy

	mu        sync.Mutex // guards the rest, and is held during a transfer
	coherence memory.Coherence
	hostCopy  []byte // every transfer passes through it; made on first use
	mappings  []*mapping
}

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

// ready reports whether the bytes are where a queue needs them.
func (u use) ready(q *Queue) bool {
	if !q.context.mixed() || u.how&reads == 0 {
		return true
	}
	s := u.mem.store
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.coherence.Needs(u.location(q), u.bytes)) == 0
}

// fetch brings the bytes to where a queue needs them, and returns when they have arrived.
func (u use) fetch(q *Queue, cause string) error {
	if !q.context.mixed() || u.how&reads == 0 {
		return nil
	}
	s := u.mem.store
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.coherence.Needs(u.location(q), u.bytes) {
		for _, leg := range []memory.Transfer{{From: t.From, To: memory.Host, Range: t.Range}, {From: memory.Host, To: t.To, Range: t.Range}} {
			if leg.From == leg.To {
				continue
			}
			if err := s.move(leg, cause); err != nil {
				return err
			}
			s.coherence.Copied(leg)
		}
	}
	return nil
}

// record notes what a command that has been issued writes.
func (u use) record(q *Queue) {
	if !q.context.mixed() || u.how&writes == 0 {
		return
	}
	if u.how&toHost != 0 {
		u.mem.store.update(func(c *memory.Coherence) { c.Discard(u.bytes) })
	} else {
		u.mem.store.update(func(c *memory.Coherence) { c.Wrote(q.member.location(), u.bytes) })
	}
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
	upload, name := t.From == memory.Host, deviceToHost
	if upload {
		name = hostToDevice
	}
	defer trace.Begin(trace.Transfer, name).EndTransfer(t.Len(), cause)
	m := root.context.members[max(t.From, t.To)-memory.Host-1]
	native, host := root.natives[m.index], unsafe.Pointer(&s.hostCopy[t.Start])
	return m.blockingCommand(m.devices[0], func(c icd.Command) error {
		switch {
		case root.image != nil && upload:
			return c.WriteImage(native, icd.Point{}, root.image.extent(), icd.Pitch{}, host)
		case root.image != nil:
			return c.ReadImage(native, icd.Point{}, root.image.extent(), icd.Pitch{}, host)
		case upload:
			return c.WriteBuffer(native, t.Start, t.Len(), host)
		}
		return c.ReadBuffer(native, t.Start, t.Len(), host)
	})
}

// The names of transfers in the trace.
const (
	hostToDevice   = "host to device"
	deviceToHost   = "device to host"
	deviceToDevice = "device to device"
)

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
	uses := make([]use, len(mems))
	for i, m := range mems {
		uses[i] = m.useAll(how)
	}
	w := work{kind: icd.COMMAND_MIGRATE_MEM_OBJECTS, uses: uses, issue: func(native icd.Command) error {
		// Within a vendor a migration is only a hint. A driver has crashed on one that moves nothing, so views, undefined
		// content and bytes that we have already fetched are left out.
		var natives []icd.Mem
		mayEvict := !c.Queue.context.mixed() && !c.Queue.device.losesEvicted
		for _, u := range uses {
			if u.mem.parent == nil && how&reads != 0 && (how&toHost == 0 || mayEvict) {
				natives = append(natives, u.mem.on(c.Queue))
			}
		}
		if len(natives) == 0 {
			return native.Marker()
		}
		return native.Migrate(natives, flags)
	}}
	if how == reads|toHost && c.Queue.context.mixed() {
		// This alone fetches from the queue's own vendor, whose earlier commands must therefore be complete too.
		w.onHost = func() error { return nil }
	}
	return c.submit(w)
}

func checkMigrationFlags(flags uint64) error {
	if flags&^(icd.MIGRATE_MEM_OBJECT_HOST|icd.MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0 {
		return Refuse(icd.INVALID_VALUE, "flags %#x has unknown bits", flags)
	}
	return nil
}
