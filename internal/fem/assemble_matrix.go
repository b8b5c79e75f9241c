package fem

import (
	"math"

	"ceedgo/internal/engine"
	"ceedgo/internal/memory"
)

// A Pattern is the row and the column of each entry of a sparse matrix, on libc's heap. Repeated entries add up.
type Pattern struct{ Rows, Columns []int32 }

func newPattern(numEntries int) (p Pattern, err error) {
	if p.Rows, err = memory.Alloc[int32](numEntries); err == nil {
		p.Columns, err = memory.Alloc[int32](numEntries)
	}
	if err != nil {
		p.free()
		return Pattern{}, err
	}
	return p, nil
}

func (p Pattern) free() {
	memory.Free(p.Rows)
	memory.Free(p.Columns)
}

// matrixParts is linearParts, with the number of entries in all their element matrices.
func matrixParts(o Operator) (parts []*assembler, numEntries int, err error) {
	if parts, err = linearParts(o); err != nil {
		return nil, 0, err
	}
	for _, a := range parts {
		for _, block := range a.Blocks() {
			if a.term.runner.plan.Points != nil && (block.In.Basis == nil || block.Out.Basis == nil) {
				return nil, 0, Unsupported.Errorf("%v has an active field that is stored at its points, "+
					"so it has no element matrices", a.term)
			}
			numEntries += min(product(a.term.NumElem(), block.EntriesPerElement()), maxValues+1)
			if numEntries > maxValues {
				return nil, 0, Dimension.Errorf("The element matrices of %v have more than 2^48 entries", o)
			}
		}
	}
	return parts, numEntries, nil
}

// NumEntries is the length of an operator's pattern.
func NumEntries(o Operator) (int, error) {
	_, numEntries, err := matrixParts(o)
	return numEntries, err
}

// LocateEntries returns the pattern of all element matrices, one part after another.
func LocateEntries(o Operator) (Pattern, error) {
	parts, numEntries, err := matrixParts(o)
	if err != nil {
		return Pattern{}, err
	}
	if in, out, _ := o.ActiveLengths(); max(in, out)-1 > math.MaxInt32 {
		return Pattern{}, Dimension.Errorf("A CeedInt cannot number the %d rows and %d columns of %v", out, in, o)
	}
	pattern, err := newPattern(numEntries)
	if err != nil {
		return Pattern{}, err
	}
	start := 0
	for _, a := range parts {
		for _, block := range a.Blocks() {
			block.Locate(pattern.Rows[start:], pattern.Columns[start:])
			start += block.NumEntries()
		}
	}
	return pattern, nil
}

// AssembleEntries sets the values that go with LocateEntries, and zeroes the rest of a longer vector.
func AssembleEntries(o Operator, values *Vector) error {
	parts, numEntries, err := matrixParts(o)
	if err != nil {
		return err
	}
	if values.length < numEntries {
		return Dimension.Errorf("The element matrices of %v need %d values, and have a %v", o, numEntries, values)
	}
	defer traceAssembly(o, "matrix").End()

	// Whatever the client's code or vectors can cause fails here, before the values change.
	for _, a := range parts {
		if err := a.admitEntries(values); err != nil {
			return a.blame(err)
		}
	}
	// The first part need not fetch the old values, since the later ones replace what it leaves.
	start, mode := 0, overwrite
	for _, a := range parts {
		if start, err = a.setEntries(values, start, mode); err != nil {
			return a.blame(err)
		}
		mode = update
	}
	if start == values.length {
		return nil
	}
	return values.compute(mode, func(all engine.Array) error {
		return values.ceed.Engine.Fill(all.Slice(start, all.Len), 1, 0)
	})
}

// admitEntries brings the assembled QFunction up to date, and prepares every block.
func (a *assembler) admitEntries(values *Vector) error {
	ceed := a.term.ceed
	if err := ceed.canCompute(values); err != nil {
		return err
	}
	d, err := a.linearised()
	if err != nil {
		return err
	}
	if values.length > 0 && (values == d || values == a.term.runner.coordinates) {
		return Incompatible.Errorf("The element matrices cannot go into a %v that they are computed from", values)
	}
	for _, block := range a.Blocks() {
		if a.blocks[block] != nil || block.NumEntries() == 0 {
			continue
		}
		rows, err := a.PrepareRows(ceed.Engine, block, a.layout.plan)
		if err != nil {
			return err
		}
		a.blocks[block] = rows
	}
	return d.checkRead()
}

// setEntries computes the term's blocks from start on, and returns where they end.
func (a *assembler) setEntries(values *Vector, start int, mode writeMode) (end int, err error) {
	at := a.term.ceed.Location()
	read := func(v *Vector) (engine.Array, error) {
		if v == nil || a.term.runner.plan.NumElem == 0 {
			return engine.Array{}, nil
		}
		values.pending.Inherit(&v.pending)
		return v.read(at, "element matrices")
	}
	d, err := read(a.term.linear.values)
	if err != nil {
		return 0, err
	}
	coordinates, err := read(a.term.runner.coordinates)
	if err != nil {
		return 0, err
	}
	err = values.write(at, mode, "element matrices", func(all engine.Array) error {
		for _, block := range a.Blocks() {
			if n := block.NumEntries(); n > 0 {
				if err := a.blocks[block].Run(d, coordinates, all.Slice(start, start+n)); err != nil {
					return err
				}
				start += n
			}
		}
		return nil
	})
	return start, err
}
