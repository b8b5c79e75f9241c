package simd

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ceedgo/kernels/cpu"
)

// tolerance is how far, relative to its largest entry, a matrix may be from a structure and still be given it.
// Computing a Lagrange basis leaves errors of a fraction of this.
const tolerance = 2e-14

// A matrix is a basis's matrix, with the structure that was found in it. Users supply their own, so none is assumed.
type matrix struct {
	rows, cols int
	entries    []float64
	parity     cpu.Parity
	// stored is its form in the program, and that of its transpose, once a step has needed them.
	stored map[bool]cpu.Matrix
}

func newMatrix(rows, cols int, entries []float64) *matrix {
	m := &matrix{rows: rows, cols: cols, entries: entries[:rows*cols], stored: map[bool]cpu.Matrix{}}
	last := len(m.entries) - 1
	switch {
	case m.matches(func(i int) float64 { return entries[last-i] }):
		m.parity = cpu.Even
	case m.matches(func(i int) float64 { return -entries[last-i] }):
		m.parity = cpu.Odd
	}
	return m
}

func (m *matrix) matches(entry func(i int) float64) bool {
	slack := tolerance * floats.Norm(m.entries, math.Inf(1))
	for i, value := range m.entries {
		if !(math.Abs(value-entry(i)) <= slack) {
			return false
		}
	}
	return true
}

func (m *matrix) isIdentity() bool {
	return m.rows == m.cols && m.matches(func(i int) float64 {
		if i%(m.cols+1) == 0 {
			return 1
		}
		return 0
	})
}

func (m *matrix) in(p *cpu.Program, transpose bool) cpu.Matrix {
	stored, ok := m.stored[transpose]
	if ok {
		return stored
	}
	if transpose {
		stored = p.Matrix(m.cols, m.rows, m.parity, func(r, c int) float64 { return m.entries[c*m.cols+r] })
	} else {
		stored = p.Matrix(m.rows, m.cols, m.parity, func(r, c int) float64 { return m.entries[r*m.cols+c] })
	}
	m.stored[transpose] = stored
	return stored
}

// collocatedDerivative returns the D for which grad = D interp, which differentiates values at the points.
// It returns nil if there is none, or if using it would cost accuracy.
func collocatedDerivative(interp, grad *matrix) *matrix {
	const maxGrowth = 8
	q, p := interp.rows, interp.cols
	if q < p {
		return nil
	}
	b, g := mat.NewDense(q, p, interp.entries), mat.NewDense(q, p, grad.entries)
	var transposed, product mat.Dense
	if err := transposed.Solve(b.T(), g.T()); err != nil {
		return nil
	}
	d := mat.DenseCopyOf(transposed.T())
	product.Mul(d, b)
	infinity := math.Inf(1)
	if mat.Norm(d, infinity)*mat.Norm(b, infinity) > maxGrowth*mat.Norm(g, infinity) ||
		!grad.matches(func(i int) float64 { return product.At(i/p, i%p) }) {
		return nil
	}
	return newMatrix(q, q, d.RawMatrix().Data)
}
