package fem

import (
	"errors"
	"slices"

	"ceedgo/internal/plan"
	"ceedgo/internal/trace"
)

// An ApplyMode says which outputs an apply adds to. It replaces the others.
type ApplyMode int

// The modes.
const (
	ReplaceAll ApplyMode = iota
	AddToActive
	AddToAll
)

// Apply applies the operator to in, which may be nil if no input is active. With a nil out, active outputs are dropped.
func (o *Operator) Apply(in, out *Vector, mode ApplyMode) error {
	if err := o.CheckReady(); err != nil {
		return err
	}
	if in == out && in != nil && in.length > 0 {
		return Incompatible.Errorf("One %v is both the input and the output of %v", in, o)
	}
	defer trace.Begin(trace.Apply, o.Name()).End()
	// A program checks its own arguments, but these run several, and none may start unless all can.
	if o.IsComposite() || o.atPoints {
		cleared := func(v *Vector) bool { return mode == ReplaceAll && v == out || mode != AddToAll && o.writesPassive(v) }
		for _, leaf := range o.leaves {
			if err := leaf.checkArguments(in, out, cleared); err != nil {
				return CodeOf(err).Errorf("%w, in %v", err, leaf)
			}
		}
	}

	// The first part that writes the active output also clears it, which saves a pass over it.
	active, passive := target{out, modeFor(mode != ReplaceAll, replaceAll)}, modeFor(mode == AddToAll, replaceAll)
	if o.IsComposite() && passive == replaceAll {
		if err := o.zeroPassiveOutputs(); err != nil {
			return err
		}
		if passive = addTo; o.writesPassive(out) {
			active.mode = addTo
		}
	}
	for _, leaf := range o.leaves {
		if err := leaf.applyLeaf(in, active, passive); err != nil {
			return CodeOf(err).Errorf("%w, in %v", err, leaf)
		}
		if activeLength(leaf.outputs) != NoLength {
			active.mode = addTo
		}
	}
	if active.mode == replaceAll && out != nil && !o.writesPassive(out) {
		return out.SetValue(0)
	}
	return nil
}

// checkArguments refuses vectors that are missing, short, locked, or both read and written, and a context that cannot
// be used. A vector needs values unless the apply clears it.
func (o *Operator) checkArguments(in, out *Vector, cleared func(*Vector) bool) error {
	if err := o.updateRunner(); err != nil {
		return err
	}
	reads := o.runner.plan.NumElem > 0
	check := func(v *Vector, arg argument, role string, refusal error) error {
		if err := o.runner.checkVector(v, arg, role); err != nil {
			return err
		}
		if refusal == nil && reads && !v.IsValid() && !cleared(v) {
			refusal = v.checkValid()
		}
		if refusal != nil {
			return inField(arg.field, refusal)
		}
		return nil
	}
	for _, f := range o.inputs {
		if f.Restriction == nil {
			continue
		}
		v := f.vectorOr(in)
		if v == nil {
			return missingInput(f.Name)
		}
		if err := check(v, f.argument(), "Input", v.checkNoWriter()); err != nil {
			return err
		}
		for _, output := range o.outputs {
			if output.vectorOr(out) == v && v.length > 0 {
				return aliased(v, f.Name, output.Name)
			}
		}
	}
	for _, f := range o.outputs {
		if v := f.vectorOr(out); v != nil {
			if err := check(v, f.argument(), "Output", v.checkWrite()); err != nil {
				return err
			}
		}
	}
	if x := o.coordinates; x != nil {
		if err := check(x, argument{field: "point coordinates", length: o.points.spec.LSize}, "Input", x.checkNoWriter()); err != nil {
			return err
		}
	}
	return o.runner.checkContext(o.qfunction.context)
}

func (o *Operator) writesPassive(v *Vector) bool {
	return v != nil && slices.ContainsFunc(o.leaves, func(leaf *Operator) bool {
		return slices.ContainsFunc(leaf.outputs, func(f *Field) bool { return f.Vector == v })
	})
}

func (o *Operator) zeroPassiveOutputs() error {
	for _, leaf := range o.leaves {
		for _, f := range leaf.outputs {
			if v := f.passive(); v != nil {
				if err := v.SetValue(0); err != nil {
					return inField(f.Name, err)
				}
			}
		}
	}
	return nil
}

