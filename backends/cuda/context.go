package cuda

/*
#include "queries.h"

static CUresult get_context(const cuda_queries *q, CUcontext *context) { return q->cuCtxGetCurrent(context); }
static CUresult get_device(const cuda_queries *q, CUdevice *d) { return q->cuCtxGetDevice(d); }
static CUresult retain(const cuda_queries *q, CUcontext *context, CUdevice d) {
  return q->cuDevicePrimaryCtxRetain(context, d);
}
static CUresult get_id(cuda_get_id get, CUcontext context, unsigned long long *id) {
  return get ? get(context, id) : 0;
}

// Only retaining a primary context gives its handle, and that starts it. So one that is active is not asked, and the
// wrong one is released again.
static int is_idle_primary(const cuda_queries *q, CUcontext context, int index) {
  CUdevice d;
  CUcontext primary;
  unsigned flags;
  int is_active;
  if (q->cuDeviceGet(&d, index) || q->cuDevicePrimaryCtxGetState(d, &flags, &is_active) || is_active) return 0;
  if (q->cuDevicePrimaryCtxRetain(&primary, d)) return 0;
  if (primary != context) q->cuDevicePrimaryCtxRelease_v2(d);
  return primary == context;
}
*/
import "C"

import "ceedgo/backends/internal/gpu"

// Selected implements device.Selector. The runtime's cudaSetDevice makes that device's primary context current.
func (backend) Selected() (int, error) {
	d, err := loadDriver()
	if err != nil {
		return 0, err
	}
	// Asking for the device of no context is an error, which compute-sanitizer would report in every program.
	var context C.CUcontext
	if err := d.Check("cuCtxGetCurrent", int(C.get_context(d.queries, &context))); err != nil || context == 0 {
		return 0, err
	}
	var index C.CUdevice
	if status := C.get_device(d.queries, &index); status != C.CUDA_DESTROYED_CONTEXT {
		return int(index), d.Check("cuCtxGetDevice", int(status))
	}
	// cuda.h gives that status also for "a primary context which has not yet been initialized", which is what
	// cudaDeviceReset leaves current, and CUDA 11's cudaSetDevice.
	for index := range d.count {
		if C.is_idle_primary(d.queries, context, C.int(index)) != 0 {
			return index, nil
		}
	}
	return 0, nil
}

// primaryContext retains it each time, since cudaDeviceReset destroys it whoever holds it, and only a retain starts it
// again. It may then have its old handle, but has a new ID from CUDA 12 on.
func (d *driver) primaryContext(handle C.CUdevice) (gpu.Context, error) {
	var context C.CUcontext
	if err := d.Check("cuDevicePrimaryCtxRetain", int(C.retain(d.queries, &context, handle))); err != nil {
		return gpu.Context{}, err
	}
	var id C.ulonglong
	err := d.Check("cuCtxGetId", int(C.get_id(d.getID, context, &id)))
	return gpu.Context{Handle: uintptr(context), ID: uint64(id)}, err
}
