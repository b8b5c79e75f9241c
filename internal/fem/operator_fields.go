package fem

import (
	"errors"
	"slices"

	"ceedgo/internal/plan"
)

// A Field says where one argument of an operator's QFunction comes from, or goes to.
type Field struct {
	QFunctionField
	// Restriction is nil for weights, and Basis is nil for values that are stored at the points.
	Restriction *Restriction
	Basis       *Basis
	// Vector is Active, a passive vector, or nil. An output with no vector is dropped.
	Vector *Vector
}

// IsActive reports whether the field uses the vector that an apply is given.
func (f *Field) IsActive() bool { return f.Vector == Active && f.Mode != plan.EvalWeight }

func (f *Field) passive() *Vector {
	if f.Vector == Active {
		return nil
	}
	return f.Vector
}

// vectorOr is the field's vector in an apply that is given active.
func (f *Field) vectorOr(active *Vector) *Vector {
	if f.Vector == Active {
		return active
	}
	return f.Vector
}

func (f *Field) argument() argument { return argument{field: f.Name, length: f.Restriction.spec.LSize} }

func (f *Field) release() error {
	return errors.Join(releaseAll(f.Restriction), releaseAll(f.Basis), releaseAll(f.passive()))
}

func (f *Field) numPoints() int {
	if f.Basis != nil {
		return f.Basis.plan.NumPoints
	}
	return f.Restriction.spec.ElemSize
}

// check holds the restriction and the basis to the QFunction's field, and to each other.
func (f *Field) check() error {
	if (f.Restriction == nil) != (f.Mode == plan.EvalWeight) {
		return Incompatible.Errorf("Field %q has mode %q, but CEED_ELEMRESTRICTION_NONE and CEED_EVAL_WEIGHT must be used together", f.Name, f.Mode)
	}
	if (f.Basis == nil) != (f.Mode == plan.EvalNone) {
		return Incompatible.Errorf("Field %q has mode %q, but CEED_BASIS_NONE and CEED_EVAL_NONE must be used together", f.Name, f.Mode)
	}
	if f.Mode == plan.EvalWeight {
		return nil
	}
	r := &f.Restriction.spec
	size := r.NumComp
	if b := f.Basis; b != nil {
		if r.Type == AtPoints {
			return Unsupported.Errorf("Field %q has a CeedElemRestriction at points, which must be used with CEED_BASIS_NONE", f.Name)
		}
		if err := b.checkMode(f.Mode); err != nil {
			return inField(f.Name, err)
		}
		if r.NumComp != b.plan.NumComp || r.ElemSize != b.plan.NumNodes {
			return Dimension.Errorf("Field %q has a CeedElemRestriction of %d components and %d nodes, but a CeedBasis of %d and %d",
				f.Name, r.NumComp, r.ElemSize, b.plan.NumComp, b.plan.NumNodes)
		}
		size = b.fieldSize(f.Mode)
	}
	if size != f.Size {
		return Dimension.Errorf("Field %q has size %d, but its %d components give %d values in mode %q", f.Name, f.Size, r.NumComp, size, f.Mode)
	}
	return nil
}

// checkAgainst holds a field to another of the same operator.
func (f *Field) checkAgainst(other *Field, atPoints bool) error {
	if !atPoints && f.numPoints() != other.numPoints() {
		return Dimension.Errorf("Field %q has %d quadrature points, but field %q has %d", f.Name, f.numPoints(), other.Name, other.numPoints())
	}
	if f.Restriction == nil || other.Restriction == nil {
		return nil
	}
	if n, m := f.Restriction.spec.NumElem, other.Restriction.spec.NumElem; n != m {
		return Dimension.Errorf("Field %q has %d elements, but field %q has %d", f.Name, n, other.Name, m)
	}
	return nil
}

