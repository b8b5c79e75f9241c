package fem

import (
	"fmt"
)

// Active stands for the vector that an apply is given.
var Active = new(Vector)

// NoLength is the length of an active vector that no field uses.
const NoLength = -1

// An Operator is a Leaf, a PointOperator or a Composite. The first two are a single Term, and the last is a sum.
type Operator interface {
	Counted
	fmt.Stringer
	// Name is for views, errors and traces.
	Name() string
	SetName(name string)
	// CheckReady refuses an operator that is incomplete. It makes the fields of any other final.
	CheckReady() error
	// ActiveLengths are those of the vectors that an apply is given, or NoLength.
	ActiveLengths() (input, output int, err error)

	// terms are those to add up, in order, as of the last CheckReady.
	terms() []*Term
	// eachTerm visits each term at least once, ready or not.
	eachTerm(visit func(*Term))
	givenName() string
	title() string
	// printBody prints what follows the title in a view.
	printBody(p page, full bool)
}

// named is what every kind of operator starts with.
type named struct {
	Object
	name string
}

// Kind implements Counted.
func (*named) Kind() string { return "CeedOperator" }

// SetName implements Operator.
func (n *named) SetName(name string) { n.name = name }

func (n *named) givenName() string { return n.name }

func describe(name string) string {
	if name == "" {
		return "CeedOperator"
	}
	return fmt.Sprintf("CeedOperator %q", name)
}

// TermOf refuses a composite, with the given code.
func TermOf(o Operator, code Code) (*Term, error) {
	if t, ok := o.(interface{ term() *Term }); ok {
		return t.term(), nil
	}
	return nil, code.Errorf("%v is a composite, and only its parts can answer this", o)
}
