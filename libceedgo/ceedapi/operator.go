package ceedapi

// #include "api.h"
import "C"

import (
	"io"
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
		return created(op)(c.NewLeaf(qfunctionOrNone(qf), qfunctionOrNone(dqf), qfunctionOrNone(dqfT)))
	})
}

//export CeedOperatorCreateAtPoints
func CeedOperatorCreateAtPoints(ceed C.Ceed, qf, dqf, dqfT C.CeedQFunction, op *C.CeedOperator) C.int {
	return call(ceed, func(c *fem.Ceed) error {
		return created(op)(c.NewPointOperator(qfunctionOrNone(qf), qfunctionOrNone(dqf), qfunctionOrNone(dqfT)))
	})
}

//export CeedOperatorCreateComposite
func CeedOperatorCreateComposite(ceed C.Ceed, op *C.CeedOperator) C.int {
	return query(ceed, func(c *fem.Ceed) { give(op, c.NewComposite()) })
}

//export CeedOperatorSetField
func CeedOperatorSetField(op C.CeedOperator, name *C.cchar, rstr C.CeedElemRestriction, basis C.CeedBasis,
	vec C.CeedVector,
) C.int {
	return call(op, func(o fem.Operator) error {
		v := fem.Active
		if vec != C.CEED_VECTOR_ACTIVE {
			v = optional[*fem.Vector](vec, C.CEED_VECTOR_NONE)
		}
		r := optional[*fem.Restriction](rstr, C.CEED_ELEMRESTRICTION_NONE)
		b := optional[*fem.Basis](basis, C.CEED_BASIS_NONE)
		return refusal.Must(fem.TermOf(o, fem.Incompatible)).SetField(text(name), r, b, v)
	})
}

//export CeedOperatorSetName
func CeedOperatorSetName(op C.CeedOperator, name *C.cchar) C.int {
	return query(op, func(o fem.Operator) { o.SetName(text(name)) })
}

//export CeedOperatorGetName
func CeedOperatorGetName(op C.CeedOperator, name **C.cchar) C.int {
	return query(op, func(o fem.Operator) { putAddress(name, lendString(o, o.Name())) })
}

//export CeedOperatorCheckReady
func CeedOperatorCheckReady(op C.CeedOperator) C.int { return call(op, fem.Operator.CheckReady) }

//export CeedOperatorApply
func CeedOperatorApply(op C.CeedOperator, in, out C.CeedVector, _ *C.CeedRequest) C.int {
	return call(op, func(o fem.Operator) error {
		return fem.Apply(o, vectorOrNone(in), vectorOrNone(out), fem.ReplaceAll)
	})
}

//export CeedOperatorApplyAdd
func CeedOperatorApplyAdd(op C.CeedOperator, in, out C.CeedVector, _ *C.CeedRequest) C.int {
	return call(op, func(o fem.Operator) error {
		return fem.Apply(o, vectorOrNone(in), vectorOrNone(out), fem.AddToAll)
	})
}

//export CeedOperatorApplyAddActive
func CeedOperatorApplyAddActive(op C.CeedOperator, in, out C.CeedVector, _ *C.CeedRequest) C.int {
	return call(op, func(o fem.Operator) error {
		return fem.Apply(o, vectorOrNone(in), vectorOrNone(out), fem.AddToActive)
	})
}

//export CeedOperatorViewTerse
func CeedOperatorViewTerse(op C.CeedOperator, stream *C.FILE) C.int {
	return call(op, func(o fem.Operator) error {
		return printTo(stream, func(w io.Writer) error { return fem.ViewOperator(o, w, false) })
	})
}

// These four are for the calls that not every kind of operator has. Assembly refuses with another code than a getter.
func term(o fem.Operator) *fem.Term   { return refusal.Must(fem.TermOf(o, fem.Minor)) }
func linear(o fem.Operator) *fem.Term { return refusal.Must(fem.TermOf(o, fem.Unsupported)) }

func composite(o fem.Operator) *fem.Composite    { return as[*fem.Composite](o, "a composite") }
func atPoints(o fem.Operator) *fem.PointOperator { return as[*fem.PointOperator](o, "at points") }

func as[T fem.Operator](o fem.Operator, kind string) T {
	if !isA[T](o) {
		refuse(fem.Minor, "This call needs an operator that is %s, and %v is not", kind, o)
	}
	return o.(T)
}

func isA[T fem.Operator](o fem.Operator) C.bool {
	_, ok := o.(T)
	return C.bool(ok)
}

//export CeedOperatorIsComposite
func CeedOperatorIsComposite(op C.CeedOperator, is *C.bool) C.int {
	return query(op, func(o fem.Operator) { *is = isA[*fem.Composite](o) })
}

//export CeedOperatorIsAtPoints
func CeedOperatorIsAtPoints(op C.CeedOperator, is *C.bool) C.int {
	return query(op, func(o fem.Operator) { *is = isA[*fem.PointOperator](o) })
}

