package fem

import "ceedgo/internal/plan"

// A BasisCall says what to evaluate, and in which direction.
type BasisCall struct {
	Mode      plan.EvalMode
	Transpose bool
	// Add adds to the output of a transpose.
	Add bool
}

type basisUse struct {
	mode      plan.EvalMode
	transpose bool
	numElem   int
}

// check makes sure of the call, and of the lengths that the nodal and the point values need.
func (c BasisCall) check(b *Basis, nodalLen, pointLen int, u, v *Vector) error {
	if err := b.checkMode(c.Mode); err != nil {
		return err
	}
	if c.Add && !c.Transpose || c.Mode == plan.EvalWeight && c.Transpose {
		return Unsupported.Errorf("A CeedBasis adds only with CEED_TRANSPOSE, and gives weights only without it")
	}
	uLen, vLen := nodalLen, pointLen
	if c.Transpose {
		uLen, vLen = vLen, uLen
	}
	if c.Mode != plan.EvalWeight && u == nil {
		return Incompatible.Errorf("Evaluating the %v needs an input vector", c.Mode)
	}
	if c.Mode != plan.EvalWeight && u.length < uLen || v.length < vLen {
		return Dimension.Errorf("Input/output vectors too short for basis and evaluation mode: "+
			"the %v takes %d values to %d, from a %v to a %v", c.Mode, uLen, vLen, u, v)
	}
	return nil
}

// fieldSize is the number of values per point.
func (b *Basis) fieldSize(mode plan.EvalMode) int {
	if mode == plan.EvalWeight {
		return 1
	}
	return b.plan.NumComp * b.plan.NumParts(mode)
}

// Apply evaluates v = B u on some elements, or v = Bᵀ u. The input of EvalWeight is unused.
func (b *Basis) Apply(call BasisCall, numElem int, u, v *Vector) error {
	if numElem < 0 {
		return Dimension.Errorf("Cannot apply a CeedBasis to %d elements", numElem)
	}
	p, size := &b.plan, b.fieldSize(call.Mode)
	if err := call.check(b, numElem*p.NumComp*p.NumNodes, numElem*size*p.NumPoints, u, v); err != nil {
		return err
	}
	inputs := []*Vector{u}
	if call.Mode == plan.EvalWeight {
		inputs = nil
	}
	build := func() (*program, error) {
		from := plan.Field{Name: "nodal values", Mode: call.Mode, Size: size, Basis: p}
		if call.Mode != plan.EvalWeight {
			from.Restriction = b.layout(numElem, p.NumNodes, p.NumComp)
		}
		to := plan.Stored("point values", b.layout(numElem, p.NumPoints, size))
		if call.Transpose {
			from, to = to, from
		}
		return newProgram(b.ceed, plan.Copy(numElem, p.NumPoints, from, to)), nil
	}
	output := target{v, replacePrefix}
	if call.Transpose {
		output.mode = modeFor(call.Add, replaceAll)
	}
	use := basisUse{call.Mode, call.Transpose, numElem}
	return b.stages.run(use, build, inputs, []target{output}, nil)
}

// layout is libCEED's for a basis's arguments: [component][node][element] on a CPU, and [component][element][node] on
// a device.
func (b *Basis) layout(numElem, elemSize, numComp int) *plan.Restriction {
	strides := plan.Strides{Node: numElem, Comp: numElem * elemSize, Elem: 1}
	if b.ceed.Location() == Device {
		strides.Node, strides.Elem = 1, elemSize
	}
	return plan.Strided(numElem, elemSize, numComp, strides)
}
