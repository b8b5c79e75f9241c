package analysis

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"ceedgo/internal/plan"
)

type (
	matrixKey struct {
		mode plan.EvalMode
		part int
	}
	derivativeKey struct{}
	weightsKey    struct{}
)

// Factor is a tensor basis's one-dimensional matrix for EvalInterp or EvalGrad.
func Factor(b *plan.Basis, mode plan.EvalMode) *Matrix { return Part(b, mode, 0) }

// Part is one of the matrices that a basis stores for a mode, from the nodes to the points.
func Part(b *plan.Basis, mode plan.EvalMode, part int) *Matrix {
	return plan.Recall(&b.Memo, matrixKey{mode, part}, func() *Matrix {
		if b.IsTensor() {
			return NewMatrix(b.Q1D, b.P1D, b.Matrix(mode))
		}
		return NewMatrix(b.NumPoints, b.NumNodes, b.Matrix(mode)[part*b.NumPoints*b.NumNodes:])
	})
}

// CollocatedDerivative is the D for which Grad = D Interp in a tensor basis, so that it differentiates values that are
// at the points already. It is nil if there is none, or if going through it would cost accuracy.
func CollocatedDerivative(b *plan.Basis) *Matrix {
	// The rounding error of D (Interp u) is about ‖D‖ ‖Interp‖ ε, where that of Grad u is ‖Grad‖ ε.
	const maxGrowth = 16
	return plan.Recall(&b.Memo, derivativeKey{}, func() *Matrix {
		interp, grad := Factor(b, plan.EvalInterp), Factor(b, plan.EvalGrad)
		if interp.IsIdentity {
			return grad
		}
		var transposed, product mat.Dense
		if b.Q1D < b.P1D || transposed.Solve(interp.gonum().T(), grad.gonum().T()) != nil {
			return nil
		}
		d := mat.DenseCopyOf(transposed.T())
		product.Mul(d, interp.gonum())
		norm := func(m mat.Matrix) float64 { return mat.Norm(m, math.Inf(1)) }
		if norm(d)*norm(interp.gonum()) > maxGrowth*norm(grad.gonum()) || !grad.matches(product.At) {
			return nil
		}
		return NewMatrix(b.Q1D, b.Q1D, d.RawMatrix().Data)
	})
}

// Weights is the quadrature weight of each of an element's points.
func Weights(b *plan.Basis) []float64 { return plan.Recall(&b.Memo, weightsKey{}, b.PointWeights) }
