package icd

/*
#include "calls.h"

static cl_int call_external(void *function, cl_command_queue queue, cl_mem mem, cl_uint num_waits,
                            const cl_event *waits, cl_event *done) {
  // The calls that acquire and release external memory have the signature of those for GL.
  return ((__typeof__(clEnqueueAcquireGLObjects) *)function)(queue, 1, &mem, num_waits, waits, done);
}
*/
import "C"

import "unsafe"

// DeviceUUID is the query of cl_khr_device_uuid.
const DeviceUUID = C.CL_DEVICE_UUID_KHR

// The kinds of command that start and end OpenCL's use of an imported buffer.
const (
	CommandAcquireExternal = C.CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR
	CommandReleaseExternal = C.CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR
)

// ImportBuffer makes a buffer over memory that another API exported as a file descriptor. The device needs
// cl_khr_external_memory_opaque_fd. On success the descriptor is the driver's.
func (c Context) ImportBuffer(d Device, size, descriptor int) (Mem, error) {
	const deviceList = 0x2051 // The headers have renamed it.
	var status C.cl_int
	properties := []uint64{C.CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR, uint64(descriptor), deviceList,
		Value[uint64](Bytes(d), nil), 0, 0}
	id := C.vendor_clCreateBufferWithProperties(c.id, first[C.cl_mem_properties](properties), MEM_READ_WRITE,
		C.size_t(size), nil, &status)
	return Mem{id}, check(status)
}

func (c *Command) callExternal(done *C.cl_event) C.cl_int {
	name := "clEnqueueAcquireExternalMemObjectsKHR"
	if c.Kind == CommandReleaseExternal {
		name = "clEnqueueReleaseExternalMemObjectsKHR"
	}
	var function unsafe.Pointer
	if d := Value[Device](c.Queue.Info(QUEUE_DEVICE)); d != (Device{}) {
		function = Value[Platform](d.Info(DEVICE_PLATFORM)).ExtensionFunction(name)
	}
	if function == nil {
		return C.CL_INVALID_OPERATION
	}
	return C.call_external(function, c.Queue.id, c.Mems[0].id, count(c.After), first[C.cl_event](c.After), done)
}
