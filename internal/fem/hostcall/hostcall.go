// Package hostcall calls the client's C functions, on the client's thread.
package hostcall

import (
	"unsafe"

	"ceedgo/internal/engine"
	"ceedgo/internal/hostthread"
	"ceedgo/internal/plan"
)

// Destructor calls a CeedQFunctionContextDataDestroyUser.
func Destructor(f, data unsafe.Pointer) int { return hostthread.Call(f, data) }

// A QFunction runs a plan of one element whose vectors are the QFunction's arguments as they stand: one call, with no
// copy. It is an engine.Operator that always overwrites.
type QFunction struct{ *plan.Operator }

// Apply implements engine.Operator.
func (q QFunction) Apply(call *engine.Call) error {
	fields := make([]uintptr, 0, len(q.Inputs)+len(q.Outputs)+1)
	for _, f := range q.Inputs {
		fields = append(fields, uintptr(call.Inputs[f.Vector].Data))
	}
	for _, f := range q.Outputs {
		fields = append(fields, uintptr(call.Outputs[f.Vector].Data))
	}
	code := hostthread.CallQFunction(q.QFunction.Func, call.Context, q.NumPoints, fields, len(q.Inputs))
	if code != 0 {
		return &engine.QFunctionError{Name: q.QFunction.Source.Name, Code: code}
	}
	return nil
}

// Close implements engine.Operator.
func (QFunction) Close() error { return nil }
