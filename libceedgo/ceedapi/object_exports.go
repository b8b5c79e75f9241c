package ceedapi

// #include "api.h"
import "C"

import (
	"ceedgo/internal/fem"
)

//export CeedObjectDestroy
func CeedObjectDestroy(h *C.CeedObject) C.int { return destroy[fem.Counted](h) }

//export CeedObjectGetCeed
func CeedObjectGetCeed(h C.CeedObject, ceed *C.Ceed) C.int { return getCeed[fem.Counted](h, ceed) }

//export CeedObjectReturnCeed
func CeedObjectReturnCeed(h C.CeedObject) C.Ceed { return returnCeed[fem.Counted](h) }

//export CeedObjectSetNumViewTabs
func CeedObjectSetNumViewTabs(h C.CeedObject, tabs C.CeedInt) C.int {
	return setTabs[fem.Counted](h, tabs)
}

//export CeedObjectGetNumViewTabs
func CeedObjectGetNumViewTabs(h C.CeedObject, tabs *C.CeedInt) C.int {
	return getTabs[fem.Counted](h, tabs)
}

//export CeedObjectView
func CeedObjectView(h C.CeedObject, stream *C.FILE) C.int { return view[fem.Counted](h, stream) }

//export CeedReference
func CeedReference(h C.Ceed) C.int { return reference[*fem.Ceed](h) }

//export CeedReferenceCopy
func CeedReferenceCopy(h C.Ceed, out *C.Ceed) C.int { return referenceCopy[*fem.Ceed](h, out) }

//export CeedDestroy
func CeedDestroy(h *C.Ceed) C.int { return destroy[*fem.Ceed](h) }

//export CeedSetNumViewTabs
func CeedSetNumViewTabs(h C.Ceed, tabs C.CeedInt) C.int { return setTabs[*fem.Ceed](h, tabs) }

//export CeedGetNumViewTabs
func CeedGetNumViewTabs(h C.Ceed, tabs *C.CeedInt) C.int { return getTabs[*fem.Ceed](h, tabs) }

//export CeedView
func CeedView(h C.Ceed, stream *C.FILE) C.int { return view[*fem.Ceed](h, stream) }

//export CeedVectorReference
func CeedVectorReference(h C.CeedVector) C.int { return reference[*fem.Vector](h) }

//export CeedVectorReferenceCopy
func CeedVectorReferenceCopy(h C.CeedVector, out *C.CeedVector) C.int {
	return referenceCopy[*fem.Vector](h, out)
}

//export CeedVectorDestroy
func CeedVectorDestroy(h *C.CeedVector) C.int { return destroy[*fem.Vector](h) }

//export CeedVectorGetCeed
func CeedVectorGetCeed(h C.CeedVector, ceed *C.Ceed) C.int { return getCeed[*fem.Vector](h, ceed) }

//export CeedVectorReturnCeed
func CeedVectorReturnCeed(h C.CeedVector) C.Ceed { return returnCeed[*fem.Vector](h) }

//export CeedVectorSetNumViewTabs
func CeedVectorSetNumViewTabs(h C.CeedVector, tabs C.CeedInt) C.int {
	return setTabs[*fem.Vector](h, tabs)
}

//export CeedVectorGetNumViewTabs
func CeedVectorGetNumViewTabs(h C.CeedVector, tabs *C.CeedInt) C.int {
	return getTabs[*fem.Vector](h, tabs)
}

//export CeedElemRestrictionReference
func CeedElemRestrictionReference(h C.CeedElemRestriction) C.int {
	return reference[*fem.Restriction](h)
}

//export CeedElemRestrictionReferenceCopy
func CeedElemRestrictionReferenceCopy(h C.CeedElemRestriction, out *C.CeedElemRestriction) C.int {
	return referenceCopy[*fem.Restriction](h, out)
}

//export CeedElemRestrictionDestroy
func CeedElemRestrictionDestroy(h *C.CeedElemRestriction) C.int { return destroy[*fem.Restriction](h) }

//export CeedElemRestrictionGetCeed
func CeedElemRestrictionGetCeed(h C.CeedElemRestriction, ceed *C.Ceed) C.int {
	return getCeed[*fem.Restriction](h, ceed)
}

//export CeedElemRestrictionReturnCeed
func CeedElemRestrictionReturnCeed(h C.CeedElemRestriction) C.Ceed {
	return returnCeed[*fem.Restriction](h)
}

//export CeedElemRestrictionSetNumViewTabs
func CeedElemRestrictionSetNumViewTabs(h C.CeedElemRestriction, tabs C.CeedInt) C.int {
	return setTabs[*fem.Restriction](h, tabs)
}

//export CeedElemRestrictionGetNumViewTabs
func CeedElemRestrictionGetNumViewTabs(h C.CeedElemRestriction, tabs *C.CeedInt) C.int {
	return getTabs[*fem.Restriction](h, tabs)
}

//export CeedElemRestrictionView
func CeedElemRestrictionView(h C.CeedElemRestriction, stream *C.FILE) C.int {
	return view[*fem.Restriction](h, stream)
}

//export CeedBasisReference
func CeedBasisReference(h C.CeedBasis) C.int { return reference[*fem.Basis](h) }

//export CeedBasisReferenceCopy
func CeedBasisReferenceCopy(h C.CeedBasis, out *C.CeedBasis) C.int {
	return referenceCopy[*fem.Basis](h, out)
}

//export CeedBasisDestroy
func CeedBasisDestroy(h *C.CeedBasis) C.int { return destroy[*fem.Basis](h) }

