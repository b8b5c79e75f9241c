// Package clapi exports OpenCL. It turns handles, pointers and counts into the objects and slices of internal/cl,
// and errors into codes. wrappers.c, which is generated, owns the public symbols.
//
// The helpers that read an argument refuse a bad one by panicking, and the export's guard returns the code.
package clapi

/*
#cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter -I${SRCDIR}/../../include
#include "api.h"
*/
import "C"

import (
	"runtime"
	"strings"
	"unsafe"

	_ "ceedgo/include" // so that editing a header rebuilds this package
	"ceedgo/internal/cl"
	"ceedgo/internal/device/icd"
	"ceedgo/libceedgo/boundary"
	_ "ceedgo/libceedgo/guest" // for its C
	"ceedgo/libceedgo/refusal"
)

type object interface {
	Self() *any
	Handle() unsafe.Pointer
	Publish(unsafe.Pointer, func(unsafe.Pointer))
	Retain() bool
	Release() bool
	Info(param uint32) ([]byte, error)
}

// A kind pairs the C type of a handle with its Go object.
type kind[H any, T object] struct {
	argument string // its usual name
	invalid  icd.Status
}

var (
	platforms = kind[C.cl_platform_id, *cl.Platform]{"platform", icd.INVALID_PLATFORM}
	devices   = kind[C.cl_device_id, *cl.Device]{"device", icd.INVALID_DEVICE}
	contexts  = kind[C.cl_context, *cl.Context]{"context", icd.INVALID_CONTEXT}
	queues    = kind[C.cl_command_queue, *cl.Queue]{"command_queue", icd.INVALID_COMMAND_QUEUE}
	mems      = kind[C.cl_mem, *cl.Mem]{"memobj", icd.INVALID_MEM_OBJECT}
	samplers  = kind[C.cl_sampler, *cl.Sampler]{"sampler", icd.INVALID_SAMPLER}
	programs  = kind[C.cl_program, *cl.Program]{"program", icd.INVALID_PROGRAM}
	kernels   = kind[C.cl_kernel, *cl.Kernel]{"kernel", icd.INVALID_KERNEL}
	events    = kind[C.cl_event, *cl.Event]{"event", icd.INVALID_EVENT}
	waitLists = kind[C.cl_event, *cl.Event]{"event", icd.INVALID_EVENT_WAIT_LIST}
)

func address[H any](handle H) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&handle)) }

func (kind[H, T]) handleOf(o T) H {
	handle := o.Handle()
	return *(*H)(unsafe.Pointer(&handle))
}

func refuse(status icd.Status, format string, args ...any) {
	refusal.Raise(cl.Refuse(status, format, args...))
}

// require refuses with CL_INVALID_VALUE.
func require(condition bool, problem string) {
	if !condition {
		refuse(icd.INVALID_VALUE, "%s", problem)
	}
}

func (k kind[H, T]) get(handle H, argument string) T {
	found, err := boundary.Lookup(address(handle))
	o, ok := found.(T)
	if !ok {
		if err == nil {
			refuse(k.invalid, "%s %p is a handle of another kind", argument, address(handle))
		}
		refuse(k.invalid, "%s %p %v", argument, address(handle), err)
	}
	return o
}

// list reads an array of handles, which is either NULL and empty, or neither.
func (k kind[H, T]) list(handles unsafe.Pointer, count C.cl_uint, argument string) []T {
	if (handles == nil) != (count == 0) {
		status := icd.INVALID_VALUE
		if k.invalid == icd.INVALID_EVENT_WAIT_LIST {
			status = k.invalid
		}
		refuse(status, "%s is %p, and its length is %d", argument, handles, count)
	}
	var objects []T
	for _, handle := range unsafe.Slice((*H)(handles), count) {
		objects = append(objects, k.get(handle, argument))
	}
	return objects
}

func (k kind[H, T]) nonEmptyList(handles unsafe.Pointer, count C.cl_uint, argument string) []T {
	if count == 0 {
		refuse(icd.INVALID_VALUE, "%s is empty", argument)
	}
	return k.list(handles, count, argument)
}

var dispatch = C.own_dispatch()

// publish gives a new object its handle.
func (k kind[H, T]) publish(o T) H {
	handle, err := boundary.NewTo(o.Self(), dispatch)
	if err != nil {
		o.Release()
		refusal.Raise(err)
	}
	o.Publish(handle, boundary.Free)
	return k.handleOf(o)
}

// publishAll fills an array with the handles of new objects, or releases them all.
func (k kind[H, T]) publishAll(objects []T, out *H) {
	published := 0
	defer func() {
		for i, o := range objects {
			if published < len(objects) && i != published {
				o.Release()
			}
		}
	}()
	for ; published < len(objects); published++ {
		unsafe.Slice(out, len(objects))[published] = k.publish(objects[published])
	}
}

// An outcome is how an export ends. A failure goes to the log, and to the context of the subject, which may be any
// address.
type outcome struct {
	subject unsafe.Pointer
	err     error
}

// settle is deferred, and gives the export its status.
func (o *outcome) settle(status *C.cl_int) {
	if cause := recover(); cause != nil {
		o.err = refusal.Recovered(cause)
	}
	if o.err != nil {
		*status = report(exportName(), o.subject, o.err)
	}
}

