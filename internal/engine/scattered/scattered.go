// Package scattered lets any engine run the plans whose points differ from element to element.
//
// The engine restricts to E-vectors, the host evaluates the bases, and the engine runs the QFunction as a plan in which
// each point is an element. The results go back the same way.
package scattered

import (
	"slices"

	"ceedgo/internal/engine"
	"ceedgo/internal/plan"
	"ceedgo/internal/plan/analysis"
	"ceedgo/internal/trace"
	"ceedgo/kernels/points"
)

// Extend returns an engine that also takes plans with Points.
func Extend(e engine.Engine) engine.Engine { return extended{e} }

type extended struct{ engine.Engine }

func (e extended) Anticipate(op *plan.Operator) {
	if op.Points == nil {
		e.Engine.Anticipate(op)
	}
}

func (e extended) Prepare(op *plan.Operator) (engine.Operator, error) {
	if op.Points == nil {
		return e.Engine.Prepare(op)
	}
	o := &operator{Resources: engine.Resources{Engine: e.Engine}, plan: op}
	pointwise := *op
	pointwise.NumElem, pointwise.NumPoints, pointwise.Points = op.Points.Count(), 1, nil
	pointwise.Inputs, o.inputs = o.stage(op.Inputs, false)
	pointwise.Outputs, o.outputs = o.stage(op.Outputs, true)
	o.qfunction = o.Prepare(&pointwise)

	nodalLen, scratchLen := 0, 0
	for _, f := range slices.Concat(o.inputs, o.outputs) {
		nodalLen, scratchLen = max(nodalLen, f.nodal.LSize), max(scratchLen, f.basis.ScratchLen())
	}
	o.nodal, o.scratch = o.Mirror(nodalLen), o.HostScratch(scratchLen).Floats()
	x := op.Points.Coordinates
	o.coordinates = o.Mirror(x.NumElem * x.NumComp)
	o.locate = o.Prepare(plan.Copy(x.NumElem, 1, plan.Stored("", x), plan.Stored("", o.atPoints(x.NumComp))))
	return o.Finish(o)
}

type operator struct {
	engine.Resources
	plan              *plan.Operator
	locate, qfunction engine.Operator
	inputs, outputs   []field
	// The fields use nodal in turn.
	coordinates, nodal engine.Mirror
	scratch            []float64
}

// A field is one that has a basis.
type field struct {
	vector int
	// restriction goes between the vector and an E-vector, whose layout is nodal.
	restriction engine.Operator
	nodal       *plan.Restriction
	basis       *points.Basis
	values      engine.Mirror
}

// atPoints is the layout [row][point].
func (o *operator) atPoints(size int) *plan.Restriction {
	count := o.plan.Points.Count()
	return plan.Strided(count, 1, size, plan.Strides{Node: 1, Comp: count, Elem: 1})
}

// ones gives the single point of an element the weight 1.
var ones = &plan.Basis{Dim: 1, NumComp: 1, NumNodes: 1, NumPoints: 1, Weights: []float64{1}}

// stage returns the fields as the QFunction's plan sees them, and the ways there or back. That plan's vectors are the
// call's, and then those fields' values.
func (o *operator) stage(fields []plan.Field, isOutput bool) (pointwise []plan.Field, staged []field) {
	for _, f := range fields {
		switch f.Mode {
		case plan.EvalNone:
		case plan.EvalWeight:
			f.Basis = ones
		default:
			staged = append(staged, o.newField(f, isOutput))
			f = plan.Stored(f.Name, o.atPoints(f.Size))
			f.Vector = analysis.NumVectors(fields) + len(staged) - 1
		}
		pointwise = append(pointwise, f)
	}
	return pointwise, staged
}

func (o *operator) newField(f plan.Field, isOutput bool) field {
	basis, mode, from := f.Basis, f.Mode, plan.Stored(f.Name, f.Restriction)
	if !basis.IsTensor() {
		// The engine takes the values as far as the grid.
		basis, mode, from = cardinal(basis, f.Size), plan.EvalInterp, f
		from.Vector = 0
	}
	numElem := o.plan.NumElem
	nodal := plan.Strided(numElem, basis.NumNodes, basis.NumComp, plan.Packed(basis.NumNodes, basis.NumComp))
	to := plan.Stored(f.Name, nodal)
	if isOutput {
		from, to = to, from
	}
	restriction := o.Prepare(plan.Copy(numElem, basis.NumNodes, from, to))
	return field{f.Vector, restriction, nodal, Kernel(basis, mode), o.Mirror(f.Size * o.plan.Points.Count())}
}

func (o *operator) Apply(call *engine.Call) error {
	inner := *call
	inner.Inputs, inner.Outputs = slices.Clone(call.Inputs), slices.Clone(call.Outputs)
	inner.Inputs = inner.Inputs[:analysis.NumVectors(o.plan.Inputs)]
	inner.Outputs = inner.Outputs[:analysis.NumVectors(o.plan.Outputs)]
	// Fields of both kinds may share an output, so all of them add.
	for i, out := range inner.Outputs {
		if out.Overwrite {
			if err := o.Engine.Fill(out.Array, 1, 0); err != nil {
				return err
			}
			inner.Outputs[i].Overwrite = false
		}
	}
	if err := gather(o.locate, call.Coordinates, o.coordinates); err != nil {
		return err
	}
	for _, f := range o.inputs {
		if err := o.evaluate(f, call.Inputs[f.vector].Array); err != nil {
			return err
		}
		inner.Inputs = append(inner.Inputs, engine.Input{Array: f.values.Array})
	}
	for _, f := range o.outputs {
		inner.Outputs = append(inner.Outputs, engine.Output{Array: f.values.Array, Overwrite: true})
	}
	if err := o.qfunction.Apply(&inner); err != nil {
		return err
	}
	for _, f := range o.outputs {
		if err := o.integrate(f, call.Outputs[f.vector].Array); err != nil {
			return err
		}
	}
	return nil
}

// gather brings the result of a restriction to the host.
func gather(restriction engine.Operator, u engine.Array, result engine.Mirror) error {
	if err := engine.ApplyTo(restriction, u, engine.Output{Array: result.Array, Overwrite: true}); err != nil {
		return err
	}
	return result.Download()
}

// evaluate sets the field's values to B E u.
func (o *operator) evaluate(f field, u engine.Array) error {
	if err := gather(f.restriction, u, o.nodal.Prefix(f.nodal.LSize)); err != nil {
		return err
	}
	o.applyBasis(f, false)
	return f.values.Upload()
}

// integrate adds Eᵀ Bᵀ of the field's values to v.
func (o *operator) integrate(f field, v engine.Array) error {
	if err := f.values.Download(); err != nil {
		return err
	}
	nodal := o.nodal.Prefix(f.nodal.LSize)
	clear(nodal.Host)
	o.applyBasis(f, true)
	if err := nodal.Upload(); err != nil {
		return err
	}
	return engine.ApplyTo(f.restriction, nodal.Array, engine.Output{Array: v})
}

func (o *operator) applyBasis(f field, transpose bool) {
	defer trace.Begin(trace.Kernel, "a basis at points, on the host").End()
	for elem := range o.plan.NumElem {
		first, count := o.plan.Points.In(elem)
		f.basis.Apply(transpose, points.Element{
			NumPoints: count, Nodal: o.nodal.Host[f.nodal.Index(elem, 0, 0):], NodeStride: f.nodal.Strides.Comp,
			Coordinates: o.coordinates.Host[first:], Values: f.values.Host[first:], PointStride: o.plan.Points.Count(),
		}, o.scratch)
	}
}
