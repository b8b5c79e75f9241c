package fem

import (
	"errors"
	"slices"

	"ceedgo/internal/memory"
	"ceedgo/internal/plan"
)

// A runner is a term's program, with the vectors of its fields.
type runner struct {
	*program
	term *Term
	// inputs and outputs list each vector once. It may be Active, or nil.
	inputs, outputs []*Vector
	// coordinates is nil unless the term is at points.
	coordinates *Vector
	// operands are those of the apply that is running, in which sinks stand in for the outputs that have no vector.
	operands operands
	sinks    []*Vector
	// arrays are those of the plan's own restrictions.
	arrays memory.Arena
	// assembler is nil until assembly needs it.
	assembler *assembler

	// The runner is made again if the context changes shape, or one of the lent restrictions its tables.
	shape     contextShape
	lent      []*Restriction
	revisions int
}

func (t *Term) newRunner() (*runner, error) {
	if err := t.qfunction.checkRunnable(t.ceed); err != nil {
		return nil, err
	}
	r := &runner{term: t, shape: t.qfunction.contextShape()}
	for _, f := range t.fields {
		if err := r.watch(f.Restriction); err != nil {
			return nil, inField(f.Name, err)
		}
	}
	op := &plan.Operator{
		NumElem: t.NumElem(), NumPoints: t.NumPoints(), QFunction: t.qfunction.plan(),
		SinglePrecisionPassive: t.ceed.SinglePrecisionPassive,
	}
	op.Inputs, r.inputs = planFields(t.inputs)
	op.Outputs, r.outputs = planFields(t.outputs)
	r.program = newProgram(t.ceed, op)
	if err := t.kind.place(r); err != nil {
		return nil, errors.Join(err, r.close())
	}
	r.operands = operands{inputs: make([]*Vector, len(r.inputs)), outputs: make([]target, len(r.outputs))}
	return r, nil
}

// watch brings a restriction up to date, if its tables are lent, and has the runner follow it.
func (r *runner) watch(restriction *Restriction) error {
	if restriction == nil || !restriction.isLent() || slices.Contains(r.lent, restriction) {
		return nil
	}
	revision, err := restriction.refresh()
	r.lent, r.revisions = append(r.lent, restriction), r.revisions+revision
	return err
}

func (r *runner) isCurrent() bool {
	q, revisions := r.term.qfunction, 0
	for _, restriction := range r.lent {
		revision, err := restriction.refresh()
		if err != nil {
			return false
		}
		revisions += revision
	}
	return revisions == r.revisions && r.shape == q.contextShape() && !r.missesJITSettings(q.ceed)
}

func (t *Term) updateRunner() error {
	old := t.runner
	if old != nil && old.isCurrent() {
		return nil
	}
	r, err := t.newRunner()
	if err != nil {
		return err
	}
	t.runner = r
	return old.close()
}

func (r *runner) writes(v *Vector) bool { return slices.Contains(r.outputs, v) }

// resolve sets the operands of an apply.
func (r *runner) resolve(a *application) {
	o := &r.operands
	o.context, o.coordinates = r.term.qfunction.context, r.coordinates
	for i, v := range r.inputs {
		o.inputs[i] = v
		if v == Active {
			o.inputs[i] = a.in
		}
	}
	for i, v := range r.outputs {
		o.outputs[i] = target{v, a.passive}
		if v == Active {
			o.outputs[i] = a.out
		}
		if o.outputs[i].Vector == nil && r.sinks != nil {
			o.outputs[i] = target{r.sinks[i], replaceAll}
		}
	}
}

// admitTo lets a term drop some of its outputs, but not all.
func (r *runner) admitTo(a *application) error {
	isDropped := func(v *Vector) bool { return v == nil || v == Active && a.out.Vector == nil }
	if first := slices.IndexFunc(r.outputs, isDropped); first >= 0 {
		if !slices.ContainsFunc(r.outputs, func(v *Vector) bool { return !isDropped(v) }) {
			return missingVector("Output", r.program.outputs[first])
		}
		if err := r.makeSinks(); err != nil {
			return err
		}
	}
	r.resolve(a)
	return r.admit(&r.operands, a.clears)
}

// makeSinks costs no memory until a sink is used.
func (r *runner) makeSinks() error {
	for _, output := range r.program.outputs[len(r.sinks):] {
		sink, err := r.ceed.NewVector(output.length)
		if err != nil {
			return err
		}
		sink.isSink = true
		r.sinks = append(r.sinks, sink)
	}
	return nil
}

func (r *runner) close() error {
	if r == nil {
		return nil
	}
	defer r.arrays.Free()
	return errors.Join(r.assembler.close(), r.program.close(), releaseAll(r.sinks...))
}
