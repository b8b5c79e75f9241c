package clapi

// #include "api.h"
import "C"

import (
	"strings"
	"unsafe"

	"ceedgo/internal/cl"
	"ceedgo/internal/device/icd"
)

// These are the entry points of optional features that the platform does not advertise.

func absent(feature string) error {
	return cl.Refuse(icd.INVALID_OPERATION, "the platform has no %s", feature)
}

//export goRefuseGraphics
func goRefuseGraphics(function *C.const_char, subject unsafe.Pointer) C.cl_int {
	name, status := text(function), icd.INVALID_CONTEXT
	switch {
	case name == "clGetGLContextInfoKHR":
		status = icd.INVALID_OPERATION
	case strings.HasPrefix(name, "clGetGL"):
		status = icd.INVALID_GL_OBJECT
	}
	return report(name, subject, cl.Refuse(status, "the platform shares nothing with GL or EGL"))
}

//export clCreatePipe
func clCreatePipe(context C.cl_context, flags C.cl_mem_flags, packetSize, maxPackets C.cl_uint,
	properties *C.const_intptr, errcode *C.cl_int) C.cl_mem {
	return mems.createIn(context, errcode, func(*cl.Context) (*cl.Mem, error) { return nil, absent("pipes") })
}

//export clGetPipeInfo
func clGetPipeInfo(pipe C.cl_mem, param C.cl_pipe_info, size C.size_t, value unsafe.Pointer,
	needed *C.size_t) C.cl_int {
	return mems.call(pipe, func(*cl.Mem) error { return cl.Refuse(icd.INVALID_MEM_OBJECT, "pipe is not one") })
}

//export clSetDefaultDeviceCommandQueue
func clSetDefaultDeviceCommandQueue(context C.cl_context, device C.cl_device_id, queue C.cl_command_queue) C.cl_int {
	return contexts.call(context, func(*cl.Context) error { return absent("queues on the device") })
}

//export clSetCommandQueueProperty
func clSetCommandQueueProperty(queue C.cl_command_queue, properties C.cl_command_queue_properties, enable C.cl_bool,
	old *C.cl_command_queue_properties) C.cl_int {
	return queues.call(queue, func(*cl.Queue) error {
		return absent("way to change a queue, which OpenCL 1.1 removed")
	})
}

//export clGetDeviceAndHostTimer
func clGetDeviceAndHostTimer(device C.cl_device_id, deviceTime, hostTime *C.cl_ulong) C.cl_int {
	return devices.call(device, func(*cl.Device) error { return absent("clock in common with the host") })
}

//export clGetHostTimer
func clGetHostTimer(device C.cl_device_id, hostTime *C.cl_ulong) C.cl_int {
	return devices.call(device, func(*cl.Device) error { return absent("clock in common with the host") })
}

//export clSetProgramReleaseCallback
func clSetProgramReleaseCallback(program C.cl_program, callback C.program_callback, data unsafe.Pointer) C.cl_int {
	return programs.call(program, func(*cl.Program) error { return absent("destructors at program scope") })
}

//export clCreateSubDevicesEXT
func clCreateSubDevicesEXT(device C.cl_device_id, properties *C.const_properties, capacity C.cl_uint,
	out *C.cl_device_id, total *C.cl_uint) C.cl_int {
	return devices.call(device, func(*cl.Device) error {
		return absent("cl_ext_device_fission; use clCreateSubDevices")
	})
}
