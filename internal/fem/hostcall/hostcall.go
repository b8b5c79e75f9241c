// Package hostcall calls the client's C functions, on the client's thread.
package hostcall

/*
#cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
#include <stdint.h>

static int call_destructor(void *f, void *data) { return ((int (*)(void *))f)(data); }

// The outputs' addresses follow the inputs' in fields.
static int call_qfunction(void *f, void *ctx, int q, uintptr_t *fields, int num_inputs) {
  return ((int (*)(void *, int, uintptr_t *, uintptr_t *))f)(ctx, q, fields, fields + num_inputs);
}
*/
import "C"

import (
	"unsafe"

	"ceedgo/internal/engine"
	"ceedgo/internal/plan"
)

// Destructor calls a CeedQFunctionContextDataDestroyUser.
func Destructor(f, data unsafe.Pointer) int { return int(C.call_destructor(f, data)) }

// A QFunction runs a plan of one element whose vectors are the QFunction's arguments as they stand: one call, with no
// copy. It is an engine.Operator that always overwrites.
type QFunction struct{ *plan.Operator }

// Apply implements engine.Operator.
func (q QFunction) Apply(call *engine.Call) error {
	fields := make([]C.uintptr_t, 0, len(q.Inputs)+len(q.Outputs)+1)
	for _, f := range q.Inputs {
		fields = append(fields, C.uintptr_t(uintptr(call.Inputs[f.Vector].Data)))
	}
	for _, f := range q.Outputs {
		fields = append(fields, C.uintptr_t(uintptr(call.Outputs[f.Vector].Data)))
	}
	code := C.call_qfunction(q.QFunction.Func, call.Context, C.int(q.NumPoints), unsafe.SliceData(fields), C.int(len(q.Inputs)))
	if code != 0 {
		return &engine.QFunctionError{Name: q.QFunction.Source.Name, Code: int(code)}
	}
	return nil
}

// Close implements engine.Operator.
func (QFunction) Close() error { return nil }
