package fem

import (
	"cmp"
	"errors"
	"hash/maphash"
	"sync"
	"sync/atomic"
	"unsafe"

	"ceedgo/internal/engine"
	"ceedgo/internal/memory"
)

// A CopyMode says what happens to memory that the client hands over. The values are libCEED's.
type CopyMode int

// The copy modes.
const (
	CopyValues CopyMode = iota
	UsePointer
	OwnPointer
)

func (m CopyMode) check() error {
	if m < CopyValues || m > OwnPointer {
		return Incompatible.Errorf("%d is not a CeedCopyMode", m)
	}
	return nil
}

// handOver puts the client's memory into a buffer.
func (m CopyMode) handOver(buffer *memory.Buffer, at memory.Location, data unsafe.Pointer) error {
	if m == CopyValues {
		return cmp.Or(buffer.CopyFrom(at, data), buffer.WriteThrough())
	}
	return cmp.Or(buffer.Adopt(at, data, m == OwnPointer), buffer.WriteThrough())
}

// A storageKind is how the errors of vectors and of contexts differ. Clients match their texts.
type storageKind struct {
	name, short, contents, setter string
	lockCode                      Code
}

// storage is what vectors and contexts share: bytes on the host and the device, with any number of readers or one
// writer.
type storage struct {
	Object
	kind   *storageKind
	buffer *memory.Buffer
	// unset marks a context that has never had data, which differs from having zero bytes.
	unset   bool
	readers atomic.Int32
	// state grows with every write, and is odd while a client has write access.
	state atomic.Uint64
	// serial tells this object from every other that the process has had.
	serial uint64
	// pending has the applies on a device that the values came from.
	pending engine.Pending
	// reading guards what a read changes, since threads may read at once.
	reading sync.Mutex
	// given is the checksum of what the readers have, on a checked resource.
	given uint64
	// seen is a context's lent host memory as it was last seen, on a device's Ceed.
	seen []byte
}

// Kind implements Counted.
func (s *storage) Kind() string { return s.kind.name }

// State changes whenever the values may have.
func (s *storage) State() uint64 { return s.state.Load() }

// version is the same at two times only if the object and its values at a location are. It is zero where that cannot
// be known: the client may write to memory that it lent or shared at any time, and the bits may run out.
func (s *storage) version(at memory.Location) uint64 {
	const stateBits = 30
	state := s.State()
	if s.buffer.IsBorrowed(at) || s.buffer.IsShared() || state >= 1<<stateBits || s.serial >= 1<<(64-stateBits) {
		return 0
	}
	return s.serial<<stateBits | state
}

// IsBorrowed reports whether the copy at a location is the client's memory.
func (s *storage) IsBorrowed(at memory.Location) bool {
	return at >= Host && at <= s.ceed.Location() && s.buffer.IsBorrowed(at)
}

// IsValid reports whether there are values. An empty vector always has them.
func (s *storage) IsValid() bool { return !s.unset && s.buffer.Defined() }

func (s *storage) hasWriter() bool { return s.state.Load()%2 == 1 }

func (s *storage) checkValid() error {
	if k := s.kind; !s.IsValid() {
		return Backend.Errorf("The %s has no values yet: give it some with %s", k.name, k.setter)
	}
	return nil
}

func (s *storage) checkNoWriter() error {
	if k := s.kind; s.hasWriter() {
		return k.lockCode.Errorf("Cannot grant %s read-only %s access, the access lock is already in use",
			k.name, k.contents)
	}
	return nil
}

// checkRead is nil if the values exist and no writer holds them.
func (s *storage) checkRead() error { return cmp.Or(s.checkNoWriter(), s.checkValid()) }

// checkWrite is nil if no client has access.
func (s *storage) checkWrite() error {
	switch k := s.kind; {
	case s.hasWriter():
		return k.lockCode.Errorf("Cannot grant %s %s access, the access lock is already in use", k.name, k.contents)
	case s.readers.Load() > 0:
		return k.lockCode.Errorf("Cannot grant %s %s access, a process has read access", k.name, k.contents)
	}
	return nil
}

// checkUpdate is nil if the values exist and no client has access.
func (s *storage) checkUpdate() error {
	if err := s.checkWrite(); err != nil {
		return err
	}
	return s.checkValid()
}

func (s *storage) checkIdle() error {
	switch k := s.kind; {
	case s.hasWriter():
		return k.lockCode.Errorf("Cannot destroy %s, the writable access lock is in use", k.name)
	case s.readers.Load() > 0:
		return k.lockCode.Errorf("Cannot destroy %s, a process has read access", k.name)
	}
	return nil
}

