package plan

// An EvalMode says what a basis evaluates at the quadrature points. The values are libCEED's.
type EvalMode int

// The evaluation modes.
const (
	EvalNone   EvalMode = 0
	EvalInterp EvalMode = 1
	EvalGrad   EvalMode = 2
	EvalDiv    EvalMode = 4
	EvalCurl   EvalMode = 8
	EvalWeight EvalMode = 16
)

var evalModeNames = map[EvalMode]string{
	EvalNone: "none", EvalInterp: "interpolation", EvalGrad: "gradient",
	EvalDiv: "divergence", EvalCurl: "curl", EvalWeight: "quadrature weights",
}

// String is libCEED's name for the mode, or "" for a value that is not a mode.
func (m EvalMode) String() string { return evalModeNames[m] }

// A Basis takes an element's nodal values to its quadrature points, each component alike:
//
//	q[part][comp][point] = Σ B[part][point][node] e[comp][node]
//
// A part is one direction of a gradient, or one entry of a vector-valued shape function.
//
// A tensor basis stores its one-dimensional factors. Nodes and points are numbered with x fastest. B is
// Interp ⊗ … ⊗ Interp for EvalInterp, and part d of EvalGrad has Grad as the factor for direction d.
// The matrices are arbitrary: Grad need not be the derivative of Interp, and Q1D may be less than P1D.
//
// A Basis does not change once it is in a plan.
type Basis struct {
	Dim, NumComp        int
	NumNodes, NumPoints int // per element
	P1D, Q1D            int // zero unless the basis is a tensor product

	// The matrices are row-major: Q1D × P1D in a tensor basis, otherwise [part][point][node] with any
	// number of parts. One that the basis lacks is nil.
	Interp, Grad, Div, Curl []float64
	// Weights has Q1D entries in a tensor basis, otherwise NumPoints.
	Weights []float64

	Memo Memo
}

// NewTensor returns a tensor basis with no weights.
func NewTensor(dim, numComp, p1D int, interp, grad []float64) *Basis {
	b := &Basis{Dim: dim, NumComp: numComp, NumNodes: 1, NumPoints: 1, Interp: interp, Grad: grad}
	b.P1D, b.Q1D = p1D, len(interp)/p1D
	for range dim {
		b.NumNodes, b.NumPoints = b.NumNodes*b.P1D, b.NumPoints*b.Q1D
	}
	return b
}

// WithComponents returns the same basis for another number of components.
func (b *Basis) WithComponents(numComp int) *Basis {
	return &Basis{
		Dim: b.Dim, NumComp: numComp, NumNodes: b.NumNodes, NumPoints: b.NumPoints, P1D: b.P1D, Q1D: b.Q1D,
		Interp: b.Interp, Grad: b.Grad, Div: b.Div, Curl: b.Curl, Weights: b.Weights,
	}
}

// IsTensor reports whether the matrices are one-dimensional factors.
func (b *Basis) IsTensor() bool { return b.P1D > 0 }

// Matrix is the stored matrix for a mode, or nil.
func (b *Basis) Matrix(mode EvalMode) []float64 {
	switch mode {
	case EvalInterp:
		return b.Interp
	case EvalGrad:
		return b.Grad
	case EvalDiv:
		return b.Div
	case EvalCurl:
		return b.Curl
	default:
		return nil
	}
}

// NumParts is the number of values per component and point, or zero if the basis cannot evaluate the mode.
func (b *Basis) NumParts(mode EvalMode) int {
	switch {
	case mode == EvalNone || mode == EvalWeight:
		return 1
	case b.Matrix(mode) == nil:
		return 0
	case !b.IsTensor():
		return len(b.Matrix(mode)) / (b.NumPoints * b.NumNodes)
	case mode == EvalGrad:
		return b.Dim
	default:
		return 1
	}
}

// Factor is a tensor basis's matrix along one direction, for one part of a mode.
func (b *Basis) Factor(mode EvalMode, part, direction int) []float64 {
	if mode == EvalGrad && part == direction {
		return b.Grad
	}
	return b.Interp
}

// Entry is B[part][point][node] for a mode that the basis has.
func (b *Basis) Entry(mode EvalMode, part, point, node int) float64 {
	if !b.IsTensor() {
		return b.Matrix(mode)[(part*b.NumPoints+point)*b.NumNodes+node]
	}
	entry := 1.0
	for d := range b.Dim {
		entry *= b.Factor(mode, part, d)[point%b.Q1D*b.P1D+node%b.P1D]
		point, node = point/b.Q1D, node/b.P1D
	}
	return entry
}

// PointWeights is the quadrature weight of each of an element's points.
func (b *Basis) PointWeights() []float64 {
	if !b.IsTensor() {
		return b.Weights
	}
	weights := make([]float64, b.NumPoints)
	for point := range weights {
		weights[point] = 1
		for d, rest := 0, point; d < b.Dim; d, rest = d+1, rest/b.Q1D {
			weights[point] *= b.Weights[rest%b.Q1D]
		}
	}
	return weights
}
