package reference

import "ceedgo/internal/plan"

// Gather sets one element's nodal values, as [comp][node], to E l.
func Gather(r *plan.Restriction, elem int, l, nodal []float64) {
	for comp := range r.NumComp {
		values := nodal[comp*r.ElemSize:][:r.ElemSize]
		for node := range values {
			values[node] = l[r.Index(elem, comp, node)]
		}
		flip(r, elem, values)
		mixNeighbours(r, elem, values, false)
	}
}

// Scatter adds Eᵀ nodal to l, and spoils nodal.
func Scatter(r *plan.Restriction, elem int, nodal, l []float64) {
	for comp := range r.NumComp {
		values := nodal[comp*r.ElemSize:][:r.ElemSize]
		mixNeighbours(r, elem, values, true)
		flip(r, elem, values)
		for node, v := range values {
			l[r.Index(elem, comp, node)] += v
		}
	}
}

func flip(r *plan.Restriction, elem int, values []float64) {
	if r.Flips == nil {
		return
	}
	for node, flipped := range r.Flips[elem*r.ElemSize:][:r.ElemSize] {
		if flipped {
			values[node] = -values[node]
		}
	}
}

// mixNeighbours multiplies values, in place, by the element's tridiagonal matrix or by its transpose.
func mixNeighbours(r *plan.Restriction, elem int, values []float64, transpose bool) {
	if r.Tridiagonal == nil {
		return
	}
	entry := func(row, column int) float64 {
		if transpose {
			row, column = column, row
		}
		return float64(r.Tridiagonal[3*(elem*r.ElemSize+row)+1+column-row])
	}
	var previous float64
	for n, current := range values {
		values[n] = entry(n, n) * current
		if n > 0 {
			values[n] += entry(n, n-1) * previous
		}
		if n+1 < len(values) {
			values[n] += entry(n, n+1) * values[n+1]
		}
		previous = current
	}
}
