package reference

import "ceedgo/internal/plan"

// A field is a plan's field with room for one element.
type field struct {
	plan.Field
	nodal   []float64 // [comp][node]
	weights []float64
	// scratch holds a tensor between two contractions.
	scratch [2][]float64
}

func newFields(planned []plan.Field) []field {
	fields := make([]field, len(planned))
	for i, p := range planned {
		f := &fields[i]
		f.Field = p
		if p.Mode == plan.EvalWeight {
			f.weights = p.Basis.PointWeights()
			continue
		}
		f.nodal = make([]float64, p.Restriction.NumComp*p.Restriction.ElemSize)
		if p.Mode != plan.EvalNone {
			size := max(p.Basis.NumNodes, p.Basis.NumPoints)
			f.scratch = [2][]float64{make([]float64, size), make([]float64, size)}
		}
	}
	return fields
}

// evaluate sets q = B nodal.
func (f *field) evaluate(q pointValues) {
	if f.Mode == plan.EvalWeight {
		copy(q.row(0), f.weights)
		return
	}
	numComp, numNodes := f.Restriction.NumComp, f.Restriction.ElemSize
	for row := range f.Size {
		part, comp := row/numComp, row%numComp
		copy(q.row(row), f.applyPart(part, f.nodal[comp*numNodes:][:numNodes], false))
	}
}

// integrate sets nodal = Bᵀ q.
func (f *field) integrate(q pointValues) {
	clear(f.nodal)
	numComp, numNodes := f.Restriction.NumComp, f.Restriction.ElemSize
	for row := range f.Size {
		part, comp := row/numComp, row%numComp
		for node, v := range f.applyPart(part, q.row(row), true) {
			f.nodal[comp*numNodes+node] += v
		}
	}
}

// applyPart multiplies one component by one part of B, or by its transpose. The result lasts until the next call.
func (f *field) applyPart(part int, x []float64, transpose bool) []float64 {
	b := f.Basis
	switch {
	case f.Mode == plan.EvalNone:
		return x
	case !b.IsTensor():
		m := newMatrix(b.Matrix(f.Mode)[part*b.NumPoints*b.NumNodes:], b.NumPoints, b.NumNodes, transpose)
		return m.contract(x, 1, f.scratch[0])
	}
	inner := 1
	for direction := range b.Dim {
		m := newMatrix(b.Factor(f.Mode, part, direction), b.Q1D, b.P1D, transpose)
		x = m.contract(x, inner, f.scratch[direction%2])
		inner *= m.rows
	}
	return x
}

type matrix struct {
	entries             []float64
	rows, columns       int
	rowStep, columnStep int
}

func newMatrix(rowMajor []float64, rows, columns int, transpose bool) matrix {
	if transpose {
		return matrix{rowMajor, columns, rows, 1, columns}
	}
	return matrix{rowMajor, rows, columns, columns, 1}
}

// contract returns y[a][i][b] = Σ m[i][j] x[a][j][b], stored in room, where b has inner values.
func (m matrix) contract(x []float64, inner int, room []float64) []float64 {
	outer := len(x) / (m.columns * inner)
	y := room[:outer*m.rows*inner]
	for a := range outer {
		for i := range m.rows {
			for b := range inner {
				var sum float64
				for j := range m.columns {
					sum += m.entries[i*m.rowStep+j*m.columnStep] * x[(a*m.columns+j)*inner+b]
				}
				y[(a*m.rows+i)*inner+b] = sum
			}
		}
	}
	return y
}
