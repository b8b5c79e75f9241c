package graph

// ShareReciprocals returns the graph with one division for each divisor that is used again, or is the same at every
// point. With r = 1/b rounded to nearest,
//
//	q = a r,  a/b = q + (a - b q) r
//
// rounds as IEEE division does, if the last two products are fused with their sums and nothing overflows or
// underflows (Markstein's correction). The code for a Quotient has to notice when something does.
func (g *Graph) ShareReciprocals() *Graph {
	nodes, uses := g.inSourceOrder(), map[*Node]int{}
	for _, n := range nodes {
		if n.Op == Divide && !n.Uniform {
			uses[n.Args[1]]++
		}
	}
	b, rewritten := NewBuilder(), map[*Node]*Node{}
	for _, n := range nodes {
		c := n.computation
		for i, argument := range n.arguments() {
			c.Args[i] = rewritten[argument]
		}
		b.Frequency = n.frequency
		if dividend, divisor := c.Args[0], c.Args[1]; n.Op == Divide && !n.Uniform {
			switch {
			case dividend.Is(1):
				c = computation{Op: Reciprocal, Args: [3]*Node{divisor}}
			case divisor.Uniform || uses[n.Args[1]] > 1:
				c.Op, c.Args[2] = Quotient, b.operation(Reciprocal, divisor)
			}
		}
		rewritten[n] = b.node(c)
	}
	shared := &Graph{GivesUp: b.Truth(false), Outputs: make([][]*Node, len(g.Outputs))}
	if g.CanGiveUp() {
		shared.GivesUp = rewritten[g.GivesUp]
	}
	for field, rows := range g.Outputs {
		for _, n := range rows {
			shared.Outputs[field] = append(shared.Outputs[field], rewritten[n])
		}
	}
	return shared
}
