package fem

import (
	"cmp"
	"errors"
	"math"

	"ceedgo/internal/engine"
	"ceedgo/internal/memory"
	"ceedgo/internal/plan"
)

// activeSpace is the restriction and the basis that all active inputs share.
func (t *Term) activeSpace() (*Restriction, *Basis, error) {
	spaces, _, err := t.ActiveSpaces()
	switch {
	case err != nil:
		return nil, nil, err
	case len(spaces) != 1:
		return nil, nil, Unsupported.Errorf("%v needs one active basis and restriction here, and has %d",
			t, len(spaces))
	case spaces[0].Basis == nil:
		return nil, nil, Unsupported.Errorf("%v needs an active basis here, and has CEED_BASIS_NONE", t)
	}
	return spaces[0].Field.Restriction, spaces[0].Field.Basis, nil
}

// ActiveBasis lends the basis that all active inputs share, with one restriction.
func (t *Term) ActiveBasis() (*Basis, error) {
	_, b, err := t.activeSpace()
	return b, err
}

// Coarsened returns the same operator on another active space. The two share their assembled QFunction.
func (t *Term) Coarsened(r *Restriction, b *Basis) (Operator, error) {
	if _, _, err := t.activeSpace(); err != nil {
		return nil, err
	}
	coarse, err := t.kind.blank()
	if err != nil {
		return nil, err
	}
	coarse.name, coarse.linear = t.name, t.linearisation()
	coarse.linear.refs++
	fields := make([]Field, len(t.fields))
	for i, f := range t.fields {
		fields[i] = *f
		if f.IsActive() {
			fields[i].Restriction, fields[i].Basis = r, b
		}
	}
	return coarse.complete(fields...)
}

// NewInterpolation returns the basis that evaluates a coarse space at the nodes of a fine one, given its matrix. That
// is fine nodes × coarse nodes, along one direction if isTensor is set.
func NewInterpolation(coarse *Restriction, fine *Basis, isTensor bool, fill func(matrix []float64)) (*Basis, error) {
	spec := BasisSpec{H1, fine.spec.Topology, isTensor, fine.spec.NumComp, coarse.spec.ElemSize, fine.plan.NumNodes}
	if isTensor {
		if err := fine.CheckTensor(); err != nil {
			return nil, err
		}
		spec.NumNodes = int(math.Round(math.Pow(float64(spec.NumNodes), 1/float64(fine.plan.Dim))))
		spec.NumPoints = fine.plan.P1D
	}
	return fine.ceed.NewBasis(spec, func(m BasisMatrices) { fill(m.Interp) })
}

// Transfers returns the prolongation from a coarse space to the operator's, and the restriction that is its transpose.
// Each element interpolates, and a node takes the mean over the elements of all processes that share it. The parallel
// multiplicity says how many processes do.
func (t *Term) Transfers(multiplicity *Vector, coarse *Restriction, interpolation *Basis) (_, _ Operator, err error) {
	fine, _, err := t.activeSpace()
	if err != nil {
		return nil, nil, err
	}
	if fine.plan.Tridiagonal != nil {
		return nil, nil, Unsupported.Errorf("Cannot make transfers for %v, whose restriction is curl-oriented", t)
	}
	weights, err := fine.meanWeights(multiplicity)
	defer func() { err = errors.Join(err, weights.release()) }()
	if err != nil {
		return nil, nil, err
	}
	onCoarse := Field{Restriction: coarse, Basis: interpolation, Vector: Active}
	onFine := Field{Restriction: fine, Vector: Active}
	prolong, err := t.ceed.newScaling(onCoarse, weights, onFine)
	if err != nil {
		return nil, nil, err
	}
	restrict, err := t.ceed.newScaling(onFine, weights, onCoarse)
	if err != nil {
		return nil, nil, errors.Join(err, Release(prolong))
	}
	suffix := ""
	if t.name != "" {
		suffix = " for " + t.name
	}
	prolong.SetName("prolongation" + suffix)
	restrict.SetName("restriction" + suffix)
	return prolong, restrict, nil
}

