package reference

import (
	"math"

	"ceedgo/internal/engine"
)

type algebra struct{}

func (algebra) Fill(x engine.Array, step int, value float64) error {
	for xs, i := x.Floats(), 0; i < len(xs); i += step {
		xs[i] = value
	}
	return nil
}

func (algebra) Copy(y, x engine.Array, step int) error {
	for ys, xs, i := y.Floats(), x.Floats(), 0; i < len(xs); i += step {
		ys[i] = xs[i]
	}
	return nil
}

func (algebra) Scale(x engine.Array, alpha float64) error {
	xs := x.Floats()
	for i := range xs {
		xs[i] *= alpha
	}
	return nil
}

func (algebra) AXPBY(y engine.Array, alpha, beta float64, x engine.Array) error {
	ys, xs := y.Floats(), x.Floats()
	for i := range ys {
		ys[i] = alpha*xs[i] + beta*ys[i]
	}
	return nil
}

func (algebra) Multiply(w, x, y engine.Array) error {
	ws, xs, ys := w.Floats(), x.Floats(), y.Floats()
	for i := range ws {
		ws[i] = xs[i] * ys[i]
	}
	return nil
}

func (algebra) Reciprocal(x engine.Array, threshold float64) error {
	xs := x.Floats()
	for i, v := range xs {
		if math.Abs(v) > threshold {
			xs[i] = 1 / v
		}
	}
	return nil
}

func (algebra) Filter(x engine.Array, threshold float64) error {
	xs := x.Floats()
	for i, v := range xs {
		if math.Abs(v) <= threshold {
			xs[i] = 0
		}
	}
	return nil
}

func (algebra) Norm(x engine.Array, kind engine.NormKind) (float64, error) {
	var total float64
	for _, v := range x.Floats() {
		switch kind {
		case engine.Norm1:
			total += math.Abs(v)
		case engine.Norm2:
			total += v * v
		case engine.NormMax:
			total = max(total, math.Abs(v))
		}
	}
	if kind == engine.Norm2 {
		return math.Sqrt(total), nil
	}
	return total, nil
}
