package assembly

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"ceedgo/internal/dense"
	"ceedgo/internal/plan"
)

// epsilon is libCEED's CEED_EPSILON.
const epsilon = 1e-16

// An FDM is the fast diagonalisation of a tensor-product space. With the one-dimensional mass M and stiffness K,
// K X = M X Λ, and the model operator M ⊗ M + K ⊗ M + M ⊗ K has the inverse
//
//	(X ⊗ X) (I + Λ ⊗ I + I ⊗ Λ)⁻¹ (X ⊗ X)ᵀ
//
// The model has the mass term if the space is interpolated, and the stiffness terms if it is differentiated.
type FDM struct {
	// Modes is Xᵀ.
	Modes []float64
	// spectrum is the diagonal in the middle, before it is inverted.
	spectrum []float64
	space    *Space
}

// NewFDM solves the eigenproblem.
func NewFDM(s *Space) (*FDM, error) {
	b, p := s.Basis, s.Basis.P1D
	gram := func(factor []float64) []float64 {
		weighted := dense.Transpose(factor, b.Q1D)
		for row := range slices.Chunk(weighted, b.Q1D) {
			floats.Mul(row, b.Weights)
		}
		return dense.Multiply(weighted, factor, p, p)
	}
	// The shift, which is libCEED's, makes an element's Laplacian invertible.
	stiffness, shift := gram(b.Grad), 1e-4
	if b.Dim == 3 {
		shift = 1e-6
	}
	for i := range p {
		stiffness[i*p+i] += shift
	}
	vectors, values, err := dense.GeneralEigen(stiffness, gram(b.Interp), p)
	if err != nil {
		return nil, err
	}

	f := &FDM{Modes: dense.Transpose(vectors, p), spectrum: make([]float64, b.NumNodes), space: s}
	uses := func(mode plan.EvalMode) bool {
		return slices.ContainsFunc(s.Fields, func(f Field) bool { return f.Mode == mode })
	}
	for node := range f.spectrum {
		value, floor := 0.0, float64(b.NumNodes)*epsilon
		if uses(plan.EvalInterp) {
			value = 1
		}
		for d, rest := 0, node; d < b.Dim && uses(plan.EvalGrad); d, rest = d+1, rest/p {
			value += values[rest%p]
		}
		if f.spectrum[node] = value; math.Abs(value) < floor {
			f.spectrum[node] = floor
		}
	}
	return f, nil
}

// SetScales inverts the spectrum for each element, as [element][component][node]. An element's coefficient is the
// mean of its entries of D that are not zero, each without its quadrature weight.
func (f *FDM) SetScales(scales, d []float64, layout *plan.Restriction) {
	weights, negligible := f.space.Basis.PointWeights(), 100*epsilon*floats.Norm(d, math.Inf(1))
	for elem := range layout.NumElem {
		total, count := 0.0, 0.0
		for entry := range layout.NumComp {
			for point, weight := range weights {
				if value := d[layout.Index(elem, entry, point)]; math.Abs(value) > negligible {
					total, count = total+value/weight, count+1
				}
			}
		}
		coefficient := 1.0
		if count > 0 {
			coefficient = total / count
		}
		for range f.space.Restriction.NumComp {
			for node, value := range f.spectrum {
				scales[node] = 1 / (coefficient * value)
			}
			scales = scales[len(f.spectrum):]
		}
	}
}
