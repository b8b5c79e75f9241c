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
  CUmemAllocationProp properties = {CUDA_ALLOCATION_TYPE_PINNED, CUDA_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                    {CUDA_LOCATION_TYPE_DEVICE, 0}, NULL, {0}};
  CUmemGenericAllocationHandle handle;
  size_t grain;
  CUresult status = x->cuCtxGetDevice(&properties.location.id);
  if (!status) status = x->cuMemGetAllocationGranularity(&grain, &properties, CUDA_ALLOC_GRANULARITY_MINIMUM);
  if (status) return status;
  e->size = (e->size + grain - 1) / grain * grain;
  if ((status = x->cuMemCreate(&handle, e->size, &properties, 0))) return status;
  if (!(status = x->cuMemAddressReserve(&e->address, e->size, 0, 0, 0))) {
    const CUmemAccessDesc access = {properties.location, CUDA_ACCESS_FLAGS_PROT_READWRITE};
    status = x->cuMemMap(e->address, e->size, 0, handle, 0);
    if (!status) status = x->cuMemSetAccess(e->address, e->size, &access, 1);
    if (!status)
      status = x->cuMemExportToShareableHandle(&e->descriptor, handle, CUDA_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0);
    if (status) unmap(x, e);
  }
  x->cuMemRelease(handle); // The mapping keeps the memory.
  return status;
}
*/
import "C"

import (
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"ceedgo/backends/internal/dl"
	"ceedgo/backends/internal/gpu"
	"ceedgo/internal/device"
)

// An exporter is a device.Exporter.
type exporter struct {
	*gpu.Device
	driver *driver
}

var loadExports = sync.OnceValues(func() (*C.cuda_exports, error) {
	library, err := dl.Open("the CUDA driver", "libcuda.so.1")
	if err != nil {
		return nil, err
	}
	calls := new(C.cuda_exports)
	return calls, library.Bind(calls, nil)
})

func (x exporter) inContext(step string, call func(*C.cuda_exports) C.CUresult) error {
	calls, err := loadExports()
	if err != nil {
		return err
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := x.driver.Check("cuCtxPushCurrent", int(C.push(calls, C.CUcontext(x.Handle())))); err != nil {
		return err
	}
	defer C.pop(calls)
	return x.driver.Check(step, int(call(calls)))
}

func (x exporter) UUID() (uuid [16]byte, err error) {
	err = x.inContext("cuDeviceGetUuid", func(calls *C.cuda_exports) C.CUresult {
		return C.identify(calls, (*C.CUuuid)(unsafe.Pointer(&uuid)))
	})
	return uuid, err
}

func (x exporter) Export(size int) (device.Export, error) {
	e := C.exported{size: C.size_t(size)}
	err := x.inContext(fmt.Sprintf("exporting %d bytes", size), func(calls *C.cuda_exports) C.CUresult {
		return C.create(calls, &e)
	})
	free := func() error {
		return x.inContext("cuCtxSynchronize", func(calls *C.cuda_exports) C.CUresult {
			defer C.unmap(calls, &e)
			return C.synchronize(calls)
		})
	}
	address := *(*unsafe.Pointer)(unsafe.Pointer(&e.address))
	return device.Export{Address: address, Size: int(e.size), Descriptor: int(e.descriptor), Free: free}, err
}

func (x exporter) SynchronizeAll() error {
	return x.inContext("cuCtxSynchronize", func(calls *C.cuda_exports) C.CUresult { return C.synchronize(calls) })
}
