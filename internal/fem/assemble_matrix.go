package fem

import (
	"errors"
	"math"

	"ceedgo/internal/engine"
	"ceedgo/internal/fem/assembly"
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

// A blockAssembler computes the element matrices between two spaces.
type blockAssembler struct {
	*assembly.Rows
	prepared engine.Operator
	seeds    *Vector
}

func (b *blockAssembler) close() error { return errors.Join(b.prepared.Close(), Release(b.seeds)) }

// matrixParts is linearParts, with the number of entries in all their element matrices.
func (o *Operator) matrixParts() (parts []*assembler, numEntries int, err error) {
	if parts, err = o.linearParts(); err != nil {
		return nil, 0, err
	}
	for _, a := range parts {
		for _, block := range a.Blocks() {
			if a.leaf.atPoints && (block.In.Basis == nil || block.Out.Basis == nil) {
				return nil, 0, Unsupported.Errorf("%v has an active field that is stored at its points, so it has no element matrices", a.leaf)
			}
			if numEntries += min(product(a.leaf.NumElem(), block.EntriesPerElement()), maxValues+1); numEntries > maxValues {
				return nil, 0, Dimension.Errorf("The element matrices of %v have more than 2^48 entries", o)
			}
		}
	}
	return parts, numEntries, nil
}

// NumEntries is the length of the operator's pattern.
func (o *Operator) NumEntries() (int, error) {
	_, numEntries, err := o.matrixParts()
	return numEntries, err
}

// LocateEntries returns the pattern of all element matrices, one part after another.
func (o *Operator) LocateEntries() (Pattern, error) {
	parts, numEntries, err := o.matrixParts()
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
func (o *Operator) AssembleEntries(values *Vector) error {
	parts, numEntries, err := o.matrixParts()
	if err != nil {
		return err
	}
	if values.length < numEntries {
		return Dimension.Errorf("The element matrices of %v need %d values, and have a %v", o, numEntries, values)
	}
	defer o.traceAssembly("matrix").End()

	// Whatever the client's code or vectors can cause fails here, before the values change.
	matrices := make([]*Vector, len(parts))
	for i, a := range parts {
		if err := a.leaf.ceed.canCompute(values); err != nil {
			return err
		}
		if matrices[i], err = a.linearised(); err != nil {
			return a.blame(err)
		}
		if matrices[i] == values && values.length > 0 {
			return Incompatible.Errorf("One %v is both the assembled QFunction and the element matrices of %v", values, a.leaf)
		}
	}
	// The first part need not fetch the old values, since the later ones replace what it leaves.
	start, mode := 0, overwrite
	for i, a := range parts {
		if start, err = a.setEntries(matrices[i], values, start, mode); err != nil {
			return a.blame(err)
		}
		mode = update
	}
	if start == values.length {
		return nil
	}
	return values.compute(mode, func(all engine.Array) error { return values.ceed.Engine.Fill(all.Slice(start, all.Len), 1, 0) })
}

// setEntries computes the leaf's blocks from start on, and returns where they end.
func (a *assembler) setEntries(d, values *Vector, start int, mode writeMode) (end int, err error) {
	at, set := a.leaf.ceed.Location(), func(block assembly.Block, entries engine.Array) error { return a.runBlock(block, d, entries) }
	if a.leaf.atPoints {
		cloud, err := a.cloud(d)
		if err != nil {
			return 0, err
		}
		at, set = Host, func(block assembly.Block, entries engine.Array) error {
			cloud.SetEntries(block, entries.Floats())
			return nil
		}
	}
	values.pending.Inherit(&d.pending)
	err = values.write(at, mode, "element matrices", func(all engine.Array) error {
		for _, block := range a.Blocks() {
			if n := block.NumEntries(); n > 0 {
				if err := set(block, all.Slice(start, start+n)); err != nil {
					return err
				}
				start += n
			}
		}
		return nil
	})
	return start, err
}

func (a *assembler) runBlock(block assembly.Block, d *Vector, entries engine.Array) error {
	b, err := a.block(block)
	if err != nil {
		return err
	}
	ceed := a.leaf.ceed
	seeds, err := b.seeds.read(ceed.Location(), "a basis's shape functions")
	if err != nil {
		return err
	}
	matrices, err := d.read(ceed.Location(), "an assembled QFunction")
	if err != nil {
		return err
	}
	return b.Run(ceed.Engine, b.prepared, seeds, matrices, entries)
}

func (a *assembler) block(block assembly.Block) (*blockAssembler, error) {
	if b := a.blocks[block]; b != nil {
		return b, nil
	}
	ceed := a.leaf.ceed
	rows := a.Rows(block, a.leaf.linear.layout.plan, ceed.Location() == Device)
	seeds, err := ceed.NewVector(rows.SeedsLen())
	if err != nil {
		return nil, err
	}
	b := &blockAssembler{Rows: rows, seeds: seeds}
	err = seeds.write(Host, overwrite, "", func(array engine.Array) error {
		rows.FillSeeds(array.Floats())
		return nil
	})
	if err == nil {
		b.prepared, err = ceed.Engine.Prepare(&rows.Operator)
	}
	if err != nil {
		return nil, errors.Join(err, Release(seeds))
	}
	a.blocks[block] = b
	return b, nil
}
