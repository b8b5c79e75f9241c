package engine

import (
	"slices"
	"strings"

	"ceedgo/internal/plan"
)

// A Report says how an operator ran, so that a user can see what stands between it and the fastest way.
type Report struct {
	// Target is the instruction set, or the device's architecture.
	Target string
	// Basis says how the bases were applied, and QFunction whose code ran at the points.
	Basis, QFunction string
	// Why is the reason for whatever did not run in the fastest way.
	Why string
}

// BasisOf is "tensor", "dense", "dense and tensor" or "none".
func BasisOf(op *plan.Operator) string {
	var kinds []string
	for _, f := range slices.Concat(op.Inputs, op.Outputs) {
		if f.Mode != plan.EvalNone && f.Mode != plan.EvalWeight {
			kinds = append(kinds, map[bool]string{false: "dense", true: "tensor"}[f.Basis.IsTensor()])
		}
	}
	if kinds == nil {
		return "none"
	}
	slices.Sort(kinds)
	return strings.Join(slices.Compact(kinds), " and ")
}
