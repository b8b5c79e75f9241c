package clapi

// #include "api.h"
import "C"

import (
	"errors"
	"unsafe"

	"ceedgo/internal/cl"
	"ceedgo/internal/device/icd"
	"ceedgo/libceedgo/boundary"
	"ceedgo/libceedgo/refusal"
)

//export clCreateKernel
func clCreateKernel(program C.cl_program, name *C.const_char, errcode *C.cl_int) C.cl_kernel {
	return kernels.create(address(program), errcode, func() (*cl.Kernel, error) {
		p := programs.get(program, "program")
		require(name != nil, "kernel_name is NULL")
		return p.NewKernel(text(name))
	})
}

//export clCreateKernelsInProgram
func clCreateKernelsInProgram(program C.cl_program, capacity C.cl_uint, out *C.cl_kernel, total *C.cl_uint) C.cl_int {
	return programs.call(program, func(p *cl.Program) error {
		names := refusal.Must(p.KernelNames())
		if out != nil {
			if int(capacity) < len(names) {
				return cl.Refuse(icd.INVALID_VALUE, "num_kernels is %d, and the program has %d", capacity, len(names))
			}
			kernels.publishAll(refusal.Must(p.NewKernels(names)), out)
		}
		set(total, C.cl_uint(len(names)))
		return nil
	})
}

//export clCloneKernel
func clCloneKernel(kernel C.cl_kernel, errcode *C.cl_int) C.cl_kernel {
	return kernels.create(address(kernel), errcode, func() (*cl.Kernel, error) {
		return kernels.get(kernel, "source_kernel").Clone()
	})
}

//export clRetainKernel
func clRetainKernel(kernel C.cl_kernel) C.cl_int { return kernels.retain(kernel) }

//export clReleaseKernel
func clReleaseKernel(kernel C.cl_kernel) C.cl_int { return kernels.release(kernel) }

func resolve(value uintptr) (object any, isHandle bool) {
	object, err := boundary.Lookup(address(value))
	return object, err == nil || errors.Is(err, boundary.ErrDestroyed)
}

//export clSetKernelArg
func clSetKernelArg(kernel C.cl_kernel, index C.cl_uint, size C.size_t, value *C.const_void) C.cl_int {
	return kernels.call(kernel, func(k *cl.Kernel) error {
		return k.SetArg(int(index), int(size), unsafe.Pointer(value), resolve)
	})
}

//export clSetKernelArgSVMPointer
func clSetKernelArgSVMPointer(kernel C.cl_kernel, index C.cl_uint, p *C.const_void) C.cl_int {
	return kernels.call(kernel, func(k *cl.Kernel) error { return k.SetArgSVM(int(index), unsafe.Pointer(p)) })
}

//export clSetKernelExecInfo
func clSetKernelExecInfo(kernel C.cl_kernel, param C.cl_kernel_exec_info, size C.size_t, value *C.const_void) C.cl_int {
	return kernels.call(kernel, func(k *cl.Kernel) error {
		require(value != nil || size == 0, "param_value is NULL")
		return k.SetExecInfo(uint32(param), view[byte](unsafe.Pointer(value), int(size)))
	})
}

//export clGetKernelInfo
func clGetKernelInfo(kernel C.cl_kernel, param C.cl_kernel_info, size C.size_t, value unsafe.Pointer,
	needed *C.size_t) C.cl_int {
	return kernels.info(kernel, param, reply{size, value, needed})
}

//export clGetKernelArgInfo
func clGetKernelArgInfo(kernel C.cl_kernel, index C.cl_uint, param C.cl_kernel_arg_info, size C.size_t,
	value unsafe.Pointer, needed *C.size_t) C.cl_int {
	return kernels.call(kernel, func(k *cl.Kernel) error {
		return reply{size, value, needed}.give(k.ArgInfo(int(index), uint32(param)))
	})
}

func optionalDevice(device C.cl_device_id) *cl.Device {
	if device == nil {
		return nil
	}
	return devices.get(device, "device")
}