// SetField sets the QFunction's field of this name, whether or not it was set before.
func (o *Operator) SetField(name string, r *Restriction, b *Basis, v *Vector) error {
	if o.IsComposite() {
		return Incompatible.Errorf("Cannot add field %q to composite %v", name, o)
	}
	if o.IsImmutable() {
		return Major.Errorf("%v cannot be changed after set as immutable, which its first use does", o)
	}
	side, index, signature := o.findField(name)
	if signature == nil {
		return Incomplete.Errorf("CeedQFunction %q has no knowledge of field '%s'", o.qfunction.Name(), name)
	}
	f, old := &Field{*signature, r, b, v}, side[index]
	if err := f.check(); err != nil {
		return err
	}
	if r != nil && r.points != nil && !o.atPoints {
		return Unsupported.Errorf("Field %q has a CeedElemRestriction at points, and %v is not at points", name, o)
	}
	for _, other := range o.setFields() {
		if other == old {
			continue
		}
		if err := f.checkAgainst(other, o.atPoints); err != nil {
			return err
		}
		if f.IsActive() && other.IsActive() && slices.Contains(side, other) && r.spec.LSize != other.Restriction.spec.LSize {
			return Incompatible.Errorf("Active field %q has an L-vector of %d values, but %q has one of %d", name, r.spec.LSize, other.Name, other.Restriction.spec.LSize)
		}
	}

	retainOptional(r)
	retainOptional(b)
	retainOptional(f.passive())
	side[index] = f
	o.anticipate()
	if old != nil {
		return old.release()
	}
	return nil
}

// findField returns the inputs or the outputs, with the position and the signature of a field among them.
func (o *Operator) findField(name string) ([]*Field, int, *QFunctionField) {
	inputs, outputs := o.qfunction.Fields()
	if o.inputs == nil {
		o.inputs, o.outputs = make([]*Field, len(inputs)), make([]*Field, len(outputs))
	}
	named := func(f *QFunctionField) bool { return f.Name == name }
	if i := slices.IndexFunc(inputs, named); i >= 0 {
		return o.inputs, i, inputs[i]
	}
	if i := slices.IndexFunc(outputs, named); i >= 0 {
		return o.outputs, i, outputs[i]
	}
	return nil, 0, nil
}

func (o *Operator) setFields() []*Field {
	return slices.DeleteFunc(slices.Concat(o.inputs, o.outputs), func(f *Field) bool { return f == nil })
}

func (o *Operator) checkFields() error {
	if len(o.setFields()) == 0 {
		return Incomplete.Errorf("No operator fields set in %v", o)
	}
	if i := slices.Index(slices.Concat(o.inputs, o.outputs), nil); i >= 0 {
		missing := slices.Concat(o.qfunction.Fields())[i]
		return Incomplete.Errorf("Not all operator fields set: %v lacks %q", o, missing.Name)
	}
	if !slices.ContainsFunc(o.setFields(), func(f *Field) bool { return f.Restriction != nil }) {
		return Incomplete.Errorf("%v needs at least one field with a restriction", o)
	}
	if o.atPoints {
		return o.checkPoints()
	}
	return nil
}

// Fields makes the operator immutable, and returns its fields in the QFunction's order.
func (o *Operator) Fields() (inputs, outputs []*Field, err error) {
	if err := o.CheckLeaf(); err != nil {
		return nil, nil, err
	}
	return o.inputs, o.outputs, o.CheckReady()
}

// NumSetFields counts the fields so far.
func (o *Operator) NumSetFields() int { return len(o.setFields()) }

// NumElem is zero until a field has a restriction.
func (o *Operator) NumElem() int {
	for _, f := range o.setFields() {
		if f.Restriction != nil {
			return f.Restriction.spec.NumElem
		}
	}
	return 0
}

// NumPoints is per element. It is zero until a field is set, and at points.
func (o *Operator) NumPoints() int {
	if fields := o.setFields(); len(fields) > 0 && !o.atPoints {
		return fields[0].numPoints()
	}
	return 0
}

func activeLength(fields []*Field) int {
	for _, f := range fields {
		if f != nil && f.IsActive() {
			return f.Restriction.spec.LSize
		}
	}
	return NoLength
}

// Shared returns what all active fields among some have in common, such as their basis.
func Shared[T comparable](fields []*Field, what string, of func(*Field) T) (T, error) {
	var found []T
	for _, f := range fields {
		if f.IsActive() && !slices.Contains(found, of(f)) {
			found = append(found, of(f))
		}
	}
	switch len(found) {
	case 0:
		return *new(T), Incomplete.Errorf("No active %s found", what)
	case 1:
		return found[0], nil
	default:
		return *new(T), Minor.Errorf("Multiple active %s found: there are %d", what, len(found))
	}
}
