package fused

import (
	"cmp"
	"math"
	"unsafe"

	"ceedgo/internal/device"
	"ceedgo/internal/engine"
	"ceedgo/internal/engine/fused/kernelgen"
	"ceedgo/internal/trace"
)

// An operation is a case of the kernel in vector.h.
type operation int

const (
	opFill operation = iota
	opCopy
	opScale
	opAXPBY
	opMultiply
	opReciprocal
	opFilter
	opNarrow
)

// launch runs a utility on count items, which is its first argument, with no more than maxBlocks blocks.
// It returns how many it took.
func (e *deviceEngine) launch(u kernelgen.Utility, count, maxBlocks int, args ...device.Arg) (int, error) {
	k, err := e.utility(u)
	if err != nil {
		return 0, err
	}
	blocks := min(ceilDiv(count, k.items), maxBlocks)
	all := append([]device.Arg{device.Int(count)}, args...)
	return blocks, trace.Launch(e.queue.Stream, u.Name, k.Kernel, device.Linear(blocks, k.threads), all)
}

// run is launch with all the blocks that are any use.
func (e *deviceEngine) run(u kernelgen.Utility, count int, args ...device.Arg) error {
	_, err := e.launch(u, count, e.target.MaxGridSize, args...)
	return err
}

// optional passes an address that a kernel does not use when it is nil. NVIDIA's OpenCL refuses a null argument.
func (e *deviceEngine) optional(p unsafe.Pointer) device.Arg {
	return device.Pointer(cmp.Or(p, unsafe.Pointer(e.onDevice)))
}

func flag(isSet bool) device.Arg {
	if isSet {
		return device.Int(1)
	}
	return device.Int(0)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func (e *deviceEngine) elementwise(op operation, step int, w, x, y engine.Array, alpha, beta float64) error {
	return e.run(kernelgen.Elementwise, (w.Len-1)/step+1, device.Int(int(op)), device.Int(step),
		device.Pointer(w.Data), device.Pointer(x.Data), device.Pointer(y.Data), device.Float(alpha), device.Float(beta))
}

func (e *deviceEngine) zero(x engine.Array) error { return trace.Zero(e.queue.Stream, x.Data, 8*x.Len) }

func (e *deviceEngine) Fill(x engine.Array, step int, value float64) error {
	if step == 1 && math.Float64bits(value) == 0 {
		return e.zero(x)
	}
	return e.elementwise(opFill, step, x, x, x, value, 0)
}

func (e *deviceEngine) Copy(y, x engine.Array, step int) error {
	switch {
	case y.Data == x.Data:
		return nil
	case step == 1:
		return trace.Copy(e.queue.Stream, "CeedVector copy", y.Data, x.Data, 8*x.Len, device.DeviceToDevice)
	}
	return e.elementwise(opCopy, step, y, x, x, 0, 0)
}

func (e *deviceEngine) Scale(x engine.Array, alpha float64) error {
	return e.elementwise(opScale, 1, x, x, x, alpha, 0)
}

func (e *deviceEngine) AXPBY(y engine.Array, alpha, beta float64, x engine.Array) error {
	return e.elementwise(opAXPBY, 1, y, x, x, alpha, beta)
}

func (e *deviceEngine) Multiply(w, x, y engine.Array) error {
	return e.elementwise(opMultiply, 1, w, x, y, 0, 0)
}

func (e *deviceEngine) Reciprocal(x engine.Array, threshold float64) error {
	return e.elementwise(opReciprocal, 1, x, x, x, threshold, 0)
}

func (e *deviceEngine) Filter(x engine.Array, threshold float64) error {
	return e.elementwise(opFilter, 1, x, x, x, threshold, 0)
}

// Norm adds up the blocks' shares on the host, which has to wait for them in any case.
func (e *deviceEngine) Norm(x engine.Array, kind engine.NormKind) (float64, error) {
	const sharesAt = unsafe.Offsetof(report{}.shares)
	e.reporting.Lock()
	defer e.reporting.Unlock()
	blocks, err := e.launch(kernelgen.Norm, x.Len, min(8*e.target.ComputeUnits, len(e.onHost.shares)),
		device.Int(int(kind)), device.Pointer(x.Data), device.Pointer(e.reportAt(sharesAt)))
	if err == nil {
		err = e.fetchReport(sharesAt, 8*blocks)
	}
	if err != nil {
		return 0, err
	}
	var total float64
	for _, share := range e.onHost.shares[:blocks] {
		if kind == engine.NormMax {
			total = max(total, share)
		} else {
			total += share
		}
	}
	if kind == engine.Norm2 {
		return math.Sqrt(total), nil
	}
	return total, nil
}
