package assembly

import (
	"slices"

	"ceedgo/internal/engine"
	"ceedgo/internal/plan"
)

// A Block is the element matrices that take one space to another, as
// [element][input component][output component][output node][input node].
type Block struct{ In, Out *Space }

// Blocks are in the order of the entries.
func (o *Operator) Blocks() (blocks []Block) {
	for _, in := range o.In.Spaces {
		for _, out := range o.Out.Spaces {
			blocks = append(blocks, Block{in, out})
		}
	}
	return blocks
}

// EntriesPerElement is the size of one element matrix.
func (b Block) EntriesPerElement() int {
	in, out := b.In.Restriction, b.Out.Restriction
	return in.NumComp * in.ElemSize * out.NumComp * out.ElemSize
}

// NumEntries is the size of them all.
func (b Block) NumEntries() int { return b.In.Restriction.NumElem * b.EntriesPerElement() }

// Locate gives the row and the column of each entry.
func (b Block) Locate(rows, columns []int32) {
	in, out := b.In.Restriction, b.Out.Restriction
	var elemRows, elemColumns []int
	for elem := range in.NumElem {
		elemRows = slices.AppendSeq(elemRows[:0], out.Indices(elem, elem+1))
		elemColumns = slices.AppendSeq(elemColumns[:0], in.Indices(elem, elem+1))
		for comp := range in.NumComp {
			line := elemColumns[comp*in.ElemSize:][:in.ElemSize]
			for _, row := range elemRows {
				for j, column := range line {
					rows[j], columns[j] = int32(row), int32(column)
				}
				rows, columns = rows[len(line):], columns[len(line):]
			}
		}
	}
}

// Rows computes a block a few rows at a time, for every element at once. Row i is the transposed operator applied to
// the shape function of output node i:
//
//	Tᵀ Bᵀ Dᵀ (B T e_i)
//
// with the orientations T. So a tensor-product basis costs O(p) per entry, where a product of matrices costs O(p³).
// The rows of one pass are the components of its fields, and share the traffic for D.
type Rows struct {
	engine.Resources
	plan     plan.Operator
	prepared engine.Operator
	// seeds stands for the output's shape functions, which all elements share.
	seeds    engine.Mirror
	block    Block
	operator *Operator
	stored   *plan.Restriction
	perPass  int
	// tabulated means that the seeds are the shape functions at the points, and not unit vectors at the nodes.
	tabulated bool
}

// PrepareRows takes the layout of D.
func (o *Operator) PrepareRows(e engine.Engine, b Block, stored *plan.Restriction) (*Rows, error) {
	r := &Rows{Resources: engine.Resources{Engine: e}, block: b, operator: o, stored: stored}
	if o.plan.NumElem == 0 {
		return r, nil // There are elements, but no points.
	}
	r.perPass = b.rowsPerPass(e.Queue() != nil)
	r.derivePlan()
	r.prepared, r.seeds = r.Prepare(&r.plan), r.Mirror(b.Out.Restriction.ElemSize*r.seedLen())
	if r.Err == nil {
		r.fillSeeds()
		r.Err = r.seeds.Upload()
	}
	_, err := r.Finish(nil)
	return r, err
}

func (r *Rows) derivePlan() {
	b, out := r.block, r.block.Out.Restriction
	r.tabulated = b.Out.Basis != nil && !b.Out.Basis.IsTensor() && out.Flips == nil && out.Tridiagonal == nil
	formula := &plan.Formula{Products: true}
	r.plan = plan.Operator{
		NumElem: out.NumElem, NumPoints: b.Out.NumPoints(), Points: r.operator.plan.Points,
		QFunction: plan.QFunction{Formula: formula, VecLength: 1, Source: plan.Source{Name: "MatrixRows"}},
		Outputs:   r.nodalFields(b.In, b.EntriesPerElement()),
	}
	shapeRow := r.addSeeds()

	// Each part of the input has a field of D for each field of the output. Vector 0 is the seeds.
	vector := 1
	for i, inField := range b.In.Fields {
		for inPart := range inField.Parts {
			for j, outField := range b.Out.Fields {
				size := len(outField.Parts)
				for outPart := range size {
					for row := range r.perPass {
						formula.Terms = append(formula.Terms, plan.Term{
							To: plan.Row{Field: i, Index: inPart*r.perPass + row},
							X:  plan.Row{Field: len(r.plan.Inputs), Index: outPart}, Y: shapeRow(j, outPart, row),
						})
					}
				}
				d := plan.Stored("assembled QFunction", rowsOf(r.stored, size, out.NumComp))
				d.Vector = vector
				r.plan.Inputs = append(r.plan.Inputs, d)
				vector++
			}
		}
	}
}

