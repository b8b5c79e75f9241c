package simd

import (
	"slices"

	"ceedgo/internal/memory"
	"ceedgo/internal/plan"
)

// cachedValues is the length up to which an L-vector stays in cache, however it is visited.
const cachedValues = 32 << 10

// reorder takes the elements in the order of their unknowns, if the plan's own order jumps about.
// Neighbours then find their shared nodes in cache, and threads get parts that barely touch.
func (o *operator) reorder() error {
	var r *plan.Restriction
	for _, f := range slices.Concat(o.plan.Outputs, o.plan.Inputs) {
		if other := f.Restriction; other != nil && !other.IsStrided() && (r == nil || other.LSize > r.LSize) {
			r = other
		}
	}
	if r == nil || r.LSize <= cachedValues {
		return nil
	}
	// The middle node is the likeliest to be the element's own.
	key := func(elem int) int { return int(r.Offsets[elem*r.ElemSize+r.ElemSize/2]) }
	const samples = 256
	far, jumps := r.LSize/r.NumComp/16, 0
	for i := range samples {
		elem := i * (r.NumElem - 1) / samples
		if distance := key(min(elem+1, r.NumElem-1)) - key(elem); max(distance, -distance) > far {
			jumps++
		}
	}
	if jumps < samples*2/3 {
		return nil
	}

	keyed, err := memory.Alloc[int64](r.NumElem)
	if err != nil {
		return err
	}
	defer memory.Free(keyed)
	for elem := range keyed {
		keyed[elem] = int64(key(elem))<<32 | int64(elem)
	}
	slices.Sort(keyed)
	o.order, err = allocate[int32](o, r.NumElem)
	for position := range o.order {
		o.order[position] = int32(keyed[position])
	}
	return err
}

// elementAt is the element at a position in the order. Positions past the end repeat the last.
func (o *operator) elementAt(position int) int {
	if position = min(position, o.plan.NumElem-1); o.order != nil {
		return int(o.order[position])
	}
	return position
}
