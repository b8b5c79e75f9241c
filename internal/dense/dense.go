// Package dense is the small dense linear algebra of bases, on row-major slices.
package dense

import (
	"fmt"

	"gonum.org/v1/gonum/mat"
)

// Solve returns A⁺ B, which is n × k, for an m × n matrix A of full rank and an m × k matrix B.
func Solve(a, b []float64, m int) ([]float64, error) {
	var x mat.Dense
	if err := x.Solve(mat.NewDense(m, len(a)/m, a), mat.NewDense(m, len(b)/m, b)); err != nil {
		return nil, fmt.Errorf("a %d × %d matrix has no pseudoinverse: %w", m, len(a)/m, err)
	}
	return mat.DenseCopyOf(&x).RawMatrix().Data, nil
}

// Transpose returns the transpose of a matrix of m rows.
func Transpose(a []float64, m int) []float64 {
	return mat.DenseCopyOf(mat.NewDense(m, len(a)/m, a).T()).RawMatrix().Data
}
