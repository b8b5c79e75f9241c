package hsa

// #include "calls.h"
import "C"

import (
	"cmp"
	"unsafe"

	"ceedgo/internal/device"
)

// largestStaged is the size up to which copying a source into a block is cheaper than locking its pages.
const largestStaged = 64 << 10

// Copy is asynchronous where the device's copy engines reach both ends. For pageable memory and other GPUs' it
// waits, and leaves the locking or staging to the runtime.
func (s *stream) Copy(dst, src unsafe.Pointer, size int, direction device.Direction) error {
	if size == 0 {
		return nil
	}
	d := s.device
	to, dstErr := d.locate(dst, size)
	from, srcErr := d.locate(src, size)
	if err := cmp.Or(dstErr, srcErr); err != nil {
		return err
	}
	var staged block
	if direction == device.HostToDevice && to.owner == d.handle && from.owner == 0 && size <= largestStaged {
		var err error
		if staged, err = d.takeBlock(size); err != nil {
			return err
		}
		copy(staged, unsafe.Slice((*byte)(src), size))
		from = location{staged.address(), d.host.handle}
	}
	if to.owner == 0 || from.owner == 0 {
		if err := s.Synchronize(); err != nil {
			return err
		}
		return d.copyNow(dst, src, size)
	}
	return s.enqueue(command{block: staged, isCopy: true}, func(c command, _ bool) error {
		return d.check("hsa_amd_memory_async_copy", C.hsa_amd_memory_async_copy(d.api,
			to.address, to.owner, from.address, from.owner, C.size_t(size), c.after[0].id(), c.done.handle))
	})
}

func (d *gpu) copyNow(dst, src unsafe.Pointer, size int) error {
	if size == 0 {
		return nil
	}
	return d.check("hsa_memory_copy", C.hsa_memory_copy(d.api, dst, src, C.size_t(size)))
}

// Zero waits, as the runtime's fill does. That takes whole words, so the ragged ends are copies.
func (s *stream) Zero(dst unsafe.Pointer, size int) error {
	if err := s.Synchronize(); err != nil {
		return err
	}
	d := s.device
	head := min(int(-uintptr(dst)%4), size)
	words, tail := (size-head)/4, (size-head)%4
	if words > 0 {
		if err := d.check("hsa_amd_memory_fill", C.hsa_amd_memory_fill(d.api, unsafe.Add(dst, head), C.size_t(words))); err != nil {
			return err
		}
	}
	var zero uint32
	return cmp.Or(d.copyNow(dst, unsafe.Pointer(&zero), head), d.copyNow(unsafe.Add(dst, size-tail), unsafe.Pointer(&zero), tail))
}
