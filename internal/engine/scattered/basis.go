package scattered

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"ceedgo/internal/plan"
	"ceedgo/kernels/points"
)

// chebyshev is the matrix of T_k(x) for the n points x of a plan.Grid, as [point][k].
func chebyshev(n, numTerms int) *mat.Dense {
	t := mat.NewDense(n, numTerms, nil)
	t.Apply(func(point, k int, _ float64) float64 {
		return math.Cos(float64(k) * math.Pi * (float64(point) + 0.5) / float64(n))
	}, t)
	return t
}

type seriesKey plan.EvalMode

// series is the Chebyshev coefficients of a tensor basis's factor, as [term][node]. On the grid the polynomials are
// orthogonal, so each coefficient is an inner product.
func series(b *plan.Basis, mode plan.EvalMode) *mat.Dense {
	return plan.Recall(&b.Memo, seriesKey(mode), func() *mat.Dense {
		var c mat.Dense
		c.Mul(chebyshev(b.Q1D, b.Q1D).T(), mat.NewDense(b.Q1D, b.P1D, b.Matrix(mode)))
		c.Apply(func(k, _ int, product float64) float64 { return float64(min(k+1, 2)) * product / float64(b.Q1D) }, &c)
		return &c
	})
}

// Kernel evaluates one mode of a tensor basis that is given on a plan.Grid.
func Kernel(b *plan.Basis, mode plan.EvalMode) *points.Basis {
	k := &points.Basis{Dim: b.Dim, NumComp: b.NumComp, P1D: b.P1D, Interp: series(b, plan.EvalInterp).RawMatrix().Data}
	if mode == plan.EvalGrad {
		k.Grad = series(b, mode).RawMatrix().Data
	}
	return k
}

// Refined is the same tensor basis on a grid of n points, which may be enough to hold products of its functions.
func Refined(b *plan.Basis, n int) *plan.Basis {
	onGrid := func(mode plan.EvalMode) []float64 {
		var values mat.Dense
		values.Mul(chebyshev(n, b.Q1D), series(b, mode))
		return values.RawMatrix().Data
	}
	return plan.NewTensor(b.Dim, b.NumComp, b.P1D, onGrid(plan.EvalInterp), onGrid(plan.EvalGrad))
}

// cardinal is the tensor basis whose nodes are the points of another's grid.
func cardinal(b *plan.Basis, numComp int) *plan.Basis {
	n := int(math.Round(math.Pow(float64(b.NumPoints), 1/float64(b.Dim))))
	identity := make([]float64, n*n)
	for i := range n {
		identity[i*n+i] = 1
	}
	return plan.NewTensor(b.Dim, numComp, n, identity, nil)
}
