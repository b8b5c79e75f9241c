// Package scattered evaluates a tensor-product basis at points that form no grid.
//
// Along one direction, the shape functions at x are T(x)ᵀ C, where T holds Chebyshev polynomials and C takes nodal
// values to their coefficients. A point then costs one sum-factorised pass over the nodes.
package scattered

import (
	"ceedgo/internal/fem/quadrature"
	"ceedgo/internal/plan"
)

// Rows locates a table in an array: row r starts at Start + r Stride.
type Rows struct{ Start, Stride int }

// Of views the table in an array.
func (r Rows) Of(values []float64) Table { return Table{values, r} }

// A Table is values indexed by a row, such as a component, and a point or node.
type Table struct {
	values []float64
	rows   Rows
}

func (t Table) row(r int) []float64 { return t.values[t.rows.Start+r*t.rows.Stride:] }

// An Element is some points, with one row of reference coordinates for each direction.
type Element struct {
	NumPoints   int
	Coordinates Table
}

// An Evaluator gives either the values or the gradients of a basis. One thread uses it at a time.
type Evaluator struct {
	basis     *plan.Basis
	chebyshev []float64
	gradient  bool
	// shapes and slopes are the shape functions at the present point. A missing direction has the one function 1.
	shapes, slopes      [3][]float64
	series, seriesSlope []float64
}

// New takes the basis's matrix from nodal values to Chebyshev coefficients.
func New(basis *plan.Basis, chebyshev []float64, gradient bool) *Evaluator {
	e := &Evaluator{basis: basis, chebyshev: chebyshev, gradient: gradient, shapes: [3][]float64{{1}, {1}, {1}}}
	e.series, e.seriesSlope = make([]float64, basis.Q1D), make([]float64, basis.Q1D)
	for d := range basis.Dim {
		e.shapes[d], e.slopes[d] = make([]float64, basis.P1D), make([]float64, basis.P1D)
	}
	return e
}

func (e *Evaluator) moveTo(element Element, point int) {
	p := e.basis.P1D
	for d := range e.basis.Dim {
		quadrature.Chebyshev(element.Coordinates.row(d)[point], e.series, e.seriesSlope)
		for node := range p {
			var shape, slope float64
			for k, t := range e.series {
				shape += t * e.chebyshev[k*p+node]
				slope += e.seriesSlope[k] * e.chebyshev[k*p+node]
			}
			e.shapes[d][node], e.slopes[d][node] = shape, slope
		}
	}
}

// factors calls visit with each point, each row of the point values, that row's component, and the row's factors.
func (e *Evaluator) factors(element Element, visit func(point, row, comp int, x, y, z []float64)) {
	numParts := 1
	if e.gradient {
		numParts = e.basis.Dim
	}
	for point := range element.NumPoints {
		e.moveTo(element, point)
		for part := range numParts {
			f := e.shapes
			if e.gradient {
				f[part] = e.slopes[part]
			}
			for comp := range e.basis.NumComp {
				visit(point, part*e.basis.NumComp+comp, comp, f[0], f[1], f[2])
			}
		}
	}
}

// Evaluate sets the values at the points, as [part][component][point], from nodal values as [component][node].
func (e *Evaluator) Evaluate(element Element, nodal, values Table) {
	e.factors(element, func(point, row, comp int, x, y, z []float64) {
		total, line := 0.0, nodal.row(comp)
		for _, zk := range z {
			for _, yj := range y {
				sum := 0.0
				for i, u := range line[:len(x)] {
					sum += x[i] * u
				}
				total, line = total+zk*yj*sum, line[len(x):]
			}
		}
		values.row(row)[point] = total
	})
}

// Integrate adds the transpose of Evaluate to the nodal values.
func (e *Evaluator) Integrate(element Element, values, nodal Table) {
	e.factors(element, func(point, row, comp int, x, y, z []float64) {
		value, line := values.row(row)[point], nodal.row(comp)
		for _, zk := range z {
			for _, yj := range y {
				scale := value * zk * yj
				for i, xi := range x {
					line[i] += scale * xi
				}
				line = line[len(x):]
			}
		}
	})
}

// Tabulate sets the shape functions of a basis with one component, as [part][point][node].
func (e *Evaluator) Tabulate(element Element, table []float64) {
	e.factors(element, func(point, part, _ int, x, y, z []float64) {
		line := table[(part*element.NumPoints+point)*e.basis.NumNodes:]
		for _, zk := range z {
			for _, yj := range y {
				for i, xi := range x {
					line[i] = zk * yj * xi
				}
				line = line[len(x):]
			}
		}
	})
}