//export CeedBasisGetCeed
func CeedBasisGetCeed(h C.CeedBasis, ceed *C.Ceed) C.int { return getCeed[*fem.Basis](h, ceed) }

//export CeedBasisReturnCeed
func CeedBasisReturnCeed(h C.CeedBasis) C.Ceed { return returnCeed[*fem.Basis](h) }

//export CeedBasisSetNumViewTabs
func CeedBasisSetNumViewTabs(h C.CeedBasis, tabs C.CeedInt) C.int {
	return setTabs[*fem.Basis](h, tabs)
}

//export CeedBasisGetNumViewTabs
func CeedBasisGetNumViewTabs(h C.CeedBasis, tabs *C.CeedInt) C.int {
	return getTabs[*fem.Basis](h, tabs)
}

//export CeedBasisView
func CeedBasisView(h C.CeedBasis, stream *C.FILE) C.int { return view[*fem.Basis](h, stream) }

//export CeedQFunctionReference
func CeedQFunctionReference(h C.CeedQFunction) C.int { return reference[*fem.QFunction](h) }

//export CeedQFunctionReferenceCopy
func CeedQFunctionReferenceCopy(h C.CeedQFunction, out *C.CeedQFunction) C.int {
	return referenceCopy[*fem.QFunction](h, out)
}

//export CeedQFunctionDestroy
func CeedQFunctionDestroy(h *C.CeedQFunction) C.int { return destroy[*fem.QFunction](h) }

//export CeedQFunctionGetCeed
func CeedQFunctionGetCeed(h C.CeedQFunction, ceed *C.Ceed) C.int {
	return getCeed[*fem.QFunction](h, ceed)
}

//export CeedQFunctionReturnCeed
func CeedQFunctionReturnCeed(h C.CeedQFunction) C.Ceed { return returnCeed[*fem.QFunction](h) }

//export CeedQFunctionSetNumViewTabs
func CeedQFunctionSetNumViewTabs(h C.CeedQFunction, tabs C.CeedInt) C.int {
	return setTabs[*fem.QFunction](h, tabs)
}

//export CeedQFunctionGetNumViewTabs
func CeedQFunctionGetNumViewTabs(h C.CeedQFunction, tabs *C.CeedInt) C.int {
	return getTabs[*fem.QFunction](h, tabs)
}

//export CeedQFunctionView
func CeedQFunctionView(h C.CeedQFunction, stream *C.FILE) C.int {
	return view[*fem.QFunction](h, stream)
}

//export CeedQFunctionContextReference
func CeedQFunctionContextReference(h C.CeedQFunctionContext) C.int { return reference[*fem.Context](h) }

//export CeedQFunctionContextReferenceCopy
func CeedQFunctionContextReferenceCopy(h C.CeedQFunctionContext, out *C.CeedQFunctionContext) C.int {
	return referenceCopy[*fem.Context](h, out)
}

//export CeedQFunctionContextDestroy
func CeedQFunctionContextDestroy(h *C.CeedQFunctionContext) C.int { return destroy[*fem.Context](h) }

//export CeedQFunctionContextGetCeed
func CeedQFunctionContextGetCeed(h C.CeedQFunctionContext, ceed *C.Ceed) C.int {
	return getCeed[*fem.Context](h, ceed)
}

//export CeedQFunctionContextReturnCeed
func CeedQFunctionContextReturnCeed(h C.CeedQFunctionContext) C.Ceed {
	return returnCeed[*fem.Context](h)
}

//export CeedQFunctionContextSetNumViewTabs
func CeedQFunctionContextSetNumViewTabs(h C.CeedQFunctionContext, tabs C.CeedInt) C.int {
	return setTabs[*fem.Context](h, tabs)
}

//export CeedQFunctionContextGetNumViewTabs
func CeedQFunctionContextGetNumViewTabs(h C.CeedQFunctionContext, tabs *C.CeedInt) C.int {
	return getTabs[*fem.Context](h, tabs)
}

//export CeedQFunctionContextView
func CeedQFunctionContextView(h C.CeedQFunctionContext, stream *C.FILE) C.int {
	return view[*fem.Context](h, stream)
}

//export CeedOperatorReference
func CeedOperatorReference(h C.CeedOperator) C.int { return reference[fem.Operator](h) }

//export CeedOperatorReferenceCopy
func CeedOperatorReferenceCopy(h C.CeedOperator, out *C.CeedOperator) C.int {
	return referenceCopy[fem.Operator](h, out)
}

//export CeedOperatorDestroy
func CeedOperatorDestroy(h *C.CeedOperator) C.int { return destroy[fem.Operator](h) }

//export CeedOperatorGetCeed
func CeedOperatorGetCeed(h C.CeedOperator, ceed *C.Ceed) C.int {
	return getCeed[fem.Operator](h, ceed)
}

//export CeedOperatorReturnCeed
func CeedOperatorReturnCeed(h C.CeedOperator) C.Ceed { return returnCeed[fem.Operator](h) }

//export CeedOperatorSetNumViewTabs
func CeedOperatorSetNumViewTabs(h C.CeedOperator, tabs C.CeedInt) C.int {
	return setTabs[fem.Operator](h, tabs)
}

//export CeedOperatorGetNumViewTabs
func CeedOperatorGetNumViewTabs(h C.CeedOperator, tabs *C.CeedInt) C.int {
	return getTabs[fem.Operator](h, tabs)
}

//export CeedOperatorView
func CeedOperatorView(h C.CeedOperator, stream *C.FILE) C.int { return view[fem.Operator](h, stream) }
