package fem

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"ceedgo/internal/fem/scattered"
	"ceedgo/internal/memory"
	"ceedgo/internal/plan"
)

// NewOperatorAtPoints returns an operator whose QFunction acts at points of the client's choosing.
func (c *Ceed) NewOperatorAtPoints(qf, derivative, derivativeTranspose *QFunction) (*Operator, error) {
	o, err := c.NewOperator(qf, derivative, derivativeTranspose)
	if err == nil {
		o.atPoints = true
	}
	return o, err
}

// IsAtPoints reports whether the operator came from NewOperatorAtPoints.
func (o *Operator) IsAtPoints() bool { return o.atPoints }

func (o *Operator) checkAtPoints() error {
	if !o.atPoints {
		return Minor.Errorf("Only defined for an operator at points, and %v is not one", o)
	}
	return nil
}

// SetPoints sets the points of each element, and their reference coordinates. Once the operator is ready, the points
// may move but not change elements.
func (o *Operator) SetPoints(points *Restriction, coordinates *Vector) error {
	if err := cmp.Or(o.checkAtPoints(), points.checkAtPoints()); err != nil {
		return err
	}
	if o.IsImmutable() {
		if same, _ := points.HasSamePoints(o.points); !same || points.spec.NumComp != o.points.spec.NumComp {
			return Incompatible.Errorf("%v is in use, so each element must keep the same points, in as many dimensions", o)
		}
	}
	return errors.Join(replace(&o.points, points), replace(&o.coordinates, coordinates))
}

// Points makes the operator immutable, and returns what SetPoints set.
func (o *Operator) Points() (*Restriction, *Vector, error) {
	if err := o.checkAtPoints(); err != nil {
		return nil, nil, err
	}
	return o.points, o.coordinates, o.CheckReady()
}

func (o *Operator) checkPoints() error {
	if o.points == nil {
		return Incomplete.Errorf("%v has no points: set them with CeedOperatorAtPointsSetPoints", o)
	}
	if n := o.points.spec.NumElem; n != o.NumElem() {
		return Dimension.Errorf("%v has %d elements, but points for %d", o, o.NumElem(), n)
	}
	for _, f := range o.setFields() {
		switch r := f.Restriction; {
		case r == nil:
		case f.Basis != nil:
			if !f.Basis.spec.IsTensor || f.Basis.plan.Dim != o.points.spec.NumComp || r.spec.BlockSize > 1 {
				return Incompatible.Errorf("Field %q needs an unblocked restriction and a tensor-product basis in %d dimensions, as the points have", f.Name, o.points.spec.NumComp)
			}
		case r.points != nil:
			if same, _ := r.HasSamePoints(o.points); !same {
				return Incompatible.Errorf("The CeedElemRestriction of field %q has other points than %v", f.Name, o)
			}
		case r.spec.ElemSize < o.points.points.most || r.spec.LSize > math.MaxInt32:
			return Dimension.Errorf("Field %q stores %d points per element in %d values, but needs %d per element in at most 2^31", f.Name, r.spec.ElemSize, r.spec.LSize, o.points.points.most)
		}
	}
	return nil
}

// pointStages splits an operator at points in three. The host evaluates the bases. The engine then runs the QFunction
// as an operator in which each point is an element, and the host applies the bases' transposes.
type pointStages struct {
	// inputs and outputs are the fields of the middle stage. One that stands for a basis has a vector of its own,
	// which is [size][point].
	inputs, outputs []*Field
	// coordinates is the E-vector of the points.
	coordinates *Vector
}