// checkOrigin refuses values that came from a failed apply. Only on their way to the host is that worth a wait.
func (s *storage) checkOrigin(at memory.Location) error {
	if at == Host {
		return s.pending.Wait()
	}
	return s.pending.Known()
}

// fetch returns the copy at a location, up to date. What the device computes from it has to inherit s.pending.
func (s *storage) fetch(at memory.Location, cause string) (unsafe.Pointer, error) {
	if at == Host {
		if err := s.pending.Wait(); err != nil {
			return nil, err
		}
	}
	if s.ceed.Location() == Device && s.buffer.IsBorrowed(Host) != s.buffer.IsBorrowed(Device) {
		return s.fetchLent(at, cause)
	}
	return s.buffer.Read(at, s.buffer.All(), cause)
}

// finish records a write to the copy at a location, which ended with err.
func (s *storage) finish(at memory.Location, err error) error {
	if err == nil {
		s.buffer.Wrote(at, s.buffer.All())
		err = s.buffer.WriteThrough()
	} else {
		s.buffer.Distrust(at)
	}
	s.state.Add(2)
	return err
}

// grant returns the copy at a location to a client, unless refusal is an error.
func (s *storage) grant(at memory.Location, refusal error) (unsafe.Pointer, error) {
	if refusal != nil {
		return nil, refusal
	}
	if err := s.ceed.checkLocation(at, "provide"); err != nil {
		return nil, err
	}
	if err := s.checkOrigin(at); err != nil {
		return nil, err
	}
	return s.fetch(at, "the program asked for the values")
}

// OpenRead gives the client read access until CloseRead.
func (s *storage) OpenRead(at memory.Location) (unsafe.Pointer, error) {
	data, err := s.grant(at, s.checkRead())
	if err != nil {
		return nil, err
	}
	if s.ceed.Checked {
		s.reading.Lock()
		defer s.reading.Unlock()
	}
	if s.readers.Add(1) == 1 && s.ceed.Checked {
		s.given = s.checksum()
	}
	return data, nil
}

// CloseRead ends one read access.
func (s *storage) CloseRead() error {
	k := s.kind
	if s.readers.Load() == 0 {
		return k.lockCode.Errorf("Cannot restore %s %s read access, access was not granted", k.name, k.contents)
	}
	if s.ceed.Checked {
		s.reading.Lock()
		defer s.reading.Unlock()
	}
	if s.readers.Add(-1) == 0 && s.ceed.Checked {
		return s.checkUnchanged(s.given)
	}
	return nil
}

var checksumSeed = maphash.MakeSeed()

// checksum is for values that are up to date on the host, where a checked resource computes.
func (s *storage) checksum() uint64 {
	data, _ := s.buffer.Reserve(Host)
	return maphash.Bytes(checksumSeed, memory.Bytes(data, s.buffer.All().Len()))
}

func (s *storage) checkUnchanged(before uint64) error {
	if s.checksum() == before {
		return nil
	}
	return Backend.Errorf("%s data changed while accessed in read-only mode", s.kind.short)
}

// Open gives the client read and write access until Close.
func (s *storage) Open(at memory.Location) (unsafe.Pointer, error) {
	data, err := s.grant(at, s.checkUpdate())
	if err == nil {
		s.lock(at)
	}
	return data, err
}

func (s *storage) lock(at memory.Location) {
	s.buffer.Wrote(at, s.buffer.All())
	s.state.Add(1)
}

// Close ends the write access.
func (s *storage) Close() error {
	if k := s.kind; !s.hasWriter() {
		return k.lockCode.Errorf("Cannot restore %s %s access, access was not granted", k.name, k.contents)
	}
	s.state.Add(1)
	return s.buffer.WriteThrough()
}

// Take gives borrowed memory back, with the present values in it.
func (s *storage) Take(at memory.Location) (unsafe.Pointer, error) {
	if err := cmp.Or(s.checkWrite(), s.ceed.checkLocation(at, "provide")); err != nil {
		return nil, err
	}
	if s.buffer.IsBorrowed(at) {
		const cause = "the program took its memory back"
		if err := s.checkOrigin(at); err != nil {
			return nil, err
		}
		if _, err := s.fetch(at, cause); err != nil {
			return nil, err
		}
		return s.buffer.Take(at, cause)
	}
	if s.buffer.All().Len() == 0 && !s.unset {
		return nil, nil
	}
	return nil, Backend.Errorf("%s has no borrowed %s %s: only what was set with CEED_USE_POINTER can be taken",
		s.kind.name, locationNames[at], s.kind.contents)
}

// release frees the memory. It is the last chance to report a failure of the applies that wrote it.
func (s *storage) release() error {
	memory.Free(s.seen)
	return errors.Join(s.pending.Wait(), s.buffer.Release())
}
