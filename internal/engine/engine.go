// Package engine is the interface between the finite-element objects and the code that does the arithmetic.
//
// An engine supplies vector algebra and runs operator plans, and nothing else. The single stages
// (restriction, basis, QFunction) and assembly reach it as plans too, so they are as fast as its operators.
package engine

import (
	"fmt"
	"math"
	"unsafe"

	"ceedgo/internal/device"
	"ceedgo/internal/memory"
	"ceedgo/internal/plan"
)

// An Engine computes on arrays in its own memory: its device's if it has one, otherwise the host's.
//
// A device engine only enqueues, on its queue's stream. Norm is the one call that blocks.
// Different operators of one engine may be prepared and applied from different threads at once.
type Engine interface {
	Algebra
	// Queue is where the engine's work goes, or nil for a host engine.
	Queue() *device.Queue
	// Strides is the layout of an E-vector, and so of CEED_STRIDES_BACKEND. It is libCEED's on the same hardware.
	Strides(numElem, elemSize, numComp int) plan.Strides
	// Anticipate says that a plan like this one is likely to be prepared. The engine keeps no reference to it.
	Anticipate(op *plan.Operator)
	// Prepare readies a plan, which stays valid and unchanged until the operator is closed.
	Prepare(op *plan.Operator) (Operator, error)
	Close() error
}

// Prepare is e.Prepare, for a plan of any size. An engine describes one element on Go's heap, where a lack of memory
// would end the process.
func Prepare(e Engine, op *plan.Operator) (Operator, error) {
	// These are generous, since garbage counts too.
	const perValue, perEntry, perTerm = 160, 48, 640
	bytes := 0
	for _, fields := range [][]plan.Field{op.Inputs, op.Outputs} {
		for _, f := range fields {
			if r := f.Restriction; r != nil {
				bytes += perValue * min(r.NumComp*r.ElemSize, math.MaxInt32)
			}
			if b := f.Basis; b != nil {
				bytes += perEntry * (b.NumPoints + len(b.Matrix(f.Mode)))
			}
		}
	}
	if formula := op.QFunction.Formula; formula != nil {
		bytes += perTerm * len(formula.Terms)
	}
	if err := memory.Afford(bytes); err != nil {
		return nil, fmt.Errorf("an element is too large to prepare: %w", err)
	}
	return e.Prepare(op)
}

// Algebra is the arithmetic on vectors. The arguments of one call have the same length, which is
// positive, and may be the same array.
type Algebra interface {
	// Fill sets x[i] = value for i = 0, step, 2 step, ….
	Fill(x Array, step int, value float64) error
	// Copy sets y[i] = x[i] for i = 0, step, 2 step, ….
	Copy(y, x Array, step int) error
	// Scale sets x = alpha x.
	Scale(x Array, alpha float64) error
	// AXPBY sets y = alpha x + beta y.
	AXPBY(y Array, alpha, beta float64, x Array) error
	// Multiply sets w[i] = x[i] y[i].
	Multiply(w, x, y Array) error
	// Reciprocal sets x[i] = 1/x[i] where |x[i]| > threshold.
	Reciprocal(x Array, threshold float64) error
	// Filter sets x[i] = 0 where |x[i]| <= threshold.
	Filter(x Array, threshold float64) error
	// Norm is NaN if any entry is.
	Norm(x Array, kind NormKind) (float64, error)
}

// A NormKind selects a vector norm. The values are libCEED's.
type NormKind int

// The norms.
const (
	Norm1 NormKind = iota
	Norm2
	NormMax
)

// An Operator is a prepared plan. One thread uses it at a time.
type Operator interface {
	// Apply adds the operator's result to each output, or replaces the output if it says so.
	// After an error the outputs hold unspecified values and the operator is still usable.
	Apply(call *Call) error
	Close() error
}

// ApplyTo applies an operator that has one input and one output, and cannot fail in its QFunction.
func ApplyTo(op Operator, in Array, out Output) error {
	return op.Apply(&Call{Inputs: []Input{{Array: in}}, Outputs: []Output{out}})
}

// A Call holds the arguments of one apply. No output overlaps an input or another output.
type Call struct {
	// Inputs and Outputs are indexed by plan.Field.Vector. Each is at least as long as its restrictions' LSize.
	Inputs  []Input
	Outputs []Output
	// Context is the QFunction's context in the engine's memory, or nil.
	Context unsafe.Pointer
	// ContextVersion is the same in two calls only if the context's bytes are. Zero promises nothing.
	ContextVersion uint64
	// LeavesContext is set by an engine that knows that the QFunction stores nothing there, writable or not.
	LeavesContext bool
	// Coordinates is the vector of a plan's Points.
	Coordinates Array
	// Pending is where an engine that only enqueues records the apply, since it cannot return a QFunctionError.
	// With nil, a failure is ignored.
	Pending *Pending
}

// An Input is an L-vector that an operator reads.
type Input struct {
	Array
	// Version is the same in two calls only if the values are. Zero promises nothing.
	Version uint64
}

// An Output is an L-vector that an operator writes.
type Output struct {
	Array
	// Overwrite means that the array holds garbage, and the result is as if all of it were zeroed first.
	Overwrite bool
}

// An Array is Len scalars in an engine's memory, aligned to 8 bytes. It is never on the Go heap.
type Array struct {
	Data unsafe.Pointer
	Len  int
}

// Slice is the part of the array in [start, end).
func (a Array) Slice(start, end int) Array { return Array{unsafe.Add(a.Data, 8*start), end - start} }

// Floats views an array that is in host memory.
func (a Array) Floats() []float64 { return unsafe.Slice((*float64)(a.Data), a.Len) }

// A QFunctionError is a nonzero return from a QFunction.
type QFunctionError struct {
	Name string
	Code int
}

func (e *QFunctionError) Error() string {
	return fmt.Sprintf("QFunction %q returned error %d", e.Name, e.Code)
}
