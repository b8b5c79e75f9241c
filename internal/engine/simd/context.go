package simd

import (
	"bytes"

	"ceedgo/internal/engine"
	"ceedgo/internal/memory"
)

// saveContext returns the context, and a copy that lasts until the next call.
func (o *operator) saveContext(call *engine.Call) (context, saved []byte, err error) {
	if call.Context == nil {
		return nil, nil, nil
	}
	context = memory.Bytes(call.Context, o.plan.QFunction.ContextSize)
	if o.savedContext == nil {
		if o.savedContext, err = allocate[byte](o, len(context)); err != nil {
			return nil, nil, err
		}
	}
	copy(o.savedContext, context)
	return context, o.savedContext, nil
}

// runGuardingContext is for threads that share a writable context. Nearly every context is writable and few are
// written, so the threads go ahead. If one was written after all, they may have raced: the context is put back, one
// thread shows the QFunction every point again, and the operator keeps to one thread from then on.
func (o *operator) runGuardingContext(r *routine, call *engine.Call) (code int, err error) {
	context, before, err := o.saveContext(call)
	if err != nil {
		return 0, err
	}
	code = r.run(call.Context)
	if bytes.Equal(before, context) {
		return code, nil
	}
	o.writesContext = true
	copy(context, before)
	if err := o.compile(&o.visit, (*compiler).compileVisit); err != nil {
		return 0, err
	}
	o.bindInputs(&o.visit, call)
	return o.visit.job.RunAlone(call.Context), nil
}
