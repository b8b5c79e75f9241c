// Package cl is an OpenCL platform over the vendors' drivers: its objects, their rules, the event graph, and where
// each buffer's bytes are.
//
// A driver never sees a user event, another vendor's event or a failed one. A command that waits for such an event
// is held here (graph.go), so whatever a driver has been given finishes without our help.
//
// Every command goes through submit (command.go) to an icd.Driver, whose backend makes up for its faults.
//
// An int in this package is a size_t. One that reads as negative is too large, and fails every bound.
package cl

import (
	"errors"
	"fmt"
	"sync/atomic"
	"unsafe"

	"ceedgo/internal/device"
	"ceedgo/internal/device/icd"
)

// An Object is the lifetime of something that a client can have a handle to.
type Object struct {
	handle     unsafe.Pointer
	withdraw   func(handle unsafe.Pointer)
	references atomic.Int32 // the client's
	holds      atomic.Int32 // the client's references, and those of other objects and of held commands
	self       any          // a destroyer
}

type destroyer interface{ destroy() }

// start gives the creator the first reference.
func (o *Object) start(self destroyer) {
	o.self = self
	o.references.Store(1)
	o.holds.Store(1)
}

// Publish records the client's handle, and the function that ends its validity.
func (o *Object) Publish(handle unsafe.Pointer, withdraw func(unsafe.Pointer)) {
	o.handle, o.withdraw = handle, withdraw
}

// Self is a variable that holds the whole object, and never changes.
func (o *Object) Self() *any { return &o.self }

// Handle is what Publish was given.
func (o *Object) Handle() unsafe.Pointer { return o.handle }

// Retain adds a reference of the client's. It reports false if the object is gone.
func (o *Object) Retain() bool {
	if !o.tryHold() {
		return false
	}
	o.references.Add(1)
	return true
}

// Release drops a reference of the client's. It reports false if the client has none.
func (o *Object) Release() bool {
	if !addIfPositive(&o.references, -1) {
		return false
	}
	o.drop()
	return true
}

func (o *Object) hold()         { o.holds.Add(1) }
func (o *Object) tryHold() bool { return addIfPositive(&o.holds, 1) }
func (o *Object) alive() bool   { return o.holds.Load() > 0 }

// drop may destroy the object, so the caller holds no lock.
func (o *Object) drop() {
	if o.holds.Add(-1) > 0 {
		return
	}
	if o.withdraw != nil {
		o.withdraw(o.handle)
	}
	o.self.(destroyer).destroy()
}

func (o *Object) referenceCount() ([]byte, error) { return answer(o.references.Load()) }

func addIfPositive(counter *atomic.Int32, delta int32) bool {
	for {
		n := counter.Load()
		if n <= 0 || counter.CompareAndSwap(n, n+delta) {
			return n > 0
		}
	}
}

// Refuse is the error for a call that breaks a rule. The text names the argument and gives the numbers.
func Refuse(status icd.Status, format string, args ...any) error {
	for i, arg := range args {
		switch arg := arg.(type) {
		case int:
			args[i] = uint(arg)
		case icd.Point:
			args[i] = [3]uint{uint(arg[0]), uint(arg[1]), uint(arg[2])}
		}
	}
	return fmt.Errorf("%w: %s", status, fmt.Sprintf(format, args...))
}

// StatusOf is the code that OpenCL has for an error.
func StatusOf(err error) icd.Status {
	var status icd.Status
	switch {
	case err == nil, errors.As(err, &status):
		return status
	case errors.Is(err, device.ErrOutOfMemory):
		return icd.OUT_OF_HOST_MEMORY
	}
	return icd.OUT_OF_RESOURCES
}

// answer is the reply to an info query. The type of the values is the C type of the reply.
func answer[T any](values ...T) ([]byte, error) { return icd.Bytes(values...), nil }

func answerText(text string) ([]byte, error) { return append([]byte(text), 0), nil }

func answerBool(b bool) ([]byte, error) {
	if b {
		return answer[uint32](icd.TRUE)
	}
	return answer[uint32](icd.FALSE)
}

func unknownQuery(param uint32) ([]byte, error) {
	return nil, Refuse(icd.INVALID_VALUE, "param_name %#x is not a query of this call", param)
}

// eachProperty visits the pairs of a list that is empty or ends with 0. A key that comes twice is refused.
func eachProperty(list []uint64, repeated icd.Status, visit func(key, value uint64) error) error {
	for i := 0; i+1 < len(list); i += 2 {
		for j := 0; j < i; j += 2 {
			if list[j] == list[i] {
				return Refuse(repeated, "properties gives %#x twice", list[i])
			}
		}
		if err := visit(list[i], list[i+1]); err != nil {
			return err
		}
	}
	return nil
}
