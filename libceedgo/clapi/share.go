package clapi

// #include "api.h"
import "C"

import (
	"unsafe"

	"ceedgo/internal/cl"
	"ceedgo/internal/device"
	"ceedgo/internal/device/icd"
	"ceedgo/internal/fem"
	"ceedgo/libceedgo/boundary"
)

// These are the calls of ceedgo.h. share.c has their wrappers.

//export goCeedgoCreateSharedBuffer
func goCeedgoCreateSharedBuffer(queue C.cl_command_queue, ceed unsafe.Pointer, size C.size_t,
	errcode *C.cl_int) C.cl_mem {
	return mems.create(address(queue), errcode, func() (*cl.Mem, error) {
		q := queues.get(queue, "queue")
		found, _ := boundary.Lookup(ceed)
		c, ok := found.(*fem.Ceed)
		if !ok {
			return nil, cl.Refuse(icd.INVALID_VALUE, "ceed %p is not a live Ceed", ceed)
		}
		var other device.Device
		if engineQueue := c.Engine.Queue(); engineQueue != nil {
			other = engineQueue.Device
		}
		return q.NewSharedBuffer(other, int(size))
	})
}

//export goCeedgoGetSharedPointer
func goCeedgoGetSharedPointer(buffer C.cl_mem, onDevice *bool, pointer *unsafe.Pointer) C.cl_int {
	return mems.call(buffer, func(m *cl.Mem) (err error) {
		require(pointer != nil, "pointer is NULL")
		*pointer, *onDevice, err = m.SharedPointer()
		return err
	})
}

//export goCeedgoHandOver
func goCeedgoHandOver(queue C.cl_command_queue, count C.cl_uint, buffers *C.const_mem) C.cl_int {
	return queues.call(queue, func(q *cl.Queue) error {
		return q.HandOver(mems.list(unsafe.Pointer(buffers), count, "buffers"))
	})
}

//export goCeedgoTakeBack
func goCeedgoTakeBack(queue C.cl_command_queue, count C.cl_uint, buffers *C.const_mem) C.cl_int {
	return queues.call(queue, func(q *cl.Queue) error {
		return q.TakeBack(mems.list(unsafe.Pointer(buffers), count, "buffers"))
	})
}
