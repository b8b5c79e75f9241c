package fem

import (
	"ceedgo/internal/engine"
)

const (
	// Epsilon is libCEED's CEED_EPSILON.
	Epsilon = 1e-16

	forAlgebra = "vector algebra"
)

// compute runs a change where the engine computes.
func (v *Vector) compute(mode writeMode, change func(engine.Array) error) error {
	return v.write(v.ceed.Location(), mode, forAlgebra, change)
}

// operand returns the first n values of another vector in an operation on this one.
func (v *Vector) operand(x *Vector, n int) (engine.Array, error) {
	if err := v.ceed.canCompute(x); err != nil {
		return engine.Array{}, err
	}
	v.pending.Inherit(&x.pending)
	array, err := x.read(v.ceed.Location(), forAlgebra)
	return array.Slice(0, n), err
}

// SetValue sets every entry.
func (v *Vector) SetValue(value float64) error {
	return v.compute(overwrite, func(x engine.Array) error { return v.ceed.Engine.Fill(x, 1, value) })
}

// A Span is the indices Start, Start + Step, … below Stop. A Stop of -1 is the end of the vector.
type Span struct{ Start, Stop, Step int }

func (s Span) within(length int) (Span, error) {
	if s.Stop == -1 {
		s.Stop = length
	}
	if s.Start < 0 || s.Start > s.Stop || s.Stop > length || s.Step < 1 {
		return s, Access.Errorf("Start %d, stop %d and step %d do not lie in a CeedVector of length %d",
			s.Start, s.Stop, s.Step, length)
	}
	s.Step = min(s.Step, max(length, 1))
	return s, nil
}

// SetValueStrided sets the entries of a span, which is empty if it starts past its stop.
func (v *Vector) SetValueStrided(span Span, value float64) error {
	if span.Stop == -1 {
		span.Stop = v.length
	}
	span.Start = min(span.Start, span.Stop)
	span, err := span.within(v.length)
	if err != nil || span.Start == span.Stop {
		return err
	}
	return v.compute(patch, func(x engine.Array) error {
		return v.ceed.Engine.Fill(x.Slice(span.Start, span.Stop), span.Step, value)
	})
}

// CopyTo copies all values, to a vector of any Ceed.
func (v *Vector) CopyTo(y *Vector) error {
	if v.length != y.length {
		return Incompatible.Errorf("Cannot copy a %v to a %v", v, y)
	}
	return v.copyTo(y, overwrite, Span{0, v.length, 1})
}

// CopyStridedTo copies the entries of a span, to a vector of any Ceed.
func (v *Vector) CopyStridedTo(y *Vector, span Span) error {
	span, err := span.within(min(v.length, y.length))
	if err != nil || span.Start == span.Stop {
		return err
	}
	return v.copyTo(y, patch, span)
}

func (v *Vector) copyTo(y *Vector, mode writeMode, span Span) error {
	if y.ceed.canCompute(v) != nil {
		return v.copyThroughHost(y, mode, span)
	}
	source, err := y.operand(v, span.Stop)
	if err != nil {
		return err
	}
	return y.compute(mode, func(target engine.Array) error {
		return y.ceed.Engine.Copy(target.Slice(span.Start, span.Stop), source.Slice(span.Start, span.Stop), span.Step)
	})
}

func (v *Vector) copyThroughHost(y *Vector, mode writeMode, span Span) error {
	const cause = "a copy between resources"
	source, err := v.read(Host, cause)
	if err != nil {
		return err
	}
	return y.write(Host, mode, cause, func(target engine.Array) error {
		from, to := source.Floats(), target.Floats()
		for i := span.Start; i < span.Stop; i += span.Step {
			to[i] = from[i]
		}
		return nil
	})
}

// Norm waits for the device. It is zero for an empty vector.
func (v *Vector) Norm(kind engine.NormKind) (float64, error) {
	if kind < engine.Norm1 || kind > engine.NormMax {
		return 0, Incompatible.Errorf("%d is not a CeedNormType", kind)
	}
	x, err := v.operand(v, v.length)
	if err != nil || v.length == 0 {
		return 0, err
	}
	norm, err := v.ceed.Engine.Norm(x, kind)
	if err != nil {
		return 0, err
	}
	return norm, v.pending.Wait()
}

// Scale sets v = alpha v.
func (v *Vector) Scale(alpha float64) error {
	return v.compute(update, func(x engine.Array) error { return v.ceed.Engine.Scale(x, alpha) })
}

// AXPBY sets v = alpha x + beta v.
func (v *Vector) AXPBY(alpha, beta float64, x *Vector) error {
	if x.length != v.length {
		return Unsupported.Errorf("Cannot add a %v to a %v", x, v)
	}
	if x == v {
		return Unsupported.Errorf("One %v is both x and y, and CeedVectorScale is the call for that", v)
	}
	addend, err := v.operand(x, v.length)
	if err != nil {
		return err
	}
	return v.compute(update, func(y engine.Array) error { return v.ceed.Engine.AXPBY(y, alpha, beta, addend) })
}

// Multiply sets v[i] = x[i] y[i]. Any of the three may be the same.
func (v *Vector) Multiply(x, y *Vector) error {
	if x.length < v.length || y.length < v.length {
		return Unsupported.Errorf("Cannot multiply a %v and a %v into a %v", x, y, v)
	}
	left, err := v.operand(x, v.length)
	if err != nil {
		return err
	}
	right, err := v.operand(y, v.length)
	if err != nil {
		return err
	}
	return v.compute(overwrite, func(w engine.Array) error { return v.ceed.Engine.Multiply(w, left, right) })
}

// Reciprocal inverts the entries that are larger than Epsilon in magnitude.
func (v *Vector) Reciprocal() error {
	return v.compute(update, func(x engine.Array) error { return v.ceed.Engine.Reciprocal(x, Epsilon) })
}

// Filter zeroes the entries that are no larger than the threshold in magnitude.
func (v *Vector) Filter(threshold float64) error {
	return v.compute(update, func(x engine.Array) error { return v.ceed.Engine.Filter(x, threshold) })
}
