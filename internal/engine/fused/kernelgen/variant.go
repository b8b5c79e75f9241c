package kernelgen

import (
	"slices"

	"ceedgo/internal/plan"
)

// A Variant is one way to run an operator. Variants differ in speed, and in the last bits of their results.
type Variant struct {
	// Elems is the number of elements in a block. Without a tensor-product basis, a thread works on a Stack of them.
	Elems, Stack int
	// Collocated takes 3D gradients at the points, which needs fewer registers and more shared memory traffic.
	Collocated bool
	// Rolled keeps the columns in shared memory and compiles one call of the QFunction, which suits a large one.
	Rolled bool
	Fetch  Fetch
	// KeepOffsets holds a restriction's offsets in registers from the gather until the scatter.
	KeepOffsets bool
	// AcrossElements makes neighbouring threads gather along x through several elements.
	AcrossElements bool
	// MaxRegisters caps a thread's registers on NVIDIA's GPUs. Zero leaves that to the compiler.
	MaxRegisters    int
	Reverse         bool
	LookaheadBlocks int
}

// A Fetch says when a kernel asks for quadrature data.
type Fetch int

// The times to fetch.
const (
	FetchLate    Fetch = iota // when the QFunction needs it
	FetchEarly                // into registers, at the start
	FetchToCache              // into the cache at the start, and from there when needed
)

// Beyond this many nodes or points in a line, straight-line code takes too long to compile and too many registers.
const maxLineLength = 20

// sharedLimit leaves a little for what a driver keeps there.
func (t Target) sharedLimit() int { return t.MaxSharedSize - 64 }

// Fits reports whether the device can run a variant.
func (o *Operator) Fits(v Variant) bool {
	if o.IsPointwise() {
		return true
	}
	for _, s := range filter(o.spaces(), (*space).isTensor) {
		b := s.Basis
		if b.Dim != o.dim || max(b.P1D, b.Q1D) > maxLineLength || !allFinite(slices.Concat(b.Interp, b.Grad)) {
			return false
		}
	}
	k := o.newKernel(v)
	return k.Threads <= o.Target.MaxBlockSize && k.SharedBytes <= o.Target.sharedLimit()
}

func totalSize(fields []plan.Field) (total int) {
	for _, f := range fields {
		total += f.Size
	}
	return total
}

// Default is the variant to start with. If there is none, the operator is too large for one kernel.
func (o *Operator) Default() (Variant, bool) {
	v := Variant{Elems: 1, Stack: 1}
	if o.IsPointwise() {
		return v, true
	}
	v.Rolled = !o.Target.IsGPU || totalSize(o.Plan.Inputs)+totalSize(o.Plan.Outputs) > 32
	if !v.Rolled {
		v.Fetch, v.KeepOffsets = FetchEarly, true
	}
	for v.Elems = max(1, 128/o.columns()); v.Elems > 0; v.Elems /= 2 {
		if o.Fits(v) {
			return v, true
		}
	}
	return v, false
}
