package assembly

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"ceedgo/internal/dense"
	"ceedgo/internal/plan"
	"ceedgo/internal/plan/analysis"
)

// epsilon is libCEED's CEED_EPSILON.
const epsilon = 1e-16

// An FDM is the fast diagonalisation of a tensor-product space. With the one-dimensional mass M and stiffness K,
// K X = M X Λ, and the model operator M ⊗ M + K ⊗ M + M ⊗ K has the inverse
//
//	(X ⊗ X) (I + Λ ⊕ Λ)⁻¹ (X ⊗ X)ᵀ
//
// The model has the mass term if the space is interpolated, and the stiffness terms if it is differentiated. Each
// element's matrix is taken for a multiple of it.
type FDM struct {
	// Modes is Xᵀ.
	Modes []float64
	// spectrum is the diagonal in the middle, before it is inverted.
	spectrum []float64
	space    *Space
}

// NewFDM solves the eigenproblem.
func NewFDM(s *Space) (*FDM, error) {
	b := s.Basis
	// K is singular, since a constant has no gradient. The shifts are those that libCEED's results have.
	shift := 1e-4
	if b.Dim == 3 {
		shift = 1e-6
	}
	modes, eigenvalues, err := dense.GeneralEigen(gram(b, b.Grad, shift), gram(b, b.Interp, 0), b.P1D)
	if err != nil {
		return nil, err
	}
	spectrum := []float64{s.indicator(plan.EvalInterp)}
	floats.Scale(s.indicator(plan.EvalGrad), eigenvalues)
	for range b.Dim {
		spectrum = kroneckerSum(eigenvalues, spectrum)
	}
	least := epsilon * float64(len(spectrum))
	for i, value := range spectrum {
		if math.Abs(value) < least {
			spectrum[i] = least
		}
	}
	return &FDM{Modes: dense.Transpose(modes, b.P1D), spectrum: spectrum, space: s}, nil
}

// gram is Fᵀ W F + shift I, for a one-dimensional factor F and the quadrature weights W.
func gram(b *plan.Basis, factor []float64, shift float64) []float64 {
	var g mat.Dense
	f := mat.NewDense(b.Q1D, b.P1D, factor)
	g.Product(f.T(), mat.NewDiagDense(b.Q1D, b.Weights), f)
	g.Add(&g, mat.NewDiagDense(b.P1D, slices.Repeat([]float64{shift}, b.P1D)))
	return g.RawMatrix().Data
}

// indicator is one if some field has the mode, and otherwise zero.
func (s *Space) indicator(mode plan.EvalMode) float64 {
	if slices.ContainsFunc(s.Fields, func(f Field) bool { return f.Mode == mode }) {
		return 1
	}
	return 0
}

// kroneckerSum is the diagonal of A ⊕ B = A ⊗ I + I ⊗ B, for diagonal matrices.
func kroneckerSum(a, b []float64) (sum []float64) {
	for _, x := range a {
		for _, y := range b {
			sum = append(sum, x+y)
		}
	}
	return sum
}

// SetScales sets 1 / (c spectrum) for each element's coefficient c, as [element][component][node].
func (f *FDM) SetScales(scales, d []float64, layout *plan.Restriction) {
	negligible := 100 * epsilon * floats.Norm(d, math.Inf(1))
	weights, numComp := analysis.Weights(f.space.Basis), f.space.Restriction.NumComp
	var samples []float64
	var indices []int
	for elem := range layout.NumElem {
		// D holds the coefficient times the weight, wherever the operator couples two values at all.
		samples, indices = samples[:0], slices.AppendSeq(indices[:0], layout.Indices(elem, elem+1))
		for i, index := range indices {
			if math.Abs(d[index]) > negligible {
				samples = append(samples, d[index]/weights[i%len(weights)])
			}
		}
		coefficient := 1.0
		if len(samples) > 0 {
			coefficient = floats.Sum(samples) / float64(len(samples))
		}
		n := numComp * len(f.spectrum)
		for i := range n {
			scales[elem*n+i] = 1 / (coefficient * f.spectrum[i%len(f.spectrum)])
		}
	}
}
