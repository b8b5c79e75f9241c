package fem

import (
	"errors"
	"math"
	"unsafe"

	"ceedgo/internal/memory"
	"ceedgo/internal/plan"
)

// A linearisation is the matrix of an operator's QFunction at each point. The levels of a multigrid hierarchy have the
// same one, so they share it.
type linearisation struct {
	refs int
	// The values are computed again unless they are reused and not stale.
	reuse, stale bool
	values       *Vector
	// restriction is the layout as clients see it, and layout is the same for a plan. They differ only at points.
	restriction, layout *Restriction
}

func (o *Operator) linearisation() *linearisation {
	if o.linear == nil {
		o.linear = &linearisation{refs: 1}
	}
	return o.linear
}

func (l *linearisation) release() error {
	if l == nil {
		return nil
	}
	if l.refs--; l.refs > 0 {
		return nil
	}
	return errors.Join(releaseAll(l.values), releaseAll(l.restriction, l.layout))
}

func (o *Operator) eachLinearisation(change func(*linearisation)) {
	for _, part := range o.parts {
		part.eachLinearisation(change)
	}
	if !o.IsComposite() {
		change(o.linearisation())
	}
}

// SetReuse says whether the assembled QFunction stands until SetUpdateNeeded. Its next use computes it either way.
func (o *Operator) SetReuse(reuse bool) {
	o.eachLinearisation(func(l *linearisation) { l.reuse, l.stale = reuse, true })
}

// SetUpdateNeeded says whether an assembled QFunction that is reused has gone out of date.
func (o *Operator) SetUpdateNeeded(needed bool) {
	o.eachLinearisation(func(l *linearisation) { l.stale = needed })
}

// IsUpdateNeeded reports whether a leaf's assembled QFunction, if it has one, will be computed again.
func (o *Operator) IsUpdateNeeded() bool { return !o.linearisation().reuse || o.linear.stale }

// StoredQFunction lends a leaf's assembled QFunction as it stands. The vector is nil if there is none.
func (o *Operator) StoredQFunction() (*Vector, *Restriction) {
	return o.linearisation().values, o.linear.restriction
}

// AssembleQFunction returns a reference to the QFunction's matrix at each point, as [active input][active output], and
// one to its restriction. The vector is the operator's own if keep is set, and otherwise a new one.
func (o *Operator) AssembleQFunction(keep bool) (values *Vector, restriction *Restriction, err error) {
	a, err := o.assembler()
	if err != nil {
		return nil, nil, err
	}
	if err := a.checkLinear(); err != nil {
		return nil, nil, err
	}
	defer o.traceAssembly("QFunction").End()
	if !keep {
		values, err = a.newLinearised()
	} else if values, err = a.linearised(); err == nil {
		Retain(values)
	}
	if err != nil {
		return nil, nil, a.blame(err)
	}
	return values, Retain(o.linear.restriction), nil
}

// linearised lends the operator's own assembled QFunction, up to date.
func (a *assembler) linearised() (*Vector, error) {
	var err error
	l := a.leaf.linearisation()
	if l.values == nil {
		l.values, err = a.newLinearised()
	} else if a.leaf.IsUpdateNeeded() {
		err = a.linearise(l.values)
	}
	l.stale = err != nil
	return l.values, err
}

func (a *assembler) newLinearised() (*Vector, error) {
	if err := a.loadLayout(); err != nil {
		return nil, err
	}
	values, err := a.leaf.ceed.NewVector(a.leaf.linear.restriction.spec.LSize)
	if err != nil {
		return nil, err
	}
	if err := a.linearise(values); err != nil {
		return nil, errors.Join(err, Release(values))
	}
	return values, nil
}

func (a *assembler) linearise(values *Vector) error {
	if err := a.prepare(&a.lineariser, func() *plan.Operator { return a.Linearise(a.leaf.linear.layout.plan) }); err != nil {
		return err
	}
	return a.runLinearising(a.lineariser, target{values, replaceAll})
}

func (a *assembler) loadLayout() error {
	o, l := a.leaf, a.leaf.linearisation()
	if l.restriction != nil {
		return nil
	}
	if o.atPoints {
		return a.loadLayoutAtPoints()
	}
	// libCEED's clients index the values by the restriction's E-vector layout, so the two agree.
	numElem, numPoints := o.NumElem(), o.NumPoints()
	strides := o.ceed.Engine.Strides(numElem, numPoints, a.Size())
	r, err := o.ceed.NewRestriction(RestrictionSpec{
		Type: Strided, NumElem: numElem, ElemSize: numPoints, NumComp: a.Size(), BlockSize: 1,
		LSize: product(numElem, numPoints, a.Size()), Strides: strides,
	})
	if err == nil {
		l.restriction, l.layout = r, Retain(r)
	}
	return err
}

func (a *assembler) loadLayoutAtPoints() error {
	o, spec := a.leaf, a.leaf.points.spec
	spec.LSize, spec.NumComp = product(spec.LSize/spec.NumComp, a.Size()), a.Size()
	if spec.LSize > math.MaxInt32 {
		return Dimension.Errorf("An assembled QFunction at points is limited to 2^31 values, and needs %d", spec.LSize)
	}
	spec.Tables[Offsets], spec.At, spec.Mode = addressOrNil(o.points.points.table), Host, CopyValues
	r, err := o.ceed.NewRestriction(spec)
	if err != nil {
		return err
	}
	staged, err := o.pointwiseField(&Field{QFunctionField: QFunctionField{Size: a.Size()}, Restriction: r})
	if err != nil {
		return errors.Join(err, Release(r))
	}
	o.linear.restriction, o.linear.layout = r, staged.Restriction
	return nil
}

func addressOrNil(table []int32) unsafe.Pointer {
	if len(table) == 0 {
		return nil
	}
	return memory.Address(table)
}
