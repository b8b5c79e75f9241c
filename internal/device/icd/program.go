package icd

// #include "calls.h"
import "C"

import (
	"runtime"
	"unsafe"
)

// A Program is a vendor's cl_program.
type Program struct{ id C.cl_program }

// pinned is an array of the addresses of Go memory, which C may read until the pinner lets go.
func pinned(pinner *runtime.Pinner, blocks ...[]byte) []uintptr {
	addresses := make([]uintptr, len(blocks))
	for i, block := range blocks {
		if len(block) > 0 {
			pinner.Pin(&block[0])
			addresses[i] = uintptr(address(block))
		}
	}
	return addresses
}

// ProgramFromSource is clCreateProgramWithSource.
func (c Context) ProgramFromSource(source string) (Program, error) {
	var status C.cl_int
	var pinner runtime.Pinner
	defer pinner.Unpin()
	id := C.vendor_clCreateProgramWithSource(c.id, 1, first[*C.char](pinned(&pinner, append([]byte(source), 0))), nil,
		&status)
	return Program{id}, check(status)
}

// ProgramFromBinary is clCreateProgramWithBinary.
func (c Context) ProgramFromBinary(d Device, binary []byte) (Program, error) {
	var status, binaryStatus C.cl_int
	var pinner runtime.Pinner
	defer pinner.Unpin()
	length := C.size_t(len(binary))
	id := C.vendor_clCreateProgramWithBinary(c.id, 1, &d.id, &length, first[*C.uchar](pinned(&pinner, binary)),
		&binaryStatus, &status)
	return Program{id}, check(status)
}

// ProgramFromIL is clCreateProgramWithIL.
func (c Context) ProgramFromIL(il []byte) (Program, error) {
	var status C.cl_int
	id := C.vendor_clCreateProgramWithIL(c.id, address(il), C.size_t(len(il)), &status)
	return Program{id}, check(status)
}

// ProgramFromBuiltIns is clCreateProgramWithBuiltInKernels.
func (c Context) ProgramFromBuiltIns(d Device, names string) (Program, error) {
	var status C.cl_int
	id := C.vendor_clCreateProgramWithBuiltInKernels(c.id, 1, &d.id, cString(names), &status)
	return Program{id}, check(status)
}

// Build is clBuildProgram. Like Compile and Link, it returns when the work is done.
func (p Program) Build(d Device, options string) error {
	return check(C.vendor_clBuildProgram(p.id, 1, &d.id, cString(options), nil, nil))
}

// Compile is clCompileProgram.
func (p Program) Compile(d Device, options string, headers []Program, headerNames []string) error {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	names := make([][]byte, len(headerNames))
	for i, name := range headerNames {
		names[i] = append([]byte(name), 0)
	}
	return check(C.vendor_clCompileProgram(p.id, 1, &d.id, cString(options),
		count(headers), first[C.cl_program](headers), first[*C.char](pinned(&pinner, names...)), nil, nil))
}

// Link is clLinkProgram. A failed link may still return a program, which holds the log.
func (c Context) Link(d Device, options string, inputs []Program) (Program, error) {
	var status C.cl_int
	id := C.vendor_clLinkProgram(c.id, 1, &d.id, cString(options),
		count(inputs), first[C.cl_program](inputs), nil, nil, &status)
	return Program{id}, check(status)
}

// Specialize is clSetProgramSpecializationConstant.
func (p Program) Specialize(id uint32, value []byte) error {
	return check(C.vendor_clSetProgramSpecializationConstant(p.id, C.cl_uint(id), C.size_t(len(value)), address(value)))
}

// Info is clGetProgramInfo.
func (p Program) Info(param uint32) ([]byte, error) {
	return query(func(size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cl_int {
		return C.vendor_clGetProgramInfo(p.id, C.cl_uint(param), size, value, needed)
	})
}

// BuildInfo is clGetProgramBuildInfo.
func (p Program) BuildInfo(device Device, param uint32) ([]byte, error) {
	return query(func(size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cl_int {
		return C.vendor_clGetProgramBuildInfo(p.id, device.id, C.cl_uint(param), size, value, needed)
	})
}

// Binaries returns a binary for each of the program's devices, in the order of PROGRAM_DEVICES.
func (p Program) Binaries() ([][]byte, error) {
	sizes, err := p.Info(PROGRAM_BINARY_SIZES)
	if err != nil {
		return nil, err
	}
	var binaries [][]byte
	for _, size := range Values[int](sizes, nil) {
		binaries = append(binaries, make([]byte, size))
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	targets := Bytes(pinned(&pinner, binaries...)...)
	return binaries, check(C.vendor_clGetProgramInfo(p.id, PROGRAM_BINARIES, C.size_t(len(targets)), address(targets),
		nil))
}

// Release drops a reference.
func (p Program) Release() { C.vendor_clReleaseProgram(p.id) }

// A Kernel is a vendor's cl_kernel. Setting its arguments is not thread-safe.
type Kernel struct{ id C.cl_kernel }

// NewKernel is clCreateKernel.
func (p Program) NewKernel(name string) (Kernel, error) {
	var status C.cl_int
	id := C.vendor_clCreateKernel(p.id, cString(name), &status)
	return Kernel{id}, check(status)
}

// SetArg is clSetKernelArg. An empty value is NULL, as for local memory.
func (k Kernel) SetArg(index, size int, value []byte) error {
	return check(C.vendor_clSetKernelArg(k.id, C.cl_uint(index), C.size_t(size), address(value)))
}

// SetArgSVM is clSetKernelArgSVMPointer.
func (k Kernel) SetArgSVM(index int, p unsafe.Pointer) error {
	return check(C.vendor_clSetKernelArgSVMPointer(k.id, C.cl_uint(index), p))
}

// SetExecInfo is clSetKernelExecInfo.
func (k Kernel) SetExecInfo(param uint32, value []byte) error {
	return check(C.vendor_clSetKernelExecInfo(k.id, C.cl_uint(param), C.size_t(len(value)), address(value)))
}

// Info is clGetKernelInfo.
func (k Kernel) Info(param uint32) ([]byte, error) {
	return query(func(size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cl_int {
		return C.vendor_clGetKernelInfo(k.id, C.cl_uint(param), size, value, needed)
	})
}

// ArgInfo is clGetKernelArgInfo.
func (k Kernel) ArgInfo(index int, param uint32) ([]byte, error) {
	return query(func(size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cl_int {
		return C.vendor_clGetKernelArgInfo(k.id, C.cl_uint(index), C.cl_uint(param), size, value, needed)
	})
}

// WorkGroupInfo is clGetKernelWorkGroupInfo.
func (k Kernel) WorkGroupInfo(device Device, param uint32) ([]byte, error) {
	return query(func(size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cl_int {
		return C.vendor_clGetKernelWorkGroupInfo(k.id, device.id, C.cl_uint(param), size, value, needed)
	})
}

// SubGroupInfo is clGetKernelSubGroupInfo. The size of the answer is part of the question, so the caller
// provides its memory.
func (k Kernel) SubGroupInfo(device Device, param uint32, input, answer []byte) (int, error) {
	var size C.size_t
	err := check(C.vendor_clGetKernelSubGroupInfo(k.id, device.id, C.cl_uint(param), C.size_t(len(input)),
		address(input),
		C.size_t(len(answer)), address(answer), &size))
	return int(size), err
}

// Release drops a reference.
func (k Kernel) Release() { C.vendor_clReleaseKernel(k.id) }
