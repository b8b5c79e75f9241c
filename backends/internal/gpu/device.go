// Package gpu is the device that CUDA and HIP share. Their module APIs differ in names, and in how a
// thread selects its device, so each backend supplies only those and its device queries.
package gpu

// #cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
// #include "calls.h"
import "C"

import (
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"ceedgo/backends/internal/dl"
	"ceedgo/internal/device"
	"ceedgo/internal/memory"
)

// A Driver is a vendor's library, bound to the table in driver.h.
type Driver struct {
	table    *C.gpu_driver // off the Go heap, or cgo would scan it at every call
	symbols  dl.Symbols
	describe func(status int) string

	mu      sync.Mutex // guards devices
	devices map[Context]*Device
}

// NewDriver binds a library. The function describe gives the vendor's text for a status.
func NewDriver(library *dl.Library, symbols dl.Symbols, describe func(status int) string) (*Driver, error) {
	table, err := memory.Alloc[C.gpu_driver](1)
	if err != nil {
		return nil, err
	}
	d := &Driver{table: &table[0], symbols: symbols, describe: describe, devices: map[Context]*Device{}}
	return d, library.Bind(&table[0], symbols)
}

// Check turns the status of one of the vendor's functions into an error.
func (d *Driver) Check(function string, status int) error {
	switch status {
	case 0:
		return nil
	case C.GPU_OUT_OF_MEMORY:
		return fmt.Errorf("%s: %w", function, device.ErrOutOfMemory)
	case C.GPU_SHUT_DOWN:
		return fmt.Errorf("%s: %w", function, device.ErrShutDown)
	case C.GPU_NOT_FOUND:
		return fmt.Errorf("%s: %w", function, device.ErrNotFound)
	default:
		return fmt.Errorf("%s: %s", function, d.describe(status))
	}
}

// A Device is a GPU. Its streams are ordered with the vendor's legacy default stream, which is where
// host programs expect their kernels and ours to meet.
type Device struct {
	driver   *Driver
	c        *C.gpu_device
	info     device.Info
	compiler func() (device.Compiler, error)
	stream   stream
	clock    clock
}

// A Context selects a device.
type Context struct {
	// Handle is a CUDA context, or a HIP device number.
	Handle uintptr
	// ID tells apart the contexts that have had one handle.
	ID uint64
}

// Open returns the one device of a context, so that all its clients can exchange addresses.
func (d *Driver) Open(context Context, info device.Info, compiler func() (device.Compiler, error)) *Device {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.devices[context] == nil {
		c := &C.gpu_device{d.table, C.gpu_context(context.Handle)}
		opened := &Device{driver: d, c: c, info: info, compiler: sync.OnceValues(compiler)}
		opened.stream.device = opened
		d.devices[context] = opened
	}
	return d.devices[context]
}

// check names the call by its field in driver.h.
func (d *Device) check(call string, status C.gpu_status) error {
	if status == 0 {
		return nil
	}
	return d.driver.Check(d.driver.symbols[call], int(status))
}

// checkRelease forgives a driver that has shut down, and so has released everything.
func (d *Device) checkRelease(call string, status C.gpu_status) error {
	if status == C.GPU_SHUT_DOWN {
		return nil
	}
	return d.check(call, status)
}

// Info implements device.Device.
func (d *Device) Info() device.Info { return d.info }

// Handle is the vendor's name for the device: a CUDA context, or a HIP device number.
func (d *Device) Handle() uintptr { return uintptr(d.c.context) }

// Compiler implements device.Device.
func (d *Device) Compiler() (device.Compiler, error) { return d.compiler() }

// Alloc implements device.Device.
func (d *Device) Alloc(size int, kind device.MemoryKind) (unsafe.Pointer, error) {
	var p C.gpu_address
	var err error
	switch kind {
	case device.PinnedMemory:
		err = d.check("alloc_pinned", C.gpu_alloc_pinned(d.c, (*unsafe.Pointer)(&p), C.size_t(size)))
	case device.SharedMemory:
		err = d.check("alloc_managed", C.gpu_alloc_managed(d.c, &p, C.size_t(size)))
	default:
		err = d.check("alloc", C.gpu_alloc(d.c, &p, C.size_t(size)))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot allocate %d bytes for %s: %w", size, d.info.Name, err)
	}
	return unsafe.Pointer(p), nil
}

// Free implements device.Device.
func (d *Device) Free(p unsafe.Pointer, kind device.MemoryKind) error {
	if kind == device.PinnedMemory {
		return d.checkRelease("free_pinned", C.gpu_free_pinned(d.c, p))
	}
	return d.checkRelease("free", C.gpu_free(d.c, C.gpu_address(p)))
}

// Pin locks host memory, and returns the address at which the device reaches it.
func (d *Device) Pin(p unsafe.Pointer, size int) (unsafe.Pointer, error) {
	if err := d.check("pin", C.gpu_pin(d.c, p, C.size_t(size))); err != nil {
		return nil, err
	}
	var address C.gpu_address
	if err := d.check("pinned_address", C.gpu_pinned_address(d.c, &address, p)); err != nil {
		return nil, errors.Join(err, d.Unpin(p))
	}
	return unsafe.Pointer(address), nil
}

// Unpin undoes Pin.
func (d *Device) Unpin(p unsafe.Pointer) error { return d.checkRelease("unpin", C.gpu_unpin(d.c, p)) }

// SetStackSize sets the bytes of stack for each of a kernel's threads.
func (d *Device) SetStackSize(size int) error { return d.setLimit(C.GPU_LIMIT_STACK, size) }

// SetHeapSize sets the bytes that kernels can get from malloc.
func (d *Device) SetHeapSize(size int) error { return d.setLimit(C.GPU_LIMIT_HEAP, size) }

func (d *Device) setLimit(limit C.gpu_limit, size int) error {
	if d.c.driver.set_limit == nil {
		return fmt.Errorf("setting a limit on %s: %w", d.info.Backend, errors.ErrUnsupported)
	}
	return d.check("set_limit", C.gpu_set_limit(d.c, limit, C.size_t(size)))
}

// Close leaves the vendor's context alive, as the vendor's own runtime does: the host program may
// still hold memory that it took from us.
func (d *Device) Close() error { return nil }
