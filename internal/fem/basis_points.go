package fem

import (
	"cmp"

	"ceedgo/internal/engine"
	"ceedgo/internal/fem/scattered"
	"ceedgo/internal/plan"
)

const forPoints = "evaluation at arbitrary points, which runs on the host"

// pointLayout says where one element's arguments are. Its coordinates and values are [component][point].
type pointLayout struct {
	numPoints         int
	nodal             plan.Strides
	coordinate, value scattered.Rows
}

// ApplyAtPoints is Apply at any reference coordinates, with a weight of one. It runs on the host.
//
// The nodal values are [component][element][node]. The coordinates and the values at the points are
// [component][element][point], where every element has room for the most points that any has.
func (b *Basis) ApplyAtPoints(call BasisCall, numPoints []int32, x, u, v *Vector) error {
	most := 0
	for elem, n := range numPoints {
		if n < 0 {
			return Dimension.Errorf("Element %d has %d points", elem, n)
		}
		most = max(most, int(n))
	}
	p, numElem := &b.plan, len(numPoints)
	stride := numElem * most
	if err := cmp.Or(b.CheckTensor(), call.check(b, numElem*p.NumComp*p.NumNodes, product(stride, b.fieldSize(call.Mode)), u, v)); err != nil {
		return err
	}
	if call.Mode == plan.EvalWeight {
		return v.SetValue(1)
	}
	if x == nil || x.length < stride*p.Dim {
		return Dimension.Errorf("%d points in %d dimensions need %d reference coordinates, and have a %v", stride, p.Dim, stride*p.Dim, x)
	}
	nodal := plan.Strides{Node: 1, Comp: numElem * p.NumNodes, Elem: p.NumNodes}
	return b.applyAtPoints(call, numElem, x, u, v, func(elem int) pointLayout {
		rows := scattered.Rows{Start: elem * most, Stride: stride}
		return pointLayout{int(numPoints[elem]), nodal, rows, rows}
	})
}

func (b *Basis) applyAtPoints(call BasisCall, numElem int, x, u, v *Vector, layoutOf func(elem int) pointLayout) error {
	if v == u || v == x {
		return Incompatible.Errorf("One %v is both an input and the output of a CeedBasis", v)
	}
	chebyshev, err := b.ChebyshevInterp()
	if err != nil {
		return err
	}
	coordinates, err := x.read(Host, forPoints)
	if err != nil {
		return err
	}
	input, err := u.read(Host, forPoints)
	if err != nil {
		return err
	}
	mode := overwrite
	if call.Add {
		mode = update
	}
	evaluator := scattered.New(&b.plan, chebyshev, call.Mode == plan.EvalGrad)
	return v.write(Host, mode, forPoints, func(output engine.Array) error {
		if !call.Add {
			clear(output.Floats())
		}
		for elem := range numElem {
			layout := layoutOf(elem)
			element := scattered.Element{
				NumPoints: layout.numPoints, Coordinates: layout.coordinate.Of(coordinates.Floats()),
			}
			nodal := scattered.Rows{Start: elem * layout.nodal.Elem, Stride: layout.nodal.Comp}
			if call.Transpose {
				evaluator.Integrate(element, layout.value.Of(input.Floats()), nodal.Of(output.Floats()))
			} else {
				evaluator.Evaluate(element, nodal.Of(input.Floats()), layout.value.Of(output.Floats()))
			}
		}
		return nil
	})
}
