package clapi

// #include "api.h"
import "C"

import (
	"unsafe"

	"ceedgo/internal/cl"
	"ceedgo/internal/device/icd"
	"ceedgo/libceedgo/refusal"
)

// createContext tells the callback of a failure too, though there is no context.
func createContext(properties *C.const_intptr, callback C.error_callback, data unsafe.Pointer, errcode *C.cl_int,
	choose func() []*cl.Device) C.cl_context {
	listener := icd.Listener{Function: unsafe.Pointer(callback), Data: data}
	return contexts.create(nil, errcode, func() (*cl.Context, error) {
		checkCallback(listener.Function, data)
		ownPlatform()
		context, err := cl.NewContext(propertyList(unsafe.Pointer(properties)), choose(), listener)
		if err != nil {
			listener.Tell(exportName() + ": " + err.Error())
		}
		return context, err
	})
}

//export clCreateContext
func clCreateContext(properties *C.const_intptr, numDevices C.cl_uint, list *C.const_device, callback C.error_callback,
	data unsafe.Pointer, errcode *C.cl_int) C.cl_context {
	return createContext(properties, callback, data, errcode, func() []*cl.Device {
		return devices.nonEmptyList(unsafe.Pointer(list), numDevices, "devices")
	})
}

//export clCreateContextFromType
func clCreateContextFromType(properties *C.const_intptr, kinds C.cl_device_type, callback C.error_callback,
	data unsafe.Pointer, errcode *C.cl_int) C.cl_context {
	return createContext(properties, callback, data, errcode, func() []*cl.Device {
		return refusal.Must(ownPlatform().DevicesOfType(uint64(kinds)))
	})
}

//export clRetainContext
func clRetainContext(context C.cl_context) C.cl_int { return contexts.retain(context) }

//export clReleaseContext
func clReleaseContext(context C.cl_context) C.cl_int { return contexts.release(context) }

//export clGetContextInfo
func clGetContextInfo(context C.cl_context, param C.cl_context_info, size C.size_t, value unsafe.Pointer,
	needed *C.size_t) C.cl_int {
	return contexts.info(context, param, reply{size, value, needed})
}

//export clSetContextDestructorCallback
func clSetContextDestructorCallback(context C.cl_context, callback C.context_callback, data unsafe.Pointer) C.cl_int {
	return contexts.call(context, func(c *cl.Context) error {
		c.OnDestroy(destructor(unsafe.Pointer(callback), c.Handle(), data))
		return nil
	})
}

//export clCreateCommandQueue
func clCreateCommandQueue(context C.cl_context, device C.cl_device_id, properties C.cl_command_queue_properties,
	errcode *C.cl_int) C.cl_command_queue {
	return queues.createIn(context, errcode, func(c *cl.Context) (*cl.Queue, error) {
		return c.NewQueue(devices.get(device, "device"), uint64(properties))
	})
}

//export clCreateCommandQueueWithProperties
func clCreateCommandQueueWithProperties(context C.cl_context, device C.cl_device_id, properties *C.const_properties,
	errcode *C.cl_int) C.cl_command_queue {
	return queues.createIn(context, errcode, func(c *cl.Context) (*cl.Queue, error) {
		return c.NewQueueWithProperties(devices.get(device, "device"), propertyList(unsafe.Pointer(properties)))
	})
}

//export clRetainCommandQueue
func clRetainCommandQueue(queue C.cl_command_queue) C.cl_int { return queues.retain(queue) }

//export clReleaseCommandQueue
func clReleaseCommandQueue(queue C.cl_command_queue) C.cl_int { return queues.release(queue) }

//export clGetCommandQueueInfo
func clGetCommandQueueInfo(queue C.cl_command_queue, param C.cl_command_queue_info, size C.size_t, value unsafe.Pointer,
	needed *C.size_t) C.cl_int {
	return queues.info(queue, param, reply{size, value, needed})
}

//export clFlush
func clFlush(queue C.cl_command_queue) C.cl_int { return queues.call(queue, (*cl.Queue).Flush) }

//export clFinish
func clFinish(queue C.cl_command_queue) C.cl_int { return queues.call(queue, (*cl.Queue).Finish) }