//export clGetKernelWorkGroupInfo
func clGetKernelWorkGroupInfo(kernel C.cl_kernel, device C.cl_device_id, param C.cl_kernel_work_group_info,
	size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cl_int {
	return kernels.call(kernel, func(k *cl.Kernel) error {
		return reply{size, value, needed}.give(k.WorkGroupInfo(optionalDevice(device), uint32(param)))
	})
}

func subGroupInfo(kernel C.cl_kernel, device C.cl_device_id, param C.cl_uint, inputSize C.size_t, input *C.const_void,
	r reply) C.cl_int {
	return kernels.call(kernel, func(k *cl.Kernel) error {
		set(r.needed, C.size_t(refusal.Must(k.SubGroupInfo(optionalDevice(device), uint32(param),
			view[byte](unsafe.Pointer(input), int(inputSize)), view[byte](r.value, int(r.size))))))
		return nil
	})
}

//export clGetKernelSubGroupInfo
func clGetKernelSubGroupInfo(kernel C.cl_kernel, device C.cl_device_id, param C.cl_kernel_sub_group_info,
	inputSize C.size_t, input *C.const_void, size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cl_int {
	return subGroupInfo(kernel, device, param, inputSize, input, reply{size, value, needed})
}

//export clGetKernelSubGroupInfoKHR
func clGetKernelSubGroupInfoKHR(kernel C.cl_kernel, device C.cl_device_id, param C.cl_kernel_sub_group_info,
	inputSize C.size_t, input *C.const_void, size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cl_int {
	return subGroupInfo(kernel, device, param, inputSize, input, reply{size, value, needed})
}

// goEnqueueNDRangeKernel is clEnqueueNDRangeKernel, up to what it leaves to handoff.c.
//
//export goEnqueueNDRangeKernel
func goEnqueueNDRangeKernel(later *C.handoff, queue C.cl_command_queue, kernel C.cl_kernel, dimensions C.cl_uint,
	offset, global, local *C.const_size, numWaits C.cl_uint, waits *C.const_event, event *C.cl_event) C.cl_int {
	return order{queue, C.CL_FALSE, numWaits, waits, event}.enqueueOrHandOff(later, func(c cl.Command) error {
		k, r := kernels.get(kernel, "kernel"), icd.NDRange{Dimensions: int(dimensions)}
		if r.Dimensions < 1 || r.Dimensions > len(r.Global) {
			return cl.Refuse(icd.INVALID_WORK_DIMENSION, "work_dim is %d, not 1, 2 or 3", r.Dimensions)
		}
		for axis := range r.Dimensions {
			r.Offset[axis], r.Global[axis], r.Local[axis] = entry(offset, axis), entry(global, axis), entry(local, axis)
		}
		return c.Launch(k, &r, local != nil)
	})
}

// entry is one of an optional array of sizes, or zero.
func entry(sizes *C.const_size, i int) int {
	if sizes == nil {
		return 0
	}
	return int(unsafe.Slice(sizes, i+1)[i])
}

//export clEnqueueTask
func clEnqueueTask(queue C.cl_command_queue, kernel C.cl_kernel, numWaits C.cl_uint, waits *C.const_event,
	event *C.cl_event) C.cl_int {
	return order{queue, C.CL_FALSE, numWaits, waits, event}.enqueue(func(c cl.Command) error {
		return c.Task(kernels.get(kernel, "kernel"))
	})
}

//export clEnqueueNativeKernel
func clEnqueueNativeKernel(queue C.cl_command_queue, function C.native_kernel, args unsafe.Pointer, size C.size_t,
	count C.cl_uint, list *C.const_mem, places *C.const_address, numWaits C.cl_uint, waits *C.const_event,
	event *C.cl_event) C.cl_int {
	return order{queue, C.CL_FALSE, numWaits, waits, event}.enqueue(func(c cl.Command) error {
		buffers := mems.list(unsafe.Pointer(list), count, "mem_list")
		require(function != nil, "user_func is NULL")
		require((args == nil) == (size == 0), "args is NULL and cb_args is not 0, or the reverse")
		require((places == nil) == (count == 0), "args_mem_loc is NULL and num_mem_objects is not 0, or the reverse")
		var offsets []int
		for _, place := range view[uintptr](unsafe.Pointer(places), int(count)) {
			offsets = append(offsets, int(place-uintptr(args)))
		}
		return c.CallNative(unsafe.Pointer(function), view[byte](args, int(size)), buffers, offsets)
	})
}
