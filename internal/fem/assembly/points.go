package assembly

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"ceedgo/internal/fem/scattered"
	"ceedgo/internal/plan"
)

// A Cloud is an operator at points, in host memory. Each element has its own shape functions, so no plan describes it.
type Cloud struct {
	*Operator
	// Element gives an element's points, with the number by which D knows each.
	Element func(elem int) (scattered.Element, []int32)
	// Chebyshev has each basis's matrix from nodal values to Chebyshev coefficients.
	Chebyshev map[*plan.Basis][]float64
	// D is [point][entry].
	D []float64
}

// A table is a space's oriented shape functions in one element, as [part][point][node].
type table struct {
	*Space
	parts      []Part
	evaluators []*scattered.Evaluator // by field
	numPoints  int
	values     []float64
}

func (c *Cloud) newTable(s *Space) *table {
	t := &table{Space: s, parts: s.Parts()}
	scalar := *s.Basis
	scalar.NumComp = 1
	for _, f := range s.Fields {
		t.evaluators = append(t.evaluators, scattered.New(&scalar, c.Chebyshev[s.Basis], f.Mode == plan.EvalGrad))
	}
	return t
}

func (t *table) shapes(part, point int) []float64 {
	return t.values[(part*t.numPoints+point)*t.Basis.NumNodes:][:t.Basis.NumNodes]
}

func (t *table) moveTo(elem int, element scattered.Element) {
	t.numPoints, t.values = element.NumPoints, t.values[:0]
	nodes := t.Basis.NumNodes
	for i, f := range t.Fields {
		start, size := len(t.values), len(f.Parts)*t.numPoints*nodes
		t.values = slices.Grow(t.values, size)[:start+size]
		t.evaluators[i].Tabulate(element, t.values[start:])
	}
	if r := t.Restriction; r.Flips != nil || r.Tridiagonal != nil {
		for line := range slices.Chunk(t.values, nodes) {
			orient(r, elem, line)
		}
	}
}

// orient multiplies a row vector by an element's orientation.
func orient(r *plan.Restriction, elem int, line []float64) {
	fromPrevious := 0.0
	for node, value := range line {
		at := elem*r.ElemSize + node
		if r.Tridiagonal != nil {
			weights := r.Tridiagonal[3*at:]
			if node > 0 {
				line[node-1] += float64(weights[0]) * value
			}
			line[node], fromPrevious = fromPrevious+float64(weights[1])*value, float64(weights[2])*value
		} else if r.Flips[at] {
			line[node] = -value
		}
	}
}

// weigh sets line to Σ D[in][out] B_out over the output's parts, for one point.
func (c *Cloud) weigh(line []float64, in Part, comps [2]int, out *table, point int, number int32) {
	clear(line)
	d := c.D[int(number)*c.Size():]
	for a, part := range out.parts {
		floats.AddScaled(line, d[c.entry(in, comps[0], part, comps[1])], out.shapes(a, point))
	}
}

// eachElement calls visit with the tables of two spaces in each element that has points.
func (c *Cloud) eachElement(from, to *Space, visit func(elem int, in, out *table, numbers []int32)) {
	in, out := c.newTable(from), c.newTable(to)
	if from.Basis == to.Basis && from.Restriction == to.Restriction && slices.Equal(in.parts, out.parts) {
		out = in
	}
	for elem := range from.Restriction.NumElem {
		if element, numbers := c.Element(elem); len(numbers) > 0 {
			if in.moveTo(elem, element); out != in {
				out.moveTo(elem, element)
			}
			visit(elem, in, out, numbers)
		}
	}
}

// AddDiagonal adds the share of two spaces that have bases.
func (c *Cloud) AddDiagonal(coupling Coupling, diagonal []float64) {
	nodes := coupling.Target.ElemSize
	line, total := make([]float64, nodes), make([]float64, nodes)
	c.eachElement(coupling.In, coupling.Out, func(elem int, in, out *table, numbers []int32) {
		for comp, pair := range coupling.components() {
			clear(total)
			for point, number := range numbers {
				for b, part := range in.parts {
					c.weigh(line, part, pair, out, point, number)
					for node, shape := range in.shapes(b, point) {
						total[node] += line[node] * shape
					}
				}
			}
			for node, value := range total {
				diagonal[coupling.Target.Index(elem, comp, node)] += value
			}
		}
	})
}

// SetEntries computes a block whose spaces have bases.
func (c *Cloud) SetEntries(block Block, entries []float64) {
	clear(entries)
	from, to := block.In.Restriction, block.Out.Restriction
	line := make([]float64, to.ElemSize)
	c.eachElement(block.In, block.Out, func(elem int, in, out *table, numbers []int32) {
		for pair := range from.NumComp * to.NumComp {
			matrix := entries[elem*block.EntriesPerElement()+pair*to.ElemSize*from.ElemSize:]
			for point, number := range numbers {
				for b, part := range in.parts {
					c.weigh(line, part, [2]int{pair / to.NumComp, pair % to.NumComp}, out, point, number)
					for row, weight := range line {
						floats.AddScaled(matrix[row*from.ElemSize:][:from.ElemSize], weight, in.shapes(b, point))
					}
				}
			}
		}
	})
}
