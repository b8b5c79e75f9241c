package fused

import (
	"slices"
	"unsafe"

	"ceedgo/internal/dense"
	"ceedgo/internal/device"
	"ceedgo/internal/engine"
	"ceedgo/internal/engine/fused/kernelgen"
	"ceedgo/internal/plan"
	"ceedgo/internal/plan/analysis"
)

// A stagedOperator is too large for one kernel, and goes through vectors in device memory:
//
//	L-vector  → restriction →  E-vector  → contractions →  Q-vector  → QFunction → …and back
//
// Its restrictions and its QFunction are operators with no basis, which always fit. A contraction has any size.
type stagedOperator struct {
	resources
	plan            *plan.Operator
	inputs, outputs []stagedField
	// qfunction takes the call's vectors, and after them the fields' Q-vectors.
	qfunction engine.Operator
	// The fields use these in turn. The contraction along direction d reads before[d], so the first is the E-vector.
	before [3]engine.Array
}

// A stagedField is a field that has a basis.
type stagedField struct {
	vector           int
	restriction      engine.Operator
	eVector, qVector engine.Array
	contractions     []contraction
}

// A contraction is one launch of the kernel in contract.h. For each element,
//
//	out[outer][row][inner] = Σ matrix[column][row] in[outer][column][inner]
type contraction struct {
	outers, rows, columns, inners int
	matrix                        unsafe.Pointer
	in, out                       elementArray
	adds                          bool
}

// An elementArray has its elements stride apart.
type elementArray struct {
	data   unsafe.Pointer
	stride int
}

func hasBasis(f plan.Field) bool { return f.Mode != plan.EvalNone && f.Mode != plan.EvalWeight }

func (e *deviceEngine) prepareStaged(op *plan.Operator) (engine.Operator, error) {
	o := &stagedOperator{resources: e.newResources(), plan: op}
	o.allocateWork()
	atPoints := *op
	atPoints.Inputs, o.inputs = o.stageFields(op.Inputs, false)
	atPoints.Outputs, o.outputs = o.stageFields(op.Outputs, true)
	o.qfunction = o.Prepare(&atPoints)
	return o.Finish(o)
}

func (o *stagedOperator) allocateWork() {
	var sizes [len(o.before)]int
	for _, f := range slices.Concat(o.plan.Inputs, o.plan.Outputs) {
		if !hasBasis(f) {
			continue
		}
		b, comps := f.Basis, f.Restriction.NumComp
		sizes[0] = max(sizes[0], comps*b.NumNodes)
		for d := 1; d < b.Dim && b.IsTensor(); d++ {
			sizes[d] = max(sizes[d], comps*max(b.NumNodes, b.NumPoints))
		}
	}
	for d, size := range sizes {
		o.before[d] = o.Scratch(o.plan.NumElem * size)
	}
}

// stageFields returns the fields as the QFunction's stage sees them, and the stages that lead there or back.
func (o *stagedOperator) stageFields(fields []plan.Field, isOutput bool) (atPoints []plan.Field, staged []stagedField) {
	for _, f := range fields {
		if hasBasis(f) {
			staged = append(staged, o.stageField(f, isOutput))
			f = plan.Stored(f.Name, packed(o.plan.NumElem, f.Basis.NumPoints, f.Size))
			f.Vector = analysis.NumVectors(fields) + len(staged) - 1
		}
		atPoints = append(atPoints, f)
	}
	return atPoints, staged
}

func (o *stagedOperator) stageField(f plan.Field, isOutput bool) stagedField {
	r := f.Restriction
	nodal := packed(r.NumElem, r.ElemSize, r.NumComp)
	from, to := plan.Stored(f.Name, r), plan.Stored(f.Name, nodal)
	if isOutput {
		from, to = to, from
	}
	s := stagedField{
		vector:      f.Vector,
		restriction: o.Prepare(plan.Copy(r.NumElem, r.ElemSize, from, to)),
		eVector:     o.before[0].Slice(0, nodal.LSize),
		qVector:     o.Scratch(r.NumElem * f.Basis.NumPoints * f.Size),
	}
	for part := range f.Size / r.NumComp {
		start := unsafe.Add(s.qVector.Data, 8*part*r.NumComp*f.Basis.NumPoints)
		steps := o.contractionsOf(f, part, elementArray{start, f.Size * f.Basis.NumPoints}, isOutput)
		s.contractions = append(s.contractions, steps...)
	}
	return s
}

