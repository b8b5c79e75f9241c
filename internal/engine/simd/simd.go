// Package simd is the CPU engine. It puts one element in each lane of a vector, and takes a small block of
// elements from the gather, through the QFunction, to the scatter without leaving the cache.
//
// Prepare compiles a plan to a program: a list of calls to kernels that were built ahead, in package cpu.
// So no compiler is needed at run time. Where there is one, an operator that runs long enough gets its QFunction as
// vector code (qfunction.go), and contractions of the sizes that were not built ahead (kernels.go).
package simd

import (
	"fmt"
	"math"
	"runtime"
	"strconv"
	"sync"

	"ceedgo/internal/device"
	"ceedgo/internal/engine"
	"ceedgo/internal/env"
	"ceedgo/internal/jit"
	"ceedgo/internal/jit/hostcc"
	"ceedgo/internal/plan"
	"ceedgo/kernels/cpu"
)

// New returns an engine for the machine's best instruction set, with the threads that CEEDGO_THREADS asks for.
func New() (engine.Engine, error) {
	threads := 1
	if text := env.Get("CEEDGO_THREADS"); text != "" {
		var err error
		if threads, err = strconv.Atoi(text); err != nil || threads < 1 {
			return nil, fmt.Errorf("CEEDGO_THREADS is %q, but must be a positive whole number", text)
		}
	}
	policy, err := jit.PolicyFromEnvironment()
	if err != nil {
		return nil, err
	}
	return &hostEngine{set: cpu.Sets()[0], threads: threads, cores: runtime.NumCPU(), policy: policy}, nil
}

type hostEngine struct {
	set cpu.Set
	// threads decides how work is split, and so the order of the sums. No more than cores of them run.
	threads, cores int
	policy         jit.Policy

	opening sync.Once
	opened  *jit.Library
}

// library is opened by the first operator that compiles.
func (e *hostEngine) library() *jit.Library {
	e.opening.Do(func() { e.opened = jit.NewLibrary(hostcc.Processor{}) })
	return e.opened
}

func (e *hostEngine) Close() error {
	if e.opened == nil {
		return nil
	}
	return e.opened.Close()
}

func (*hostEngine) Queue() *device.Queue      { return nil }
func (*hostEngine) Anticipate(*plan.Operator) {}

func (*hostEngine) Strides(_, elemSize, numComp int) plan.Strides {
	return plan.Strides{Node: 1, Comp: elemSize, Elem: numComp * elemSize}
}

func (e *hostEngine) Fill(x engine.Array, step int, value float64) error {
	switch xs := x.Floats(); {
	case step > 1:
		for i := 0; i < len(xs); i += step {
			xs[i] = value
		}
	case math.Float64bits(value) == 0:
		clear(xs)
	default:
		return e.apply(cpu.Fill, x, x, x, value, 0)
	}
	return nil
}

func (*hostEngine) Copy(y, x engine.Array, step int) error {
	ys, xs := y.Floats(), x.Floats()
	if step == 1 {
		copy(ys, xs)
		return nil
	}
	for i := 0; i < len(xs); i += step {
		ys[i] = xs[i]
	}
	return nil
}

func (e *hostEngine) Scale(x engine.Array, alpha float64) error {
	return e.apply(cpu.Scale, x, x, x, alpha, 0)
}

func (e *hostEngine) AXPBY(y engine.Array, alpha, beta float64, x engine.Array) error {
	return e.apply(cpu.AXPBY, y, x, y, alpha, beta)
}

func (e *hostEngine) Multiply(w, x, y engine.Array) error {
	return e.apply(cpu.Multiply, w, x, y, 0, 0)
}

func (e *hostEngine) Reciprocal(x engine.Array, threshold float64) error {
	return e.apply(cpu.Reciprocal, x, x, x, threshold, 0)
}

func (e *hostEngine) Filter(x engine.Array, threshold float64) error {
	return e.apply(cpu.Filter, x, x, x, threshold, 0)
}

func (e *hostEngine) apply(op cpu.Operation, w, x, y engine.Array, alpha, beta float64) error {
	e.set.Map(op, w.Len, w.Data, x.Data, y.Data, alpha, beta)
	return nil
}

func (e *hostEngine) Norm(x engine.Array, kind engine.NormKind) (float64, error) {
	switch kind {
	case engine.Norm1:
		return e.set.Reduce(cpu.SumAbs, x.Len, x.Data), nil
	case engine.Norm2:
		return math.Sqrt(e.set.Reduce(cpu.SumSquares, x.Len, x.Data)), nil
	default:
		return e.set.Reduce(cpu.MaxAbs, x.Len, x.Data), nil
	}
}
