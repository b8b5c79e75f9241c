package clapi

// #include <string.h>
// #include "api.h"
import "C"

import (
	"unsafe"

	"ceedgo/internal/cl"
	"ceedgo/internal/device/icd"
	"ceedgo/libceedgo/refusal"
)

//export clCreateProgramWithSource
func clCreateProgramWithSource(context C.cl_context, count C.cl_uint, parts *C.const_string, lengths *C.const_size,
	errcode *C.cl_int) C.cl_program {
	return programs.createIn(context, errcode, func(c *cl.Context) (*cl.Program, error) {
		require(count != 0 && parts != nil, "count is 0, or strings is NULL")
		sizes := view[int](unsafe.Pointer(lengths), int(count))
		var source [][]byte
		for i, part := range view[unsafe.Pointer](unsafe.Pointer(parts), int(count)) {
			require(part != nil, "an entry of strings is NULL")
			limit := ^C.size_t(0) >> 1
			if sizes != nil && sizes[i] != 0 {
				limit = C.size_t(sizes[i])
			}
			length := C.strnlen((*C.char)(part), limit) // Many lengths count the final 0.
			source = append(source, view[byte](part, int(length)))
		}
		return c.ProgramFromSource(source...)
	})
}

//export clCreateProgramWithIL
func clCreateProgramWithIL(context C.cl_context, il *C.const_void, length C.size_t, errcode *C.cl_int) C.cl_program {
	return programs.createIn(context, errcode, func(c *cl.Context) (*cl.Program, error) {
		return c.ProgramFromIL(view[byte](unsafe.Pointer(il), int(length)))
	})
}

//export clCreateProgramWithBinary
func clCreateProgramWithBinary(context C.cl_context, count C.cl_uint, list *C.const_device, lengths *C.const_size,
	binaries *C.const_binary, binaryStatus, errcode *C.cl_int) C.cl_program {
	return programs.createIn(context, errcode, func(c *cl.Context) (*cl.Program, error) {
		targets := devices.nonEmptyList(unsafe.Pointer(list), count, "device_list")
		require(lengths != nil && binaries != nil, "lengths or binaries is NULL")
		images, statuses := make([][]byte, count), make([]icd.Status, count)
		for i, binary := range view[unsafe.Pointer](unsafe.Pointer(binaries), len(images)) {
			images[i] = view[byte](binary, view[int](unsafe.Pointer(lengths), len(images))[i])
		}
		program, err := c.ProgramFromBinaries(targets, images, statuses)
		copy(view[icd.Status](unsafe.Pointer(binaryStatus), len(images)), statuses)
		return program, err
	})
}

//export clCreateProgramWithBuiltInKernels
func clCreateProgramWithBuiltInKernels(context C.cl_context, count C.cl_uint, list *C.const_device, names *C.const_char,
	errcode *C.cl_int) C.cl_program {
	return programs.createIn(context, errcode, func(c *cl.Context) (*cl.Program, error) {
		return c.ProgramFromBuiltIns(devices.nonEmptyList(unsafe.Pointer(list), count, "device_list"), text(names))
	})
}

func buildOptions(options *C.const_char) cl.Options {
	return cl.Options{Text: text(options), IsNull: options == nil}
}

// notifyBuilt calls back if the compiler ran, whatever it made of the program.
func notifyBuilt(callback C.program_callback, program *cl.Program, data unsafe.Pointer, err error) error {
	switch cl.StatusOf(err) {
	case icd.SUCCESS, icd.BUILD_PROGRAM_FAILURE, icd.COMPILE_PROGRAM_FAILURE, icd.LINK_PROGRAM_FAILURE:
		if callback != nil {
			C.call_with_handle(unsafe.Pointer(callback), program.Handle(), data)
		}
	}
	return err
}

