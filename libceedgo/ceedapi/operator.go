package ceedapi

// #include "api.h"
import "C"

import (
	"unsafe"

	"ceedgo/internal/fem"
	"ceedgo/libceedgo/refusal"
)

func qfunctionOrNone(h C.CeedQFunction) *fem.QFunction {
	if h == nil {
		return nil
	}
	return optional[*fem.QFunction](h, C.CEED_QFUNCTION_NONE)
}

//export CeedOperatorCreate
func CeedOperatorCreate(ceed C.Ceed, qf, dqf, dqfT C.CeedQFunction, op *C.CeedOperator) C.int {
	return call(ceed, func(c *fem.Ceed) error {
		return created(op)(c.NewOperator(qfunctionOrNone(qf), qfunctionOrNone(dqf), qfunctionOrNone(dqfT)))
	})
}

//export CeedOperatorCreateAtPoints
func CeedOperatorCreateAtPoints(ceed C.Ceed, qf, dqf, dqfT C.CeedQFunction, op *C.CeedOperator) C.int {
	return call(ceed, func(c *fem.Ceed) error {
		return created(op)(c.NewOperatorAtPoints(qfunctionOrNone(qf), qfunctionOrNone(dqf), qfunctionOrNone(dqfT)))
	})
}

//export CeedOperatorCreateComposite
func CeedOperatorCreateComposite(ceed C.Ceed, op *C.CeedOperator) C.int {
	return query(ceed, func(c *fem.Ceed) { give(op, c.NewComposite()) })
}

//export CeedOperatorSetField
func CeedOperatorSetField(op C.CeedOperator, name *C.cchar, rstr C.CeedElemRestriction, basis C.CeedBasis, vec C.CeedVector) C.int {
	return call(op, func(o *fem.Operator) error {
		v := fem.Active
		if vec != C.CEED_VECTOR_ACTIVE {
			v = optional[*fem.Vector](vec, C.CEED_VECTOR_NONE)
		}
		r, b := optional[*fem.Restriction](rstr, C.CEED_ELEMRESTRICTION_NONE), optional[*fem.Basis](basis, C.CEED_BASIS_NONE)
		return o.SetField(text(name), r, b, v)
	})
}

//export CeedOperatorSetName
func CeedOperatorSetName(op C.CeedOperator, name *C.cchar) C.int {
	return query(op, func(o *fem.Operator) { o.SetName(text(name)) })
}

//export CeedOperatorGetName
func CeedOperatorGetName(op C.CeedOperator, name **C.cchar) C.int {
	return query(op, func(o *fem.Operator) { putAddress(name, lendString(o, o.Name())) })
}

//export CeedOperatorCheckReady
func CeedOperatorCheckReady(op C.CeedOperator) C.int { return call(op, (*fem.Operator).CheckReady) }

//export CeedOperatorApply
func CeedOperatorApply(op C.CeedOperator, in, out C.CeedVector, _ *C.CeedRequest) C.int {
	return call(op, func(o *fem.Operator) error { return o.Apply(vectorOrNone(in), vectorOrNone(out), fem.ReplaceAll) })
}

//export CeedOperatorApplyAdd
func CeedOperatorApplyAdd(op C.CeedOperator, in, out C.CeedVector, _ *C.CeedRequest) C.int {
	return call(op, func(o *fem.Operator) error { return o.Apply(vectorOrNone(in), vectorOrNone(out), fem.AddToAll) })
}

//export CeedOperatorApplyAddActive
func CeedOperatorApplyAddActive(op C.CeedOperator, in, out C.CeedVector, _ *C.CeedRequest) C.int {
	return call(op, func(o *fem.Operator) error { return o.Apply(vectorOrNone(in), vectorOrNone(out), fem.AddToActive) })
}

//export CeedOperatorViewTerse
func CeedOperatorViewTerse(op C.CeedOperator, stream *C.FILE) C.int {
	return call(op, func(o *fem.Operator) error { return printTo(stream, o.ViewTerse) })
}

// leaf and composite are for the getters that only one kind of operator has.
func leaf(o *fem.Operator) *fem.Operator      { return refusal.Must(o, o.CheckLeaf()) }
func composite(o *fem.Operator) *fem.Operator { return refusal.Must(o, o.CheckComposite()) }

//export CeedOperatorIsComposite
func CeedOperatorIsComposite(op C.CeedOperator, is *C.bool) C.int {
	return query(op, func(o *fem.Operator) { *is = C.bool(o.IsComposite()) })
}

//export CeedOperatorIsAtPoints
func CeedOperatorIsAtPoints(op C.CeedOperator, is *C.bool) C.int {
	return query(op, func(o *fem.Operator) { *is = C.bool(o.IsAtPoints()) })
}

