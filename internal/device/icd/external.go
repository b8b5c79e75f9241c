package icd

/*
#include "calls.h"

static cl_int call_external(void *function, cl_command_queue queue, cl_mem mem) {
  return ((clEnqueueAcquireExternalMemObjectsKHR_fn)function)(queue, 1, &mem, 0, NULL, NULL);
}
*/
import "C"

// DeviceUUID is the query of cl_khr_device_uuid.
const DeviceUUID = C.CL_DEVICE_UUID_KHR

// ImportBuffer makes a buffer over memory that another API exported as a file descriptor. The device needs
// cl_khr_external_memory_opaque_fd. On success the descriptor is the driver's.
func (c Context) ImportBuffer(d Device, size, descriptor int) (Mem, error) {
	const deviceList = 0x2051 // The headers have renamed it.
	var status C.cl_int
	properties := []uint64{C.CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR, uint64(descriptor), deviceList, Value[uint64](Bytes(d), nil), 0, 0}
	id := C.vendor_clCreateBufferWithProperties(c.id, first[C.cl_mem_properties](properties), MEM_READ_WRITE, C.size_t(size), nil, &status)
	return Mem{id}, check(status)
}

// AcquireExternal enqueues the start of OpenCL's use of an imported buffer.
func (p Platform) AcquireExternal(q Queue, m Mem) error {
	return p.callExternal("clEnqueueAcquireExternalMemObjectsKHR", q, m)
}

// ReleaseExternal enqueues the end of it.
func (p Platform) ReleaseExternal(q Queue, m Mem) error {
	return p.callExternal("clEnqueueReleaseExternalMemObjectsKHR", q, m)
}

func (p Platform) callExternal(name string, q Queue, m Mem) error {
	function := p.ExtensionFunction(name)
	if function == nil {
		return INVALID_OPERATION
	}
	return check(C.call_external(function, q.id, m.id))
}
