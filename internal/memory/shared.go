package memory

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/google/btree"
)

// A sharedBlock is memory that other interfaces read and write with no call to us. A Buffer that borrows it keeps it
// alive, and takes it for the truth: it fetches any other copy afresh for each read, and WriteThrough brings changes
// back to it.
type sharedBlock struct {
	addresses Range
	free      func()
	users     int // guarded by shared
}

var shared = struct {
	sync.Mutex
	blocks *btree.BTreeG[*sharedBlock]
	exist  atomic.Bool // spares other programs the lock
}{blocks: btree.NewG(16, func(a, b *sharedBlock) bool { return a.addresses.Start < b.addresses.Start })}

// Share marks memory as shared. It is freed once release has been called, and no Buffer borrows it.
func Share(p unsafe.Pointer, size int, free func()) (release func()) {
	block := &sharedBlock{Range{int(uintptr(p)), int(uintptr(p)) + size}, free, 1}
	shared.Lock()
	defer shared.Unlock()
	shared.blocks.ReplaceOrInsert(block)
	shared.exist.Store(true)
	return block.release
}

// borrowShared returns the block that holds an address, or nil.
func borrowShared(p unsafe.Pointer) (found *sharedBlock) {
	if !shared.exist.Load() {
		return nil
	}
	address := int(uintptr(p))
	shared.Lock()
	defer shared.Unlock()
	shared.blocks.DescendLessOrEqual(&sharedBlock{addresses: Range{Start: address}}, func(nearest *sharedBlock) bool {
		if address < nearest.addresses.End {
			found = nearest
			found.users++
		}
		return false
	})
	return found
}

// IsShared reports whether the values may change with no call to us.
func (b *Buffer) IsShared() bool {
	return slices.ContainsFunc(b.copies, func(c replica) bool { return c.isShared })
}

// release takes nil too.
func (b *sharedBlock) release() {
	if b == nil {
		return
	}
	shared.Lock()
	b.users--
	isLast := b.users == 0
	if isLast {
		shared.blocks.Delete(b)
	}
	shared.Unlock()
	if isLast {
		b.free()
	}
}

// refresh copies r from shared memory to a location that counts as up to date. It changes no state.
func (b *Buffer) refresh(at Location, r Range, cause string) error {
	for from := range Location(len(b.copies)) {
		if from != at && b.copies[from].isShared && r.Len() > 0 && b.valid.Needs(from, r) == nil {
			return b.move(Transfer{from, at, r}, cause)
		}
	}
	return nil
}

// WriteThrough brings any copy that is shared memory up to date.
func (b *Buffer) WriteThrough() error {
	for at := range Location(len(b.copies)) {
		if b.copies[at].isShared {
			_, err := b.Read(at, b.All(), "a write to a shared buffer's vector")
			return err
		}
	}
	return nil
}
