package fem

import (
	"errors"
)

// A linearisation is the matrix of a term's QFunction at each point. The levels of a multigrid hierarchy have the
// same one, so they share it.
type linearisation struct {
	refs int
	// The values are computed again unless they are reused and not stale.
	reuse, stale bool
	values       *Vector
	restriction  *Restriction
}

func (t *Term) linearisation() *linearisation {
	if t.linear == nil {
		t.linear = &linearisation{refs: 1}
	}
	return t.linear
}

func (l *linearisation) release() error {
	if l == nil {
		return nil
	}
	l.refs--
	if l.refs > 0 {
		return nil
	}
	return errors.Join(releaseAll(l.values), releaseAll(l.restriction))
}

// SetReuse says whether the assembled QFunction stands until SetUpdateNeeded. Its next use computes it either way.
func SetReuse(o Operator, reuse bool) {
	o.eachTerm(func(t *Term) {
		l := t.linearisation()
		l.reuse, l.stale = reuse, true
	})
}

// SetUpdateNeeded says whether an assembled QFunction that is reused has gone out of date.
func SetUpdateNeeded(o Operator, needed bool) {
	o.eachTerm(func(t *Term) { t.linearisation().stale = needed })
}

// IsUpdateNeeded reports whether the assembled QFunction, if there is one, will be computed again.
func (t *Term) IsUpdateNeeded() bool {
	l := t.linearisation()
	return !l.reuse || l.stale
}

// StoredQFunction lends the assembled QFunction as it stands. The vector is nil if there is none.
func (t *Term) StoredQFunction() (*Vector, *Restriction) {
	l := t.linearisation()
	return l.values, l.restriction
}

// AssembleQFunction returns a reference to the QFunction's matrix at each point, as [active input][active output], and
// one to its restriction. The vector is the term's own if keep is set, and otherwise a new one.
func (t *Term) AssembleQFunction(keep bool) (values *Vector, restriction *Restriction, err error) {
	a, err := t.assembler()
	if err != nil {
		return nil, nil, err
	}
	if err := a.checkLinear(); err != nil {
		return nil, nil, err
	}
	defer traceAssembly(t.kind, "QFunction").End()
	if !keep {
		values, err = a.newLinearised()
	} else if values, err = a.linearised(); err == nil {
		Retain(values)
	}
	if err != nil {
		return nil, nil, a.blame(err)
	}
	return values, Retain(a.layout), nil
}

// linearised lends the term's own assembled QFunction, up to date.
func (a *assembler) linearised() (*Vector, error) {
	if err := a.loadLayout(); err != nil {
		return nil, err
	}
	var err error
	l := a.term.linearisation()
	if l.values == nil {
		l.values, err = a.newLinearised()
	} else if a.term.IsUpdateNeeded() {
		err = a.lineariser.run(a.linearising(target{l.values, replaceAll}))
	}
	l.stale = err != nil
	return l.values, errors.Join(err, replace(&l.restriction, a.layout))
}

func (a *assembler) newLinearised() (*Vector, error) {
	if err := a.loadLayout(); err != nil {
		return nil, err
	}
	values, err := a.term.ceed.NewVector(a.layout.spec.LSize)
	if err != nil {
		return nil, err
	}
	if err := a.lineariser.run(a.linearising(target{values, replaceAll})); err != nil {
		return nil, errors.Join(err, Release(values))
	}
	return values, nil
}

// loadLayout also makes the program that fills a vector with that layout.
func (a *assembler) loadLayout() (err error) {
	if a.layout != nil {
		return nil
	}
	if a.layout, err = a.term.kind.newLayout(a.Size()); err != nil {
		return err
	}
	op, prepare := a.Linearise(a.term.ceed.Engine, a.layout.plan)
	a.lineariser = newProgram(a.term.ceed, op)
	a.lineariser.prepare = prepare
	return nil
}
