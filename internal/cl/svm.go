package cl

import (
	"cmp"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/google/btree"

	"ceedgo/internal/device/icd"
)

// An svmBlock is an allocation of shared virtual memory. Only its vendor's devices can reach it.
type svmBlock struct {
	address unsafe.Pointer
	size    int
	member  *member
}

func (b svmBlock) holds(p unsafe.Pointer, size int) bool {
	return sum(int(uintptr(p)-uintptr(b.address)), size) <= b.size
}

func newSVMTree() *btree.BTreeG[svmBlock] {
	return btree.NewG(16, func(a, b svmBlock) bool { return uintptr(a.address) < uintptr(b.address) })
}

func (c *Context) svmBlockAt(p unsafe.Pointer) (block svmBlock, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.svm.DescendLessOrEqual(svmBlock{address: p}, func(nearest svmBlock) bool {
		block, found = nearest, nearest.holds(p, 1)
		return false
	})
	return block, found
}

// AllocSVM is clSVMAlloc. The memory comes from the first vendor whose devices all have what the flags ask for.
func (c *Context) AllocSVM(flags uint64, size, alignment int) (unsafe.Pointer, error) {
	const grain = icd.MEM_SVM_FINE_GRAIN_BUFFER | icd.MEM_SVM_ATOMICS
	switch {
	case flags&^(kernelAccessFlags|grain) != 0 || bits.OnesCount64(flags&kernelAccessFlags) > 1 ||
		flags&grain == icd.MEM_SVM_ATOMICS:
		return nil, Refuse(icd.INVALID_VALUE, "flags %#x has unknown bits, or ones that contradict each other", flags)
	case alignment != 0 && !isPowerOfTwo(alignment):
		return nil, Refuse(icd.INVALID_VALUE, "alignment %d is not a power of two", alignment)
	}
	if err := c.checkBufferSize(size); err != nil {
		return nil, err
	}
	needed := uint64(icd.DEVICE_SVM_COARSE_GRAIN_BUFFER)
	if flags&icd.MEM_SVM_FINE_GRAIN_BUFFER != 0 {
		needed |= icd.DEVICE_SVM_FINE_GRAIN_BUFFER
	}
	if flags&icd.MEM_SVM_ATOMICS != 0 {
		needed |= icd.DEVICE_SVM_ATOMICS
	}
	for _, m := range c.members {
		if slices.ContainsFunc(m.devices, func(d *Device) bool { return d.svm&needed != needed }) {
			continue
		}
		p := m.native.AllocSVM(flags, size, alignment)
		if p == nil {
			return nil, m.refused(Refuse(icd.MEM_OBJECT_ALLOCATION_FAILURE, "no %d bytes at alignment %d",
				size, alignment))
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		c.svm.ReplaceOrInsert(svmBlock{p, size, m})
		return p, nil
	}
	return nil, Refuse(icd.INVALID_OPERATION, "no vendor in the context has shared virtual memory with flags %#x",
		flags)
}

// FreeSVM is clSVMFree.
func (c *Context) FreeSVM(p unsafe.Pointer) error {
	if p == nil {
		return nil
	}
	c.mu.Lock()
	block, found := c.svm.Delete(svmBlock{address: p})
	c.mu.Unlock()
	if !found {
		return Refuse(icd.INVALID_VALUE, "%p did not come from clSVMAlloc in this context, or has been freed", p)
	}
	block.member.native.FreeSVM(p)
	return nil
}

func (q *Queue) checkHasSVM() error {
	if q.device.svm == 0 {
		return Refuse(icd.INVALID_OPERATION, "%s has no shared virtual memory", q.device.name)
	}
	return nil
}

// checkSVM checks that the queue's device can reach some bytes. If anyMemory is set, they may be the host's own.
func (q *Queue) checkSVM(argument string, p unsafe.Pointer, size int, anyMemory bool) error {
	if err := cmp.Or(q.checkHasSVM(), checkPointer(argument, p)); err != nil {
		return err
	}
	switch block, known := q.context.svmBlockAt(p); {
	case !known && !anyMemory && q.device.svm&icd.DEVICE_SVM_FINE_GRAIN_SYSTEM == 0:
		return Refuse(icd.INVALID_VALUE, "%s %p is not in memory from clSVMAlloc", argument, p)
	case known && block.member != q.member:
		return Refuse(icd.INVALID_OPERATION, "%s %p is memory of the driver of %s, which %s cannot reach",
			argument, p, block.member.devices[0].name, q.device.name)
	case known && !block.holds(p, size), sum(int(uintptr(p)), size) == tooLarge:
		return Refuse(icd.INVALID_VALUE, "%d bytes at %s %p run past the end of the allocation", size, argument, p)
	}
	return nil
}

// FreeSVM is clEnqueueSVMFree. Unless it is nil, free does the freeing.
func (c Command) FreeSVM(pointers []unsafe.Pointer, free func([]unsafe.Pointer)) error {
	if err := c.Queue.checkHasSVM(); err != nil {
		return err
	}
	pointers = slices.Clone(pointers)
	context := c.Queue.context
	return c.submit(&work{kind: icd.COMMAND_SVM_FREE, call: markerCall, onHost: func() (err error) {
		if free != nil {
			free(pointers)
			return nil
		}
		for _, p := range pointers {
			err = cmp.Or(err, context.FreeSVM(p))
		}
		return err
	}})
}

// CopySVM is clEnqueueSVMMemcpy.
func (c Command) CopySVM(dst, src unsafe.Pointer, size int) error {
	q := c.Queue
	if err := cmp.Or(q.checkSVM("dst_ptr", dst, size, true), q.checkSVM("src_ptr", src, size, true)); err != nil {
		return err
	}
	if max(uintptr(dst), uintptr(src))-min(uintptr(dst), uintptr(src)) < uintptr(size) {
		return Refuse(icd.MEM_COPY_OVERLAP, "the %d bytes at dst_ptr %p and at src_ptr %p overlap", size, dst, src)
	}
	call := icd.Command{Kind: icd.COMMAND_SVM_MEMCPY, Host: dst, Source: src, Region: icd.Point{size}}
	return c.submitTransfer(&work{call: call, bytes: size})
}

// FillSVM is clEnqueueSVMMemFill.
func (c Command) FillSVM(p, pattern unsafe.Pointer, patternSize, size int) error {
	value, err := copyPattern(pattern, patternSize, int(uintptr(p)), size)
	if err = cmp.Or(c.Queue.checkSVM("svm_ptr", p, size, true), err); err != nil {
		return err
	}
	call := icd.Command{Kind: icd.COMMAND_SVM_MEMFILL, Host: p, Value: value, Region: icd.Point{size}}
	return c.submitTransfer(&work{call: call, bytes: size})
}

// MapSVM is clEnqueueSVMMap.
func (c Command) MapSVM(p unsafe.Pointer, flags uint64, size int) error {
	_, err := mapAccess(flags)
	if err = cmp.Or(c.Queue.checkSVM("svm_ptr", p, size, false), err); err != nil {
		return err
	}
	if size == 0 {
		return Refuse(icd.INVALID_VALUE, "size is 0")
	}
	call := icd.Command{Kind: icd.COMMAND_SVM_MAP, Host: p, Flags: flags, Region: icd.Point{size}}
	return c.submit(&work{call: call})
}

// UnmapSVM is clEnqueueSVMUnmap.
func (c Command) UnmapSVM(p unsafe.Pointer) error {
	if err := c.Queue.checkSVM("svm_ptr", p, 0, false); err != nil {
		return err
	}
	call := icd.Command{Kind: icd.COMMAND_SVM_UNMAP, Host: p}
	return c.submit(&work{call: call})
}

// MigrateSVM is clEnqueueSVMMigrateMem. Without sizes, it moves whole allocations.
func (c Command) MigrateSVM(pointers []unsafe.Pointer, sizes []int, flags uint64) error {
	pointers, extents := slices.Clone(pointers), make([]int, len(pointers))
	copy(extents, sizes)
	for i, p := range pointers {
		if err := c.Queue.checkSVM("an entry of svm_pointers", p, extents[i], false); err != nil {
			return err
		}
	}
	if err := checkMigrationFlags(flags); err != nil {
		return err
	}
	w := work{kind: icd.COMMAND_SVM_MIGRATE_MEM, call: markerCall}
	if c.Queue.device.driverVersion >= version(2, 1) {
		w.call = icd.Command{Kind: w.kind, Lists: &icd.Lists{Pointers: pointers, Sizes: extents}, Flags: flags}
	}
	return c.submit(&w)
}
