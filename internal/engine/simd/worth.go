package simd

import (
	"slices"
	"time"

	"ceedgo/internal/jit"
	"ceedgo/internal/jit/graph"
)

// Compiled code rounds differently, so when it takes over must not depend on a clock, a cache or a compiler's speed.
// These estimates decide it. They are nanoseconds of an AMD EPYC (Zen 4) with gcc 12, and only their order matters.
const (
	// perValue is for taking one value to or from a point.
	perValue = 0.5
	// perScalarOperation and perVectorOperation are for a unit of graph.Cost, and perProduct for a matrix's entry.
	perScalarOperation, perVectorOperation, perProduct = 0.25, 0.35, 0.3

	// A compilation takes a time to start, and one for each operation or contraction kernel.
	perCompilation      = float64(40 * time.Millisecond)
	perOperationWritten = float64(150 * time.Microsecond)
	perKernelWritten    = float64(40 * time.Millisecond)

	// An operator has its source read after it has run for beforeReading, and is not compiled before beforeCompiling.
	beforeReading, beforeCompiling = float64(100 * time.Millisecond), float64(250 * time.Millisecond)
)

// An investment is a compilation, with what one apply takes without it at the least, and what it may save.
type investment struct{ cost, apply, saving float64 }

// isDue holds once the applies so far have taken twice as long as the compilation will, and would have repaid it.
func (i investment) isDue(policy jit.Policy, applies int) bool {
	n := float64(applies)
	return policy == jit.Always || n*i.apply >= max(beforeCompiling, 2*i.cost) && n*i.saving >= i.cost
}

func (o *operator) numPoints() float64 { return float64(o.plan.NumElem) * float64(o.plan.NumPoints) }

// timeAroundQFunction is that of one apply.
func (o *operator) timeAroundQFunction() float64 {
	values := 0
	for _, f := range slices.Concat(o.plan.Inputs, o.plan.Outputs) {
		values += f.Size
	}
	return o.numPoints() * float64(values) * perValue
}

// investmentIn does not know whether the program's compiler vectorised the function, and takes the safe side of both.
func (o *operator) investmentIn(cost graph.Cost) investment {
	vectorised := o.numPoints() * cost.Straight * perVectorOperation / float64(o.lanes)
	return investment{
		cost:   perCompilation + float64(cost.Operations)*perOperationWritten,
		apply:  o.timeAroundQFunction() + vectorised,
		saving: o.numPoints()*cost.Branching*perScalarOperation - vectorised,
	}
}
