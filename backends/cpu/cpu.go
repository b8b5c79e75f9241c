// Package cpu is the host's processors as a device. An image is a shared object, and a kernel is a function that
// starts its own threads. Device memory is apart from the program's own, so a missing transfer shows.
package cpu

/*
#cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
#include <stdlib.h>
#include <string.h>

// A type's size is a multiple of its alignment, so the size bounds what a mapped variable may ask for.
static void *allocate(size_t size) {
  enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };
  const size_t sizes = size | HUGE_PAGE, alignment = sizes & -sizes;
  void *p;
  return posix_memalign(&p, alignment < CACHE_LINE ? CACHE_LINE : alignment, size) ? NULL : p;
}
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"syscall"
	"unsafe"

	"ceedgo/internal/device"
	"ceedgo/internal/env"
)

// Backend is the host.
var Backend device.Describer = backend{}

// numDevices is what LLVM's own host plugin offers. The devices share the processors, and nothing else.
const numDevices = 4

type backend struct{}

func (backend) Name() string { return "cpu" }

func (backend) Count() (int, error) { return numDevices, nil }

func (backend) Describe(index int) (device.Info, error) {
	if err := device.CheckIndex("CPU", index, numDevices); err != nil {
		return device.Info{}, err
	}
	var system syscall.Sysinfo_t
	err := syscall.Sysinfo(&system)
	return device.Info{
		Backend: "cpu", Name: "host CPU", Arch: map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH],
		MemoryBytes: int(system.Totalram) * int(system.Unit), ComputeUnits: runtime.NumCPU(),
		WarpSize: 1, MaxBlockSize: 1, MaxGridSize: 1, ReachesHostMemory: true,
	}, err
}

func (b backend) Open(index int) (device.Device, error) {
	info, err := b.Describe(index)
	if err != nil {
		return nil, err
	}
	return &host{info: info, poisons: env.Checking()}, nil
}

type host struct {
	info    device.Info
	poisons bool // fills new memory with NaNs, since malloc often returns the last region's right answer
}

func (h *host) Info() device.Info { return h.info }

func (h *host) Alloc(size int, _ device.MemoryKind) (unsafe.Pointer, error) {
	p := C.allocate(C.size_t(size))
	if p == nil {
		return nil, fmt.Errorf("cannot allocate %d bytes for the %s: %w", size, h.info.Name, device.ErrOutOfMemory)
	}
	if h.poisons {
		C.memset(p, 0xff, C.size_t(size))
	}
	return p, nil
}

func (*host) Free(p unsafe.Pointer, _ device.MemoryKind) error {
	C.free(p)
	return nil
}

// Pin has nothing to do: kernels reach all of the host's memory.
func (*host) Pin(p unsafe.Pointer, _ int) (unsafe.Pointer, error) { return p, nil }
func (*host) Unpin(unsafe.Pointer) error                          { return nil }

func (*host) DefaultStream() device.Stream                       { return stream{} }
func (*host) NewStream() (device.Stream, error)                  { return stream{}, nil }
func (*host) BorrowStream(unsafe.Pointer) (device.Stream, error) { return stream{}, nil }
func (*host) NewEvent() (device.Event, error)                    { return event{}, nil }
func (*host) Close() error                                       { return nil }

func (*host) Compiler() (device.Compiler, error) {
	return nil, fmt.Errorf("compiling for the CPU at run time: %w", errors.ErrUnsupported)
}