// rowsPerPass divides the rows evenly. A device holds a pass's values in registers, and a host in its cache.
func (b Block) rowsPerPass(onDevice bool) int {
	const perThread, perElement = 24, 6 << 10
	values := len(b.In.Parts()) + len(b.Out.Parts())
	most := perElement / (values * b.Out.NumPoints())
	if onDevice {
		most = perThread / values
	}
	n := b.Out.Restriction.ElemSize
	rows := max(min(most, n), 1)
	for n%rows != 0 {
		rows--
	}
	return rows
}

// nodalFields are a space's fields with a component for each row of a pass, one row after another in memory.
func (r *Rows) nodalFields(s *Space, elemStride int) (fields []plan.Field) {
	nodes := s.Restriction.ElemSize
	strides := plan.Strides{Node: 1, Comp: nodes, Elem: elemStride}
	restriction := plan.Strided(s.Restriction.NumElem, nodes, r.perPass, strides)
	restriction.Flips, restriction.Tridiagonal = s.Restriction.Flips, s.Restriction.Tridiagonal
	var basis *plan.Basis
	if s.Basis != nil {
		basis = s.Basis.WithComponents(r.perPass)
	}
	for _, f := range s.Fields {
		fields = append(fields, plan.Field{
			Name: "matrix rows", Mode: f.Mode, Size: len(f.Parts) * r.perPass, Restriction: restriction, Basis: basis,
		})
	}
	return fields
}

// addSeeds adds the inputs that give the shape functions of a pass, and returns where their parts are.
func (r *Rows) addSeeds() (shapeRow func(field, part, row int) plan.Row) {
	out := r.block.Out
	if !r.tabulated {
		r.plan.Inputs = r.nodalFields(out, 0)
		return func(field, part, row int) plan.Row { return plan.Row{Field: field, Index: part*r.perPass + row} }
	}
	numParts := len(out.Parts())
	numPoints := r.plan.NumPoints
	table := plan.Strided(r.plan.NumElem, numPoints, r.perPass*numParts, plan.Strides{Node: 1, Comp: numPoints})
	r.plan.Inputs = []plan.Field{{Name: "shape functions", Size: table.NumComp, Restriction: table}}
	return func(field, part, row int) plan.Row {
		for _, earlier := range out.Fields[:field] {
			part += len(earlier.Parts)
		}
		return plan.Row{Index: row*numParts + part}
	}
}

func (r *Rows) seedLen() int { return r.plan.Inputs[0].Restriction.LSize / r.perPass }

func (r *Rows) fillSeeds() {
	seeds, out := r.seeds.Host, r.block.Out
	parts := out.Parts()
	for node := range out.Restriction.ElemSize {
		seed := seeds[node*r.seedLen():][:r.seedLen()]
		if !r.tabulated {
			seed[node] = 1
			continue
		}
		for i := range seed {
			seed[i] = out.Shape(parts[i/r.plan.NumPoints], i%r.plan.NumPoints, node)
		}
	}
}

// Run sets the block's entries. All arrays are in the engine's memory.
func (r *Rows) Run(d, coordinates, entries engine.Array) error {
	in, out := r.block.In.Restriction, r.block.Out.Restriction
	pairs := in.NumComp * out.NumComp
	onePass := pairs == 1 && r.perPass == out.ElemSize
	if !onePass {
		if err := r.Engine.Fill(entries, 1, 0); err != nil || r.prepared == nil {
			return err
		}
	}
	from := func(a engine.Array, start int) engine.Array { return a.Slice(start, a.Len) }
	for pair := range pairs {
		call := engine.Call{
			Inputs: make([]engine.Input, 1), Outputs: make([]engine.Output, 1), Coordinates: coordinates,
		}
		for _, inPart := range r.block.In.Parts() {
			for _, outField := range r.block.Out.Fields {
				first := r.operator.entry(inPart, pair/out.NumComp, outField.Parts[0], pair%out.NumComp)
				call.Inputs = append(call.Inputs, engine.Input{Array: from(d, first*r.stored.ComponentStride())})
			}
		}
		for row := 0; row < out.ElemSize; row += r.perPass {
			call.Inputs[0].Array = from(r.seeds.Array, row*r.seedLen())
			call.Outputs[0] = engine.Output{
				Array: from(entries, (pair*out.ElemSize+row)*in.ElemSize), Overwrite: onePass,
			}
			if err := r.prepared.Apply(&call); err != nil {
				return err
			}
		}
	}
	return nil
}
