// Package fem holds libCEED's objects: vectors, contexts, restrictions, bases, QFunctions and operators.
//
// It owns their lifetimes, locks and validation, and does no arithmetic on vectors: each operation becomes a plan
// for the Ceed's engine. Threads may share an object that none of them changes.
package fem

import (
	"errors"
	"io"
	"sync/atomic"
)

// A Counted is an object with a count of references.
type Counted interface {
	Base() *Object
	// Kind is libCEED's name for the type.
	Kind() string
	View(w io.Writer) error
	// checkIdle refuses the last release while a client has access to the object's memory.
	checkIdle() error
	free() error
}

// An Object is the state that every Counted has.
type Object struct {
	ceed *Ceed
	refs atomic.Int32
	tabs int
	// Binding is what the C interface keeps for the object. It is closed when the object is freed.
	Binding interface{ Close() }
}

// start gives a new object its first reference, which keeps its Ceed alive.
func (o *Object) start(ceed *Ceed) {
	o.ceed = Retain(ceed)
	o.refs.Store(1)
}

// Base implements Counted.
func (o *Object) Base() *Object { return o }

// Ceed lends the object's Ceed.
func (o *Object) Ceed() *Ceed { return o.ceed }

func (*Object) checkIdle() error { return nil }

// Tabs is the indentation of the object's view.
func (o *Object) Tabs() int { return o.tabs }

// SetTabs sets the indentation of the object's view.
func (o *Object) SetTabs(tabs int) error {
	if tabs < 0 {
		return Minor.Errorf("A view cannot be indented by %d tabs", tabs)
	}
	o.tabs = tabs
	return nil
}

// Retain adds a reference.
func Retain[T Counted](object T) T {
	object.Base().refs.Add(1)
	return object
}

// CanRelease is the error that would make Release keep its reference, or nil.
func CanRelease(object Counted) error {
	if object.Base().refs.Load() > 1 {
		return nil
	}
	return object.checkIdle()
}

// Release drops a reference, and frees the object with its last one.
func Release(object Counted) error {
	if err := CanRelease(object); err != nil {
		return err
	}
	base := object.Base()
	if base.refs.Add(-1) > 0 {
		return nil
	}
	err := destroy(object)
	if base != base.ceed.Base() {
		err = errors.Join(err, Release(base.ceed))
	}
	return err
}

func destroy(object Counted) error {
	err := object.free()
	if binding := object.Base().Binding; binding != nil {
		binding.Close()
	}
	return err
}

// A nilable is a pointer to a Counted, or nil.
type nilable interface {
	comparable
	Counted
}

// retainOptional is Retain for a reference that may be nil.
func retainOptional[T nilable](object T) T {
	if object != *new(T) {
		Retain(object)
	}
	return object
}

// releaseAll releases the references that are not nil.
func releaseAll[T nilable](objects ...T) (err error) {
	for _, object := range objects {
		if object != *new(T) {
			err = errors.Join(err, Release(object))
		}
	}
	return err
}

// replace makes a field hold a reference to another object, or to none.
func replace[T nilable](field *T, object T) error {
	old := *field
	*field = retainOptional(object)
	return releaseAll(old)
}
