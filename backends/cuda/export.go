package cuda

/*
#include "export.h"

typedef struct {
  CUdeviceptr address;
  size_t size;
  int descriptor;
} exported;

static CUresult push(const cuda_exports *x, CUcontext context) { return x->cuCtxPushCurrent_v2(context); }
static void pop(const cuda_exports *x) { x->cuCtxPopCurrent_v2(&(CUcontext){0}); }
static CUresult synchronize(const cuda_exports *x) { return x->cuCtxSynchronize(); }

static CUresult identify(const cuda_exports *x, CUuuid *uuid) {
  CUdevice d;
  const CUresult status = x->cuCtxGetDevice(&d);
  return status ? status : x->cuDeviceGetUuid_v2(uuid, d);
}

static void unmap(const cuda_exports *x, const exported *e) {
  x->cuMemUnmap(e->address, e->size);
  x->cuMemAddressFree(e->address, e->size);
}

static CUresult create(const cuda_exports *x, exported *e) {
  CUmemAllocationProp properties = {CUDA_ALLOCATION_TYPE_PINNED, CUDA_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, {CUDA_LOCATION_TYPE_DEVICE, 0}, NULL, {0}};
  CUmemGenericAllocationHandle handle;
  size_t grain;
  CUresult status = x->cuCtxGetDevice(&properties.location.id);
  if (status || (status = x->cuMemGetAllocationGranularity(&grain, &properties, CUDA_ALLOC_GRANULARITY_MINIMUM))) return status;
  e->size = (e->size + grain - 1) / grain * grain;
  if ((status = x->cuMemCreate(&handle, e->size, &properties, 0))) return status;
  if (!(status = x->cuMemAddressReserve(&e->address, e->size, 0, 0, 0))) {
    const CUmemAccessDesc access = {properties.location, CUDA_ACCESS_FLAGS_PROT_READWRITE};
    status = x->cuMemMap(e->address, e->size, 0, handle, 0);
    if (!status) status = x->cuMemSetAccess(e->address, e->size, &access, 1);
    if (!status) status = x->cuMemExportToShareableHandle(&e->descriptor, handle, CUDA_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0);
    if (status) unmap(x, e);
  }
  x->cuMemRelease(handle); // The mapping keeps the memory.
  return status;
}
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"ceedgo/backends/internal/dl"
	"ceedgo/backends/internal/gpu"
	"ceedgo/internal/device"
)

// An Exporter allocates memory on a CUDA device that another API can import.
type Exporter struct {
	driver  *driver
	calls   *C.cuda_exports
	context C.CUcontext
}

// An Export is one such allocation.
type Export struct {
	Address unsafe.Pointer
	// Size is rounded up to the device's grain.
	Size int
	// Descriptor is a file descriptor for the importer to take over.
	Descriptor int
	c          C.exported
}

var loadExports = sync.OnceValues(func() (*C.cuda_exports, error) {
	library, err := dl.Open("the CUDA driver", "libcuda.so.1")
	if err != nil {
		return nil, err
	}
	calls := new(C.cuda_exports)
	return calls, library.Bind(calls, nil)
})

// NewExporter takes a device of this backend. For any other, the error is errors.ErrUnsupported.
func NewExporter(d device.Device) (*Exporter, error) {
	opened, ok := d.(*gpu.Device)
	if !ok || d.Info().Backend != Backend.Name() {
		return nil, errors.ErrUnsupported
	}
	driver, err := loadDriver()
	if err != nil {
		return nil, err
	}
	calls, err := loadExports()
	return &Exporter{driver, calls, C.CUcontext(opened.Handle())}, err
}

func (x *Exporter) inContext(step string, call func() C.CUresult) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := x.driver.Check("cuCtxPushCurrent", int(C.push(x.calls, x.context))); err != nil {
		return err
	}
	defer C.pop(x.calls)
	return x.driver.Check(step, int(call()))
}

// UUID is the device's identity in all of NVIDIA's APIs.
func (x *Exporter) UUID() (uuid [16]byte, err error) {
	err = x.inContext("cuDeviceGetUuid", func() C.CUresult { return C.identify(x.calls, (*C.CUuuid)(unsafe.Pointer(&uuid))) })
	return uuid, err
}

// Alloc returns at least size bytes.
func (x *Exporter) Alloc(size int) (Export, error) {
	e := C.exported{size: C.size_t(size)}
	err := x.inContext(fmt.Sprintf("exporting %d bytes", size), func() C.CUresult { return C.create(x.calls, &e) })
	return Export{*(*unsafe.Pointer)(unsafe.Pointer(&e.address)), int(e.size), int(e.descriptor), e}, err
}

// Synchronize waits for the work of every stream, the host program's too.
func (x *Exporter) Synchronize() error {
	return x.inContext("cuCtxSynchronize", func() C.CUresult { return C.synchronize(x.calls) })
}

// Free waits for the device, and ends CUDA's use of the memory. It leaves the descriptor alone.
func (x *Exporter) Free(e Export) error {
	return x.inContext("cuCtxSynchronize", func() C.CUresult {
		defer C.unmap(x.calls, &e.c)
		return C.synchronize(x.calls)
	})
}
