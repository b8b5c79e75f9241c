package hsa

// #include "calls.h"
import "C"

import (
	"errors"
	"fmt"
	"math/bits"
	"unsafe"

	"ceedgo/internal/device"
)

// Alloc takes device memory from the GPU's coarse-grained pool, which is coherent only between kernels and so is
// cached. The other kinds are the host's fine-grained memory, which every GPU may reach.
func (d *gpu) Alloc(size int, kind device.MemoryKind) (p unsafe.Pointer, err error) {
	if kind == device.DeviceMemory && d.coarse != 0 {
		p, err = d.allocate(d.coarse, size)
	} else {
		p, err = d.allocateOnHost(d.host.fine, size, d.gpus...)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot allocate %d bytes for %s: %w", size, d.info.Name, err)
	}
	return p, nil
}

func (d *gpu) allocate(pool C.hsa_amd_memory_pool_t, size int) (unsafe.Pointer, error) {
	var p unsafe.Pointer
	switch status := C.hsa_amd_memory_pool_allocate(d.api, pool, C.size_t(size), &p); status {
	case C.HSA_STATUS_ERROR_OUT_OF_RESOURCES, C.HSA_STATUS_ERROR_INVALID_ALLOCATION: // or larger than the whole pool
		return nil, device.ErrOutOfMemory
	default:
		return p, d.check("hsa_amd_memory_pool_allocate", status)
	}
}

func (d *gpu) allocateOnHost(pool C.hsa_amd_memory_pool_t, size int, users ...agent) (unsafe.Pointer, error) {
	p, err := d.allocate(pool, size)
	if err != nil {
		return nil, err
	}
	handles := make([]C.hsa_agent_t, len(users))
	for i, user := range users {
		handles[i] = user.handle
	}
	status := C.hsa_amd_agents_allow_access(d.api, C.uint32_t(len(handles)), &handles[0], p)
	if err := d.check("hsa_amd_agents_allow_access", status); err != nil {
		return nil, errors.Join(err, d.free(p))
	}
	return p, nil
}

func (d *gpu) Free(p unsafe.Pointer, _ device.MemoryKind) error {
	if err := d.drain(); err != nil {
		return err
	}
	return d.free(p)
}

func (d *gpu) free(p unsafe.Pointer) error {
	return d.check("hsa_amd_memory_pool_free", C.hsa_amd_memory_pool_free(d.api, p))
}

// A block is host memory that the GPU reads during one command: a kernel's arguments, or the source of a copy.
// The runtime takes a system call to allocate one, so they are kept.
type block []byte

func (b block) address() unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(b)) }

func (d *gpu) takeBlock(size int) (block, error) {
	const page = 4096
	size = 1 << bits.Len(uint(max(size, page)-1))
	d.mu.Lock()
	defer d.mu.Unlock()
	if idle := d.idleBlocks[size]; len(idle) > 0 {
		d.idleBlocks[size] = idle[:len(idle)-1]
		return idle[len(idle)-1], nil
	}
	p, err := d.allocateOnHost(d.host.arguments, size, d.gpus...)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(p), size), nil
}

func (d *gpu) putBlock(b block) {
	if b != nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.idleBlocks[len(b)] = append(d.idleBlocks[len(b)], b)
	}
}

type pin struct {
	address unsafe.Pointer // for the GPU
	size    int
}

// Pin locks host memory, and returns the address at which the device reaches it.
func (d *gpu) Pin(p unsafe.Pointer, size int) (unsafe.Pointer, error) {
	var address unsafe.Pointer
	if err := d.check("hsa_amd_memory_lock", C.hsa_amd_memory_lock(d.api, p, C.size_t(size), d.handle, &address)); err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.pins[p] = pin{address, size}
	return address, nil
}

// Unpin undoes Pin.
func (d *gpu) Unpin(p unsafe.Pointer) error {
	if err := d.drain(); err != nil {
		return err
	}
	if err := d.check("hsa_amd_memory_unlock", C.hsa_amd_memory_unlock(d.api, p)); err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.pins, p)
	return nil
}

// A location is memory as the device's copy engines know it. The zero value is memory that they cannot reach.
type location struct {
	address unsafe.Pointer
	owner   C.hsa_agent_t
}

// locate trusts only our own locks: the runtime's may be those of another thread's copy, and end at any time.
func (d *gpu) locate(p unsafe.Pointer, size int) (location, error) {
	info := pointerInfo{size: uint32(unsafe.Sizeof(pointerInfo{}))}
	if err := d.check("hsa_amd_pointer_info", C.hsa_amd_pointer_info(d.api, p, unsafe.Pointer(&info))); err != nil {
		return location{}, err
	}
	if owner := C.hsa_agent_t(info.owner); info.kind == C.HSA_EXT_POINTER_TYPE_HSA && (owner == d.handle || owner == d.host.handle) {
		return location{p, owner}, nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for start, locked := range d.pins {
		if offset := uintptr(p) - uintptr(start); offset < uintptr(locked.size) && size <= locked.size-int(offset) {
			return location{unsafe.Add(locked.address, offset), d.host.handle}, nil
		}
	}
	return location{}, nil
}
