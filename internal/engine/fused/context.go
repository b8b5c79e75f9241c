package fused

import (
	"bytes"
	"errors"
	"fmt"
	"unsafe"

	"ceedgo/internal/device"
	"ceedgo/internal/engine"
	"ceedgo/internal/engine/fused/kernelgen"
	"ceedgo/internal/jit"
	"ceedgo/internal/jit/cache"
	"ceedgo/internal/memory"
	"ceedgo/internal/plan"
)

// A contextUse is what a QFunction does to a writable context. All points share one copy of it and run at once, so a
// store survives, but a sum or a maximum over the points would lose terms. That is refused.
type contextUse string

const (
	onlyReads contextUse = "reads"
	stores    contextUse = "stores"
	// untraced is for a source that is C++, say. Its first apply is tried out.
	untraced contextUse = "unknown"
)

const cannotUpdate = "a device runs all points at once on one context, so write to an output and add that up"

// contextUseOf traces the source, unless the cache has the answer.
func (e *deviceEngine) contextUseOf(o *kernelgen.Operator) (contextUse, error) {
	op := withoutFormula(o.Plan)
	q := op.QFunction
	if !q.ContextWritable || q.ContextSize == 0 || q.Identity || q.Formula != nil {
		return onlyReads, nil
	}
	shape := fmt.Sprint(q.ContextSize, jit.Sizes(op.Inputs), jit.Sizes(op.Outputs))
	key := cache.NewKey("use of the context", o.QFunctionText, shape)
	if use, isKnown := e.library.Disk.Get(key); isKnown {
		return contextUse(use), nil
	}
	use := untraced
	if physics, err := jit.ReadForDevice(op); err == nil {
		switch result := physics.ForAnyContext(q.ContextSize); {
		case result.Updates != nil:
			return "", fmt.Errorf("QFunction %q cannot run here: %w, and %s", q.Source.Name, result.Updates, cannotUpdate)
		case result.IsPartial:
		case result.Stores:
			use = stores
		default:
			use = onlyReads
		}
	}
	e.library.Disk.Put(key, []byte(use))
	return use, nil
}

// withoutFormula has the fields and the function that a plan linearises, if it does.
func withoutFormula(op *plan.Operator) *plan.Operator {
	formula := op.QFunction.Formula
	if formula == nil || !formula.Linearises() {
		return op
	}
	fields := func(arguments plan.Arguments) (fields []plan.Field) {
		for _, a := range arguments {
			fields = append(fields, plan.Field{Size: a.Size})
		}
		return fields
	}
	inner := &plan.Operator{QFunction: op.QFunction, Inputs: fields(formula.Arguments), Outputs: fields(formula.Results)}
	inner.QFunction.Formula = nil
	return inner
}

// tryOutContext runs the kernel on a copy of the context. A store leaves that the same the second time, and a sum not.
func (o *kernelOperator) tryOutContext(call *engine.Call) (err error) {
	spare := new(o.engine.newResources())
	defer func() { err = errors.Join(err, spare.Close()) }()
	trial := o.trialCall(call, spare)
	if spare.Err != nil {
		return spare.Err
	}
	before, err := o.download(trial.Context)
	for runs := 0; runs < 2 && err == nil; runs++ {
		var after []byte
		if err = o.run(o.kernel, trial); err == nil {
			after, err = o.download(trial.Context)
		}
		if err == nil && bytes.Equal(before, after) {
			o.contextUse = stores
			return nil
		}
		before = after
	}
	if err != nil {
		return err
	}
	return fmt.Errorf("QFunction %q cannot run here: it updates its context at every apply, and %s", o.name, cannotUpdate)
}

// download waits for the stream, and returns a context's bytes.
func (o *kernelOperator) download(context unsafe.Pointer) ([]byte, error) {
	if context == nil {
		return nil, nil
	}
	buffer, err := memory.Alloc[byte](o.Plan.QFunction.ContextSize)
	if err != nil {
		return nil, err
	}
	defer memory.Free(buffer)
	err = memory.DeviceSpace{Queue: o.engine.queue}.Copy(memory.Address(buffer), context, len(buffer), device.DeviceToHost)
	return bytes.Clone(buffer), err
}
