package ceedapi

// #include "api.h"
import "C"

import (
	"unsafe"

	"ceedgo/internal/fem"
	"ceedgo/internal/plan"
)

//export CeedQFunctionCreateInterior
func CeedQFunctionCreateInterior(ceed C.Ceed, vecLength C.CeedInt, f C.CeedQFunctionUser, source *C.cchar,
	qf *C.CeedQFunction,
) C.int {
	return call(ceed, func(c *fem.Ceed) error {
		return created(qf)(c.NewQFunction(int(vecLength), unsafe.Pointer(f), text(source)))
	})
}

//export CeedQFunctionCreateInteriorByName
func CeedQFunctionCreateInteriorByName(ceed C.Ceed, name *C.cchar, qf *C.CeedQFunction) C.int {
	return call(ceed, func(c *fem.Ceed) error {
		if name == nil {
			return fem.Incomplete.Errorf("The name to look up in the gallery is NULL")
		}
		return created(qf)(c.NewGalleryQFunction(text(name)))
	})
}

//export CeedQFunctionCreateIdentity
func CeedQFunctionCreateIdentity(ceed C.Ceed, size C.CeedInt, in, out C.CeedEvalMode, qf *C.CeedQFunction) C.int {
	return call(ceed, func(c *fem.Ceed) error {
		return created(qf)(c.NewIdentityQFunction(int(size), plan.EvalMode(in), plan.EvalMode(out)))
	})
}

func signature(name *C.cchar, size C.CeedInt, mode C.CeedEvalMode) fem.QFunctionField {
	return fem.QFunctionField{Name: text(name), Size: int(size), Mode: plan.EvalMode(mode)}
}

//export CeedQFunctionAddInput
func CeedQFunctionAddInput(qf C.CeedQFunction, name *C.cchar, size C.CeedInt, mode C.CeedEvalMode) C.int {
	return call(qf, func(q *fem.QFunction) error { return q.AddInput(signature(name, size, mode)) })
}

//export CeedQFunctionAddOutput
func CeedQFunctionAddOutput(qf C.CeedQFunction, name *C.cchar, size C.CeedInt, mode C.CeedEvalMode) C.int {
	return call(qf, func(q *fem.QFunction) error { return q.AddOutput(signature(name, size, mode)) })
}

//export CeedQFunctionSetContext
func CeedQFunctionSetContext(qf C.CeedQFunction, ctx C.CeedQFunctionContext) C.int {
	return call(qf, func(q *fem.QFunction) error { return q.SetContext(optional[*fem.Context](ctx, nil)) })
}

//export CeedQFunctionGetContext
func CeedQFunctionGetContext(qf C.CeedQFunction, ctx *C.CeedQFunctionContext) C.int {
	return query(qf, func(q *fem.QFunction) { share(ctx, q.Context(), nil) })
}

//export CeedQFunctionSetContextWritable
func CeedQFunctionSetContextWritable(qf C.CeedQFunction, writable C.bool) C.int {
	return query(qf, func(q *fem.QFunction) { q.SetWritesContext(bool(writable)) })
}

//export CeedQFunctionSetUserFlopsEstimate
func CeedQFunctionSetUserFlopsEstimate(qf C.CeedQFunction, flops C.CeedSize) C.int {
	return call(qf, func(q *fem.QFunction) error { return q.SetFlops(int(flops)) })
}

func vectors(handles *C.CeedVector, n int) []*fem.Vector {
	if handles == nil && n > 0 {
		refuse(fem.Incompatible, "The array of %d CeedVectors is NULL", n)
	}
	list := make([]*fem.Vector, n)
	for i, h := range unsafe.Slice(handles, n) {
		list[i] = vector(h)
	}
	return list
}

//export CeedQFunctionApply
func CeedQFunctionApply(qf C.CeedQFunction, numPoints C.CeedInt, u, v *C.CeedVector) C.int {
	return call(qf, func(q *fem.QFunction) error {
		numInputs, numOutputs := q.NumFields()
		return q.Apply(int(numPoints), vectors(u, numInputs), vectors(v, numOutputs))
	})
}

//export CeedQFunctionGetVectorLength
func CeedQFunctionGetVectorLength(qf C.CeedQFunction, n *C.CeedInt) C.int {
	return query(qf, func(q *fem.QFunction) { put(n, q.Function().VecLength) })
}

