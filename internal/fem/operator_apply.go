package fem

import (
	"slices"

	"ceedgo/internal/trace"
)

// An ApplyMode says which outputs an apply adds to. It replaces the others.
type ApplyMode int

// The modes.
const (
	ReplaceAll ApplyMode = iota
	AddToActive
	AddToAll
)

// An application is the arguments of one apply.
type application struct {
	terms   []*Term
	in      *Vector
	out     target
	passive targetMode
}

// Apply applies an operator. Either vector may be nil where no field is active. No term runs unless all can.
func Apply(o Operator, in, out *Vector, mode ApplyMode) error {
	if err := o.CheckReady(); err != nil {
		return err
	}
	if in == out && in != nil && in.length > 0 {
		return Incompatible.Errorf("One %v is both the input and the output of %v", in, o)
	}
	defer trace.Begin(trace.Apply, o.Name()).End()
	a := application{
		terms: o.terms(), in: in,
		out: target{out, modeFor(mode != ReplaceAll, replaceAll)}, passive: modeFor(mode == AddToAll, replaceAll),
	}
	if err := a.admit(); err != nil {
		return err
	}
	if err := a.clearOutputs(); err != nil {
		return err
	}
	for _, t := range a.terms {
		r := t.runner
		r.resolve(&a)
		if err := r.execute(&r.operands); err != nil {
			return blame(err, t)
		}
		// The first term that writes the active output also clears it, which saves a pass over it.
		if r.writes(Active) {
			a.out.mode = addTo
		}
	}
	return nil
}

func blame(err error, t *Term) error { return CodeOf(err).Errorf("%w, in %v", err, t) }

func (a *application) someTerm(test func(r *runner) bool) bool {
	return slices.ContainsFunc(a.terms, func(t *Term) bool { return test(t.runner) })
}

// writes reports whether an output has the vector, which may be Active or nil.
func (a *application) writes(v *Vector) bool {
	return a.someTerm(func(r *runner) bool { return r.writes(v) })
}

// clears reports whether a vector gets zeros before any term reads it.
func (a *application) clears(v *Vector) bool {
	return v == a.out.Vector && a.out.mode == replaceAll || a.passive == replaceAll && a.writes(v)
}

// admit checks and prepares every term, and changes no vector.
func (a *application) admit() error {
	for _, t := range a.terms {
		if err := t.updateRunner(); err != nil {
			return blame(err, t)
		}
	}
	for _, t := range a.terms {
		if err := t.runner.admitTo(a); err != nil {
			return blame(err, t)
		}
	}
	if out := a.out.Vector; out != nil && a.writes(nil) && !a.writes(Active) && !a.writes(out) {
		return Incomplete.Errorf("No output would reach the %v: one is CEED_VECTOR_NONE, and none is active", out)
	}
	if a.out.Vector != nil && a.out.mode == replaceAll {
		return a.out.checkWrite()
	}
	return nil
}

// clearOutputs zeroes the vectors that are to be replaced, unless one term can do that as it writes them.
func (a *application) clearOutputs() error {
	if out := a.out.Vector; out != nil && a.out.mode == replaceAll {
		isPassive := a.someTerm(func(r *runner) bool { return r.writes(out) || slices.Contains(r.inputs, out) })
		if isPassive || !a.writes(Active) {
			if err := out.SetValue(0); err != nil {
				return err
			}
			a.out.mode = addTo
		}
	}
	if len(a.terms) < 2 || a.passive == addTo {
		return nil
	}
	a.passive = addTo
	cleared := map[*Vector]bool{nil: true, Active: true}
	for _, t := range a.terms {
		for _, v := range t.runner.outputs {
			if cleared[v] {
				continue
			}
			cleared[v] = true
			if err := v.SetValue(0); err != nil {
				return blame(err, t)
			}
		}
	}
	return nil
}