//export clBuildProgram
func clBuildProgram(program C.cl_program, count C.cl_uint, list *C.const_device, options *C.const_char,
	callback C.program_callback, data unsafe.Pointer) C.cl_int {
	return programs.call(program, func(p *cl.Program) error {
		checkCallback(unsafe.Pointer(callback), data)
		return notifyBuilt(callback, p, data,
			p.Build(devices.list(unsafe.Pointer(list), count, "device_list"), buildOptions(options)))
	})
}

//export clCompileProgram
func clCompileProgram(program C.cl_program, count C.cl_uint, list *C.const_device, options *C.const_char,
	numHeaders C.cl_uint, headers *C.const_program, headerNames *C.const_string, callback C.program_callback,
	data unsafe.Pointer) C.cl_int {
	return programs.call(program, func(p *cl.Program) error {
		checkCallback(unsafe.Pointer(callback), data)
		targets := devices.list(unsafe.Pointer(list), count, "device_list")
		included := programs.list(unsafe.Pointer(headers), numHeaders, "input_headers")
		require((headerNames == nil) == (numHeaders == 0),
			"header_include_names is NULL and num_input_headers is not 0, or the reverse")
		var names []string
		for _, name := range view[*C.const_char](unsafe.Pointer(headerNames), int(numHeaders)) {
			require(name != nil, "an entry of header_include_names is NULL")
			names = append(names, text(name))
		}
		return notifyBuilt(callback, p, data, p.Compile(targets, buildOptions(options), included, names))
	})
}

//export clLinkProgram
func clLinkProgram(context C.cl_context, count C.cl_uint, list *C.const_device, options *C.const_char,
	numInputs C.cl_uint, inputs *C.const_program, callback C.program_callback, data unsafe.Pointer,
	errcode *C.cl_int) (linked C.cl_program) {
	set(errcode, contexts.call(context, func(c *cl.Context) error {
		checkCallback(unsafe.Pointer(callback), data)
		p, err := c.Link(devices.list(unsafe.Pointer(list), count, "device_list"), buildOptions(options),
			programs.nonEmptyList(unsafe.Pointer(inputs), numInputs, "input_programs"))
		if p == nil {
			return err
		}
		linked = programs.publish(p)
		return notifyBuilt(callback, p, data, err)
	}))
	return linked
}

//export clSetProgramSpecializationConstant
func clSetProgramSpecializationConstant(program C.cl_program, id C.cl_uint, size C.size_t,
	value *C.const_void) C.cl_int {
	return programs.call(program, func(p *cl.Program) error {
		return p.Specialize(uint32(id), view[byte](unsafe.Pointer(value), int(size)))
	})
}

//export clRetainProgram
func clRetainProgram(program C.cl_program) C.cl_int { return programs.retain(program) }

//export clReleaseProgram
func clReleaseProgram(program C.cl_program) C.cl_int { return programs.release(program) }

//export clGetProgramInfo
func clGetProgramInfo(program C.cl_program, param C.cl_program_info, size C.size_t, value unsafe.Pointer,
	needed *C.size_t) C.cl_int {
	if param != icd.PROGRAM_BINARIES {
		return programs.info(program, param, reply{size, value, needed})
	}
	// This one query takes an array of the client's pointers, and leaves it as it is.
	return programs.call(program, func(p *cl.Program) error {
		binaries := refusal.Must(p.Binaries())
		targets := make([]unsafe.Pointer, len(binaries))
		copy(targets, view[unsafe.Pointer](value, min(len(targets), int(size/C.sizeof_size_t))))
		if err := (reply{size, value, needed}).give(icd.Bytes(targets...), nil); err != nil {
			return err
		}
		for i, binary := range binaries {
			copy(view[byte](targets[i], len(binary)), binary)
		}
		return nil
	})
}

//export clGetProgramBuildInfo
func clGetProgramBuildInfo(program C.cl_program, device C.cl_device_id, param C.cl_program_build_info, size C.size_t,
	value unsafe.Pointer, needed *C.size_t) C.cl_int {
	return programs.call(program, func(p *cl.Program) error {
		return reply{size, value, needed}.give(p.BuildInfo(devices.get(device, "device"), uint32(param)))
	})
}
