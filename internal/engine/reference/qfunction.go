package reference

import (
	"fmt"
	"math"
	"slices"
	"unsafe"

	"ceedgo/internal/engine"
	"ceedgo/internal/engine/hostfunc"
	"ceedgo/internal/hostthread"
	"ceedgo/internal/memory"
	"ceedgo/internal/plan"
)

// unwritten is a NaN that no arithmetic makes, so a QFunction that computes a NaN is not blamed for it.
const unwritten = 0x7ff8_dead_beef_cafe

// pointValues is one field at one element's points, as [Size][padded].
type pointValues struct {
	values            []float64
	numPoints, padded int
}

func (p pointValues) row(i int) []float64 { return p.values[i*p.padded:][:p.numPoints] }

// pad repeats the last point, so that the QFunction sees only states that it would have seen anyway.
func (p pointValues) pad() {
	for row := range slices.Chunk(p.values, p.padded) {
		for i := p.numPoints; i < p.padded; i++ {
			row[i] = row[p.numPoints-1]
		}
	}
}

// A qfunction is the user's function with its arguments, which are in C's memory.
type qfunction struct {
	op              *plan.Operator
	function        *hostfunc.Function
	checked         bool
	padded          int
	inputs, outputs []pointValues
	storage         []float64
	addresses       []uintptr
	// inputStorage is the start of storage, and before is its value ahead of a checked call.
	inputStorage, before []float64
}

func newQFunction(op *plan.Operator, checked bool) (*qfunction, error) {
	function, err := hostfunc.New(op.QFunction)
	if err != nil {
		return nil, err
	}
	vecLength := max(op.QFunction.VecLength, 1)
	q := &qfunction{
		op: op, function: function, checked: checked, padded: (op.NumPoints + vecLength - 1) / vecLength * vecLength,
	}
	fields := slices.Concat(op.Inputs, op.Outputs)

	if q.storage, err = memory.Alloc[float64](totalSize(fields) * q.padded); err != nil {
		function.Close()
		return nil, err
	}
	q.addresses = make([]uintptr, len(fields))
	arguments, rest := make([]pointValues, len(fields)), q.storage
	for i, f := range fields {
		arguments[i] = pointValues{rest[:f.Size*q.padded], op.NumPoints, q.padded}
		q.addresses[i] = uintptr(memory.Address(rest))
		rest = rest[f.Size*q.padded:]
	}
	q.inputs, q.outputs = arguments[:len(op.Inputs)], arguments[len(op.Inputs):]
	q.inputStorage = q.storage[:totalSize(op.Inputs)*q.padded]
	return q, nil
}

func totalSize(fields []plan.Field) (total int) {
	for _, f := range fields {
		total += f.Size
	}
	return total
}

func (q *qfunction) free() {
	q.function.Close()
	memory.Free(q.storage)
	q.storage, q.addresses = nil, nil
}

func (q *qfunction) call(context unsafe.Pointer, elem int) error {
	if q.op.QFunction.Identity {
		copy(q.outputs[0].values, q.inputs[0].values)
		return nil
	}
	for _, in := range q.inputs {
		in.pad()
	}
	blank := 0.0
	if q.checked {
		blank = math.Float64frombits(unwritten)
		q.before = append(q.before[:0], q.inputStorage...)
	}
	for i := len(q.inputStorage); i < len(q.storage); i++ {
		q.storage[i] = blank
	}

	code := hostthread.CallQFunction(q.function.Address, q.function.Argument(context), q.padded, q.addresses,
		len(q.inputs))
	if code != 0 {
		return &engine.QFunctionError{Name: q.op.QFunction.Source.Name, Code: code}
	}
	if q.checked {
		return q.checkAccesses(elem)
	}
	return nil
}

func (q *qfunction) checkAccesses(elem int) error {
	name, before := q.op.QFunction.Source.Name, q.before
	for i, in := range q.inputs {
		for k, v := range in.values {
			if math.Float64bits(v) != math.Float64bits(before[k]) {
				return fmt.Errorf("QFunction %q wrote to its input %q, at entry %d of point %d in element %d",
					name, q.op.Inputs[i].Name, k/q.padded, k%q.padded, elem)
			}
		}
		before = before[len(in.values):]
	}
	for i, out := range q.outputs {
		for row := range q.op.Outputs[i].Size {
			point := slices.IndexFunc(out.row(row), func(v float64) bool {
				return math.Float64bits(math.Abs(v)) == unwritten
			})
			if point >= 0 {
				return fmt.Errorf("QFunction %q left its output %q unwritten, at entry %d of point %d in element %d",
					name, q.op.Outputs[i].Name, row, point, elem)
			}
		}
	}
	return nil
}
