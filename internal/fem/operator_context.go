package fem

import (
	"cmp"
	"unsafe"
)

// A fieldInContext is where an operator keeps a labelled value.
type fieldInContext struct {
	context *Context
	field   *ContextField
}

// contextFields finds a name in the context of each term that has it.
func contextFields(o Operator, name string) (found []fieldInContext) {
	o.eachTerm(func(t *Term) {
		if ctx := t.qfunction.context; ctx != nil && ctx.Field(name) != nil {
			found = append(found, fieldInContext{ctx, ctx.Field(name)})
		}
	})
	return found
}

// Label returns the label of a field, or nil if no context has it. In a composite it stands for the field of
// that name in every part.
func Label(o Operator, name string) (*ContextField, error) {
	found := contextFields(o, name)
	if len(found) == 0 {
		return nil, nil
	}
	first := found[0].field
	for _, other := range found {
		if f := other.field; f.Type != first.Type || f.Count != first.Count {
			return nil, Incompatible.Errorf("Context field %q is %d of %v in one part of %v, and %d of %v in another",
				name, first.Count, first.Type, o, f.Count, f.Type)
		}
	}
	return first, nil
}

// resolve returns the places that a label stands for, of which there is at least one.
func resolve(o Operator, label *ContextField) ([]fieldInContext, error) {
	if found := contextFields(o, label.Name); len(found) > 0 {
		return found, nil
	}
	return nil, Unsupported.Errorf("No context of %v has a field %q", o, label.Name)
}

// SetContextField copies a field's values into each context that has it, or into none.
func SetContextField(o Operator, label *ContextField, t ValueType, values unsafe.Pointer) error {
	places, err := resolve(o, label)
	if err != nil {
		return err
	}
	for _, place := range places {
		if place.field.Count != label.Count {
			return Incompatible.Errorf("Context field %q has %d values in %v, and %d in its label",
				label.Name, place.field.Count, o, label.Count)
		}
		if err := cmp.Or(place.context.checkField(place.field, t), place.context.checkWrite()); err != nil {
			return err
		}
	}
	SetUpdateNeeded(o, true)
	for _, place := range places {
		if err := place.context.SetField(place.field, t, values); err != nil {
			return err
		}
	}
	return nil
}

// ContextOf returns the first context that has a label's field, with the field as it is registered there.
func ContextOf(o Operator, label *ContextField) (*Context, *ContextField, error) {
	places, err := resolve(o, label)
	if err != nil {
		return nil, nil, err
	}
	return places[0].context, places[0].field, nil
}
