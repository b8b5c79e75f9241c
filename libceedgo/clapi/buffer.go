package clapi

// #include "api.h"
import "C"

import (
	"unsafe"

	"ceedgo/internal/cl"
	"ceedgo/internal/device/icd"
)

func point(p *C.const_size, argument string) icd.Point {
	if p == nil {
		refuse(icd.INVALID_VALUE, "%s is NULL", argument)
	}
	return *(*icd.Point)(unsafe.Pointer(p))
}

func pitch(row, slice C.size_t) icd.Pitch { return icd.Pitch{Row: int(row), Slice: int(slice)} }

func window(origin *C.const_size, argument string, row, slice C.size_t) icd.Window {
	return icd.Window{Origin: point(origin, argument), Pitch: pitch(row, slice)}
}

//export clCreateBuffer
func clCreateBuffer(context C.cl_context, flags C.cl_mem_flags, size C.size_t, host unsafe.Pointer,
	errcode *C.cl_int) C.cl_mem {
	return mems.createIn(context, errcode, func(c *cl.Context) (*cl.Mem, error) {
		return c.NewBuffer(nil, uint64(flags), int(size), host)
	})
}

//export clCreateBufferWithProperties
func clCreateBufferWithProperties(context C.cl_context, properties *C.const_properties, flags C.cl_mem_flags,
	size C.size_t, host unsafe.Pointer, errcode *C.cl_int) C.cl_mem {
	return mems.createIn(context, errcode, func(c *cl.Context) (*cl.Mem, error) {
		return c.NewBuffer(propertyList(unsafe.Pointer(properties)), uint64(flags), int(size), host)
	})
}

//export clCreateSubBuffer
func clCreateSubBuffer(buffer C.cl_mem, flags C.cl_mem_flags, how C.cl_buffer_create_type, info *C.const_void,
	errcode *C.cl_int) C.cl_mem {
	return mems.create(address(buffer), errcode, func() (*cl.Mem, error) {
		parent := mems.get(buffer, "buffer")
		require(how == icd.BUFFER_CREATE_TYPE_REGION, "buffer_create_type is not CL_BUFFER_CREATE_TYPE_REGION")
		require(info != nil, "buffer_create_info is NULL")
		region := (*C.cl_buffer_region)(unsafe.Pointer(info))
		return parent.SubBuffer(uint64(flags), int(region.origin), int(region.size))
	})
}

//export clRetainMemObject
func clRetainMemObject(mem C.cl_mem) C.cl_int { return mems.retain(mem) }

//export clReleaseMemObject
func clReleaseMemObject(mem C.cl_mem) C.cl_int { return mems.release(mem) }

//export clGetMemObjectInfo
func clGetMemObjectInfo(mem C.cl_mem, param C.cl_mem_info, size C.size_t, value unsafe.Pointer,
	needed *C.size_t) C.cl_int {
	return mems.info(mem, param, reply{size, value, needed})
}

//export clSetMemObjectDestructorCallback
func clSetMemObjectDestructorCallback(mem C.cl_mem, callback C.mem_callback, data unsafe.Pointer) C.cl_int {
	return mems.call(mem, func(m *cl.Mem) error {
		m.OnDestroy(destructor(unsafe.Pointer(callback), m.Handle(), data))
		return nil
	})
}

//export goEnqueueReadBuffer
func goEnqueueReadBuffer(later *C.handoff, queue C.cl_command_queue, buffer C.cl_mem, blocking C.cl_bool,
	offset, size C.size_t, host unsafe.Pointer, numWaits C.cl_uint, waits *C.const_event, event *C.cl_event) C.cl_int {
	return order{queue, blocking, numWaits, waits, event}.enqueueOrHandOff(later, func(c cl.Command) error {
		return c.ReadBuffer(mems.get(buffer, "buffer"), int(offset), int(size), host)
	})
}

//export goEnqueueWriteBuffer
func goEnqueueWriteBuffer(later *C.handoff, queue C.cl_command_queue, buffer C.cl_mem, blocking C.cl_bool,
	offset, size C.size_t, host *C.const_void, numWaits C.cl_uint, waits *C.const_event, event *C.cl_event) C.cl_int {
	return order{queue, blocking, numWaits, waits, event}.enqueueOrHandOff(later, func(c cl.Command) error {
		return c.WriteBuffer(mems.get(buffer, "buffer"), int(offset), int(size), unsafe.Pointer(host))
	})
}

//export goEnqueueCopyBuffer
func goEnqueueCopyBuffer(later *C.handoff, queue C.cl_command_queue, src, dst C.cl_mem,
	srcOffset, dstOffset, size C.size_t, numWaits C.cl_uint, waits *C.const_event, event *C.cl_event) C.cl_int {
	return order{queue, C.CL_FALSE, numWaits, waits, event}.enqueueOrHandOff(later, func(c cl.Command) error {
		return c.CopyBuffer(mems.get(src, "src_buffer"), mems.get(dst, "dst_buffer"), int(srcOffset), int(dstOffset),
			int(size))
	})
}

