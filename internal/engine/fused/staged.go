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

// A stagedOperator is too large for one kernel, and goes through E- and Q-vectors in device memory. Its restrictions
// and its QFunction are operators with no basis, which always fit, and its bases are contractions of any size.
type stagedOperator struct {
	resources
	inputs, outputs []stagedField
	qfunction       engine.Operator
	numElem         int
	// The QFunction's vectors are so many of the call's, and then the fields' Q-vectors.
	numInputs, numOutputs int
	// work holds an E-vector, and then the values between one direction's contraction and the next.
	work [3]engine.Array
}

// A stagedField is a field that has a basis.
type stagedField struct {
	vector       int
	restriction  engine.Operator
	nodal        engine.Array
	points       engine.Array
	contractions []contraction
}

// A contraction is one launch of the kernel in contract.h.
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
	o := &stagedOperator{resources: e.newResources(), numElem: op.NumElem, numInputs: analysis.NumVectors(op.Inputs), numOutputs: analysis.NumVectors(op.Outputs)}
	o.allocateWork(op)
	inner := *op
	inner.Inputs, o.inputs = o.stageFields(op.Inputs, o.numInputs, false)
	inner.Outputs, o.outputs = o.stageFields(op.Outputs, o.numOutputs, true)
	o.qfunction = o.Prepare(&inner)
	return o.Finish(o)
}

func (o *stagedOperator) allocateWork(op *plan.Operator) {
	var sizes [len(o.work)]int
	for _, f := range slices.Concat(op.Inputs, op.Outputs) {
		if !hasBasis(f) {
			continue
		}
		b, comps := f.Basis, f.Restriction.NumComp
		sizes[0] = max(sizes[0], comps*b.NumNodes)
		for d := 1; d < b.Dim && b.IsTensor(); d++ {
			sizes[d] = max(sizes[d], comps*max(b.NumNodes, b.NumPoints))
		}
	}
	for i, size := range sizes {
		o.work[i] = o.Scratch(op.NumElem * size)
	}
}

// stageFields returns the fields as the QFunction's stage sees them, and the stages that lead there or back.
func (o *stagedOperator) stageFields(fields []plan.Field, firstVector int, isOutput bool) ([]plan.Field, []stagedField) {
	atPoints := slices.Clone(fields)
	var stages []stagedField
	for i, f := range fields {
		if !hasBasis(f) {
			continue
		}
		r := f.Restriction
		eVector, qVector := packed(r.NumElem, r.ElemSize, r.NumComp), packed(r.NumElem, f.Basis.NumPoints, f.Size)
		from, to := []plan.Field{{Size: r.NumComp, Restriction: r}}, []plan.Field{{Size: r.NumComp, Restriction: eVector}}
		if isOutput {
			from, to = to, from
		}
		stage := stagedField{vector: f.Vector, nodal: o.work[0].Slice(0, eVector.LSize), points: o.Scratch(qVector.LSize)}
		stage.restriction = o.Prepare(&plan.Operator{
			NumElem: r.NumElem, NumPoints: r.ElemSize, QFunction: plan.QFunction{Identity: true}, Inputs: from, Outputs: to,
		})
		for part := range f.Size / r.NumComp {
			stage.contractions = append(stage.contractions, o.contractionsOf(f, part, stage.points, isOutput)...)
		}
		atPoints[i] = plan.Field{Name: f.Name, Size: f.Size, Restriction: qVector, Vector: firstVector + len(stages)}
		stages = append(stages, stage)
	}
	return atPoints, stages
}

// contractionsOf takes the E-vector to one part of a field's Q-vector, a direction at a time, or else adds it back.
func (o *stagedOperator) contractionsOf(f plan.Field, part int, points engine.Array, isOutput bool) []contraction {
	b, comps := f.Basis, f.Restriction.NumComp
	directions, rows, columns := b.Dim, b.Q1D, b.P1D
	if !b.IsTensor() {
		directions, rows, columns = 1, b.NumPoints, b.NumNodes
	}
	var steps []contraction
	c := contraction{outers: comps * b.NumNodes / columns, rows: rows, columns: columns, inners: 1}
	c.out = elementArray{o.work[0].Data, comps * b.NumNodes}
	for d := range directions {
		c.in, c.out = c.out, elementArray{unsafe.Add(points.Data, 8*part*comps*b.NumPoints), f.Size * b.NumPoints}
		if d+1 < directions {
			c.out = elementArray{o.work[d+1].Data, c.outers * rows * c.inners}
		}
		matrix := b.Factor(f.Mode, part, d)
		if !b.IsTensor() {
			matrix = b.Matrix(f.Mode)[part*rows*columns:][:rows*columns]
		}
		step := c
		if isOutput {
			step.rows, step.columns, step.in, step.out, step.adds = columns, rows, c.out, c.in, d == 0 && part > 0
		} else {
			matrix = dense.Transpose(matrix, rows)
		}
		step.matrix = o.upload(bytesOf(matrix))
		steps = append(steps, step)
		c.outers, c.inners = c.outers/columns, c.inners*rows
	}
	if isOutput {
		slices.Reverse(steps)
	}
	return steps
}

func (o *stagedOperator) Apply(call *engine.Call) error {
	outputs, err := o.engine.clearOutputs(call)
	if err != nil {
		return err
	}
	inner := *call
	inner.Inputs, inner.Outputs = slices.Clone(call.Inputs[:o.numInputs]), slices.Clone(outputs[:o.numOutputs])
	for _, f := range o.inputs {
		gather := engine.Call{Inputs: call.Inputs[f.vector:][:1], Outputs: []engine.Output{{Array: f.nodal, Overwrite: true}}}
		if err := f.restriction.Apply(&gather); err != nil {
			return err
		}
		if err := o.contract(f); err != nil {
			return err
		}
		inner.Inputs = append(inner.Inputs, engine.Input{Array: f.points})
	}
	for _, f := range o.outputs {
		inner.Outputs = append(inner.Outputs, engine.Output{Array: f.points, Overwrite: true})
	}
	if err := o.qfunction.Apply(&inner); err != nil {
		return err
	}
	for _, f := range o.outputs {
		if err := o.contract(f); err != nil {
			return err
		}
		if err := f.restriction.Apply(&engine.Call{Inputs: []engine.Input{{Array: f.nodal}}, Outputs: outputs[f.vector:][:1]}); err != nil {
			return err
		}
	}
	return nil
}

func (o *stagedOperator) contract(f stagedField) error {
	for _, c := range f.contractions {
		err := o.engine.run(kernelgen.Contract, o.numElem*c.outers*c.rows*c.inners,
			device.Int(c.outers), device.Int(c.rows), device.Int(c.columns), device.Int(c.inners), device.Pointer(c.matrix),
			device.Pointer(c.in.data), device.Int(c.in.stride), device.Pointer(c.out.data), device.Int(c.out.stride), flag(c.adds))
		if err != nil {
			return err
		}
	}
	return nil
}
