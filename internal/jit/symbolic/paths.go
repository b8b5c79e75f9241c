package symbolic

import (
	"maps"
	"slices"

	"ceedgo/internal/jit/graph"
)

// A path is the state of the points that have taken the same branches.
type path struct {
	where *graph.Node
	// frequency is their expected share, if each branch is as likely as not.
	frequency float64
	memory    map[*object]*contents
}

// contents are an object's scalars, by offset. Paths share them, and only the owner may change them.
type contents struct {
	owner *path
	cells map[int64]value
}

func (m *machine) follow(p *path) {
	if m.path = p; p != nil {
		m.Frequency = p.frequency
	}
}

// fork splits a path by a condition. A side that no point takes is nil.
func (m *machine) fork(p *path, condition *graph.Node) (yes, no *path) {
	switch {
	case p == nil || condition == m.Truth(true):
		return p, nil
	case condition == m.Truth(false):
		return nil, p
	}
	yes = &path{m.And(p.where, condition), p.frequency / 2, maps.Clone(p.memory)}
	no = &path{m.And(p.where, m.Not(condition)), p.frequency / 2, maps.Clone(p.memory)}
	return yes, no
}

// join merges paths, the latest first, since the latest are the two sides of one branch.
func (m *machine) join(paths ...*path) (joined *path) {
	for _, p := range slices.Backward(paths) {
		joined = m.merge(p, joined)
	}
	return joined
}

func (m *machine) merge(a, b *path) *path {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	merged := &path{m.Or(a.where, b.where), a.frequency + b.frequency, maps.Clone(b.memory)}
	m.Frequency = merged.frequency
	inA := m.Separating(a.where, b.where)
	// The order in which nodes are made is that of the code, which has to repeat.
	for _, o := range slices.SortedFunc(maps.Keys(a.memory), func(x, y *object) int { return x.number - y.number }) {
		fromA, fromB := a.memory[o], b.memory[o]
		if fromB == nil || fromA == fromB {
			merged.memory[o] = fromA
			continue
		}
		cells := maps.Clone(fromB.cells)
		for _, offset := range slices.Sorted(maps.Keys(fromA.cells)) {
			cells[offset] = m.choose(inA, fromA.cells[offset], cells[offset])
		}
		merged.memory[o] = &contents{merged, cells}
	}
	return merged
}

// choose is x where the condition holds, and otherwise y.
func (m *machine) choose(condition *graph.Node, x, y value) value {
	switch {
	case y.kind == undefined:
		return x
	case x.kind == undefined:
		return y
	case x.isNumber() && y.isNumber() && x.cType.Kind() == y.cType.Kind():
		if x.kind == integer && y.kind == integer && x.number == y.number {
			return x
		}
		return value{kind: computed, cType: x.cType, node: m.Select(condition, m.nodeOf(x), m.nodeOf(y))}
	case x.kind == pointer && y.kind == pointer && x.object == y.object && x.number == y.number && x.node == y.node:
		return x
	case x.kind == aggregate && y.kind == aggregate && len(x.members) == len(y.members):
		x.members = slices.Clone(x.members)
		for i := range x.members {
			x.members[i] = m.choose(condition, x.members[i], y.members[i])
		}
		return x
	default:
		return value{kind: unknown, cType: x.cType}
	}
}

// either evaluates one expression where a condition holds, and another elsewhere.
func (m *machine) either(condition *graph.Node, first, second func() value) value {
	yes, no := m.fork(m.path, condition)
	if no == nil {
		return first()
	}
	if yes == nil {
		return second()
	}
	side := func(p *path, evaluate func() value) (end *path, result value) {
		m.follow(p)
		m.attempt(func() { result = evaluate() })
		return m.path, result
	}
	yes, x := side(yes, first)
	no, y := side(no, second)
	if m.follow(m.merge(yes, no)); m.path == nil {
		panic(abandonment{})
	}
	return m.choose(condition, x, y)
}
