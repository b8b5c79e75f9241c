package formula

/*
#cgo CFLAGS: -O3 -Wall -Wextra -Werror -Wno-unused-parameter
#include "host.h"
*/
import "C"

import (
	"errors"
	"unsafe"

	"ceedgo/internal/engine"
	"ceedgo/internal/memory"
)

// A hostOperator runs the interpreter in host.c, whose context is the formula. The client's goes inside that.
type hostOperator struct {
	inner   engine.Operator
	formula *C.Formula
	tables  []unsafe.Pointer
	err     error
}

// keep copies a table to libc's heap. It leaves a failure in o.err.
func keep[T any](o *hostOperator, table []T) *T {
	kept, err := memory.Alloc[T](len(table))
	copy(kept, table)
	o.tables, o.err = append(o.tables, memory.Address(kept)), errors.Join(o.err, err)
	return unsafe.SliceData(kept)
}

func keepRows(o *hostOperator, rows []int) (*C.int32_t, C.int32_t) {
	table := make([]C.int32_t, len(rows))
	for i, row := range rows {
		table[i] = C.int32_t(row)
	}
	return keep(o, table), C.int32_t(len(rows))
}

func (r Row) inC() C.Row { return C.Row{C.int32_t(r.Field), C.int32_t(r.Index)} }

func (p *Plan) prepareOnHost(e engine.Engine) (engine.Operator, error) {
	var stages []C.Stage
	var sums []C.Sum
	var terms []C.Term
	for _, stage := range p.stages() {
		stages = append(stages, C.Stage{C.int32_t(stage.Unit), C.int32_t(len(stage.Sums))})
		for _, s := range stage.Sums {
			sums = append(sums, C.Sum{to: s.To.inC(), num_terms: C.int32_t(len(s.Terms)), adds: C.bool(s.Adds)})
			for _, t := range s.Terms {
				terms = append(terms, C.Term{t.X.inC(), t.Y.inC()})
			}
		}
	}
	o := &hostOperator{}
	f := C.Formula{
		stages: keep(o, stages), sums: keep(o, sums), terms: keep(o, terms),
		num_stages: C.int32_t(len(stages)), products: C.bool(p.Products),
	}
	if p.linearises() {
		f.linearised = C.QFunction(p.QFunction.Func)
		f.arguments, f.num_arguments = keepRows(o, firstRows(p.Arguments, isActive))
		f.outputs, f.num_outputs = keepRows(o, firstRows(p.Results, everyArgument))
		f.num_units, f.num_results = C.int32_t(numRows(p.Arguments, isActive)), C.int32_t(numRows(p.Results, everyArgument))
	}
	if o.formula = keep(o, []C.Formula{f}); o.err == nil {
		op := p.Operator
		q := &op.QFunction
		q.Func, q.Identity, q.ContextSize, q.ContextWritable = unsafe.Pointer(C.ceedgo_formula_function()), false, C.sizeof_Formula, false
		o.inner, o.err = e.Prepare(&op)
	}
	if o.err != nil {
		o.freeTables()
		return nil, o.err
	}
	return o, nil
}

// Apply implements engine.Operator.
func (o *hostOperator) Apply(call *engine.Call) error {
	o.formula.context, call.Context = call.Context, unsafe.Pointer(o.formula)
	defer func() { call.Context = o.formula.context }()
	return o.inner.Apply(call)
}

// Close implements engine.Operator.
func (o *hostOperator) Close() error {
	o.freeTables()
	return o.inner.Close()
}

func (o *hostOperator) freeTables() {
	for _, table := range o.tables {
		memory.Free(memory.Bytes(table, 0))
	}
	o.tables = nil
}
