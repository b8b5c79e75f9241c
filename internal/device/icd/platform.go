package icd

/*
#include "../../hostthread/hostthread.h"
#include "calls.h"

static void tell(void *listener, const char *text, void *data) {
  CEEDGO_CALL_HOST(listener, text, NULL, 0, data);
}
*/
import "C"

import (
	"slices"
	"strings"
	"unsafe"

	_ "ceedgo/internal/hostthread" // for its C
)

// A Platform is one vendor's cl_platform_id.
type Platform struct{ id C.cl_platform_id }

// Handle is the driver's own handle.
func (p Platform) Handle() unsafe.Pointer { return unsafe.Pointer(p.id) }

// Info is clGetPlatformInfo.
func (p Platform) Info(param uint32) ([]byte, error) {
	return query(func(size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cl_int {
		return C.vendor_clGetPlatformInfo(p.id, C.cl_uint(param), size, value, needed)
	})
}

// ExtensionFunction is clGetExtensionFunctionAddressForPlatform.
func (p Platform) ExtensionFunction(name string) unsafe.Pointer {
	return C.vendor_clGetExtensionFunctionAddressForPlatform(p.id, cString(name))
}

// Devices lists all of the platform's devices.
func (p Platform) Devices() []Device {
	var n C.cl_uint
	if C.vendor_clGetDeviceIDs(p.id, C.CL_DEVICE_TYPE_ALL, 0, nil, &n) != C.CL_SUCCESS || n == 0 {
		return nil
	}
	devices := make([]Device, n)
	if C.vendor_clGetDeviceIDs(p.id, C.CL_DEVICE_TYPE_ALL, n, &devices[0].id, nil) != C.CL_SUCCESS {
		return nil
	}
	return devices
}

// A Device is a vendor's cl_device_id.
type Device struct{ id C.cl_device_id }

// Info is clGetDeviceInfo.
func (d Device) Info(param uint32) ([]byte, error) {
	return query(func(size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cl_int {
		return C.vendor_clGetDeviceInfo(d.id, C.cl_uint(param), size, value, needed)
	})
}

// Has reports whether the device advertises an extension.
func (d Device) Has(extension string) bool {
	return slices.Contains(strings.Fields(Text(d.Info(DEVICE_EXTENSIONS))), extension)
}

// CountParts is the number of sub-devices that Partition would make.
func (d Device) CountParts(properties []int) (int, error) {
	var n C.cl_uint
	err := check(C.vendor_clCreateSubDevices(d.id, first[C.cl_device_partition_property](properties), 0, nil, &n))
	return int(n), err
}

// Partition is clCreateSubDevices. The properties end with 0.
func (d Device) Partition(properties []int, n int) ([]Device, error) {
	parts := make([]Device, n)
	return parts, check(C.vendor_clCreateSubDevices(d.id, first[C.cl_device_partition_property](properties),
		count(parts), first[C.cl_device_id](parts), nil))
}

// Release drops a reference to a sub-device.
func (d Device) Release() { C.vendor_clReleaseDevice(d.id) }

// A Context is a vendor's cl_context.
type Context struct{ id C.cl_context }

// A Listener is a C function that takes a context's error reports, with its user data. It may be zero.
type Listener struct{ Function, Data unsafe.Pointer }

// Tell calls the function, if there is one.
func (l Listener) Tell(text string) {
	if l.Function != nil {
		C.tell(l.Function, cString(text), l.Data)
	}
}

// NewContext is clCreateContext.
func (p Platform) NewContext(devices []Device, listener Listener) (Context, error) {
	var status C.cl_int
	properties := []uintptr{CONTEXT_PLATFORM, uintptr(p.Handle()), 0}
	id := C.vendor_clCreateContext(first[C.cl_context_properties](properties), count(devices), &devices[0].id,
		(*[0]byte)(listener.Function), listener.Data, &status)
	return Context{id}, check(status)
}

// Release drops a reference.
func (c Context) Release() { C.vendor_clReleaseContext(c.id) }

// AllocSVM is clSVMAlloc. It returns nil on failure.
func (c Context) AllocSVM(flags uint64, size, alignment int) unsafe.Pointer {
	return C.vendor_clSVMAlloc(c.id, C.cl_svm_mem_flags(flags), C.size_t(size), C.cl_uint(alignment))
}

// FreeSVM is clSVMFree. It does not wait for commands.
func (c Context) FreeSVM(p unsafe.Pointer) { C.vendor_clSVMFree(c.id, p) }