//export CeedOperatorIsImmutable
func CeedOperatorIsImmutable(op C.CeedOperator, is *C.bool) C.int {
	return query(op, func(o *fem.Operator) { *is = C.bool(o.IsImmutable()) })
}

//export CeedOperatorIsSetupDone
func CeedOperatorIsSetupDone(op C.CeedOperator, is *C.bool) C.int {
	return query(op, func(o *fem.Operator) { *is = C.bool(o.IsPrepared()) })
}

//export CeedOperatorGetNumElements
func CeedOperatorGetNumElements(op C.CeedOperator, n *C.CeedInt) C.int {
	return query(op, func(o *fem.Operator) { put(n, leaf(o).NumElem()) })
}

//export CeedOperatorGetNumQuadraturePoints
func CeedOperatorGetNumQuadraturePoints(op C.CeedOperator, n *C.CeedInt) C.int {
	return query(op, func(o *fem.Operator) { put(n, leaf(o).NumPoints()) })
}

//export CeedOperatorGetNumArgs
func CeedOperatorGetNumArgs(op C.CeedOperator, n *C.CeedInt) C.int {
	return query(op, func(o *fem.Operator) { put(n, leaf(o).NumSetFields()) })
}

//export CeedOperatorGetFlopsEstimate
func CeedOperatorGetFlopsEstimate(op C.CeedOperator, flops *C.CeedSize) C.int {
	return query(op, func(o *fem.Operator) { put(flops, refusal.Must(o.Flops())) })
}

//export CeedOperatorCompositeIsSequential
func CeedOperatorCompositeIsSequential(op C.CeedOperator, is *C.bool) C.int {
	return query(op, func(o *fem.Operator) { *is = C.bool(composite(o).Sequential) })
}

//export CeedOperatorCompositeGetNumSub
func CeedOperatorCompositeGetNumSub(op C.CeedOperator, n *C.CeedInt) C.int {
	return query(op, func(o *fem.Operator) { put(n, len(composite(o).Parts())) })
}

//export CeedOperatorGetQFunction
func CeedOperatorGetQFunction(op C.CeedOperator, qf *C.CeedQFunction) C.int {
	return query(op, func(o *fem.Operator) { share(qf, leaf(o).QFunction(), nil) })
}

//export CeedOperatorGetContext
func CeedOperatorGetContext(op C.CeedOperator, ctx *C.CeedQFunctionContext) C.int {
	return query(op, func(o *fem.Operator) { share(ctx, leaf(o).QFunction().Context(), nil) })
}

//export CeedOperatorGetActiveVectorLengths
func CeedOperatorGetActiveVectorLengths(op C.CeedOperator, input, output *C.CeedSize) C.int {
	return call(op, func(o *fem.Operator) error {
		in, out, err := o.ActiveLengths()
		put(input, in)
		put(output, out)
		return err
	})
}

//export CeedOperatorAtPointsSetPoints
func CeedOperatorAtPointsSetPoints(op C.CeedOperator, rstr C.CeedElemRestriction, coordinates C.CeedVector) C.int {
	return call(op, func(o *fem.Operator) error { return o.SetPoints(get[*fem.Restriction](rstr), vector(coordinates)) })
}

//export CeedOperatorAtPointsGetPoints
func CeedOperatorAtPointsGetPoints(op C.CeedOperator, rstr *C.CeedElemRestriction, coordinates *C.CeedVector) C.int {
	return call(op, func(o *fem.Operator) error {
		r, v, err := o.Points()
		if err == nil {
			share(rstr, r, nil)
			share(coordinates, v, nil)
		}
		return err
	})
}

//export CeedOperatorCompositeAddSub
func CeedOperatorCompositeAddSub(op, part C.CeedOperator) C.int {
	return call(op, func(o *fem.Operator) error { return o.AddPart(get[*fem.Operator](part)) })
}

//export CeedOperatorCompositeSetSequential
func CeedOperatorCompositeSetSequential(op C.CeedOperator, is C.bool) C.int {
	return query(op, func(o *fem.Operator) { composite(o).Sequential = bool(is) })
}

func lendPart(_ fem.Counted, part *fem.Operator) unsafe.Pointer {
	if part == nil {
		return nil
	}
	return bind(part).handle
}

//export CeedOperatorCompositeGetSubList
func CeedOperatorCompositeGetSubList(op C.CeedOperator, parts **C.CeedOperator) C.int {
	return query(op, func(o *fem.Operator) { putAddress(parts, lendList(o, "parts", composite(o).Parts(), lendPart)) })
}

//export CeedOperatorCompositeGetSubByName
func CeedOperatorCompositeGetSubByName(op C.CeedOperator, name *C.cchar, part *C.CeedOperator) C.int {
	return query(op, func(o *fem.Operator) { putAddress(part, lendPart(o, composite(o).Part(text(name)))) })
}