//export CeedOperatorIsImmutable
func CeedOperatorIsImmutable(op C.CeedOperator, is *C.bool) C.int {
	return query(op, func(o fem.Operator) { *is = !isA[*fem.Composite](o) && C.bool(term(o).IsImmutable()) })
}

//export CeedOperatorIsSetupDone
func CeedOperatorIsSetupDone(op C.CeedOperator, is *C.bool) C.int {
	return query(op, func(o fem.Operator) { *is = !isA[*fem.Composite](o) && C.bool(term(o).IsPrepared()) })
}

//export CeedOperatorGetNumElements
func CeedOperatorGetNumElements(op C.CeedOperator, n *C.CeedInt) C.int {
	return query(op, func(o fem.Operator) { put(n, term(o).NumElem()) })
}

//export CeedOperatorGetNumQuadraturePoints
func CeedOperatorGetNumQuadraturePoints(op C.CeedOperator, n *C.CeedInt) C.int {
	return query(op, func(o fem.Operator) { put(n, term(o).NumPoints()) })
}

//export CeedOperatorGetNumArgs
func CeedOperatorGetNumArgs(op C.CeedOperator, n *C.CeedInt) C.int {
	return query(op, func(o fem.Operator) { put(n, term(o).NumSetFields()) })
}

//export CeedOperatorGetFlopsEstimate
func CeedOperatorGetFlopsEstimate(op C.CeedOperator, flops *C.CeedSize) C.int {
	return query(op, func(o fem.Operator) { put(flops, refusal.Must(fem.Flops(o))) })
}

//export CeedOperatorCompositeIsSequential
func CeedOperatorCompositeIsSequential(op C.CeedOperator, is *C.bool) C.int {
	return query(op, func(o fem.Operator) { *is = C.bool(composite(o).Sequential) })
}

//export CeedOperatorCompositeGetNumSub
func CeedOperatorCompositeGetNumSub(op C.CeedOperator, n *C.CeedInt) C.int {
	return query(op, func(o fem.Operator) { put(n, len(composite(o).Parts())) })
}

//export CeedOperatorGetQFunction
func CeedOperatorGetQFunction(op C.CeedOperator, qf *C.CeedQFunction) C.int {
	return query(op, func(o fem.Operator) { share(qf, term(o).QFunction(), nil) })
}

//export CeedOperatorGetContext
func CeedOperatorGetContext(op C.CeedOperator, ctx *C.CeedQFunctionContext) C.int {
	return query(op, func(o fem.Operator) { share(ctx, term(o).QFunction().Context(), nil) })
}

//export CeedOperatorGetActiveVectorLengths
func CeedOperatorGetActiveVectorLengths(op C.CeedOperator, input, output *C.CeedSize) C.int {
	return call(op, func(o fem.Operator) error {
		in, out, err := o.ActiveLengths()
		put(input, in)
		put(output, out)
		return err
	})
}

//export CeedOperatorAtPointsSetPoints
func CeedOperatorAtPointsSetPoints(op C.CeedOperator, rstr C.CeedElemRestriction, coordinates C.CeedVector) C.int {
	return call(op, func(o fem.Operator) error {
		return atPoints(o).SetPoints(get[*fem.Restriction](rstr), vector(coordinates))
	})
}

//export CeedOperatorAtPointsGetPoints
func CeedOperatorAtPointsGetPoints(op C.CeedOperator, rstr *C.CeedElemRestriction, coordinates *C.CeedVector) C.int {
	return call(op, func(o fem.Operator) error {
		r, v, err := atPoints(o).Points()
		if err == nil {
			share(rstr, r, nil)
			share(coordinates, v, nil)
		}
		return err
	})
}

//export CeedOperatorCompositeAddSub
func CeedOperatorCompositeAddSub(op, part C.CeedOperator) C.int {
	return call(op, func(o fem.Operator) error { return composite(o).AddPart(get[fem.Operator](part)) })
}

//export CeedOperatorCompositeSetSequential
func CeedOperatorCompositeSetSequential(op C.CeedOperator, is C.bool) C.int {
	return query(op, func(o fem.Operator) { composite(o).Sequential = bool(is) })
}

func lendPart(_ fem.Counted, part fem.Operator) unsafe.Pointer {
	if part == nil {
		return nil
	}
	return bind(part).handle
}

//export CeedOperatorCompositeGetSubList
func CeedOperatorCompositeGetSubList(op C.CeedOperator, parts **C.CeedOperator) C.int {
	return query(op, func(o fem.Operator) { putAddress(parts, lendList(o, "parts", composite(o).Parts(), lendPart)) })
}

//export CeedOperatorCompositeGetSubByName
func CeedOperatorCompositeGetSubByName(op C.CeedOperator, name *C.cchar, part *C.CeedOperator) C.int {
	return query(op, func(o fem.Operator) { putAddress(part, lendPart(o, composite(o).Part(text(name)))) })
}
