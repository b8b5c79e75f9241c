// Package ceedapi exports libCEED's interface. It turns handles into objects and errors into codes, and nothing else.
//
// Each export is reached through a wrapper in wrappers.c, which tools/wrapgen writes from the headers. The wrapper has
// checked the pointers that the header does not mark CEED_NULLABLE.
package ceedapi

/*
#cgo CFLAGS: -I${SRCDIR}/../../include -Wall -Wextra -Werror -Wno-unused-parameter -Wno-array-parameter
#include "api.h"
*/
import "C"

import (
	"unsafe"

	_ "ceedgo/include" // rebuilds this package when a header changes
	"ceedgo/internal/fem"
	"ceedgo/internal/memory"
	_ "ceedgo/libceedgo/guest" // for its C
	"ceedgo/libceedgo/refusal"
)

func refuse(code fem.Code, format string, args ...any) { refusal.Raise(code.Errorf(format, args...)) }

// run is the body of every export.
func run(body func() error) (code C.int) {
	defer recoverInto(&code)
	return report(body())
}

// call is run for a function of one object.
func call[T any, H handle](h H, body func(T) error) (code C.int) {
	defer recoverInto(&code)
	return report(body(get[T](h)))
}

// query is call for a body that returns no error.
func query[T any, H handle](h H, body func(T)) (code C.int) {
	defer recoverInto(&code)
	body(get[T](h))
	return C.CEED_ERROR_SUCCESS
}

func recoverInto(code *C.int) {
	if cause := recover(); cause != nil {
		*code = report(refusal.Recovered(cause))
	}
}

// report leaves an error's message for the wrapper, and returns its code.
func report(err error) C.int {
	if err == nil {
		return C.CEED_ERROR_SUCCESS
	}
	buffer := memory.Bytes(unsafe.Pointer(C.ceedgo_message()), C.CEEDGO_MESSAGE_SIZE)
	buffer[copy(buffer[:len(buffer)-1], err.Error())] = 0
	return C.int(fem.CodeOf(err))
}