func newPointStages(o *Operator) (*pointStages, error) {
	s := &pointStages{}
	var err error
	s.coordinates, err = o.ceed.NewVector(o.points.ESize())
	stage := func(fields []*Field) (staged []*Field) {
		for _, f := range fields {
			pointwise, fieldErr := o.pointwiseField(f)
			staged, err = append(staged, pointwise), cmp.Or(err, fieldErr)
		}
		return staged
	}
	if s.inputs, s.outputs = stage(o.inputs), stage(o.outputs); err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

func (s *pointStages) close() error {
	if s == nil {
		return nil
	}
	err := releaseAll(s.coordinates)
	for _, f := range slices.Concat(s.inputs, s.outputs) {
		err = errors.Join(err, f.release())
	}
	return err
}

// pointwiseField returns a field of the middle stage, to be released even after an error.
func (o *Operator) pointwiseField(f *Field) (*Field, error) {
	lists := o.points.points
	staged := &Field{QFunctionField: QFunctionField{f.Name, f.Size, plan.EvalNone}}
	spec := RestrictionSpec{NumElem: lists.count(), ElemSize: 1, NumComp: f.Size, BlockSize: 1}
	var err error
	if f.Basis != nil {
		spec.Type, spec.LSize, spec.Strides = Strided, spec.NumElem*f.Size, plan.Strides{Node: 1, Comp: spec.NumElem, Elem: 1}
		if staged.Vector, err = o.ceed.NewVector(spec.LSize); err == nil && f.Mode == plan.EvalWeight {
			err = staged.Vector.SetValue(1)
		}
	} else {
		var scratch hostArrays
		defer scratch.free()
		staged.Vector = f.Vector
		retainOptional(f.passive())
		err = storedAtPoints(&spec, f.Restriction, lists, &scratch)
	}
	if err == nil {
		staged.Restriction, err = o.ceed.NewRestriction(spec)
	}
	return staged, err
}

// storedAtPoints completes a spec with the place of each point's values in a restriction's L-vector.
func storedAtPoints(spec *RestrictionSpec, r *Restriction, lists *pointLists, scratch *hostArrays) error {
	offsets, err := allocate[int32](scratch, spec.NumElem)
	if err != nil {
		return err
	}
	spec.Type, spec.LSize, spec.CompStride, spec.Tables[Offsets] = Standard, r.spec.LSize, 1, memory.Address(offsets)
	for elem := range lists.numElem {
		for i, point := range lists.in(elem) {
			index := int(point) * spec.NumComp
			if r.points == nil {
				index, spec.CompStride = r.plan.Index(elem, 0, i), r.plan.Index(0, 1, 0)-r.plan.Index(0, 0, 0)
			}
			offsets[lists.before(elem)+i] = int32(index)
		}
	}
	return nil
}

// evaluateAtPoints is the first stage. With Active for in, it leaves the active inputs out.
func (o *Operator) evaluateAtPoints(in *Vector) error {
	s := o.runner.stages
	if err := o.points.Apply(false, o.coordinates, s.coordinates); err != nil {
		return inField("point coordinates", err)
	}
	for i, f := range o.inputs {
		if f.Basis == nil || f.Mode == plan.EvalWeight || f.IsActive() && in == Active {
			continue
		}
		if err := o.applyBasisAtPoints(f, false, f.vectorOr(in), s.inputs[i].Vector); err != nil {
			return inField(f.Name, err)
		}
	}
	return nil
}

func (o *Operator) applyAtPoints(in *Vector, out target, passive targetMode) error {
	if err := o.evaluateAtPoints(in); err != nil {
		return err
	}
	s := o.runner.stages

	// Fields of both kinds may share an output, so all of them add.
	destination := func(f *Field) target {
		if f.IsActive() {
			return out
		}
		return target{f.Vector, passive}
	}
	for i, f := range o.outputs {
		targets := []target{destination(f), {s.outputs[i].Vector, replaceAll}}
		if f.Basis == nil {
			targets = targets[:1]
		}
		if err := zeroTargets(slices.DeleteFunc(targets, func(t target) bool { return t.Vector == nil })); err != nil {
			return inField(f.Name, err)
		}
	}
	if err := o.runner.run(in, target{out.Vector, addTo}, addTo, o.qfunction.context); err != nil {
		return err
	}
	for i, f := range o.outputs {
		if v := destination(f).Vector; f.Basis != nil && v != nil {
			if err := o.applyBasisAtPoints(f, true, s.outputs[i].Vector, v); err != nil {
				return inField(f.Name, err)
			}
		}
	}
	return nil
}

// applyBasisAtPoints sets v = B E u, or, transposed, adds Eᵀ Bᵀ u to v.
func (o *Operator) applyBasisAtPoints(f *Field, transpose bool, u, v *Vector) error {
	nodal, err := o.ceed.WorkVector(f.Restriction.ESize())
	if err != nil {
		return err
	}
	lists, dim, strides := o.points.points, f.Basis.plan.Dim, f.Restriction.ELayout()
	basis := func(from, to *Vector) error {
		call := BasisCall{Mode: f.Mode, Transpose: transpose}
		return f.Basis.applyAtPoints(call, lists.numElem, o.runner.stages.coordinates, from, to, func(elem int) pointLayout {
			count, first := len(lists.in(elem)), lists.before(elem)
			return pointLayout{count, strides, scattered.Rows{Start: first * dim, Stride: count}, scattered.Rows{Start: first, Stride: lists.count()}}
		})
	}
	restriction := func(from, to *Vector) error { return f.Restriction.Apply(transpose, from, to) }
	first, second := restriction, basis
	if transpose {
		first, second = basis, restriction
	}
	if err = first(u, nodal); err == nil {
		err = second(nodal, v)
	}
	return errors.Join(err, o.ceed.RestoreWorkVector(nodal))
}