// contractionsOf takes the E-vector to one part of a field's Q-vector, a direction at a time. An output takes the
// transposes in reverse, and its parts add up in the E-vector.
func (o *stagedOperator) contractionsOf(f plan.Field, part int, points elementArray, isOutput bool) []contraction {
	factors := factorsOf(f, part)
	steps := make([]contraction, len(factors))
	// Of an element's values, inners have been through a factor, and the rest are still nodal.
	in, inners := elementArray{o.before[0].Data, f.Restriction.NumComp * f.Basis.NumNodes}, 1
	for d, m := range factors {
		c := contraction{outers: in.stride / (m.Columns * inners), rows: m.Rows, columns: m.Columns, inners: inners}
		c.in, c.out = in, points
		if d+1 < len(factors) {
			c.out = elementArray{o.before[d+1].Data, c.outers * m.Rows * inners}
		}
		in, inners = c.out, inners*m.Rows
		if isOutput {
			c.rows, c.columns, c.in, c.out = c.columns, c.rows, c.out, c.in
			c.matrix, c.adds = o.upload(bytesOf(m.Entries)), d == 0 && part > 0
		} else {
			c.matrix = o.upload(bytesOf(dense.Transpose(m.Entries, m.Rows)))
		}
		steps[d] = c
	}
	if isOutput {
		slices.Reverse(steps)
	}
	return steps
}

// factorsOf is one part of a field's basis: a matrix for each direction, or just one if it is no tensor product.
func factorsOf(f plan.Field, part int) []*analysis.Matrix {
	if !f.Basis.IsTensor() {
		return []*analysis.Matrix{analysis.Part(f.Basis, f.Mode, part)}
	}
	factors := slices.Repeat([]*analysis.Matrix{analysis.Factor(f.Basis, plan.EvalInterp)}, f.Basis.Dim)
	factors[part] = analysis.Factor(f.Basis, f.Mode)
	return factors
}

func (o *stagedOperator) Apply(call *engine.Call) error {
	outputs, err := o.engine.clearOutputs(call)
	if err != nil {
		return err
	}
	atPoints := *call
	atPoints.Inputs = slices.Clone(call.Inputs[:analysis.NumVectors(o.plan.Inputs)])
	atPoints.Outputs = slices.Clone(outputs[:analysis.NumVectors(o.plan.Outputs)])
	for _, f := range o.inputs {
		eVector := engine.Output{Array: f.eVector, Overwrite: true}
		if err := engine.ApplyTo(f.restriction, call.Inputs[f.vector].Array, eVector); err != nil {
			return err
		}
		if err := o.contract(f); err != nil {
			return err
		}
		atPoints.Inputs = append(atPoints.Inputs, engine.Input{Array: f.qVector})
	}
	for _, f := range o.outputs {
		atPoints.Outputs = append(atPoints.Outputs, engine.Output{Array: f.qVector, Overwrite: true})
	}
	if err := o.qfunction.Apply(&atPoints); err != nil {
		return err
	}
	for _, f := range o.outputs {
		if err := o.contract(f); err != nil {
			return err
		}
		if err := engine.ApplyTo(f.restriction, f.eVector, outputs[f.vector]); err != nil {
			return err
		}
	}
	return nil
}

func (o *stagedOperator) contract(f stagedField) error {
	for _, c := range f.contractions {
		err := o.engine.run(kernelgen.Contract, o.plan.NumElem*c.outers*c.rows*c.inners,
			device.Int(c.outers), device.Int(c.rows), device.Int(c.columns), device.Int(c.inners),
			device.Pointer(c.matrix), device.Pointer(c.in.data), device.Int(c.in.stride),
			device.Pointer(c.out.data), device.Int(c.out.stride), flag(c.adds))
		if err != nil {
			return err
		}
	}
	return nil
}
