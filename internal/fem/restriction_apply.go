package fem

import (
	"cmp"
	"errors"
	"math"

	"ceedgo/internal/engine"
	"ceedgo/internal/engine/reference"
	"ceedgo/internal/memory"
	"ceedgo/internal/plan"
)

// restrictionSides map the same elements into an L-vector and into an E-vector, so applying a restriction is a copy
// from one to the other.
type restrictionSides struct{ l, e *plan.Restriction }

func (s restrictionSides) plan(transpose bool) *plan.Operator {
	from, to := plan.Stored("L-vector", s.l), plan.Stored("E-vector", s.e)
	if transpose {
		from, to = to, from
	}
	return plan.Copy(s.l.NumElem, s.l.ElemSize, from, to)
}

// Apply sets the E-vector v = E u, or, transposed, adds Eᵀ u to the L-vector v.
func (r *Restriction) Apply(transpose bool, u, v *Vector) error {
	if _, err := r.refresh(); err != nil {
		return err
	}
	build := func() (*program, error) {
		if err := r.loadSides(); err != nil {
			return nil, err
		}
		sides := *r.sides
		if n := r.spec.NumElem; transpose && r.spec.BlockSize > 1 {
			sides = restrictionSides{r.plan, sides.e.Clone()} // The padding is not scattered.
			sides.e.NumElem, sides.e.Offsets = n, sides.e.Offsets[:n*r.spec.ElemSize]
		}
		return newProgram(r.ceed, sides.plan(transpose)), nil
	}
	output := target{v, modeFor(transpose, replacePrefix)}
	return r.stages.run(transpose, build, []*Vector{u}, []target{output}, nil)
}

func (r *Restriction) loadSides() (err error) {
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
	if size := max(r.ESize(), s.LSize); size > math.MaxInt32 {
		return nil, Dimension.Errorf("A blocked CeedElemRestriction is limited to 2^31 values, and has %d", size)
	}
	padded := r.NumBlocks() * s.BlockSize
	l := &plan.Restriction{NumElem: padded, ElemSize: s.ElemSize, NumComp: s.NumComp}
	e := l.Clone()
	l.CompStride, l.LSize = r.plan.ComponentStride(), s.LSize
	e.CompStride, e.LSize = s.ElemSize*s.BlockSize, r.ESize()

	var errs [4]error
	l.Offsets, errs[0] = memory.AllocIn[int32](&r.arrays, padded*s.ElemSize)
	e.Offsets, errs[1] = memory.AllocIn[int32](&r.arrays, padded*s.ElemSize)
	l.Flips, errs[2] = padRows(&r.arrays, r.plan.Flips, s.NumElem, padded)
	l.Tridiagonal, errs[3] = padRows(&r.arrays, r.plan.Tridiagonal, s.NumElem, padded)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	for i := range l.Offsets {
		elem, node := i/s.ElemSize, i%s.ElemSize
		l.Offsets[i] = int32(r.plan.Index(min(elem, s.NumElem-1), 0, node))
		e.Offsets[i] = int32(elem/s.BlockSize*r.blockLen() + node*s.BlockSize + elem%s.BlockSize)
	}
	return &restrictionSides{l, e}, nil
}

// padRows repeats the last row of a table.
func padRows[T any](arrays *memory.Arena, table []T, rows, padded int) ([]T, error) {
	if len(table) == 0 {
		return nil, nil
	}
	width := len(table) / rows
	result, err := memory.AllocIn[T](arrays, padded*width)
	for i := range result {
		result[i] = table[min(i/width, rows-1)*width+i%width]
	}
	return result, err
}

// ApplyBlock is Apply for one block, whose values are at the start of the E-vector. It runs on the host.
func (r *Restriction) ApplyBlock(block int, transpose bool, u, v *Vector) error {
	if r.points != nil {
		return r.ApplyInElement(block, transpose, u, v)
	}
	if block < 0 || block >= r.NumBlocks() {
		return Dimension.Errorf("A CeedElemRestriction of %d blocks has no block %d", r.NumBlocks(), block)
	}
	if r.isLent() {
		if err := checkIndices(r.plan, block, block+1); err != nil {
			return err
		}
	}
	lanes, last := r.spec.BlockSize, r.spec.NumElem-1
	return r.applyToPart(r.blockLen(), transpose, u, v, func(l, e []float64) {
		if lanes == 1 && !transpose {
			reference.Gather(r.plan, block, l, e)
			return
		}
		nodal := make([]float64, len(e)/lanes)
		for lane := range lanes {
			if elem := block*lanes + lane; !transpose {
				reference.Gather(r.plan, min(elem, last), l, nodal)
				for i, value := range nodal {
					e[i*lanes+lane] = value
				}
			} else if elem <= last {
				for i := range nodal {
					nodal[i] = e[i*lanes+lane]
				}
				reference.Scatter(r.plan, elem, nodal, l)
			}
		}
	})
}

// applyToPart calls apply with the L-vector and the first eLen values of the E-vector. So little is not worth a plan.
func (r *Restriction) applyToPart(eLen int, transpose bool, u, v *Vector, apply func(l, e []float64)) error {
	uLen, vLen, mode := r.spec.LSize, eLen, v.prefixMode(eLen)
	if transpose {
		uLen, vLen, mode = vLen, uLen, update
	}
	if u.length < uLen || v.length < vLen {
		return Dimension.Errorf("This part of a CeedElemRestriction takes %d values to %d, and has a %v and a %v",
			uLen, vLen, u, v)
	}
	const cause = "a restriction to one block or element"
	input, err := u.read(Host, cause)
	if err != nil {
		return err
	}
	if err := checkApart(v, input.Slice(0, uLen)); err != nil {
		return err
	}
	return v.write(Host, mode, cause, func(output engine.Array) error {
		if transpose {
			apply(output.Floats(), input.Floats()[:eLen])
		} else {
			apply(input.Floats(), output.Floats()[:eLen])
		}
		return nil
	})
}

// checkApart refuses an output whose host memory is also that of an input.
func checkApart(output *Vector, inputs ...engine.Array) error {
	array, err := output.reserve(Host)
	for _, input := range inputs {
		if err == nil && overlap(array, input) {
			return Incompatible.Errorf("An input and the output, a %v, share memory", output)
		}
	}
	return err
}

// Multiplicity sets each entry of an L-vector to the number of elements that share it: Eᵀ E 1.
func (r *Restriction) Multiplicity(counts *Vector) error {
	if _, err := r.refresh(); err != nil {
		return err
	}
	if counts.length < r.spec.LSize {
		return Dimension.Errorf("The multiplicity needs %d values, and has a %v", r.spec.LSize, counts)
	}
	ones, err := r.ceed.NewVector(r.spec.LSize)
	if err != nil {
		return err
	}
	if err = ones.SetValue(1); err == nil {
		err = runOnce(r.ceed, restrictionSides{r.plan, r.plan}.plan(false), ones, target{counts, replaceAll})
	}
	return errors.Join(err, Release(ones))
}