//export goEnqueueFillBuffer
func goEnqueueFillBuffer(later *C.handoff, queue C.cl_command_queue, buffer C.cl_mem, pattern *C.const_void,
	patternSize, offset, size C.size_t, numWaits C.cl_uint, waits *C.const_event, event *C.cl_event) C.cl_int {
	return order{queue, C.CL_FALSE, numWaits, waits, event}.enqueueOrHandOff(later, func(c cl.Command) error {
		return c.FillBuffer(mems.get(buffer, "buffer"), unsafe.Pointer(pattern), int(patternSize), int(offset),
			int(size))
	})
}

//export clEnqueueReadBufferRect
func clEnqueueReadBufferRect(queue C.cl_command_queue, buffer C.cl_mem, blocking C.cl_bool,
	origin, hostOrigin, region *C.const_size, row, slice, hostRow, hostSlice C.size_t, host unsafe.Pointer,
	numWaits C.cl_uint, waits *C.const_event, event *C.cl_event) C.cl_int {
	return order{queue, blocking, numWaits, waits, event}.enqueue(func(c cl.Command) error {
		return c.ReadBufferRect(mems.get(buffer, "buffer"), window(origin, "buffer_origin", row, slice),
			window(hostOrigin, "host_origin", hostRow, hostSlice), point(region, "region"), host)
	})
}

//export clEnqueueWriteBufferRect
func clEnqueueWriteBufferRect(queue C.cl_command_queue, buffer C.cl_mem, blocking C.cl_bool,
	origin, hostOrigin, region *C.const_size, row, slice, hostRow, hostSlice C.size_t, host *C.const_void,
	numWaits C.cl_uint, waits *C.const_event, event *C.cl_event) C.cl_int {
	return order{queue, blocking, numWaits, waits, event}.enqueue(func(c cl.Command) error {
		return c.WriteBufferRect(mems.get(buffer, "buffer"), window(origin, "buffer_origin", row, slice),
			window(hostOrigin, "host_origin", hostRow, hostSlice), point(region, "region"), unsafe.Pointer(host))
	})
}

//export clEnqueueCopyBufferRect
func clEnqueueCopyBufferRect(queue C.cl_command_queue, src, dst C.cl_mem, srcOrigin, dstOrigin, region *C.const_size,
	srcRow, srcSlice, dstRow, dstSlice C.size_t, numWaits C.cl_uint, waits *C.const_event, event *C.cl_event) C.cl_int {
	return order{queue, C.CL_FALSE, numWaits, waits, event}.enqueue(func(c cl.Command) error {
		return c.CopyBufferRect(mems.get(src, "src_buffer"), mems.get(dst, "dst_buffer"),
			window(srcOrigin, "src_origin", srcRow, srcSlice),
			window(dstOrigin, "dst_origin", dstRow, dstSlice), point(region, "region"))
	})
}

//export clEnqueueMapBuffer
func clEnqueueMapBuffer(queue C.cl_command_queue, buffer C.cl_mem, blocking C.cl_bool, flags C.cl_map_flags,
	offset, size C.size_t, numWaits C.cl_uint, waits *C.const_event, event *C.cl_event,
	errcode *C.cl_int) (mapped unsafe.Pointer) {
	set(errcode, order{queue, blocking, numWaits, waits, event}.enqueue(func(c cl.Command) (err error) {
		mapped, err = c.MapBuffer(mems.get(buffer, "buffer"), uint64(flags), int(offset), int(size))
		return err
	}))
	return mapped
}

//export clEnqueueUnmapMemObject
func clEnqueueUnmapMemObject(queue C.cl_command_queue, mem C.cl_mem, mapped unsafe.Pointer, numWaits C.cl_uint,
	waits *C.const_event, event *C.cl_event) C.cl_int {
	return order{queue, C.CL_FALSE, numWaits, waits, event}.enqueue(func(c cl.Command) error {
		return c.Unmap(mems.get(mem, "memobj"), mapped)
	})
}

//export clEnqueueMigrateMemObjects
func clEnqueueMigrateMemObjects(queue C.cl_command_queue, count C.cl_uint, list *C.const_mem,
	flags C.cl_mem_migration_flags, numWaits C.cl_uint, waits *C.const_event, event *C.cl_event) C.cl_int {
	return order{queue, C.CL_FALSE, numWaits, waits, event}.enqueue(func(c cl.Command) error {
		return c.Migrate(mems.nonEmptyList(unsafe.Pointer(list), count, "mem_objects"), uint64(flags))
	})
}
