package enginetest

import (
	"math"
	"math/rand/v2"
	"slices"

	"ceedgo/internal/plan"
)

// A Generator makes the parts of plans from a seed.
type Generator struct{ *rand.Rand }

// NewGenerator returns a generator that always makes the same things from the same seed.
func NewGenerator(seed int) Generator { return Generator{rand.New(rand.NewPCG(uint64(seed), 0xceed))} }

// Values returns n numbers in [-1, 1).
func (g Generator) Values(n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = 2*g.Float64() - 1
	}
	return values
}

func (g Generator) between(low, high int) int { return low + g.IntN(high-low+1) }

func pick[T any](g Generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func power(base, exponent int) int { return int(math.Pow(float64(base), float64(exponent))) }

// Factors says how much structure a tensor basis has for an engine to find.
type Factors int

// The kinds of factors.
const (
	Arbitrary  Factors = iota
	Symmetric          // Interp is unchanged, and Grad negated, when nodes and points are reversed
	Lagrange           // symmetric, and Grad is the derivative of Interp
	Collocated         // Lagrange with the points at the nodes, if there are as many
)

// TensorBasis returns a basis with p nodes and q points along each of dim directions.
func (g Generator) TensorBasis(dim, numComp, p, q int, factors Factors) *plan.Basis {
	b := &plan.Basis{
		Dim: dim, NumComp: numComp, NumNodes: power(p, dim), NumPoints: power(q, dim), P1D: p, Q1D: q,
		Interp: g.Values(q * p), Grad: g.Values(q * p), Weights: g.Values(q),
	}
	switch factors {
	case Symmetric:
		for i := range (q*p + 1) / 2 {
			mirror := q*p - 1 - i
			b.Interp[mirror], b.Grad[mirror] = b.Interp[i], -b.Grad[i]
			if mirror == i {
				b.Grad[i] = 0
			}
		}
	case Lagrange:
		b.Interp, b.Grad = lagrange(chebyshev(p, 0), chebyshev(q, 0.5))
	case Collocated:
		b.Interp, b.Grad = lagrange(chebyshev(p, 0), chebyshev(q, 0))
	}
	return b
}

// chebyshev returns n points in [-1, 1], with the ends if inset is 0 and without if it is 0.5.
func chebyshev(n int, inset float64) []float64 {
	points := make([]float64, n)
	for i := 0; i < n && n > 1; i++ {
		points[i] = -math.Cos(math.Pi * (float64(i) + inset) / (float64(n-1) + 2*inset))
	}
	return points
}

func lagrange(nodes, points []float64) (interp, grad []float64) {
	for _, x := range points {
		for j, node := range nodes {
			value, slope := 1.0, 0.0
			for k, other := range nodes {
				if k != j {
					value, slope = value*(x-other)/(node-other), (slope*(x-other)+value)/(node-other)
				}
			}
			interp, grad = append(interp, value), append(grad, slope)
		}
	}
	return interp, grad
}

// DenseBasis returns a non-tensor basis with every mode. Its shape functions are scalars or vectors.
func (g Generator) DenseBasis(dim, numComp, numNodes, numPoints int, vectorValued bool) *plan.Basis {
	part, interpParts, curlParts := numNodes*numPoints, 1, 1
	if vectorValued {
		interpParts = dim
	}
	if dim == 3 {
		curlParts = 3
	}
	return &plan.Basis{
		Dim: dim, NumComp: numComp, NumNodes: numNodes, NumPoints: numPoints, Weights: g.Values(numPoints),
		Interp: g.Values(interpParts * part), Grad: g.Values(dim * part), Div: g.Values(part), Curl: g.Values(curlParts * part),
	}
}

// A Numbering is a way to place elements in an L-vector.
type Numbering int

// The numberings.
const (
	Scattered   Numbering = iota // random offsets, which repeat even within an element
	Chained                      // offsets; an element shares its ends and owns the rest, with components interlaced
	Permuted                     // offsets that never repeat, and leave gaps
	Flipped                      // scattered, with signs
	Tridiagonal                  // scattered, with a matrix per element
	NodeFastest                  // the rest are strided
	CompFastest
	ElemFastest
	Gapped
	Overlapping
	Broadcast // one or more strides are zero
	numNumberings
)

// Restriction returns a restriction with the given numbering.
func (g Generator) Restriction(numElem, elemSize, numComp int, numbering Numbering) *plan.Restriction {
	if numbering >= NodeFastest {
		return plan.Strided(numElem, elemSize, numComp, g.strides(numElem, elemSize, numComp, numbering))
	}
	r := &plan.Restriction{NumElem: numElem, ElemSize: elemSize, NumComp: numComp, Offsets: make([]int32, numElem*elemSize)}
	permutation := g.Perm(len(r.Offsets) + 2)
	for i := range r.Offsets {
		switch numbering {
		case Chained:
			r.Offsets[i] = int32(numComp * (i - i/elemSize))
		case Permuted:
			r.Offsets[i] = int32(permutation[i])
		default:
			r.Offsets[i] = int32(g.IntN(len(r.Offsets)/2 + 1))
		}
	}
	last := int(slices.Max(r.Offsets))
	switch r.CompStride = last + 1; numbering {
	case Chained:
		r.CompStride = 1
	case Scattered:
		r.CompStride = pick(g, 1, last+1) // at 1, the components of different nodes collide
	case Flipped:
		for range r.Offsets {
			r.Flips = append(r.Flips, g.IntN(2) == 0)
		}
	case Tridiagonal:
		for range 3 * len(r.Offsets) {
			r.Tridiagonal = append(r.Tridiagonal, int8(g.between(-2, 2)))
		}
	}
	r.LSize = last + (numComp-1)*r.CompStride + 1
	return r
}

func (g Generator) strides(numElem, elemSize, numComp int, numbering Numbering) plan.Strides {
	switch numbering {
	case NodeFastest:
		return plan.Strides{Node: 1, Comp: elemSize, Elem: elemSize * numComp}
	case CompFastest:
		return plan.Strides{Node: numComp, Comp: 1, Elem: elemSize * numComp}
	case ElemFastest:
		return plan.Strides{Node: numElem, Comp: numElem * elemSize, Elem: 1}
	case Gapped:
		return plan.Strides{Node: 2, Comp: 2*elemSize*numElem + 5, Elem: 2 * elemSize}
	case Overlapping:
		return plan.Strides{Node: 1, Comp: g.between(1, elemSize), Elem: g.between(1, elemSize)}
	default:
		return pick(g, plan.Strides{}, plan.Strides{Comp: 1}, plan.Strides{Node: 1, Comp: elemSize}, plan.Strides{Comp: numElem, Elem: 1})
	}
}

// Field returns the field that evaluates a mode. The basis is nil for EvalNone, and the restriction for EvalWeight.
func Field(mode plan.EvalMode, r *plan.Restriction, b *plan.Basis, vector int) plan.Field {
	f := plan.Field{Name: mode.String(), Mode: mode, Size: 1, Restriction: r, Basis: b, Vector: vector}
	if r != nil {
		f.Size = r.NumComp
	}
	if b != nil {
		f.Size *= b.NumParts(mode)
	}
	return f
}
