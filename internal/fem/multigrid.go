package fem

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"ceedgo/internal/engine"
	"ceedgo/internal/plan"
)

// activeSpace is the restriction and the basis that all active inputs share.
func (o *Operator) activeSpace() (*Restriction, *Basis, error) {
	if o.IsComposite() {
		return nil, nil, Unsupported.Errorf("Not defined for composite %v: ask each of its parts", o)
	}
	if err := o.CheckReady(); err != nil {
		return nil, nil, err
	}
	spaces, _, err := o.ActiveSpaces()
	switch {
	case err != nil:
		return nil, nil, err
	case len(spaces) != 1:
		return nil, nil, Unsupported.Errorf("%v needs one active basis and restriction here, and has %d", o, len(spaces))
	case spaces[0].Basis == nil:
		return nil, nil, Unsupported.Errorf("%v needs an active basis here, and has CEED_BASIS_NONE", o)
	}
	return spaces[0].Field.Restriction, spaces[0].Field.Basis, nil
}

// ActiveBasis lends the basis that all active inputs share, with one restriction.
func (o *Operator) ActiveBasis() (*Basis, error) {
	_, b, err := o.activeSpace()
	return b, err
}

// Coarsened returns the same operator on another active space. The two share their assembled QFunction.
func (o *Operator) Coarsened(r *Restriction, b *Basis) (*Operator, error) {
	if _, _, err := o.activeSpace(); err != nil {
		return nil, err
	}
	coarse, err := o.ceed.NewOperator(o.qfunction, o.derivatives[0], o.derivatives[1])
	if err != nil {
		return nil, err
	}
	coarse.name, coarse.linear = o.name, o.linearisation()
	coarse.linear.refs++
	coarse.atPoints, coarse.points, coarse.coordinates = o.atPoints, retainOptional(o.points), retainOptional(o.coordinates)
	var fields []Field
	for _, f := range o.setFields() {
		if fields = append(fields, *f); f.Vector == Active && f.Mode != plan.EvalWeight {
			fields[len(fields)-1].Restriction, fields[len(fields)-1].Basis = r, b
		}
	}
	return coarse.complete(fields...)
}

// complete sets the fields of a new operator, or else releases it.
func (o *Operator) complete(fields ...Field) (*Operator, error) {
	var err error
	for _, f := range fields {
		if err == nil {
			err = o.SetField(f.Name, f.Restriction, f.Basis, f.Vector)
		}
	}
	if err == nil {
		err = o.CheckReady()
	}
	if err != nil {
		return nil, errors.Join(err, Release(o))
	}
	return o, nil
}

// NewInterpolation returns the basis that evaluates a coarse space at the nodes of a fine one, given its matrix. That
// is fine nodes × coarse nodes, along one direction if isTensor is set.
func NewInterpolation(coarse *Restriction, fine *Basis, isTensor bool, fill func(matrix []float64)) (*Basis, error) {
	spec := BasisSpec{H1, fine.spec.Topology, isTensor, fine.spec.NumComp, coarse.spec.ElemSize, fine.plan.NumNodes}
	if isTensor {
		if err := fine.CheckTensor(); err != nil {
			return nil, err
		}
		spec.NumNodes, spec.NumPoints = int(math.Round(math.Pow(float64(spec.NumNodes), 1/float64(fine.plan.Dim)))), fine.plan.P1D
	}
	return fine.ceed.NewBasis(spec, func(m BasisMatrices) { fill(m.Interp) })
}

