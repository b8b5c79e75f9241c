package icd

// #include "calls.h"
import "C"

import "unsafe"

// A Queue is a vendor's cl_command_queue.
type Queue struct{ id C.cl_command_queue }

// NewQueue is clCreateCommandQueue, which drivers of every version have.
func (c Context) NewQueue(device Device, properties uint64) (Queue, error) {
	var status C.cl_int
	id := C.vendor_clCreateCommandQueue(c.id, device.id, C.cl_command_queue_properties(properties), &status)
	return Queue{id}, check(status)
}

// Info is clGetCommandQueueInfo.
func (q Queue) Info(param uint32) ([]byte, error) {
	return query(func(size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cl_int {
		return C.vendor_clGetCommandQueueInfo(q.id, C.cl_uint(param), size, value, needed)
	})
}

// Flush is clFlush.
func (q Queue) Flush() error { return check(C.vendor_clFlush(q.id)) }

// Finish is clFinish.
func (q Queue) Finish() error { return check(C.vendor_clFinish(q.id)) }

// Release drops a reference.
func (q Queue) Release() { C.vendor_clReleaseCommandQueue(q.id) }

// An Event is a vendor's cl_event.
type Event struct{ id C.cl_event }

// Wait is clWaitForEvents.
func (e Event) Wait() error { return check(C.vendor_clWaitForEvents(1, &e.id)) }

// Status is the execution status: from QUEUED down to COMPLETE, or a negative error code.
func (e Event) Status() (int32, error) {
	var status int32
	err := check(C.vendor_clGetEventInfo(e.id, EVENT_COMMAND_EXECUTION_STATUS, 4, unsafe.Pointer(&status), nil))
	return status, err
}

// Time is clGetEventProfilingInfo, in nanoseconds.
func (e Event) Time(param uint32) (uint64, error) {
	var time uint64
	err := check(C.vendor_clGetEventProfilingInfo(e.id, C.cl_uint(param), 8, unsafe.Pointer(&time), nil))
	return time, err
}

// Retain adds a reference, unless the event is zero.
func (e Event) Retain() {
	if e.id != nil {
		C.vendor_clRetainEvent(e.id)
	}
}

// Release drops a reference, unless the event is zero.
func (e Event) Release() {
	if e.id != nil {
		C.vendor_clReleaseEvent(e.id)
	}
}
