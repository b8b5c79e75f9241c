// Package icd is the interface of an OpenCL driver: its handles, and the calls of its dispatch table.
// It links to no loader: drivers are opened at run time, and each call goes through the dispatch table
// of its handle. Nothing is validated here, so bad arguments can crash a driver. Constants have their
// Khronos names without "CL_".
package icd

/*
#cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
#include "calls.h"
*/
import "C"

import (
	"bytes"
	"fmt"
	"unsafe"
)

// A Status is one of OpenCL's error codes.
type Status int32

func (s Status) Error() string {
	if name, ok := statusNames[s]; ok {
		return name
	}
	return fmt.Sprintf("OpenCL error %d", int32(s))
}

func check(status C.cl_int) error {
	if status == C.CL_SUCCESS {
		return nil
	}
	return Status(status)
}

// query runs a clGet*Info call twice: for the size, and for the value.
func query(call func(size C.size_t, value unsafe.Pointer, needed *C.size_t) C.cl_int) ([]byte, error) {
	var size C.size_t
	if err := check(call(0, nil, &size)); err != nil || size == 0 {
		return nil, err
	}
	value := make([]byte, size)
	return value, check(call(size, unsafe.Pointer(&value[0]), nil))
}

// Value decodes the answer of an Info method as one T. A failed query gives zero, which is also what
// OpenCL answers for a feature that is absent.
func Value[T any](answer []byte, err error) (value T) {
	if values := Values[T](answer, err); len(values) > 0 {
		return values[0]
	}
	return value
}

// Values decodes the answer of an Info method as an array. A failed query gives none.
func Values[T any](answer []byte, err error) []T {
	if err != nil {
		return nil
	}
	values := make([]T, len(answer)/int(unsafe.Sizeof(*new(T))))
	copy(Bytes(values...), answer)
	return values
}

// Text decodes the answer of an Info method as a string. A failed query gives "".
func Text(answer []byte, err error) string {
	if err != nil {
		return ""
	}
	text, _, _ := bytes.Cut(answer, []byte{0})
	return string(text)
}

// Bytes is the memory of some values, which must hold no Go pointers.
func Bytes[T any](values ...T) []byte {
	return unsafe.Slice(first[byte](values), len(values)*int(unsafe.Sizeof(*new(T))))
}

// first is a slice as a C array of a type with the same layout. An empty slice gives NULL.
func first[To, From any](values []From) *To {
	if len(values) == 0 {
		return nil
	}
	return (*To)(unsafe.Pointer(&values[0]))
}

func address(value []byte) unsafe.Pointer { return unsafe.Pointer(first[byte](value)) }

func count[T any](values []T) C.cl_uint { return C.cl_uint(len(values)) }

func cString(text string) *C.char { return first[C.char](append([]byte(text), 0)) }

func cBool(b bool) C.cl_bool {
	if b {
		return C.CL_TRUE
	}
	return C.CL_FALSE
}
