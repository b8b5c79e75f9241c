package engine

import (
	"context"
	"log/slog"
	"math/bits"
	"slices"
	"strings"
	"time"

	"ceedgo/internal/diag"
	"ceedgo/internal/plan"
	"ceedgo/internal/trace"
)

// Describe gives an operator's size and the kinds of its bases. An engine adds what ran, and why nothing faster did.
func Describe(op *plan.Operator) trace.Operator {
	d := trace.Operator{Elements: op.NumElem, Basis: "none"}
	var kinds []string
	for _, f := range slices.Concat(op.Inputs, op.Outputs) {
		if f.Mode == plan.EvalWeight || f.Passive {
			continue
		}
		if f.Mode != plan.EvalNone || d.Unknowns == 0 {
			d.Unknowns = max(d.Unknowns, f.Restriction.LSize)
		}
	}
	for _, f := range slices.Concat(op.Inputs, op.Outputs) {
		if f.Mode != plan.EvalNone && f.Mode != plan.EvalWeight {
			kinds = append(kinds, map[bool]string{false: "dense", true: "tensor"}[f.Basis.IsTensor()])
		}
	}
	if slices.Sort(kinds); kinds != nil {
		d.Basis = strings.Join(slices.Compact(kinds), " and ")
	}
	return d
}

// A Log writes a line on an operator's 1st, 4th, 16th, … apply, and on the first that runs in another way.
type Log struct {
	name    string
	applies uint
	last    trace.Operator
}

// NewLog is nil unless CEEDGO_LOG asks for such lines.
func NewLog(op *plan.Operator) *Log {
	if op.QFunction.Identity || !diag.Log.Enabled(context.Background(), slog.LevelInfo) {
		return nil
	}
	return &Log{name: op.QFunction.Name()}
}

// Time runs an apply. If it is one for the log, it calls wait before and after.
func (l *Log) Time(d trace.Operator, apply, wait func() error) error {
	l.applies++
	if isPowerOfFour := bits.OnesCount(l.applies) == 1 && bits.Len(l.applies)%2 == 1; !isPowerOfFour && d == l.last {
		return apply()
	}
	l.last = d
	if err := wait(); err != nil {
		return err
	}
	start := time.Now()
	if err := apply(); err != nil {
		return err
	}
	if err := wait(); err != nil {
		return err
	}
	diag.Log.Info("applied an operator", "name", l.name, "apply", l.applies, "elements", d.Elements,
		"unknowns", d.Unknowns, "mdofs_per_s", d.RateOver(time.Since(start)), "target", d.Target, "basis", d.Basis,
		"qfunction", d.QFunction, "why", d.Why)
	return nil
}