// guard runs an export.
func guard(subject unsafe.Pointer, run func() error) (status C.cl_int) {
	o := outcome{subject: subject}
	defer o.settle(&status)
	o.err = run()
	return C.CL_SUCCESS
}

func report(call string, subject unsafe.Pointer, err error) C.cl_int {
	var context *cl.Context
	found, _ := boundary.Lookup(subject)
	if o, ok := found.(interface{ Context() *cl.Context }); ok {
		context = o.Context()
	}
	context.Report(call, err)
	return C.cl_int(cl.StatusOf(err))
}

// exportName is the innermost export on the stack. Asking only on failure spares each of them passing its name.
func exportName() string {
	callers := make([]uintptr, 32)
	for frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers)]); ; {
		frame, more := frames.Next()
		_, name, _ := strings.Cut(frame.Function, "clapi.")
		switch name, _, _ = strings.Cut(name, "."); {
		case strings.HasPrefix(name, "cl"), strings.HasPrefix(name, "goCeedgo"):
			return strings.TrimPrefix(name, "go")
		case strings.HasPrefix(name, "goEnqueue"):
			return "cl" + strings.TrimPrefix(name, "go")
		case !more:
			return "OpenCL"
		}
	}
}

// call runs an export on the object behind its first argument.
func (k kind[H, T]) call(handle H, run func(T) error) (status C.cl_int) {
	o := outcome{subject: address(handle)}
	defer o.settle(&status)
	o.err = run(k.get(handle, k.argument))
	return C.CL_SUCCESS
}

// create runs an export that returns a new object. The subject is its first argument.
func (k kind[H, T]) create(subject unsafe.Pointer, errcode *C.cl_int, run func() (T, error)) (handle H) {
	set(errcode, guard(subject, func() error {
		o, err := run()
		if err == nil {
			handle = k.publish(o)
		}
		return err
	}))
	return handle
}

// createIn runs an export that returns a new object of a context.
func (k kind[H, T]) createIn(context C.cl_context, errcode *C.cl_int, run func(*cl.Context) (T, error)) H {
	return k.create(address(context), errcode, func() (T, error) { return run(contexts.get(context, "context")) })
}

func (k kind[H, T]) retain(handle H) C.cl_int {
	return k.call(handle, func(o T) error { return k.unlessReleased(o.Retain()) })
}

func (k kind[H, T]) release(handle H) C.cl_int {
	return k.call(handle, func(o T) error { return k.unlessReleased(o.Release()) })
}

func (k kind[H, T]) unlessReleased(ok bool) error {
	if !ok {
		return cl.Refuse(k.invalid, "%s has been released as often as it was retained", k.argument)
	}
	return nil
}

// A reply is where the answer to a query goes.
type reply struct {
	size   C.size_t
	value  unsafe.Pointer
	needed *C.size_t
}

func (r reply) give(answer []byte, err error) error {
	if err != nil {
		return err
	}
	if r.value != nil {
		if r.size < C.size_t(len(answer)) {
			return cl.Refuse(icd.INVALID_VALUE, "param_value_size is %d, and the answer has %d bytes",
				r.size, len(answer))
		}
		copy(unsafe.Slice((*byte)(r.value), len(answer)), answer)
	}
	set(r.needed, C.size_t(len(answer)))
	return nil
}

func (k kind[H, T]) info(handle H, param C.cl_uint, r reply) C.cl_int {
	return k.call(handle, func(o T) error { return r.give(o.Info(uint32(param))) })
}

// giveList answers a call that takes an array, its capacity, and a place for the number of entries that there are.
func giveList[T any](all []T, capacity C.cl_uint, out *T, total *C.cl_uint) {
	if out != nil {
		require(capacity > 0, "num_entries is 0, and the array is not NULL")
		copy(unsafe.Slice(out, min(len(all), int(capacity))), all)
	}
	set(total, C.cl_uint(len(all)))
}

// set writes an optional result.
func set[T any](out *T, value T) {
	if out != nil {
		*out = value
	}
}

// view is a C array as a slice. NULL gives none.
func view[T any](array unsafe.Pointer, length int) []T {
	if array == nil {
		return nil
	}
	require(length >= 0 && length < 1<<47/int(unsafe.Sizeof(*new(T))), "an array is longer than the address space")
	return unsafe.Slice((*T)(array), length)
}

// propertyList is a list of pairs with the 0 that ends it. NULL gives none.
func propertyList(list unsafe.Pointer) []uint64 {
	n := 1
	for list != nil && view[uint64](list, n)[n-1] != 0 {
		n += 2
	}
	return view[uint64](list, n)
}

// text is a C string. NULL gives "".
func text(s *C.const_char) string { return C.GoString(s) }

func checkCallback(callback, data unsafe.Pointer) {
	require(callback != nil || data == nil, "pfn_notify is NULL, and user_data is not")
}

// destructor is a call of a required callback that takes a handle.
func destructor(callback, handle, data unsafe.Pointer) func() {
	require(callback != nil, "pfn_notify is NULL")
	return func() { C.call_with_handle(callback, handle, data) }
}
