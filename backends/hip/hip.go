// Package hip is the backend for AMD GPUs: the HIP runtime and hiprtc of ROCm 5 to 7, opened at run time.
package hip

/*
#cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
#include "queries.h"

static const char *describe(const hip_queries *q, hipError_t status) { return q->describe(status); }
static hipError_t get_count(const hip_queries *q, int *count) { return q->count(count); }
static hipError_t get_selected(const hip_queries *q, int *index) { return q->selected(index); }
static hipError_t get_properties(const hip_queries *q, hip_properties *p, int index) { return q->properties(p, index); }
*/
import "C"

import (
	"fmt"
	"math"
	"sync"

	"ceedgo/backends/internal/gpu"
	"ceedgo/internal/device"
)

// Backend is the HIP runtime.
var Backend device.Selector = backend{}

type backend struct{}

type runtime struct {
	*gpu.Driver
	queries *C.hip_queries
	count   int
}

var loadRuntime = sync.OnceValues(func() (*runtime, error) {
	library, err := runtimeFile()
	if err != nil {
		return nil, err
	}
	r := &runtime{queries: new(C.hip_queries)}
	if err := library.Bind(r.queries, querySymbols); err != nil {
		return nil, err
	}
	if versioned := library.Symbol("hipGetDevicePropertiesR0000"); versioned != nil {
		r.queries.properties = (*[0]byte)(versioned)
	}
	describe := func(status int) string { return C.GoString(C.describe(r.queries, C.hipError_t(status))) }
	if r.Driver, err = gpu.NewDriver(library, driverSymbols, describe); err != nil {
		return nil, err
	}
	var count C.int
	if status := C.get_count(r.queries, &count); status != 0 || count == 0 {
		return nil, fmt.Errorf("HIP is %w: %s found no device (%s)",
			device.ErrUnavailable, library.Path(), describe(int(status)))
	}
	r.count = int(count)
	return r, nil
})

func (backend) Name() string { return "hip" }

func (backend) Count() (int, error) {
	r, err := loadRuntime()
	if err != nil {
		return 0, err
	}
	return r.count, nil
}

func (backend) Selected() (int, error) {
	r, err := loadRuntime()
	if err != nil {
		return 0, err
	}
	var index C.int
	status := C.get_selected(r.queries, &index)
	return int(index), r.Check(querySymbols["selected"], int(status))
}

func (backend) Open(index int) (device.Device, error) {
	r, err := loadRuntime()
	if err != nil {
		return nil, err
	}
	if err := device.CheckIndex("HIP", index, r.count); err != nil {
		return nil, err
	}
	var p C.hip_properties
	if err := r.Check(querySymbols["properties"], int(C.get_properties(r.queries, &p, C.int(index)))); err != nil {
		return nil, err
	}
	info := device.Info{
		Backend: "hip", Name: C.GoString(&p.name[0]), Arch: C.GoString(&p.gcnArchName[0]),
		Vendor: device.AMD, IsGPU: true,
		MemoryBytes:  int(p.totalGlobalMem),
		ComputeUnits: int(p.multiProcessorCount),
		WarpSize:     int(p.warpSize),
		MaxBlockSize: int(p.maxThreadsPerBlock),
		// AMD's dispatch packet counts threads, not blocks, in 32 bits.
		MaxGridSize:   min(int(p.maxGridSize[0]), math.MaxUint32/max(int(p.maxThreadsPerBlock), 1)),
		MaxSharedSize: int(p.sharedMemPerBlock),
	}
	compiler := func() (device.Compiler, error) { return Compiler(info.Arch) }
	return r.Open(gpu.Context{Handle: uintptr(index)}, info, compiler), nil
}
