package assembly

import (
	"errors"
	"iter"
	"slices"

	"gonum.org/v1/gonum/floats"

	"ceedgo/internal/plan"
)

// A Coupling is an input space and an output space with the same nodes, so that they meet on the diagonal.
type Coupling struct {
	In, Out *Space
	// Target takes an element's diagonal to the result. It has a component for each of In's, or, for point blocks,
	// one for each [output component][input component].
	Target *plan.Restriction
}

// ErrOverlap is for a diagonal that is not made of the diagonals of element matrices.
var ErrOverlap = errors.New("an active input and an active output share unknowns through different restrictions")

// Couplings lists the pairs of spaces that make up the diagonal, with no Target.
func (o *Operator) Couplings() (couplings []Coupling, err error) {
	for _, in := range o.In.Spaces {
		for _, out := range o.Out.Spaces {
			if sameMap(in.Restriction, out.Restriction) {
				couplings = append(couplings, Coupling{In: in, Out: out})
			} else if shareUnknowns(in.Restriction, out.Restriction) {
				return nil, ErrOverlap
			}
		}
	}
	return couplings, nil
}

// shareUnknowns reports whether some element reaches one entry through both restrictions.
func shareUnknowns(a, b *plan.Restriction) bool {
	if a.NumElem != b.NumElem {
		return false
	}
	ofA, ofB := make([]int, a.NumComp*a.ElemSize), make([]int, b.NumComp*b.ElemSize)
	for elem := range a.NumElem {
		listUnknowns(a, elem, ofA)
		listUnknowns(b, elem, ofB)
		slices.Sort(ofA)
		for _, index := range ofB {
			if _, found := slices.BinarySearch(ofA, index); found {
				return true
			}
		}
	}
	return false
}

// listUnknowns gives an element's indices as [component][node].
func listUnknowns[Index int | int32](r *plan.Restriction, elem int, indices []Index) {
	for comp := range r.NumComp {
		for node := range r.ElemSize {
			indices[comp*r.ElemSize+node] = Index(r.Index(elem, comp, node))
		}
	}
}

// components yields each component of the target, with the input's and the output's that it couples.
func (c Coupling) components() iter.Seq2[int, [2]int] {
	return func(yield func(int, [2]int) bool) {
		n := c.In.Restriction.NumComp
		for comp := range c.Target.NumComp {
			pair := [2]int{comp, comp}
			if c.Target.NumComp > n {
				pair = [2]int{comp % n, comp / n}
			}
			if !yield(comp, pair) {
				return
			}
		}
	}
}

// Diagonal returns the plan whose one output is
//
//	diagonal[node] = Σ over points and pairs of parts (a, b) of D[a][b] (B_a ∘ B_b)[point][node]
//
// which is the transpose of a basis whose matrices are entrywise products. It takes D as newPlan does.
func (o *Operator) Diagonal(couplings []Coupling, stored *plan.Restriction) *plan.Operator {
	p := o.newPlan("Diagonal", stored)
	formula := p.QFunction.Formula
	for _, c := range couplings {
		place := c.products()
		for _, in := range c.In.Parts() {
			for _, out := range c.Out.Parts() {
				basis, mode, part := place(in, out)
				field := slices.IndexFunc(p.Outputs, func(f plan.Field) bool { return f.Restriction == c.Target && f.Basis == basis && f.Mode == mode })
				if field < 0 {
					field, p.Outputs = len(p.Outputs), append(p.Outputs, plan.Field{Name: "diagonal", Mode: mode, Restriction: c.Target, Basis: basis})
				}
				p.Outputs[field].Size = max(p.Outputs[field].Size, (part+1)*c.Target.NumComp)
				for comp, pair := range c.components() {
					formula.Terms = append(formula.Terms, plan.Term{
						To: plan.Row{Field: field, Index: part*c.Target.NumComp + comp},
						X:  plan.Row{Index: o.entry(in, pair[0], out, pair[1])},
					})
				}
			}
		}
	}
	return p
}

// A placement finds the product of two parts among the parts of some basis.
type placement func(in, out Part) (basis *plan.Basis, mode plan.EvalMode, part int)

func (c Coupling) products() placement {
	switch b := c.In.Basis; {
	case b == nil && c.Out.Basis == nil:
		return func(Part, Part) (*plan.Basis, plan.EvalMode, int) { return nil, plan.EvalNone, 0 }
	case b == c.Out.Basis && b.IsTensor():
		return tensorProducts(b, c.Target.NumComp)
	default:
		return c.denseProducts()
	}
}

// tensorProducts keeps the sums factorised. Along each direction a product has the factor B∘B, B∘G or G∘G, and at
// most one direction differs from the others, just as in a gradient.
func tensorProducts(b *plan.Basis, numComp int) placement {
	times := func(x, y []float64) []float64 { return floats.MulTo(make([]float64, len(x)), x, y) }
	bb, bg, gg := times(b.Interp, b.Interp), times(b.Interp, b.Grad), times(b.Grad, b.Grad)
	withFactors := func(most, odd []float64) *plan.Basis {
		product := *b
		product.NumComp, product.Interp, product.Grad = numComp, most, odd
		return &product
	}
	squares, mixed, crossed := withFactors(bb, gg), withFactors(bb, bg), withFactors(bg, bb)
	return func(in, out Part) (*plan.Basis, plan.EvalMode, int) {
		switch {
		case in.Mode == out.Mode && in.Index == out.Index:
			return squares, in.Mode, in.Index
		case in.Mode != out.Mode:
			return mixed, plan.EvalGrad, in.Index + out.Index
		case b.Dim == 2:
			return crossed, plan.EvalInterp, 0
		default:
			return crossed, plan.EvalGrad, 3 - in.Index - out.Index
		}
	}
}

// denseProducts grows one basis, with a part for each distinct product.
func (c Coupling) denseProducts() placement {
	basis := &plan.Basis{Dim: 1, NumComp: c.Target.NumComp, NumNodes: c.Target.ElemSize, NumPoints: c.In.NumPoints()}
	var known [][2]Part
	return func(in, out Part) (*plan.Basis, plan.EvalMode, int) {
		in.Row, out.Row = 0, 0
		part := slices.IndexFunc(known, func(pair [2]Part) bool {
			return pair == [2]Part{in, out} || c.In.Basis == c.Out.Basis && pair == [2]Part{out, in}
		})
		if part < 0 {
			part, known = len(known), append(known, [2]Part{in, out})
			for point := range basis.NumPoints {
				for node := range basis.NumNodes {
					basis.Interp = append(basis.Interp, c.In.Shape(in, point, node)*c.Out.Shape(out, point, node))
				}
			}
		}
		return basis, plan.EvalInterp, part
	}
}
