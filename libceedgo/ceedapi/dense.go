package ceedapi

// #include "api.h"
import "C"

import (
	"ceedgo/internal/dense"
	"ceedgo/internal/fem"
)

// matrix views one of the client's small matrices. The work on it is on Go's heap, so its size is bounded.
func matrix(values *C.CeedScalar, rows, columns C.CeedInt) []float64 {
	const maxSide = 1 << 13
	if min(rows, columns) < 1 || max(rows, columns) > maxSide {
		refuse(fem.Dimension, "A dense matrix has from 1 to %d rows and columns, and this one is %d × %d",
			maxSide, rows, columns)
	}
	return scalars(values, int(rows*columns))
}

func unsolvable(err error) error { return fem.Minor.Errorf("Cannot factor the matrix: %w", err) }

//export CeedMatrixMatrixMultiply
func CeedMatrixMatrixMultiply(ceed C.Ceed, a, b *C.cscalar, c *C.CeedScalar, m, n, k C.CeedInt) C.int {
	return query(ceed, func(*fem.Ceed) {
		copy(matrix(c, m, n), dense.Multiply(matrix(a, m, k), matrix(b, k, n), int(m), int(n)))
	})
}

//export CeedQRFactorization
func CeedQRFactorization(ceed C.Ceed, a, tau *C.CeedScalar, m, n C.CeedInt) C.int {
	return query(ceed, func(*fem.Ceed) {
		if n > m {
			refuse(fem.Unsupported, "A %d × %d matrix has fewer rows than columns, so it has no such factors", m, n)
		}
		dense.QR(matrix(a, m, n), matrix(tau, n, 1), int(m), int(n))
	})
}

//export CeedHouseholderApplyQ
func CeedHouseholderApplyQ(a *C.CeedScalar, factors, tau *C.cscalar, mode C.CeedTransposeMode,
	m, n, k, row, column C.CeedInt,
) C.int {
	return run(func() error {
		if k > m || min(m, n, row, column) < 1 {
			return fem.Dimension.Errorf("Cannot apply %d reflections to a %d × %d matrix with strides %d and %d",
				k, m, n, row, column)
		}
		s := dense.Strided{Rows: int(m), Columns: int(n), RowStride: int(row), ColumnStride: int(column)}
		s.Data = scalars(a, (s.Rows-1)*s.RowStride+(s.Columns-1)*s.ColumnStride+1)
		dense.ApplyQ(s, matrix(factors, m, k), matrix(tau, k, 1), isTranspose(mode))
		return nil
	})
}

//export CeedMatrixPseudoinverse
func CeedMatrixPseudoinverse(ceed C.Ceed, a *C.cscalar, m, n C.CeedInt, inverse *C.CeedScalar) C.int {
	return call(ceed, func(*fem.Ceed) error {
		result, err := dense.Pseudoinverse(matrix(a, m, n), int(m))
		if err != nil {
			return unsolvable(err)
		}
		copy(matrix(inverse, n, m), result)
		return nil
	})
}

// putEigenpairs stores what an eigensolver found.
func putEigenpairs(x, lambda *C.CeedScalar) func(vectors, values []float64, err error) error {
	return func(vectors, values []float64, err error) error {
		if err != nil {
			return unsolvable(err)
		}
		copy(scalars(x, len(vectors)), vectors)
		copy(scalars(lambda, len(values)), values)
		return nil
	}
}

//export CeedSymmetricSchurDecomposition
func CeedSymmetricSchurDecomposition(ceed C.Ceed, a, lambda *C.CeedScalar, n C.CeedInt) C.int {
	return call(ceed, func(*fem.Ceed) error { return putEigenpairs(a, lambda)(dense.Eigen(matrix(a, n, n), int(n))) })
}

//export CeedSimultaneousDiagonalization
func CeedSimultaneousDiagonalization(ceed C.Ceed, a, b, x, lambda *C.CeedScalar, n C.CeedInt) C.int {
	return call(ceed, func(*fem.Ceed) error {
		return putEigenpairs(x, lambda)(dense.GeneralEigen(matrix(a, n, n), matrix(b, n, n), int(n)))
	})
}
