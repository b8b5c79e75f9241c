package fem

import (
	"errors"
	"fmt"
	"slices"

	"ceedgo/internal/fem/hostcall"
	"ceedgo/internal/plan"
)

// Apply runs the QFunction on numPoints points. Each vector is one field, as [size][numPoints]. What the function
// does not write keeps its value.
func (q *QFunction) Apply(numPoints int, inputs, outputs []*Vector) (err error) {
	if numPoints < 0 || numPoints%q.function.VecLength != 0 {
		return Dimension.Errorf("CeedQFunction %q takes a multiple of %d points, and was given %d",
			q.Name(), q.function.VecLength, numPoints)
	}
	targets := make([]target, 0, MaxFields)
	for _, v := range outputs {
		targets = append(targets, target{v, replacePrefix})
	}
	if q.seesOldOutputs() {
		defer func() { err = errors.Join(err, releaseAll(inputs[len(q.inputs):]...)) }()
		for i, v := range outputs {
			old, err := q.ceed.oldValues(v, q.outputs[i].Size*numPoints)
			inputs = append(slices.Clip(inputs), old)
			if err != nil {
				return inField(q.outputs[i].Name, err)
			}
		}
	}
	build := func() (*program, error) { return q.program(numPoints) }
	return q.stages.run(qfunctionUse{q.contextShape(), numPoints}, build, inputs, targets, q.context)
}

// seesOldOutputs reports whether the outputs' old values are further inputs. A kernel's outputs start as zeros.
func (q *QFunction) seesOldOutputs() bool { return q.ceed.Location() == Device && q.galleryName == "" }

// oldValues returns n values from the start of a vector, or zeros if it lacks them. They are to be released even after
// an error.
func (c *Ceed) oldValues(v *Vector, n int) (*Vector, error) {
	old, err := c.NewVector(n)
	switch {
	case err != nil:
		return nil, err
	case v.checkRead() != nil || v.length < n:
		return old, old.SetValue(0)
	}
	return old, v.CopyStridedTo(old, Span{0, n, 1})
}

// startingFromOldOutputs is the function that copies its last inputs to its outputs, and then calls the client's.
func (q *QFunction) startingFromOldOutputs(source plan.Source) plan.Source {
	const (
		header = "CEED_QFUNCTION(%s_alone)(void *ctx, const CeedInt Q, const CeedScalar *const *in, " +
			"CeedScalar *const *out) {\n"
		copying = "  for (int ceedgo_i = 0; ceedgo_i < %d * Q; ceedgo_i++) out[%d][ceedgo_i] = in[%d][ceedgo_i];\n"
	)
	source.Appendix = fmt.Sprintf(header, source.Name)
	for i, f := range q.outputs {
		source.Appendix += fmt.Sprintf(copying, f.Size, i, len(q.inputs)+i)
	}
	source.Appendix += fmt.Sprintf("  return %s(ctx, Q, in, out);\n}\n", source.Name)
	source.Name += "_alone"
	return source
}

// program makes one call on a host. A device has a thread for each point, so there each is an element.
func (q *QFunction) program(numPoints int) (*program, error) {
	if err := q.checkRunnable(q.ceed); err != nil {
		return nil, err
	}
	inputs, outputs := q.Fields()
	for _, f := range slices.Concat(inputs, outputs) {
		if f.Size == 0 {
			return nil, Dimension.Errorf("CeedQFunction %q cannot be applied, because its field %q has size 0",
				q.Name(), f.Name)
		}
	}
	op := &plan.Operator{NumElem: min(numPoints, 1), NumPoints: numPoints, QFunction: q.plan()}
	if q.ceed.Location() == Device {
		op.NumElem, op.NumPoints = numPoints, 1
	}
	if q.seesOldOutputs() {
		op.QFunction.Source = q.startingFromOldOutputs(op.QFunction.Source)
		inputs = slices.Concat(inputs, outputs)
	}
	stored := func(fields []*QFunctionField) (list []plan.Field) {
		strides := plan.Strides{Node: 1, Comp: numPoints, Elem: 1}
		for i, f := range fields {
			list = append(list, plan.Stored(f.Name, plan.Strided(op.NumElem, op.NumPoints, f.Size, strides)))
			list[i].Vector = i
		}
		return list
	}
	op.Inputs, op.Outputs = stored(inputs), stored(outputs)
	p := newProgram(q.ceed, op)
	if q.ceed.Location() == Host && !q.ceed.Checked {
		p.prepared = hostcall.QFunction{Operator: op}
	}
	return p, nil
}
