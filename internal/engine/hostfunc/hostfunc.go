// Package hostfunc gives a host engine the C function that a plan runs at its points: the client's own, or an
// interpreter of the plan's formula.
package hostfunc

/*
#cgo CFLAGS: -O3 -Wall -Wextra -Werror -Wno-unused-parameter
#include "formula.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"unsafe"

	"ceedgo/internal/memory"
	"ceedgo/internal/plan"
)

// A Function is a CeedQFunctionUser.
type Function struct {
	Address unsafe.Pointer
	// Data, unless nil, changes the function's first argument from the context to a pair of pointers: Data, and the
	// context.
	Data unsafe.Pointer

	closure *C.Closure
	tables  []unsafe.Pointer
	err     error
}

// New returns a function that the caller closes.
func New(q plan.QFunction) (*Function, error) {
	needsClient := !q.Identity && (q.Formula == nil || q.Formula.Linearises())
	if needsClient && q.Func == nil {
		return nil, fmt.Errorf("QFunction %q has no function pointer for the host to call", q.Source.Name)
	}
	if q.Formula == nil {
		return &Function{Address: q.Func}, nil
	}
	f := &Function{Address: unsafe.Pointer(C.ceedgo_formula_function())}
	f.Data = unsafe.Pointer(keep(f, []C.Formula{f.tabulate(q.Formula, q.Func)}))
	f.closure = keep(f, []C.Closure{{formula: (*C.Formula)(f.Data)}})
	if f.err != nil {
		f.Close()
		return nil, f.err
	}
	return f, nil
}

// Argument is the function's first argument, until the next call of Argument.
func (f *Function) Argument(context unsafe.Pointer) unsafe.Pointer {
	if f.closure == nil {
		return context
	}
	f.closure.context = context
	return unsafe.Pointer(f.closure)
}

// Close accepts nil.
func (f *Function) Close() {
	if f == nil {
		return
	}
	for _, table := range f.tables {
		memory.Free(memory.Bytes(table, 0))
	}
	f.tables = nil
}

func (f *Function) tabulate(formula *plan.Formula, linearised unsafe.Pointer) C.Formula {
	var stages []C.Stage
	var sums []C.Sum
	var terms []C.Term
	for _, stage := range formula.Stages() {
		stages = append(stages, C.Stage{C.int32_t(stage.Unit), C.int32_t(len(stage.Sums))})
		for _, s := range stage.Sums {
			sums = append(sums, C.Sum{to: rowInC(s.To), num_terms: C.int32_t(len(s.Terms)), adds: C.bool(s.Adds)})
			for _, t := range s.Terms {
				terms = append(terms, C.Term{rowInC(t.X), rowInC(t.Y)})
			}
		}
	}
	tables := C.Formula{
		stages: keep(f, stages), sums: keep(f, sums), terms: keep(f, terms),
		num_stages: C.int32_t(len(stages)), products: C.bool(formula.Products),
	}
	if formula.Linearises() {
		tables.linearised = C.QFunction(linearised)
		tables.num_arguments, tables.num_outputs = C.int32_t(len(formula.Arguments)), C.int32_t(len(formula.Results))
		tables.arguments, tables.num_units = f.keepRows(formula.Arguments.Rows(true))
		tables.outputs, tables.num_results = f.keepRows(formula.Results.Rows(false))
	}
	return tables
}

// keep copies a table to libc's heap. It leaves a failure in f.err.
func keep[T any](f *Function, table []T) *T {
	kept, err := memory.Alloc[T](len(table))
	copy(kept, table)
	f.tables, f.err = append(f.tables, memory.Address(kept)), errors.Join(f.err, err)
	return unsafe.SliceData(kept)
}

func (f *Function) keepRows(first []int, total int) (*C.int32_t, C.int32_t) {
	table := make([]C.int32_t, len(first))
	for i, row := range first {
		table[i] = C.int32_t(row)
	}
	return keep(f, table), C.int32_t(total)
}

func rowInC(r plan.Row) C.Row { return C.Row{C.int32_t(r.Field), C.int32_t(r.Index)} }
