package kernelgen

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ceedgo/internal/plan"
)

// rounding is how far, relative to the largest entry, a basis's own arithmetic may have taken a matrix from its structure.
const rounding = 2e-14

// A matrix is a one-dimensional factor of a basis, with the structure that saves arithmetic.
type matrix struct {
	rows, columns int
	values        []float64
	// parity is 1 if reversing both rows and columns keeps the matrix, -1 if that negates it, and otherwise 0.
	parity     float64
	isIdentity bool
}

func newMatrix(values []float64, columns int) *matrix {
	m := &matrix{rows: len(values) / columns, columns: columns, values: values}
	tolerance := rounding * floats.Norm(values, math.Inf(1))
	isClose := func(want func(i int) float64) bool {
		for i, v := range values {
			if math.Abs(v-want(i)) > tolerance {
				return false
			}
		}
		return true
	}
	for _, parity := range []float64{-1, 1} {
		if isClose(func(i int) float64 { return parity * values[len(values)-1-i] }) {
			m.parity = parity
		}
	}
	m.isIdentity = m.rows == columns && isClose(func(i int) float64 { return float64(1 - min(1, i%(columns+1))) })
	return m
}

func (m *matrix) at(row, column int) float64 { return m.values[row*m.columns+column] }

func (m *matrix) transposed() *matrix {
	return &matrix{m.columns, m.rows, Transpose(m.values, m.columns), m.parity, m.isIdentity}
}

// Transpose returns the transpose of a row-major matrix with so many columns.
func Transpose(values []float64, columns int) []float64 {
	rows, result := len(values)/columns, make([]float64, len(values))
	for i, v := range values {
		result[i%columns*rows+i/columns] = v
	}
	return result
}

// collocatedGradient is a D with D Interp = Grad, which differentiates values that are at the points already.
// It is nil where interpolation loses information, or would magnify rounding errors.
func collocatedGradient(b *plan.Basis) *matrix {
	if b.Q1D < b.P1D {
		return nil
	}
	interp, grad := mat.NewDense(b.Q1D, b.P1D, b.Interp), mat.NewDense(b.Q1D, b.P1D, b.Grad)
	var transposed mat.Dense
	if mat.Cond(interp, 2) > 100 || transposed.Solve(interp.T(), grad.T()) != nil {
		return nil
	}
	return newMatrix(mat.DenseCopyOf(transposed.T()).RawMatrix().Data, b.Q1D)
}

func allFinite(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
}