// meanWeights returns the field 1 / (Eᵀ E multiplicity), to be released even after an error.
func (r *Restriction) meanWeights(multiplicity *Vector) (weights Field, err error) {
	if weights.Restriction, err = r.Unoriented(); err != nil {
		return weights, err
	}
	if weights.Vector, err = r.ceed.NewVector(r.spec.LSize); err != nil {
		return weights, err
	}
	e := weights.Restriction.plan
	shares := plan.Copy(e.NumElem, e.ElemSize, plan.Stored("multiplicity", e), plan.Stored("weights", e))
	if err := runOnce(r.ceed, shares, multiplicity, target{weights.Vector, replaceAll}); err != nil {
		return weights, err
	}
	return weights, weights.Vector.Reciprocal()
}

// newScaling returns the operator that multiplies each component of an input by a scale's. It interpolates the fields
// that have a basis.
func (c *Ceed) newScaling(input, scale, output Field) (Operator, error) {
	q, err := c.NewGalleryQFunction("Scale")
	if err != nil {
		return nil, err
	}
	size, fields := scale.Restriction.spec.NumComp, []Field{input, scale, output}
	for i, name := range []string{"input", "scale", "output"} {
		fields[i].QFunctionField = QFunctionField{name, size, plan.EvalNone}
		if fields[i].Basis != nil {
			fields[i].Mode = plan.EvalInterp
		}
	}
	var leaf *Leaf
	err = cmp.Or(q.AddInput(fields[0].QFunctionField), q.AddInput(fields[1].QFunctionField),
		q.AddOutput(fields[2].QFunctionField), q.setSizeContext(size), q.SetFlops(size))
	if err == nil {
		leaf, err = c.NewLeaf(q, nil, nil)
	}
	if err := errors.Join(err, Release(q)); err != nil {
		return nil, err
	}
	return leaf.complete(fields...)
}

// Multiplicity sets each entry of an L-vector to the number of parts that read it, other than those that are skipped.
// It runs on the host.
func (c *Composite) Multiplicity(skipped []int32, multiplicity *Vector) error {
	if err := c.CheckReady(); err != nil {
		return err
	}
	isSkipped := make([]bool, len(c.parts))
	for _, part := range skipped {
		if part < 0 || int(part) >= len(c.parts) {
			return Dimension.Errorf("Cannot skip part %d of %v, which has %d parts", part, c, len(c.parts))
		}
		isSkipped[part] = true
	}
	length, _, err := c.ActiveLengths()
	if err == nil && multiplicity.length < length {
		err = Dimension.Errorf("The multiplicity of %v needs %d values, and has a %v", c, length, multiplicity)
	}
	read := make([][]*plan.Restriction, len(c.parts))
	for i, part := range c.parts {
		if err == nil && !isSkipped[i] {
			read[i], err = activeInputs(part)
		}
	}
	if err != nil {
		return err
	}
	// lastReader is one more than the part that last counted an entry.
	lastReader, err := memory.Alloc[int32](max(length, 0))
	if err != nil {
		return err
	}
	defer memory.Free(lastReader)
	return multiplicity.write(Host, overwrite, "", func(array engine.Array) error {
		counts := array.Floats()
		clear(counts)
		for i, restrictions := range read {
			for _, r := range restrictions {
				for index := range r.Indices(0, r.NumElem) {
					if lastReader[index] != int32(i+1) {
						lastReader[index] = int32(i + 1)
						counts[index]++
					}
				}
			}
		}
		return nil
	})
}

// activeInputs are the restrictions through which a ready operator reads its active input.
func activeInputs(o Operator) (restrictions []*plan.Restriction, err error) {
	for _, t := range o.terms() {
		for _, f := range t.inputs {
			if !f.IsActive() {
				continue
			}
			if _, err := f.Restriction.refresh(); err != nil {
				return nil, err
			}
			restrictions = append(restrictions, f.Restriction.plan)
		}
	}
	return restrictions, nil
}
