package gpu

// #include "calls.h"
import "C"

import (
	"fmt"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"ceedgo/backends/internal/dl"
	"ceedgo/internal/device"
	"ceedgo/internal/memory"
)

type module struct {
	device *Device
	handle C.gpu_module
	image  []byte // HIP reads it again at a kernel's first use
}

// Load implements device.Device.
func (d *Device) Load(image []byte) (device.Module, error) {
	terminated, err := memory.Alloc[byte](len(image) + 1) // PTX is a C string
	if err != nil {
		return nil, err
	}
	copy(terminated, image)
	var handle C.gpu_module
	var log [4096]C.char
	status := C.gpu_module_load(d.c, &handle, memory.Address(terminated), &log[0], C.size_t(len(log)-1))
	if err := d.check("module_load", status); err != nil {
		memory.Free(terminated)
		return nil, fmt.Errorf("cannot load an image on %s (%s): %w%s", d.info.Name, d.info.Arch, err,
			strings.TrimRight("\n"+C.GoString(&log[0]), "\n"))
	}
	return &module{d, handle, terminated}, nil
}

func (m *module) Global(name string) (unsafe.Pointer, int, error) {
	var p C.gpu_address
	var size C.size_t
	status := C.gpu_module_global(m.device.c, &p, &size, m.handle, unsafe.Pointer(dl.CString(name)))
	if err := m.device.check("module_global", status); err != nil {
		return nil, 0, fmt.Errorf("variable %s: %w", name, err)
	}
	return unsafe.Pointer(p), int(size), nil
}

func (m *module) Close() error {
	if err := m.device.checkRelease("module_unload", C.gpu_module_unload(m.device.c, m.handle)); err != nil {
		return err
	}
	memory.Free(m.image)
	return nil
}

type kernel struct {
	device       *Device
	handle       C.gpu_function
	name         string
	maxBlockSize int

	raising     sync.Mutex   // keeps two threads from lowering each other's limit
	sharedLimit atomic.Int64 // the dynamic shared memory that a launch may ask for as things stand
}

func (m *module) Kernel(name string) (device.Kernel, error) {
	d := m.device
	var handle C.gpu_function
	threads, shared := C.int(0), C.int(math.MaxInt32)
	err := d.check("module_function", C.gpu_module_function(d.c, &handle, m.handle, unsafe.Pointer(dl.CString(name))))
	if err == nil {
		err = d.check("function_get", C.gpu_function_get(d.c, &threads, C.GPU_FUNCTION_MAX_THREADS, handle))
	}
	if err == nil && d.c.driver.function_set != nil {
		err = d.check("function_get", C.gpu_function_get(d.c, &shared, C.GPU_FUNCTION_MAX_DYNAMIC_SHARED, handle))
	}
	if err != nil {
		return nil, fmt.Errorf("kernel %s: %w", name, err)
	}
	k := &kernel{device: d, handle: handle, name: name, maxBlockSize: int(threads)}
	k.sharedLimit.Store(int64(shared))
	return k, nil
}

func (k *kernel) MaxBlockSize() int { return k.maxBlockSize }

// raiseSharedLimit opts in to more than the 48 KB that CUDA gives a block unasked.
func (k *kernel) raiseSharedLimit(size int) error {
	k.raising.Lock()
	defer k.raising.Unlock()
	if int64(size) <= k.sharedLimit.Load() {
		return nil
	}
	status := C.gpu_function_set(k.device.c, k.handle, C.GPU_FUNCTION_MAX_DYNAMIC_SHARED, C.int(size))
	if err := k.device.check("function_set", status); err != nil {
		return fmt.Errorf("a block can have %d bytes in all: %w", k.device.info.MaxSharedSize, err)
	}
	k.sharedLimit.Store(int64(size))
	return nil
}
