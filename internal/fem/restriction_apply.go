package fem

import (
	"cmp"
	"errors"
	"math"

	"ceedgo/internal/plan"
)

// restrictionSides map the same elements into an L-vector and into an E-vector, so applying a restriction is a copy
// from one to the other.
type restrictionSides struct{ l, e *plan.Restriction }

func (s restrictionSides) plan(transpose bool) *plan.Operator {
	from, to := storedField("L-vector", s.l), storedField("E-vector", s.e)
	if transpose {
		from, to = to, from
	}
	return copyPlan(s.l.NumElem, s.l.ElemSize, from, to)
}

func (r *Restriction) loadSides() (err error) {
	r.stages.mu.Lock()
	defer r.stages.mu.Unlock()
	switch s := &r.spec; {
	case r.sides != nil:
	case r.points != nil:
		r.sides, err = r.pointSides()
	case s.BlockSize > 1:
		r.sides, err = r.blockSides()
	default:
		r.sides = &restrictionSides{r.plan, plan.Strided(s.NumElem, s.ElemSize, s.NumComp, r.ELayout())}
	}
	return err
}

// blockSides pads the last block with the last element. The E-vector is [block][component][node][lane].
func (r *Restriction) blockSides() (*restrictionSides, error) {
	s := &r.spec
	if max(r.ESize(), s.LSize) > math.MaxInt32 {
		return nil, Dimension.Errorf("A blocked CeedElemRestriction is limited to 2^31 values, and has %d", max(r.ESize(), s.LSize))
	}
	padded := r.NumBlocks() * s.BlockSize
	l := &plan.Restriction{NumElem: padded, ElemSize: s.ElemSize, NumComp: s.NumComp, LSize: s.LSize}
	e := *l
	l.CompStride = r.plan.CompStride
	if r.plan.IsStrided() {
		l.CompStride = r.plan.Strides.Comp
	}
	e.CompStride, e.LSize = s.ElemSize*s.BlockSize, r.ESize()

	var errs [4]error
	l.Offsets, errs[0] = allocate[int32](&r.scratch, padded*s.ElemSize)
	e.Offsets, errs[1] = allocate[int32](&r.scratch, padded*s.ElemSize)
	l.Flips, errs[2] = padRows(&r.scratch, r.plan.Flips, s.NumElem, padded)
	l.Tridiagonal, errs[3] = padRows(&r.scratch, r.plan.Tridiagonal, s.NumElem, padded)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	for i := range l.Offsets {
		elem, node := i/s.ElemSize, i%s.ElemSize
		l.Offsets[i] = int32(r.plan.Index(min(elem, s.NumElem-1), 0, node))
		e.Offsets[i] = int32(elem/s.BlockSize*r.blockLen() + node*s.BlockSize + elem%s.BlockSize)
	}
	return &restrictionSides{l, &e}, nil
}

// padRows repeats the last row of a table.
func padRows[T any](arrays *hostArrays, table []T, rows, padded int) ([]T, error) {
	if len(table) == 0 {
		return nil, nil
	}
	width := len(table) / rows
	result, err := allocate[T](arrays, padded*width)
	for i := range result {
		result[i] = table[min(i/width, rows-1)*width+i%width]
	}
	return result, err
}

// elements is the part of a restriction that has count elements from first on. It may start inside the L-vector only
// if it has offsets.
func elements(r *plan.Restriction, first, count int) *plan.Restriction {
	part := *r
	part.NumElem = count
	start, end := first*r.ElemSize, (first+count)*r.ElemSize
	if r.Offsets != nil {
		part.Offsets = r.Offsets[start:end]
	}
	if r.Flips != nil {
		part.Flips = r.Flips[start:end]
	}
	if r.Tridiagonal != nil {
		part.Tridiagonal = r.Tridiagonal[3*start : 3*end]
	}
	return &part
}

// Apply sets the E-vector v = E u, or, transposed, adds Eᵀ u to the L-vector v.
func (r *Restriction) Apply(transpose bool, u, v *Vector) error {
	if err := r.loadSides(); err != nil {
		return err
	}
	build := func() *program {
		sides := *r.sides
		if n := r.spec.NumElem; transpose && r.spec.BlockSize > 1 {
			sides = restrictionSides{elements(sides.l, 0, n), elements(sides.e, 0, n)}
		}
		return newProgram(r.ceed, sides.plan(transpose))
	}
	return r.stages.run(transpose, 0, build, []*Vector{u}, []target{{v, modeFor(transpose, replacePrefix)}}, nil)
}

// ApplyBlock is Apply for one block, whose values are at the start of the E-vector.
func (r *Restriction) ApplyBlock(block int, transpose bool, u, v *Vector) error {
	if r.points != nil {
		return r.ApplyInElement(block, transpose, u, v)
	}
	if block < 0 || block >= r.NumBlocks() {
		return Dimension.Errorf("A CeedElemRestriction of %d blocks has no block %d", r.NumBlocks(), block)
	}
	if err := r.loadSides(); err != nil {
		return err
	}
	s := &r.spec
	first, count := block*s.BlockSize, s.BlockSize
	if transpose {
		count = min(count, s.NumElem-first)
	}
	sides := restrictionSides{elements(r.sides.l, first, count), elements(r.sides.e, 0, count)}
	if s.BlockSize == 1 {
		sides.e = plan.Strided(1, s.ElemSize, s.NumComp, plan.Strides{Node: 1, Comp: s.ElemSize})
	}
	sides.e.LSize = r.blockLen()
	var scratch hostArrays
	defer scratch.free()
	if sides.l.IsStrided() {
		if err := spellOut(sides.l, first, &scratch); err != nil {
			return err
		}
	}
	return runOnce(r.ceed, sides.plan(transpose), []*Vector{u}, []target{{v, modeFor(transpose, replacePrefix)}}, nil)
}

// spellOut gives offsets to a strided restriction of one element, so that it can be another element.
func spellOut(r *plan.Restriction, elem int, scratch *hostArrays) error {
	if r.LSize > math.MaxInt32 {
		return Dimension.Errorf("CeedElemRestrictionApplyBlock is limited to 2^31 values, and the L-vector has %d", r.LSize)
	}
	offsets, err := allocate[int32](scratch, r.ElemSize)
	for node := range offsets {
		offsets[node] = int32(r.Strides.Index(elem, 0, node))
	}
	r.Offsets, r.CompStride = offsets, r.Strides.Comp
	return err
}

// Multiplicity sets each entry of an L-vector to the number of elements that share it: Eᵀ E 1.
func (r *Restriction) Multiplicity(counts *Vector) error {
	if err := r.loadSides(); err != nil {
		return err
	}
	l := r.sides.l
	if r.plan != nil {
		l = r.plan
	}
	if counts.length < l.LSize {
		return Dimension.Errorf("The multiplicity needs %d values, and has a %v", l.LSize, counts)
	}
	ones, err := r.ceed.NewVector(l.LSize)
	if err != nil {
		return err
	}
	if err = ones.SetValue(1); err == nil {
		err = runOnce(r.ceed, restrictionSides{l, l}.plan(false), []*Vector{ones}, []target{{counts, replaceAll}}, nil)
	}
	return errors.Join(err, Release(ones))
}
