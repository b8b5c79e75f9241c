package simd

import (
	"bytes"

	"ceedgo/internal/engine"
	"ceedgo/internal/memory"
)

// runGuardingContext is for threads that share a writable context. Nearly every context is writable and few are
// written, so the threads go ahead. If one was written after all, they may have raced: the context is put back, one
// thread shows the QFunction every point again, and the operator keeps to one thread from then on.
func (o *operator) runGuardingContext(r *routine, call *engine.Call) (code int, err error) {
	context := memory.Bytes(call.Context, o.plan.QFunction.ContextSize)
	if o.contextBefore == nil {
		if o.contextBefore, err = allocate[byte](o, len(context)); err != nil {
			return 0, err
		}
	}
	copy(o.contextBefore, context)
	code = r.job.Run(call.Context)
	if bytes.Equal(o.contextBefore, context) {
		return code, nil
	}
	o.writesContext = true
	copy(context, o.contextBefore)
	if err := o.compile(&o.visit, func(c *compiler) { c.compileVisit() }); err != nil {
		return 0, err
	}
	o.bindInputs(&o.visit, call)
	return o.visit.job.RunAlone(call.Context), nil
}