//export CeedQFunctionGetFlopsEstimate
func CeedQFunctionGetFlopsEstimate(qf C.CeedQFunction, flops *C.CeedSize) C.int {
	return query(qf, func(q *fem.QFunction) { put(flops, q.Flops()) })
}

//export CeedQFunctionIsIdentity
func CeedQFunctionIsIdentity(qf C.CeedQFunction, is *C.bool) C.int {
	return query(qf, func(q *fem.QFunction) { *is = C.bool(q.Function().Identity) })
}

//export CeedQFunctionIsContextWritable
func CeedQFunctionIsContextWritable(qf C.CeedQFunction, is *C.bool) C.int {
	return query(qf, func(q *fem.QFunction) { *is = C.bool(q.WritesContext()) })
}

//export CeedQFunctionIsImmutable
func CeedQFunctionIsImmutable(qf C.CeedQFunction, is *C.bool) C.int {
	return query(qf, func(q *fem.QFunction) { *is = C.bool(q.IsImmutable()) })
}

//export CeedQFunctionGetName
func CeedQFunctionGetName(qf C.CeedQFunction, name **C.cchar) C.int {
	return query(qf, func(q *fem.QFunction) { putAddress(name, lendString(q, q.Name())) })
}

//export CeedQFunctionGetKernelName
func CeedQFunctionGetKernelName(qf C.CeedQFunction, name **C.cchar) C.int {
	return query(qf, func(q *fem.QFunction) { putAddress(name, lendString(q, q.Function().Source.Name)) })
}

//export CeedQFunctionGetSourcePath
func CeedQFunctionGetSourcePath(qf C.CeedQFunction, path **C.cchar) C.int {
	return query(qf, func(q *fem.QFunction) { putAddress(path, lendString(q, q.Function().Source.Path)) })
}

//export CeedQFunctionGetUserFunction
func CeedQFunctionGetUserFunction(qf C.CeedQFunction, f *C.CeedQFunctionUser) C.int {
	return query(qf, func(q *fem.QFunction) { putAddress(f, q.Function().Func) })
}

//export CeedQFunctionGetNumArgs
func CeedQFunctionGetNumArgs(qf C.CeedQFunction, numInputs, numOutputs *C.CeedInt) C.int {
	return query(qf, func(q *fem.QFunction) {
		inputs, outputs := q.NumFields()
		put(numInputs, inputs)
		put(numOutputs, outputs)
	})
}

// putMembers stores the number of some fields or labels, and lends their handles.
func putMembers[T any, H handle](owner fem.Counted, name string, members []*T, n *C.CeedInt, handles **H) {
	put(n, len(members))
	putAddress(handles, lendList(owner, name, members, lendMember))
}

//export CeedQFunctionGetFields
func CeedQFunctionGetFields(qf C.CeedQFunction, numInputs *C.CeedInt, inputs **C.CeedQFunctionField,
	numOutputs *C.CeedInt, outputs **C.CeedQFunctionField,
) C.int {
	return query(qf, func(q *fem.QFunction) {
		in, out := q.Fields()
		putMembers(q, "inputs", in, numInputs, inputs)
		putMembers(q, "outputs", out, numOutputs, outputs)
	})
}

//export CeedQFunctionFieldGetData
func CeedQFunctionFieldGetData(field C.CeedQFunctionField, name **C.cchar, size *C.CeedInt, mode *C.CeedEvalMode,
) C.int {
	return query(field, func(f member[fem.QFunctionField]) {
		putAddress(name, lendString(f.owner, f.value.Name))
		put(size, f.value.Size)
		put(mode, f.value.Mode)
	})
}

//export CeedQFunctionFieldGetName
func CeedQFunctionFieldGetName(field C.CeedQFunctionField, name **C.cchar) C.int {
	return CeedQFunctionFieldGetData(field, name, nil, nil)
}

//export CeedQFunctionFieldGetSize
func CeedQFunctionFieldGetSize(field C.CeedQFunctionField, size *C.CeedInt) C.int {
	return CeedQFunctionFieldGetData(field, nil, size, nil)
}

//export CeedQFunctionFieldGetEvalMode
func CeedQFunctionFieldGetEvalMode(field C.CeedQFunctionField, mode *C.CeedEvalMode) C.int {
	return CeedQFunctionFieldGetData(field, nil, nil, mode)
}
