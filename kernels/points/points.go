// Package points is the inner loop that takes one element's nodal values to points that form no grid, and back.
// A point costs one sum-factorised pass over the nodes, and each lane of a vector has a point.
package points

/*
#cgo CFLAGS: -O2 -Wall -Wextra -Werror
#cgo noescape ceedgo_apply_at_points
#cgo nocallback ceedgo_apply_at_points
#include "points.h"
*/
import "C"

import "unsafe"

// A Basis is a tensor product whose shape functions along one direction are series of Chebyshev polynomials.
type Basis struct {
	Dim, NumComp, P1D int
	// Interp and Grad are the coefficients, as [term][node]. With Grad, the values at the points are gradients.
	Interp, Grad []float64
}

// An Element is the arguments for one element. Each array starts at the element's first value.
type Element struct {
	NumPoints int
	// Nodal is [component][node], with NodeStride between components.
	Nodal      []float64
	NodeStride int
	// Coordinates is [direction][point] and Values is [part][component][point], with PointStride between rows.
	Coordinates, Values []float64
	PointStride         int
}

// ScratchLen is the room that Apply needs, which has to start a cache line.
func (b *Basis) ScratchLen() int { return 2 * b.Dim * b.P1D * C.POINT_LANES }

// Apply sets the values at the points, or adds its transpose to the nodal values.
func (b *Basis) Apply(transpose bool, e Element, scratch []float64) {
	call := C.PointsCall{
		dim: C.ptrdiff_t(b.Dim), comps: C.ptrdiff_t(b.NumComp), nodes: C.ptrdiff_t(b.P1D),
		terms: C.ptrdiff_t(len(b.Interp) / b.P1D), points: C.ptrdiff_t(e.NumPoints),
		node_stride: C.ptrdiff_t(e.NodeStride), point_stride: C.ptrdiff_t(e.PointStride), transpose: C.bool(transpose),
	}
	C.ceedgo_apply_at_points(call, address(b.Interp), address(b.Grad), unsafe.Pointer(address(scratch)),
		address(e.Coordinates), address(e.Nodal), address(e.Values))
}

func address(values []float64) *C.double { return (*C.double)(unsafe.SliceData(values)) }
