package fem

import (
	"slices"
	"sync"
	"sync/atomic"
)

// The limits of a composite. A part counts as often as it is added, and a composite part as all of its terms.
const (
	MaxTerms   = 1 << 20
	MaxNesting = 64
)

// A Composite is a sum of operators. It takes more parts at any time, and so do the composites among those.
type Composite struct {
	named
	parts []Operator
	// Sequential is kept for the client. The parts always run in order.
	Sequential bool

	// shape is that of the parts when they were added. They may not have been complete.
	shape shape
	// nested are the parts that are composites, and depth is the number of composites around this one.
	nested []*Composite
	depth  int
	// listed is nil until CheckReady lists the terms, which nesting.changes then counted as listedAt.
	listed   []*Term
	listedAt uint64
}

var nesting struct {
	// The lock guards each composite's nested and depth, since threads may add one composite to several.
	sync.Mutex
	// changes counts the parts that have been added to composites that are parts themselves.
	changes atomic.Uint64
}

// A shape is the lengths of the active input and output.
type shape struct{ in, out int }

// join returns the shape of a sum with one more part.
func (s shape) join(part Operator) (shape, error) {
	if c, ok := part.(*Composite); ok && len(c.parts) == 0 {
		return s, nil
	}
	in, out, err := part.ActiveLengths()
	if err != nil {
		return s, err
	}
	differ := func(a, b int) bool { return a != b && a != NoLength && b != NoLength }
	if differ(in, s.in) || differ(out, s.out) {
		return s, Major.Errorf("The parts of a composite must have one shape: %v takes %d values to %d, "+
			"and those before it %d to %d", part, in, out, s.in, s.out)
	}
	return shape{max(in, s.in), max(out, s.out)}, nil
}

// NewComposite returns a sum of no operators.
func (c *Ceed) NewComposite() *Composite {
	sum := &Composite{shape: shape{NoLength, NoLength}}
	sum.start(c)
	return sum
}

// Name implements Operator.
func (c *Composite) Name() string { return c.name }

func (c *Composite) String() string { return describe(c.name) }

// Parts are in the order in which they were added.
func (c *Composite) Parts() []Operator { return c.parts }

// Part is the first part that was given the name, or nil.
func (c *Composite) Part(name string) Operator {
	i := slices.IndexFunc(c.parts, func(part Operator) bool { return part.givenName() == name })
	if i < 0 || name == "" {
		return nil
	}
	return c.parts[i]
}

// AddPart adds an operator to the sum.
func (c *Composite) AddPart(part Operator) error {
	if len(c.parts) == MaxTerms {
		return c.tooManyTerms()
	}
	joined, err := c.shape.join(part)
	if err != nil {
		return err
	}
	nesting.Lock()
	defer nesting.Unlock()
	if inner, ok := part.(*Composite); ok {
		depths := map[*Composite]int{}
		if err := c.findDepths(inner, c.depth+1, depths); err != nil {
			return err
		}
		for below, depth := range depths {
			below.depth = max(below.depth, depth)
		}
		c.nested = append(c.nested, inner)
	}
	if c.depth > 0 {
		nesting.changes.Add(1)
	}
	if len(c.parts) == cap(c.parts) {
		c.parts = slices.Grow(c.parts, len(c.parts)) // Append's own smaller steps leave several times the garbage.
	}
	c.parts, c.shape, c.listed = append(c.parts, Retain(part)), joined, nil
	return nil
}

func (c *Composite) tooManyTerms() error {
	return Dimension.Errorf("Composite %v is limited to %d parts, with those of its parts", c, MaxTerms)
}

// findDepths works out how deep a new part, and the composites in it, would lie.
func (c *Composite) findDepths(part *Composite, depth int, depths map[*Composite]int) error {
	switch {
	case part == c:
		return Incompatible.Errorf("Composite %v cannot be a part of itself", c)
	case depth >= MaxNesting:
		return Dimension.Errorf("Composites are limited to %d levels, and a part of %v would have more", MaxNesting, c)
	case depth <= depths[part]:
		return nil
	}
	depths[part] = depth
	for _, inner := range part.nested {
		if err := c.findDepths(inner, depth+1, depths); err != nil {
			return err
		}
	}
	return nil
}

func (c *Composite) terms() []*Term { return c.listed }

func (c *Composite) eachTerm(visit func(*Term)) { c.walk(visit, map[*Composite]bool{}) }

// walk enters each composite once, however many ways lead to it.
func (c *Composite) walk(visit func(*Term), entered map[*Composite]bool) {
	for _, part := range c.parts {
		inner, ok := part.(*Composite)
		if !ok {
			part.eachTerm(visit)
		} else if !entered[inner] {
			entered[inner] = true
			inner.walk(visit, entered)
		}
	}
}

// ActiveLengths implements Operator.
func (c *Composite) ActiveLengths() (input, output int, err error) {
	if len(c.parts) == 0 && c.listed != nil {
		return 0, 0, nil
	}
	s := shape{NoLength, NoLength}
	c.eachTerm(func(t *Term) {
		if err == nil {
			s, err = s.join(t.kind)
		}
	})
	return s.in, s.out, err
}

// CheckReady implements Operator.
func (c *Composite) CheckReady() error {
	now := nesting.changes.Load()
	if c.listed != nil && (c.listedAt == now || len(c.nested) == 0) {
		return nil
	}
	listed := []*Term{}
	for _, part := range c.parts {
		if err := part.CheckReady(); err != nil {
			return err
		}
		if len(listed)+len(part.terms()) > MaxTerms {
			return c.tooManyTerms()
		}
		listed = append(listed, part.terms()...)
	}
	if _, _, err := c.ActiveLengths(); err != nil {
		return err
	}
	c.listed, c.listedAt = listed, now
	return nil
}

func (c *Composite) free() error { return releaseAll(c.parts...) }
