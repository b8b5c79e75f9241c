package fem

import (
	"cmp"
	"errors"
	"math"

	"ceedgo/internal/engine"
	"ceedgo/internal/fem/assembly"
	"ceedgo/internal/memory"
	"ceedgo/internal/plan"
)

// A DiagonalKind says how much of a matrix counts as its diagonal.
type DiagonalKind int

// The kinds.
const (
	// Entries has one value for each unknown.
	Entries DiagonalKind = iota
	// PointBlocks has a matrix for each node, as [node][output component][input component].
	PointBlocks
)

// A diagonalAssembler computes one kind of diagonal.
type diagonalAssembler struct {
	// planned run on the engine. The bases of an operator at points are in no plan, so their couplings are onHost.
	planned, onHost []assembly.Coupling
	targets         []*Restriction
	length          int
	// direct linearises the QFunction as it goes, and stored reads the assembled one.
	direct, stored *program
}

func (d *diagonalAssembler) close() error {
	return errors.Join(d.direct.close(), d.stored.close(), releaseAll(d.targets...))
}

// squareLength is the length of both active vectors.
func (o *Operator) squareLength() (int, error) {
	in, out, err := o.ActiveLengths()
	if err == nil && in != out {
		err = Dimension.Errorf("Operator must be square: %v takes %d values to %d", o, in, out)
	}
	return max(in, 0), err
}

// AssembleDiagonal sets a vector to the operator's diagonal, or adds that to it.
func (o *Operator) AssembleDiagonal(kind DiagonalKind, diagonal *Vector, add bool) error {
	parts, err := o.linearParts()
	if err != nil {
		return err
	}
	if _, err := o.squareLength(); err != nil {
		return err
	}
	defer o.traceAssembly("diagonal").End()
	for _, a := range parts {
		d, err := a.diagonal(kind)
		if err != nil {
			return a.blame(err)
		}
		if diagonal.length < d.length {
			return Dimension.Errorf("The diagonal of %v needs %d values, and has a %v", a.leaf, d.length, diagonal)
		}
	}
	out := target{diagonal, modeFor(add, replaceAll)}
	if len(parts) == 0 {
		return zeroTargets([]target{out})
	}
	for _, a := range parts {
		if err := a.runDiagonal(a.diagonals[kind], out); err != nil {
			return a.blame(err)
		}
		out.mode = addTo
	}
	return nil
}

func (a *assembler) diagonal(kind DiagonalKind) (*diagonalAssembler, error) {
	if d := a.diagonals[kind]; d != nil {
		return d, nil
	}
	couplings, err := a.Couplings()
	if err != nil {
		return nil, Unsupported.Errorf("Cannot assemble operator diagonal: %w", err)
	}
	d := &diagonalAssembler{length: a.In.Spaces[0].Restriction.LSize}
	for _, c := range couplings {
		if c.Target, err = d.newTarget(a.inputs[c.In.Fields[0].Position].Restriction, kind); err != nil {
			return nil, errors.Join(err, d.close())
		}
		if d.length = max(d.length, c.Target.LSize); a.leaf.atPoints && c.In.Basis != nil {
			d.onHost = append(d.onHost, c)
		} else {
			d.planned = append(d.planned, c)
		}
	}
	a.diagonals[kind] = d
	return d, nil
}

// newTarget drops the signs, which a diagonal has twice.
func (d *diagonalAssembler) newTarget(r *Restriction, kind DiagonalKind) (*plan.Restriction, error) {
	unsigned, err := r.Unsigned()
	if err != nil {
		return nil, err
	}
	if d.targets = append(d.targets, unsigned); kind == Entries || r.spec.NumComp == 1 {
		return unsigned.plan, nil
	}
	blocks, err := r.PointBlocks()
	if err != nil {
		return nil, err
	}
	d.targets, blocks.plan.Tridiagonal = append(d.targets, blocks), unsigned.plan.Tridiagonal
	return blocks.plan, nil
}

