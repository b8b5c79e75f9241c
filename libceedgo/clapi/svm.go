package clapi

// #include "api.h"
import "C"

import (
	"unsafe"

	"ceedgo/internal/cl"
)

//export clSVMAlloc
func clSVMAlloc(context C.cl_context, flags C.cl_svm_mem_flags, size C.size_t, alignment C.cl_uint) (p unsafe.Pointer) {
	contexts.call(context, func(c *cl.Context) (err error) {
		p, err = c.AllocSVM(uint64(flags), int(size), int(alignment))
		return err
	})
	return p
}

//export clSVMFree
func clSVMFree(context C.cl_context, p unsafe.Pointer) {
	contexts.call(context, func(c *cl.Context) error { return c.FreeSVM(p) })
}

//export clEnqueueSVMFree
func clEnqueueSVMFree(queue C.cl_command_queue, count C.cl_uint, pointers *unsafe.Pointer, callback C.svm_callback,
	data unsafe.Pointer, numWaits C.cl_uint, waits *C.const_event, event *C.cl_event) C.cl_int {
	return order{queue, C.CL_FALSE, numWaits, waits, event}.enqueue(func(c cl.Command) error {
		require((pointers == nil) == (count == 0), "svm_pointers is NULL and num_svm_pointers is not 0, or the reverse")
		var free func([]unsafe.Pointer)
		if callback != nil {
			free = func(copied []unsafe.Pointer) { C.call_svm(callback, queue, count, unsafe.SliceData(copied), data) }
		}
		return c.FreeSVM(unsafe.Slice(pointers, count), free)
	})
}

//export clEnqueueSVMMemcpy
func clEnqueueSVMMemcpy(queue C.cl_command_queue, blocking C.cl_bool, dst unsafe.Pointer, src *C.const_void,
	size C.size_t, numWaits C.cl_uint, waits *C.const_event, event *C.cl_event) C.cl_int {
	return order{queue, blocking, numWaits, waits, event}.enqueue(func(c cl.Command) error {
		return c.CopySVM(dst, unsafe.Pointer(src), int(size))
	})
}

//export clEnqueueSVMMemFill
func clEnqueueSVMMemFill(queue C.cl_command_queue, p unsafe.Pointer, pattern *C.const_void, patternSize, size C.size_t,
	numWaits C.cl_uint, waits *C.const_event, event *C.cl_event) C.cl_int {
	return order{queue, C.CL_FALSE, numWaits, waits, event}.enqueue(func(c cl.Command) error {
		return c.FillSVM(p, unsafe.Pointer(pattern), int(patternSize), int(size))
	})
}

//export clEnqueueSVMMap
func clEnqueueSVMMap(queue C.cl_command_queue, blocking C.cl_bool, flags C.cl_map_flags, p unsafe.Pointer,
	size C.size_t, numWaits C.cl_uint, waits *C.const_event, event *C.cl_event) C.cl_int {
	return order{queue, blocking, numWaits, waits, event}.enqueue(func(c cl.Command) error {
		return c.MapSVM(p, uint64(flags), int(size))
	})
}

//export clEnqueueSVMUnmap
func clEnqueueSVMUnmap(queue C.cl_command_queue, p unsafe.Pointer, numWaits C.cl_uint, waits *C.const_event,
	event *C.cl_event) C.cl_int {
	return order{queue, C.CL_FALSE, numWaits, waits, event}.enqueue(func(c cl.Command) error { return c.UnmapSVM(p) })
}

//export clEnqueueSVMMigrateMem
func clEnqueueSVMMigrateMem(queue C.cl_command_queue, count C.cl_uint, pointers *C.const_address, sizes *C.const_size,
	flags C.cl_mem_migration_flags, numWaits C.cl_uint, waits *C.const_event, event *C.cl_event) C.cl_int {
	return order{queue, C.CL_FALSE, numWaits, waits, event}.enqueue(func(c cl.Command) error {
		require(pointers != nil && count != 0, "svm_pointers is NULL, or num_svm_pointers is 0")
		return c.MigrateSVM(view[unsafe.Pointer](unsafe.Pointer(pointers), int(count)),
			view[int](unsafe.Pointer(sizes), int(count)),
			uint64(flags))
	})
}
