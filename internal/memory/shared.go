package memory

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/google/btree"
)

// Shared memory is that which other interfaces read and write with no call to us. A Buffer that borrows it takes it for
// the truth: it fetches any other copy afresh for each read, and WriteThrough brings changes back to it.
var shared = struct {
	sync.RWMutex
	ranges *btree.BTreeG[Range] // of addresses
}{ranges: btree.NewG(16, func(a, b Range) bool { return a.Start < b.Start })}

// Share marks memory as shared, until unshare is called.
func Share(p unsafe.Pointer, size int) (unshare func()) {
	addresses := Range{int(uintptr(p)), int(uintptr(p)) + size}
	shared.Lock()
	defer shared.Unlock()
	shared.ranges.ReplaceOrInsert(addresses)
	return func() {
		shared.Lock()
		defer shared.Unlock()
		shared.ranges.Delete(addresses)
	}
}

func isShared(p unsafe.Pointer) (found bool) {
	address := int(uintptr(p))
	shared.RLock()
	defer shared.RUnlock()
	shared.ranges.DescendLessOrEqual(Range{Start: address}, func(nearest Range) bool {
		found = address < nearest.End
		return false
	})
	return found
}

// IsShared reports whether the values may change with no call to us.
func (b *Buffer) IsShared() bool {
	return slices.ContainsFunc(b.copies, func(c replica) bool { return c.isShared })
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