// A runner is an operator's program with the vectors of its fields, each listed once. It is rebuilt if the context
// changes shape.
type runner struct {
	*program
	shape           contextShape
	inputs, outputs []*Vector
	// stages is nil unless the operator is at points.
	stages *pointStages
	// assembler is nil until assembly needs it.
	assembler *assembler
	// The arguments of the apply that is running.
	sources []*Vector
	targets []target
}

func (o *Operator) newRunner() (*runner, error) {
	if err := o.qfunction.checkRunnable(o.ceed); err != nil {
		return nil, err
	}
	r := &runner{shape: o.qfunction.contextShape()}
	op := &plan.Operator{NumElem: o.NumElem(), NumPoints: o.NumPoints(), QFunction: o.qfunction.plan()}
	// At points the active values reach the plan as passive ones too.
	op.SinglePrecisionPassive = o.ceed.SinglePrecisionPassive && !o.atPoints
	inputs, outputs := o.inputs, o.outputs
	if o.atPoints {
		var err error
		if r.stages, err = newPointStages(o); err != nil {
			return nil, err
		}
		op.NumElem, op.NumPoints, inputs, outputs = o.points.points.count(), 1, r.stages.inputs, r.stages.outputs
	}
	op.Inputs, r.inputs = planFields(inputs)
	op.Outputs, r.outputs = planFields(outputs)
	r.program = newProgram(o.ceed, op)
	r.sources, r.targets = make([]*Vector, len(r.inputs)), make([]target, len(r.outputs))
	return r, nil
}

// anticipate gives a device's engine notice of an operator whose fields are all set.
func (o *Operator) anticipate() {
	if o.ceed.Location() == Host || o.atPoints || o.checkFields() != nil || o.NumElem() == 0 {
		return
	}
	if r, err := o.newRunner(); err == nil {
		o.ceed.Engine.Anticipate(r.plan)
	}
}

// planFields also returns the distinct vectors, which the plan's fields index.
func planFields(fields []*Field) (planned []plan.Field, vectors []*Vector) {
	for _, f := range fields {
		p := plan.Field{Name: f.Name, Mode: f.Mode, Size: f.Size}
		if f.Basis != nil {
			p.Basis = &f.Basis.plan
		}
		if f.Restriction != nil {
			if !slices.Contains(vectors, f.Vector) {
				vectors = append(vectors, f.Vector)
			}
			p.Restriction, p.Vector, p.Passive = f.Restriction.plan, slices.Index(vectors, f.Vector), !f.IsActive()
		}
		planned = append(planned, p)
	}
	return planned, vectors
}

func (r *runner) close() error {
	if r == nil {
		return nil
	}
	return errors.Join(r.assembler.close(), r.program.close(), r.stages.close())
}

func (o *Operator) updateRunner() error {
	if r := o.runner; r != nil && r.shape == o.qfunction.contextShape() && !r.missesJITSettings(o.qfunction.ceed) {
		return nil
	}
	r, err := o.newRunner()
	if err != nil {
		return err
	}
	o.runner, r = r, o.runner
	return r.close()
}

func (o *Operator) applyLeaf(in *Vector, out target, passive targetMode) error {
	if err := o.updateRunner(); err != nil {
		return err
	}
	if o.atPoints {
		return o.applyAtPoints(in, out, passive)
	}
	return o.runner.run(in, out, passive, o.qfunction.context)
}

func (r *runner) run(in *Vector, out target, passive targetMode, ctx *Context) (err error) {
	for i, v := range r.inputs {
		if v == Active {
			v = in
		}
		if r.sources[i] = v; v == nil {
			return missingInput(r.program.inputs[i].field)
		}
	}
	var dropped []*Vector
	defer func() {
		for _, v := range dropped {
			err = errors.Join(err, r.ceed.RestoreWorkVector(v))
		}
	}()
	for i, v := range r.outputs {
		t := target{v, passive}
		if v == Active {
			t = out
		}
		if t.Vector == nil {
			if t.Vector, err = r.ceed.WorkVector(r.program.outputs[i].length); err != nil {
				return err
			}
			t.mode, dropped = replaceAll, append(dropped, t.Vector)
		}
		r.targets[i] = t
	}
	return r.program.run(r.sources, r.targets, ctx)
}

func missingInput(field string) error {
	return Incomplete.Errorf("Input %q needs a vector, and has CEED_VECTOR_NONE", field)
}
