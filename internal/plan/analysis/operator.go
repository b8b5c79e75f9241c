package analysis

import (
	"slices"

	"ceedgo/internal/plan"
)

// SameSpace reports whether two inputs, or two outputs, have the same nodal values, as a function and its gradient
// do. They can share a gather, or a scatter.
func SameSpace(a, b plan.Field) bool {
	return a.Restriction == b.Restriction && a.Basis == b.Basis && a.Vector == b.Vector
}

// HasOneWriter reports whether each entry that an output's space reaches gets one value from the whole operator, so
// that it can be stored without an atomic addition or an order.
func HasOneWriter(op *plan.Operator, f plan.Field) bool {
	isRival := func(other plan.Field) bool { return other.Vector == f.Vector && !SameSpace(other, f) }
	return IsOneToOne(f.Restriction) && f.Restriction.Tridiagonal == nil && !slices.ContainsFunc(op.Outputs, isRival)
}

// NumVectors is how many of a call's inputs, or outputs, some fields use.
func NumVectors(fields []plan.Field) (n int) {
	for _, f := range fields {
		if f.Mode != plan.EvalWeight {
			n = max(n, f.Vector+1)
		}
	}
	return n
}
