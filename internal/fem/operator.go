package fem

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Active stands for the vector that an apply is given.
var Active = new(Vector)

// NoLength is the length of an active vector that no field uses.
const NoLength = -1

// An Operator is a QFunction with the restriction, basis and vector of each of its fields, or else a sum of operators.
// Its fields can be set until it is first found ready. A sum takes more parts at any time.
type Operator struct {
	Object
	name string
	// leaves are the operators to apply, in order, as of the last CheckReady. They are nil until one succeeds.
	leaves []*Operator

	qfunction       *QFunction // nil in a composite
	derivatives     [2]*QFunction
	inputs, outputs []*Field // nil where not yet set
	atPoints        bool
	points          *Restriction
	coordinates     *Vector
	runner          *runner
	// linear is nil until assembly needs it.
	linear *linearisation

	parts []*Operator
	// Sequential is kept for the client. The parts always run in order.
	Sequential bool
}

// NewOperator returns an operator with no field set. The QFunction's derivatives may be nil, and are only kept.
func (c *Ceed) NewOperator(qf, derivative, derivativeTranspose *QFunction) (*Operator, error) {
	if qf == nil {
		return nil, Minor.Errorf("A CeedOperator must have a CeedQFunction")
	}
	o := &Operator{qfunction: Retain(qf), derivatives: [2]*QFunction{retainOptional(derivative), retainOptional(derivativeTranspose)}}
	o.start(c)
	return o, nil
}

// NewComposite returns a sum of no operators.
func (c *Ceed) NewComposite() *Operator {
	o := &Operator{}
	o.start(c)
	return o
}

// Kind implements Counted.
func (*Operator) Kind() string { return "CeedOperator" }

func (o *Operator) String() string {
	if o.Name() == "" {
		return "CeedOperator"
	}
	return fmt.Sprintf("CeedOperator %q", o.Name())
}

// Name is the QFunction's unless one was set.
func (o *Operator) Name() string {
	if o.IsComposite() {
		return o.name
	}
	return cmp.Or(o.name, o.qfunction.Name())
}

// SetName names the operator in views, errors and traces.
func (o *Operator) SetName(name string) { o.name = name }

// IsComposite reports whether the operator is a sum of others.
func (o *Operator) IsComposite() bool { return o.qfunction == nil }

// IsImmutable reports whether the operator's fields are final.
func (o *Operator) IsImmutable() bool { return !o.IsComposite() && o.leaves != nil }

// IsPrepared reports whether the operator has been applied.
func (o *Operator) IsPrepared() bool { return o.runner != nil }

// CheckLeaf refuses a composite.
func (o *Operator) CheckLeaf() error {
	if o.IsComposite() {
		return Minor.Errorf("Not defined for composite %v", o)
	}
	return nil
}

// CheckComposite refuses an operator that is not a composite.
func (o *Operator) CheckComposite() error {
	if !o.IsComposite() {
		return Minor.Errorf("Only defined for a composite operator, and %v is not one", o)
	}
	return nil
}

// QFunction is nil for a composite.
func (o *Operator) QFunction() *QFunction { return o.qfunction }

// Parts are a composite's operators.
func (o *Operator) Parts() []*Operator { return o.parts }

// Part is the first part that was given the name, or nil.
func (o *Operator) Part(name string) *Operator {
	if i := slices.IndexFunc(o.parts, func(part *Operator) bool { return part.name == name && name != "" }); i >= 0 {
		return o.parts[i]
	}
	return nil
}

// AddPart adds an operator to a composite.
func (o *Operator) AddPart(part *Operator) error {
	if err := o.CheckComposite(); err != nil {
		return err
	}
	if part.contains(o) {
		return Incompatible.Errorf("Composite %v cannot be a part of itself", o)
	}
	if _, _, err := commonLengths(append(slices.Clip(o.parts), part)); err != nil {
		return err
	}
	o.parts = append(o.parts, Retain(part))
	return nil
}

func (o *Operator) contains(other *Operator) bool {
	return o == other || slices.ContainsFunc(o.parts, func(part *Operator) bool { return part.contains(other) })
}

// ActiveLengths are those of the vectors that an apply is given, or NoLength.
func (o *Operator) ActiveLengths() (input, output int, err error) {
	switch {
	case !o.IsComposite():
		return activeLength(o.inputs), activeLength(o.outputs), nil
	case len(o.parts) == 0 && o.leaves != nil:
		return 0, 0, nil
	}
	return commonLengths(o.parts)
}

func commonLengths(parts []*Operator) (input, output int, err error) {
	input, output = NoLength, NoLength
	differ := func(a, b int) bool { return a != b && a != NoLength && b != NoLength }
	for _, part := range parts {
		if part.IsComposite() && len(part.parts) == 0 {
			continue
		}
		in, out, err := part.ActiveLengths()
		if err != nil {
			return 0, 0, err
		}
		if differ(in, input) || differ(out, output) {
			return 0, 0, Major.Errorf("The parts of a composite must have one shape: %v takes %d values to %d, and those before it %d to %d", part, in, out, input, output)
		}
		input, output = max(input, in), max(output, out)
	}
	return input, output, nil
}

func (o *Operator) numLeaves() (n int) {
	if !o.IsComposite() {
		return 1
	}
	for _, part := range o.parts {
		n += part.numLeaves()
	}
	return n
}

// CheckReady makes the fields of a complete operator final, and lists its leaves.
func (o *Operator) CheckReady() error {
	// Parts are never removed, so the list is current if it is long enough.
	if o.leaves != nil && len(o.leaves) == o.numLeaves() {
		return nil
	}
	if !o.IsComposite() {
		if err := o.checkFields(); err != nil {
			return err
		}
		o.leaves = []*Operator{o}
		return nil
	}
	leaves := []*Operator{}
	for _, part := range o.parts {
		if err := part.CheckReady(); err != nil {
			return err
		}
		leaves = append(leaves, part.leaves...)
	}
	if _, _, err := commonLengths(o.parts); err != nil {
		return err
	}
	o.leaves = leaves
	return nil
}

func (o *Operator) free() error {
	// The engine's operator goes first, since its plan points into the fields.
	err := errors.Join(o.runner.close(), o.linear.release())
	for _, f := range o.setFields() {
		err = errors.Join(err, f.release())
	}
	return errors.Join(err, releaseAll(o.parts...), releaseAll(o.points), releaseAll(o.coordinates),
		releaseAll(o.qfunction, o.derivatives[0], o.derivatives[1]))
}
