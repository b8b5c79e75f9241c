package simd

import (
	"cmp"
	"slices"

	"ceedgo/internal/plan"
	"ceedgo/kernels/cpu"
)

// A numbering is what a restriction's offsets have in common from one element to the next.
//
// Nodes that are always the same distance apart share an anchor, and can move two at a time if they are adjacent.
// On a structured mesh all do, and one start stands for all of an element's offsets.
type numbering struct {
	anchors []int   // for each node, the first of its run
	starts  []int32 // for each position in the order of the elements, if every anchor is node 0
}

func (o *operator) numberingOf(r *plan.Restriction) (numbering, error) {
	n := numbering{anchors: make([]int, r.ElemSize)}
	first, drift := r.Offsets[:r.ElemSize], make([]int32, r.ElemSize)
	for row := range slices.Chunk(r.Offsets[:r.NumElem*r.ElemSize], r.ElemSize) {
		previous := row[0] - first[0]
		for node, offset := range row {
			shift := offset - first[node]
			drift[node] |= shift ^ previous
			previous = shift
		}
	}
	for node := 1; node < r.ElemSize; node++ {
		if n.anchors[node] = node; drift[node] == 0 {
			n.anchors[node] = n.anchors[node-1]
		}
	}
	if n.anchors[r.ElemSize-1] != 0 {
		return n, nil
	}
	var err error
	if n.starts, err = allocate[int32](o, o.numBlocks*o.blockSize()); err != nil {
		return n, err
	}
	for position := range n.starts {
		n.starts[position] = r.Offsets[o.elementAt(position)*r.ElemSize]
	}
	return n, nil
}

// transfer lists the moves between a space's vector and its nodal array.
func (c *compiler) transfer(sp *space, scatter bool) cpu.Transfer {
	r, n := sp.restriction, c.numberings[sp.restriction]
	t := cpu.Transfer{Vector: sp.vector, Starts: n.starts, ElemStride: r.Strides.Elem}
	if !r.IsStrided() && n.starts == nil {
		t.Offsets, t.ElemStride = r.Offsets, r.ElemSize
	}
	moves := make([]cpu.Move, 0, r.NumComp*r.ElemSize)
	for node := range r.ElemSize {
		m := cpu.Move{Delta: r.Index(0, 0, node), Slots: [2]int32{int32(sp.nodal.slot(node))}}
		compStride := r.Strides.Comp
		if !r.IsStrided() {
			m.Node, compStride = int32(n.anchors[node]), r.CompStride
			m.Delta -= int(r.Offsets[m.Node])
		}
		for range r.NumComp {
			moves = append(moves, m)
			m.Delta, m.Slots[0] = m.Delta+compStride, m.Slots[0]+int32(c.batches*sp.nodal.instance)
		}
	}
	slices.SortFunc(moves, func(a, b cpu.Move) int { return cmp.Or(int(a.Node-b.Node), a.Delta-b.Delta) })

	// A load that straddles a recent store stalls. The end of a run is where the next lane's begins, so it waits.
	var ends []cpu.Move
	t.Pairs, t.Singles = make([]cpu.Move, 0, len(moves)/2), moves[:0]
	adjacent := func(i, distance int) bool {
		return i+distance < len(moves) && moves[i+distance].Node == moves[i].Node && moves[i+distance].Delta == moves[i].Delta+distance
	}
	for i := 0; i < len(moves); i++ {
		m := moves[i]
		if !adjacent(i, 1) {
			t.Singles = append(t.Singles, m)
			continue
		}
		m.Slots[1] = moves[i+1].Slots[0]
		if scatter && !adjacent(i, r.NumComp+1) {
			ends = append(ends, m)
		} else {
			t.Pairs = append(t.Pairs, m)
		}
		i++
	}
	t.Pairs = append(t.Pairs, ends...)
	return t
}

func (c *compiler) eachBatch(sp *space) cpu.Loop {
	return cpu.Loop{Count: c.batches, Out: sp.nodal.instance}
}

func (c *compiler) gather(sp *space) {
	c.program.Restrict(c.transfer(sp, false), sp.nodal.base, c.eachBatch(sp), false)
	c.orient(sp, false)
}

func (c *compiler) scatter(sp *space) {
	c.orient(sp, true)
	t := c.transfer(sp, true)
	t.Vector, t.Exclusive = c.numInputs+sp.vector, c.exclusive[sp.vector] > 0
	c.program.Restrict(t, sp.nodal.base, c.eachBatch(sp), true)
}

func (c *compiler) orient(sp *space, transpose bool) {
	r := sp.restriction
	if r.Flips == nil && r.Tridiagonal == nil {
		return
	}
	o := cpu.Orientation{Flips: r.Flips, Tridiagonal: r.Tridiagonal, Slots: make([]int32, r.ElemSize)}
	for node := range o.Slots {
		o.Slots[node] = int32(sp.nodal.slot(node))
	}
	c.program.Orient(o, sp.nodal.base, c.eachBatch(sp), cpu.Loop{Count: r.NumComp, Out: c.batches * sp.nodal.instance}, transpose)
}

// tiledLength is n if a restriction reaches each of the first n entries once and no others, and otherwise zero.
func tiledLength(r *plan.Restriction) int {
	if !r.IsStrided() {
		return 0
	}
	axes := [][2]int{{r.Strides.Node, r.ElemSize}, {r.Strides.Comp, r.NumComp}, {r.Strides.Elem, r.NumElem}}
	slices.SortFunc(axes, func(a, b [2]int) int { return a[0] - b[0] })
	length := 1
	for _, axis := range axes {
		if stride, count := axis[0], axis[1]; count > 1 && stride != length {
			return 0
		}
		length *= axis[1]
	}
	return length
}
