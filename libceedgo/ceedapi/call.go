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
	"runtime/debug"
	"unsafe"

	_ "ceedgo/include" // rebuilds this package when a header changes
	"ceedgo/internal/diag"
	"ceedgo/internal/fem"
	"ceedgo/internal/memory"
)

// A refusal is the panic of a conversion that was given a bad argument. It spares each export a check per argument.
type refusal struct{ error }

func refuse(code fem.Code, format string, args ...any) { panic(refusal{code.Errorf(format, args...)}) }

// must refuses the call if there is an error.
func must[T any](value T, err error) T {
	if err != nil {
		panic(refusal{err})
	}
	return value
}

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
	switch cause := recover().(type) {
	case nil:
	case refusal:
		*code = report(cause.error)
	default:
		diag.Log.Error("internal error", "panic", cause, "stack", string(debug.Stack()))
		*code = report(fem.Major.Errorf("Internal error in libceedgo: %v", cause))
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