// Transfers returns the prolongation from a coarse space to the operator's, and the restriction that is its transpose.
// Each element interpolates, and a node takes the mean over the elements of all processes that share it. The parallel
// multiplicity says how many processes do.
func (o *Operator) Transfers(multiplicity *Vector, coarse *Restriction, interpolation *Basis) (prolong, restrict *Operator, err error) {
	fine, _, err := o.activeSpace()
	if err != nil {
		return nil, nil, err
	}
	if fine.plan.Tridiagonal != nil {
		return nil, nil, Unsupported.Errorf("Cannot make transfers for %v, whose restriction is curl-oriented", o)
	}
	unsigned := fine.Unoriented()
	defer func() { err = errors.Join(err, Release(unsigned)) }()
	weights, err := o.ceed.NewVector(fine.spec.LSize)
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, Release(weights)) }()
	shares := copyPlan(fine.spec.NumElem, fine.spec.ElemSize, storedField("multiplicity", unsigned.plan), storedField("weights", unsigned.plan))
	if err := runOnce(o.ceed, shares, []*Vector{multiplicity}, []target{{weights, replaceAll}}, nil); err != nil {
		return nil, nil, err
	}
	if err := weights.Reciprocal(); err != nil {
		return nil, nil, err
	}

	onCoarse := Field{Restriction: coarse, Basis: interpolation, Vector: Active}
	onFine, scale := Field{Restriction: fine, Vector: Active}, Field{Restriction: unsigned, Vector: weights}
	if prolong, err = o.ceed.newScaling(onCoarse, scale, onFine); err != nil {
		return nil, nil, err
	}
	if restrict, err = o.ceed.newScaling(onFine, scale, onCoarse); err != nil {
		return nil, nil, errors.Join(err, Release(prolong))
	}
	if prolong.name, restrict.name = "prolongation", "restriction"; o.name != "" {
		prolong.name, restrict.name = prolong.name+" for "+o.name, restrict.name+" for "+o.name
	}
	return prolong, restrict, nil
}

// newScaling returns the operator that multiplies each component of an input by a scale's. It interpolates the fields
// that have a basis.
func (c *Ceed) newScaling(input, scale, output Field) (*Operator, error) {
	q, err := c.NewGalleryQFunction("Scale")
	if err != nil {
		return nil, err
	}
	size, fields := scale.Restriction.spec.NumComp, []Field{input, scale, output}
	for i, name := range []string{"input", "scale", "output"} {
		if fields[i].QFunctionField = (QFunctionField{name, size, plan.EvalNone}); fields[i].Basis != nil {
			fields[i].Mode = plan.EvalInterp
		}
	}
	var o *Operator
	err = cmp.Or(q.AddInput(fields[0].QFunctionField), q.AddInput(fields[1].QFunctionField), q.AddOutput(fields[2].QFunctionField),
		q.setSizeContext(size), q.SetFlops(size))
	if err == nil {
		o, err = c.NewOperator(q, nil, nil)
	}
	if err := errors.Join(err, Release(q)); err != nil {
		return nil, err
	}
	return o.complete(fields...)
}

// PartMultiplicity sets each entry of an L-vector to the number of a composite's parts that read it, other than those
// that are skipped. It runs on the host.
func (o *Operator) PartMultiplicity(skipped []int32, multiplicity *Vector) error {
	if err := cmp.Or(o.CheckComposite(), o.CheckReady()); err != nil {
		return err
	}
	if i := slices.IndexFunc(skipped, func(part int32) bool { return part < 0 || int(part) >= len(o.parts) }); i >= 0 {
		return Dimension.Errorf("Cannot skip part %d of %v, which has %d parts", skipped[i], o, len(o.parts))
	}
	length, _, err := o.ActiveLengths()
	if err == nil && multiplicity.length < length {
		err = Dimension.Errorf("The multiplicity of %v needs %d values, and has a %v", o, length, multiplicity)
	}
	if err != nil {
		return err
	}
	var scratch hostArrays
	defer scratch.free()
	// lastReader is one more than the part that last counted an entry.
	lastReader, err := allocate[int32](&scratch, max(length, 0))
	if err != nil {
		return err
	}
	return multiplicity.write(Host, overwrite, "", func(array engine.Array) error {
		counts := array.Floats()
		clear(counts)
		for i, part := range o.parts {
			if slices.Contains(skipped, int32(i)) {
				continue
			}
			part.eachActiveInput(func(index int) {
				if lastReader[index] != int32(i+1) {
					lastReader[index] = int32(i + 1)
					counts[index]++
				}
			})
		}
		return nil
	})
}

// eachActiveInput visits the entries of the active input that a ready operator reads, most of them several times.
func (o *Operator) eachActiveInput(visit func(index int)) {
	for _, leaf := range o.leaves {
		for _, f := range leaf.inputs {
			if f.IsActive() {
				f.Restriction.eachIndex(visit)
			}
		}
	}
}

func (r *Restriction) eachIndex(visit func(index int)) {
	for elem := range r.spec.NumElem {
		for comp := range r.spec.NumComp {
			if r.points != nil {
				for _, point := range r.points.in(elem) {
					visit(int(point)*r.spec.NumComp + comp)
				}
				continue
			}
			for node := range r.spec.ElemSize {
				visit(r.plan.Index(elem, comp, node))
			}
		}
	}
}
