package analysis

import (
	"slices"

	"ceedgo/internal/plan"
)

type (
	anchorsKey struct{}
	repeatsKey struct{}
)

// Anchors says what a restriction's offsets have in common from one element to the next. Consecutive nodes that are
// the same distance apart in every element form a run, and each node's anchor is the first of its run.
func Anchors(r *plan.Restriction) []int {
	return plan.Recall(&r.Memo, anchorsKey{}, func() []int {
		// A node's drift is zero if it always moves as the one before it does.
		first, drift := r.Offsets[:r.ElemSize], make([]int32, r.ElemSize)
		for row := range slices.Chunk(r.Offsets[:r.NumElem*r.ElemSize], r.ElemSize) {
			previous := row[0] - first[0]
			for node, offset := range row {
				shift := offset - first[node]
				drift[node] |= shift ^ previous
				previous = shift
			}
		}
		anchors := make([]int, r.ElemSize)
		for node := 1; node < r.ElemSize; node++ {
			anchors[node] = node
			if drift[node] == 0 {
				anchors[node] = anchors[node-1]
			}
		}
		return anchors
	})
}

// IsStructured reports whether every element has the offsets of the first but for a shift, as on a structured mesh.
// One number then stands for all of an element's offsets.
func IsStructured(r *plan.Restriction) bool { return !r.IsStrided() && Anchors(r)[r.ElemSize-1] == 0 }

// IsOneToOne reports whether a restriction's strides are enough to tell that no two nodal values share an entry.
func IsOneToOne(r *plan.Restriction) bool {
	if !r.IsStrided() {
		return false
	}
	type axis struct{ stride, extent int }
	axes := [...]axis{{r.Strides.Node, r.ElemSize}, {r.Strides.Comp, r.NumComp}, {r.Strides.Elem, r.NumElem}}
	slices.SortFunc(axes[:], func(a, b axis) int { return a.stride - b.stride })
	reach := 0
	for _, a := range axes {
		if a.extent > 1 && a.stride <= reach {
			return false
		}
		reach += (a.extent - 1) * a.stride
	}
	return true
}

// TiledLength is n if a restriction reaches each of the first n entries once and no others, and otherwise zero.
func TiledLength(r *plan.Restriction) int {
	n := r.NumElem * r.NumComp * r.ElemSize
	if !IsOneToOne(r) || r.Index(r.NumElem-1, r.NumComp-1, r.ElemSize-1) != n-1 {
		return 0
	}
	return n
}

// HasRepeats reports whether some element reaches one entry twice, as in a periodic mesh that is one element wide.
func HasRepeats(r *plan.Restriction) bool {
	return plan.Recall(&r.Memo, repeatsKey{}, func() bool {
		if r.NumElem == 0 || IsOneToOne(r) {
			return false
		}
		numDistinct := r.NumElem
		if r.IsStrided() || IsStructured(r) {
			numDistinct = 1
		}
		var indices []int
		for elem := range numDistinct {
			indices = slices.AppendSeq(indices[:0], r.Indices(elem, elem+1))
			slices.Sort(indices)
			if len(slices.Compact(indices)) < r.NumComp*r.ElemSize {
				return true
			}
		}
		return false
	})
}
