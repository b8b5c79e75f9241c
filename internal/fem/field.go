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

func (f *Field) retain() {
	retainOptional(f.Restriction)
	retainOptional(f.Basis)
	retainOptional(f.passive())
}

func (f *Field) release() error {
	if f == nil {
		return nil
	}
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
		return Incompatible.Errorf("Field %q has mode %q. "+
			"Weights, and only they, take CEED_ELEMRESTRICTION_NONE",
			f.Name, f.Mode)
	}
	if (f.Basis == nil) != (f.Mode == plan.EvalNone) {
		return Incompatible.Errorf("Field %q has mode %q. CEED_EVAL_NONE takes CEED_BASIS_NONE, and nothing else does",
			f.Name, f.Mode)
	}
	if f.Mode == plan.EvalWeight {
		return nil
	}
	r := &f.Restriction.spec
	size := r.NumComp
	if b := f.Basis; b != nil {
		if r.Type == AtPoints {
			return Unsupported.Errorf("Field %q has a CeedElemRestriction at points, so it has no nodes for a basis",
				f.Name)
		}
		if err := b.checkMode(f.Mode); err != nil {
			return inField(f.Name, err)
		}
		if r.NumComp != b.plan.NumComp || r.ElemSize != b.plan.NumNodes {
			return Dimension.Errorf("Field %q has a CeedElemRestriction of %d components and %d nodes, "+
				"but a CeedBasis of %d and %d", f.Name, r.NumComp, r.ElemSize, b.plan.NumComp, b.plan.NumNodes)
		}
		size = b.fieldSize(f.Mode)
	}
	if size != f.Size {
		return Dimension.Errorf("Field %q has size %d, but its %d components give %d values in mode %q",
			f.Name, f.Size, r.NumComp, size, f.Mode)
	}
	return nil
}

// checkAgainst holds a field's restriction to another's in the same operator.
func (f *Field) checkAgainst(other *Field, onSameSide bool) error {
	if f.Restriction == nil || other.Restriction == nil {
		return nil
	}
	r, s := &f.Restriction.spec, &other.Restriction.spec
	if r.NumElem != s.NumElem {
		return Dimension.Errorf("Field %q has %d elements, but field %q has %d",
			f.Name, r.NumElem, other.Name, s.NumElem)
	}
	if onSameSide && f.IsActive() && other.IsActive() && r.LSize != s.LSize {
		return Incompatible.Errorf("Active field %q has an L-vector of %d values, but %q has one of %d",
			f.Name, r.LSize, other.Name, s.LSize)
	}
	return nil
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
		return *new(T), Incomplete.Errorf("No field is active, so there is no %s to give", what)
	case 1:
		return found[0], nil
	default:
		return *new(T), Minor.Errorf("The active fields do not share one %s: they have %d", what, len(found))
	}
}
