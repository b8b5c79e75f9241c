package memory

import (
	"errors"
	"unsafe"

	"ceedgo/internal/device"
	"ceedgo/internal/trace"
)

// An Ownership says who frees a copy.
type Ownership bool

// The buffer frees what it owns.
const (
	Owned    Ownership = true
	Borrowed Ownership = false
)

// A Buffer is some bytes with at most one copy in each of a few spaces. It allocates a copy, and brings it up to date,
// only when an access needs it. A call that fails loses nothing.
//
// The caller does the locking. A Read of bytes that are up to date changes nothing, so such reads may be concurrent.
type Buffer struct {
	size   int
	copies []replica // by Location
	valid  Coherence
}

type replica struct {
	space     Space
	data      unsafe.Pointer
	ownership Ownership
	isShared  bool         // others read and write data with no call to us
	block     *sharedBlock // that data is in, or nil
}

// NewBuffer returns size undefined bytes. The spaces are indexed by Location, so the host's is first.
func NewBuffer(size int, spaces []Space) *Buffer {
	b := &Buffer{size: size, copies: make([]replica, len(spaces))}
	for at, space := range spaces {
		b.copies[at].space = space
	}
	return b
}

// All is the whole buffer.
func (b *Buffer) All() Range { return Range{0, b.size} }

// Defined reports whether every byte has a value.
func (b *Buffer) Defined() bool { return b.valid.Defined(b.All()) }

// IsBorrowed reports whether the copy at a location is the client's memory.
func (b *Buffer) IsBorrowed(at Location) bool {
	return b.copies[at].data != nil && b.copies[at].ownership == Borrowed
}

// Reserve returns the start of the copy at a location, whatever it holds. An empty buffer may give nil.
func (b *Buffer) Reserve(at Location) (unsafe.Pointer, error) {
	c := &b.copies[at]
	if space, ok := c.space.(DeviceSpace); ok && c.data != nil && !c.isShared &&
		device.IsCapturing(space.Queue.Stream) {
		c.isShared = true // with a graph, which the program may launch at any time from now on
	}
	if c.data == nil && b.size > 0 {
		data, err := c.space.Alloc(b.size)
		if err != nil {
			return nil, err
		}
		c.data, c.ownership = data, Owned
	}
	return c.data, nil
}

// Read is Reserve with r brought up to date. The cause goes into the trace of any transfer.
func (b *Buffer) Read(at Location, r Range, cause string) (unsafe.Pointer, error) {
	if at == Host && b.valid.IsOnlyAt(Host, r) {
		return b.copies[Host].data, nil
	}
	data, err := b.Reserve(at)
	if err != nil {
		return nil, err
	}
	stale := b.valid.Needs(at, r)
	if stale == nil {
		return data, b.refresh(at, r, cause)
	}
	for _, t := range stale {
		if err := b.transfer(t, cause); err != nil {
			return nil, err
		}
	}
	return data, nil
}

func (b *Buffer) transfer(t Transfer, cause string) error {
	// Two devices exchange bytes through the host.
	if t.From != Host && t.To != Host {
		if _, err := b.Read(Host, t.Range, cause); err != nil {
			return err
		}
		t.From = Host
	}
	if err := b.move(t, cause); err != nil {
		return err
	}
	b.valid.Copied(t)
	return nil
}

// move copies between the host and a device.
func (b *Buffer) move(t Transfer, cause string) error {
	space, direction := b.copies[t.To].space, device.HostToDevice
	if t.To == Host {
		space, direction = b.copies[t.From].space, device.DeviceToHost
	}
	if onDevice, ok := space.(DeviceSpace); ok {
		if err := trace.Drain(onDevice.Queue.Stream, cause); err != nil {
			return err
		}
	}
	defer trace.Begin(trace.Transfer, direction.String()).EndTransfer(t.Len(), cause)
	dst, src := unsafe.Add(b.copies[t.To].data, t.Start), unsafe.Add(b.copies[t.From].data, t.Start)
	return space.Copy(dst, src, t.Len(), direction)
}

// Wrote records that the caller has changed r in the copy that it reserved or read.
func (b *Buffer) Wrote(at Location, r Range) { b.valid.Wrote(at, r) }

// Distrust records that a copy may be wrong, as after a write that failed part way. It is dropped if another location
// has all the values.
func (b *Buffer) Distrust(at Location) {
	for other := range Location(len(b.copies)) {
		if other != at && b.valid.Needs(other, b.All()) == nil {
			b.valid.Drop(at, b.All())
			return
		}
	}
}

// CopyFrom replaces the values with those at src, which is in the location's space.
func (b *Buffer) CopyFrom(at Location, src unsafe.Pointer) error {
	dst, err := b.Reserve(at)
	if err != nil {
		return err
	}
	if b.size > 0 && dst != src {
		if err := b.copies[at].space.Copy(dst, src, b.size, device.DeviceToDevice); err != nil {
			b.Distrust(at)
			return err
		}
	}
	b.Wrote(at, b.All())
	return nil
}

// Adopt makes data the copy at a location, and its contents the values, of which nil has none. Memory that the buffer
// owns stays owned.
func (b *Buffer) Adopt(at Location, data unsafe.Pointer, ownership Ownership) error {
	c := &b.copies[at]
	if c.data != data {
		if err := c.release(); err != nil {
			return err
		}
	}
	if data == nil {
		b.valid.Discard(b.All())
		return nil
	}
	c.data, c.ownership = data, c.ownership || ownership
	if c.block == nil {
		c.block = borrowShared(data)
	}
	c.isShared = c.isShared || c.block != nil
	b.Wrote(at, b.All())
	return nil
}

// Own makes the buffer free the copy that it borrowed.
func (b *Buffer) Own(at Location) { b.copies[at].ownership = Owned }

// Disown makes data borrowed if it is the owned copy at a location, and reports whether it was.
func (b *Buffer) Disown(at Location, data unsafe.Pointer) bool {
	c := &b.copies[at]
	if c.data != data || c.ownership != Owned {
		return false
	}
	c.ownership = Borrowed
	return true
}

// Take gives a borrowed copy back, up to date. The values remain if another location has them.
func (b *Buffer) Take(at Location, cause string) (unsafe.Pointer, error) {
	data, err := b.Read(at, b.All(), cause)
	if err != nil {
		return nil, err
	}
	b.copies[at].forget()
	b.valid.Drop(at, b.All())
	return data, nil
}

// Release frees the copies that the buffer owns, and leaves it undefined.
func (b *Buffer) Release() (err error) {
	for at := range b.copies {
		err = errors.Join(err, b.copies[at].release())
	}
	b.valid.Discard(b.All())
	return err
}

func (c *replica) release() error {
	if c.data != nil && c.ownership == Owned {
		if err := c.space.Free(c.data); err != nil {
			return err
		}
	}
	c.forget()
	return nil
}

func (c *replica) forget() {
	c.block.release()
	*c = replica{space: c.space}
}