func (a *assembler) runDiagonal(d *diagonalAssembler, out target) error {
	if len(d.planned) > 0 && len(d.onHost) == 0 && !a.leaf.linearisation().reuse {
		if err := a.prepare(&d.direct, func() *plan.Operator { return a.Diagonal(d.planned, nil) }); err != nil {
			return err
		}
		return a.runLinearising(d.direct, out)
	}

	values, err := a.linearised()
	if err != nil {
		return err
	}
	if len(d.planned) == 0 {
		err = zeroTargets([]target{out})
	} else if err = a.prepare(&d.stored, func() *plan.Operator { return a.Diagonal(d.planned, a.leaf.linear.layout.plan) }); err == nil {
		err = d.stored.run([]*Vector{values}, []target{out}, nil)
	}
	if err != nil || len(d.onHost) == 0 {
		return err
	}
	cloud, err := a.cloud(values)
	if err != nil {
		return err
	}
	return out.write(Host, update, forAssemblyAtPoints, func(diagonal engine.Array) error {
		for _, c := range d.onHost {
			cloud.AddDiagonal(c, diagonal.Floats())
		}
		return nil
	})
}

func compStride(r *plan.Restriction) int {
	if r.NumComp == 1 {
		return 1
	}
	return cmp.Or(r.CompStride, r.Strides.Comp)
}

// blockStart is where the point block of a node starts, given the index of its first component.
func blockStart(r *plan.Restriction, index int) int {
	if compStride(r) == 1 {
		return index * r.NumComp
	}
	return index * r.NumComp * r.NumComp
}

// eachPointBlock calls visit with the index of each element's nodes in turn, and the start of that node's block.
func eachPointBlock(r *plan.Restriction, visit func(index, start int)) error {
	length := product(r.LSize, r.NumComp)
	if length > math.MaxInt32 {
		return Dimension.Errorf("A point-block diagonal is limited to 2^31 values, and needs %d", length)
	}
	for elem := range r.NumElem {
		for node := range r.ElemSize {
			index := r.Index(elem, 0, node)
			start := blockStart(r, index)
			if start+r.NumComp*r.NumComp > length {
				return Incompatible.Errorf("Point blocks need an L-vector that is [node][component] or [component][node], and node %d of element %d is at %d of %d values with %d components",
					node, elem, index, r.LSize, r.NumComp)
			}
			visit(index, start)
		}
	}
	return nil
}

// PointBlocks returns the restriction with the same nodes whose L-vector is a point-block diagonal.
func (r *Restriction) PointBlocks() (*Restriction, error) {
	p := r.plan
	if p == nil {
		return nil, Unsupported.Errorf("A CeedElemRestriction at points has no point-block restriction")
	}
	offsets, err := memory.Alloc[int32](p.NumElem * p.ElemSize)
	if err != nil {
		return nil, err
	}
	var blocks *Restriction
	next := offsets[:0]
	if err = eachPointBlock(p, func(_, start int) { next = append(next, int32(start)) }); err == nil {
		spec := RestrictionSpec{
			Type: Standard, NumElem: p.NumElem, ElemSize: p.ElemSize, NumComp: p.NumComp * p.NumComp, CompStride: 1,
			LSize: p.LSize * p.NumComp, BlockSize: 1, Mode: OwnPointer,
		}
		spec.Tables[Offsets] = memory.Address(offsets)
		blocks, err = r.ceed.NewRestriction(spec)
	}
	if err != nil {
		memory.Free(offsets)
	}
	return blocks, err
}

// LocatePointBlocks returns the pattern of a point-block diagonal. An entry that no element reaches is at (0, 0).
func (o *Operator) LocatePointBlocks() (Pattern, error) {
	parts, err := o.linearParts()
	if err != nil {
		return Pattern{}, err
	}
	length, err := o.squareLength()
	if err != nil {
		return Pattern{}, err
	}
	var restrictions []*plan.Restriction
	numComp := 1
	for _, a := range parts {
		for _, s := range a.In.Spaces {
			restrictions = append(restrictions, s.Restriction)
			r, first := s.Restriction, restrictions[0]
			if numComp = first.NumComp; r.NumComp != numComp || compStride(r) != compStride(first) {
				return Pattern{}, Incompatible.Errorf("The active restrictions of %v must agree to have point blocks: one has %d components with stride %d, and another %d with stride %d",
					o, numComp, compStride(first), r.NumComp, compStride(r))
			}
		}
	}
	pattern, err := newPattern(product(length, numComp))
	if err != nil {
		return Pattern{}, err
	}
	for _, r := range restrictions {
		err := eachPointBlock(r, func(index, start int) {
			for i := range numComp * numComp {
				pattern.Rows[start+i], pattern.Columns[start+i] = int32(index+i/numComp*compStride(r)), int32(index+i%numComp*compStride(r))
			}
		})
		if err != nil {
			pattern.free()
			return Pattern{}, err
		}
	}
	return pattern, nil
}
