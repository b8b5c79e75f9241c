package fem

import (
	"cmp"

	"ceedgo/internal/dense"
	"ceedgo/internal/engine"
	"ceedgo/internal/engine/scattered"
	"ceedgo/internal/fem/quadrature"
	"ceedgo/internal/memory"
	"ceedgo/internal/plan"
	"ceedgo/kernels/points"
)

type gridKey struct{}

// onGrid is the basis in the form that plan.Points takes. Between its own points, a basis is the polynomial through
// its values there, and the gradient is that polynomial's.
func (b *Basis) onGrid() (*plan.Basis, error) {
	series, err := b.ChebyshevInterp()
	if err != nil {
		return nil, err
	}
	p := &b.plan
	return plan.Recall(&p.Memo, gridKey{}, func() *plan.Basis {
		values, slopes := quadrature.Chebyshev(plan.Grid(p.Q1D))
		interp, grad := dense.Multiply(values, series, p.Q1D, p.P1D), dense.Multiply(slopes, series, p.Q1D, p.P1D)
		return plan.NewTensor(p.Dim, p.NumComp, p.P1D, interp, grad)
	}), nil
}

// ApplyAtPoints is Apply at any reference coordinates, with a weight of one. It runs on the host.
//
// The nodal values are [component][element][node]. The coordinates and the values at the points are
// [component][element][point], where every element has room for the most points that any has.
func (b *Basis) ApplyAtPoints(call BasisCall, numPoints []int32, x, u, v *Vector) error {
	most, total := 0, 0
	for elem, n := range numPoints {
		if n < 0 {
			return Dimension.Errorf("Element %d has %d points", elem, n)
		}
		most, total = max(most, int(n)), total+int(n)
	}
	p, size, stride := &b.plan, b.fieldSize(call.Mode), len(numPoints)*most
	nodeStride := len(numPoints) * p.NumNodes
	if err := cmp.Or(b.CheckTensor(), call.check(b, p.NumComp*nodeStride, product(stride, size), u, v)); err != nil {
		return err
	}
	if call.Mode == plan.EvalWeight {
		return v.SetValue(1)
	}
	if x == nil || x.length < stride*p.Dim {
		return Dimension.Errorf("%d points in %d dimensions need %d reference coordinates, and have a %v",
			stride, p.Dim, stride*p.Dim, x)
	}
	onGrid, err := b.onGrid()
	if err != nil {
		return err
	}
	kernel := scattered.Kernel(onGrid, call.Mode)
	scratch, err := memory.Alloc[float64](kernel.ScratchLen())
	if err != nil {
		return err
	}
	defer memory.Free(scratch)

	const cause = "evaluation at arbitrary points, which runs on the host"
	coordinates, err := x.read(Host, cause)
	if err != nil {
		return err
	}
	input, err := u.read(Host, cause)
	if err != nil {
		return err
	}
	if err := checkApart(v, coordinates, input); err != nil {
		return err
	}
	mode := v.prefixMode(total * size)
	if call.Add {
		mode = update
	} else if call.Transpose {
		mode = overwrite
	}
	return v.write(Host, mode, cause, func(output engine.Array) error {
		nodal, values := input.Floats(), output.Floats()
		if call.Transpose {
			nodal, values = values, nodal
		}
		if call.Transpose && !call.Add {
			clear(nodal)
		}
		for elem, n := range numPoints {
			kernel.Apply(call.Transpose, points.Element{
				NumPoints: int(n), Nodal: nodal[elem*p.NumNodes:], NodeStride: nodeStride,
				Coordinates: coordinates.Floats()[elem*most:], Values: values[elem*most:], PointStride: stride,
			}, scratch)
		}
		return nil
	})
}
