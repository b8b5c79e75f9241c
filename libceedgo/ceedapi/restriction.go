package ceedapi

// #include "api.h"
import "C"

import (
	"ceedgo/internal/fem"
	"ceedgo/libceedgo/refusal"
)

//export CeedElemRestrictionApply
func CeedElemRestrictionApply(rstr C.CeedElemRestriction, mode C.CeedTransposeMode, u, v C.CeedVector, _ *C.CeedRequest,
) C.int {
	return call(rstr, func(r *fem.Restriction) error { return r.Apply(isTranspose(mode), vector(u), vector(v)) })
}

//export CeedElemRestrictionApplyBlock
func CeedElemRestrictionApplyBlock(rstr C.CeedElemRestriction, block C.CeedInt, mode C.CeedTransposeMode,
	u, v C.CeedVector, _ *C.CeedRequest,
) C.int {
	return call(rstr, func(r *fem.Restriction) error {
		return r.ApplyBlock(int(block), isTranspose(mode), vector(u), vector(v))
	})
}

//export CeedElemRestrictionApplyAtPointsInElement
func CeedElemRestrictionApplyAtPointsInElement(rstr C.CeedElemRestriction, elem C.CeedInt, mode C.CeedTransposeMode,
	u, v C.CeedVector, _ *C.CeedRequest,
) C.int {
	return call(rstr, func(r *fem.Restriction) error {
		return r.ApplyInElement(int(elem), isTranspose(mode), vector(u), vector(v))
	})
}

//export CeedElemRestrictionGetMultiplicity
func CeedElemRestrictionGetMultiplicity(rstr C.CeedElemRestriction, counts C.CeedVector) C.int {
	return call(rstr, func(r *fem.Restriction) error { return r.Multiplicity(vector(counts)) })
}

//export CeedElemRestrictionGetType
func CeedElemRestrictionGetType(rstr C.CeedElemRestriction, t *C.CeedRestrictionType) C.int {
	return query(rstr, func(r *fem.Restriction) { put(t, r.Spec().Type) })
}

//export CeedElemRestrictionIsStrided
func CeedElemRestrictionIsStrided(rstr C.CeedElemRestriction, is *C.bool) C.int {
	return query(rstr, func(r *fem.Restriction) { *is = C.bool(r.Spec().Type == fem.Strided) })
}

//export CeedElemRestrictionIsAtPoints
func CeedElemRestrictionIsAtPoints(rstr C.CeedElemRestriction, is *C.bool) C.int {
	return query(rstr, func(r *fem.Restriction) { *is = C.bool(r.Spec().Type == fem.AtPoints) })
}

//export CeedElemRestrictionHasBackendStrides
func CeedElemRestrictionHasBackendStrides(rstr C.CeedElemRestriction, has *C.bool) C.int {
	return query(rstr, func(r *fem.Restriction) { *has = C.bool(r.HasBackendStrides()) })
}

//export CeedElemRestrictionGetNumElements
func CeedElemRestrictionGetNumElements(rstr C.CeedElemRestriction, n *C.CeedInt) C.int {
	return getSize(rstr, C.CEED_ELEMRESTRICTION_NONE, n, func(r *fem.Restriction) int { return r.Spec().NumElem })
}

//export CeedElemRestrictionGetElementSize
func CeedElemRestrictionGetElementSize(rstr C.CeedElemRestriction, n *C.CeedInt) C.int {
	return getSize(rstr, C.CEED_ELEMRESTRICTION_NONE, n, func(r *fem.Restriction) int { return r.Spec().ElemSize })
}

//export CeedElemRestrictionGetNumComponents
func CeedElemRestrictionGetNumComponents(rstr C.CeedElemRestriction, n *C.CeedInt) C.int {
	return getSize(rstr, C.CEED_ELEMRESTRICTION_NONE, n, func(r *fem.Restriction) int { return r.Spec().NumComp })
}

//export CeedElemRestrictionGetCompStride
func CeedElemRestrictionGetCompStride(rstr C.CeedElemRestriction, stride *C.CeedInt) C.int {
	return getSize(rstr, C.CEED_ELEMRESTRICTION_NONE, stride, func(r *fem.Restriction) int {
		return r.Spec().CompStride
	})
}

//export CeedElemRestrictionGetLVectorSize
func CeedElemRestrictionGetLVectorSize(rstr C.CeedElemRestriction, n *C.CeedSize) C.int {
	return getSize(rstr, C.CEED_ELEMRESTRICTION_NONE, n, func(r *fem.Restriction) int { return r.Spec().LSize })
}

//export CeedElemRestrictionGetEVectorSize
func CeedElemRestrictionGetEVectorSize(rstr C.CeedElemRestriction, n *C.CeedSize) C.int {
	return getSize(rstr, C.CEED_ELEMRESTRICTION_NONE, n, (*fem.Restriction).ESize)
}

//export CeedElemRestrictionGetNumBlocks
func CeedElemRestrictionGetNumBlocks(rstr C.CeedElemRestriction, n *C.CeedInt) C.int {
	return getSize(rstr, C.CEED_ELEMRESTRICTION_NONE, n, (*fem.Restriction).NumBlocks)
}

//export CeedElemRestrictionGetBlockSize
func CeedElemRestrictionGetBlockSize(rstr C.CeedElemRestriction, n *C.CeedInt) C.int {
	return getSize(rstr, C.CEED_ELEMRESTRICTION_NONE, n, func(r *fem.Restriction) int { return r.Spec().BlockSize })
}

//export CeedElemRestrictionGetStrides
func CeedElemRestrictionGetStrides(rstr C.CeedElemRestriction, strides *C.CeedInt) C.int {
	return query(rstr, func(r *fem.Restriction) {
		refusal.Must(r.LLayout())
		putStrides(strides, r.Spec().Strides)
	})
}

//export CeedElemRestrictionGetLLayout
func CeedElemRestrictionGetLLayout(rstr C.CeedElemRestriction, layout *C.CeedInt) C.int {
	return query(rstr, func(r *fem.Restriction) { putStrides(layout, refusal.Must(r.LLayout())) })
}

//export CeedElemRestrictionGetELayout
func CeedElemRestrictionGetELayout(rstr C.CeedElemRestriction, layout *C.CeedInt) C.int {
	return query(rstr, func(r *fem.Restriction) { putStrides(layout, r.ELayout()) })
}

//export CeedElemRestrictionGetFlopsEstimate
func CeedElemRestrictionGetFlopsEstimate(rstr C.CeedElemRestriction, mode C.CeedTransposeMode, flops *C.CeedSize,
) C.int {
	return query(rstr, func(r *fem.Restriction) { put(flops, r.Flops(isTranspose(mode))) })
}

//export CeedElemRestrictionGetOffsets
func CeedElemRestrictionGetOffsets(rstr C.CeedElemRestriction, memType C.CeedMemType, table **C.cint) C.int {
	return call(rstr, func(r *fem.Restriction) error {
		return opened(table)(r.OpenTable(fem.Offsets, location(memType)))
	})
}

//export CeedElemRestrictionRestoreOffsets
func CeedElemRestrictionRestoreOffsets(rstr C.CeedElemRestriction, table **C.cint) C.int {
	return call(rstr, func(r *fem.Restriction) error { return closed(table, r.CloseTable()) })
}

//export CeedElemRestrictionGetOrientations
func CeedElemRestrictionGetOrientations(rstr C.CeedElemRestriction, memType C.CeedMemType, table **C.cbool) C.int {
	return call(rstr, func(r *fem.Restriction) error {
		return opened(table)(r.OpenTable(fem.Orients, location(memType)))
	})
}

//export CeedElemRestrictionRestoreOrientations
func CeedElemRestrictionRestoreOrientations(rstr C.CeedElemRestriction, table **C.cbool) C.int {
	return call(rstr, func(r *fem.Restriction) error { return closed(table, r.CloseTable()) })
}

//export CeedElemRestrictionGetCurlOrientations
func CeedElemRestrictionGetCurlOrientations(rstr C.CeedElemRestriction, memType C.CeedMemType, table **C.cint8) C.int {
	return call(rstr, func(r *fem.Restriction) error {
		return opened(table)(r.OpenTable(fem.CurlOrients, location(memType)))
	})
}

//export CeedElemRestrictionRestoreCurlOrientations
func CeedElemRestrictionRestoreCurlOrientations(rstr C.CeedElemRestriction, table **C.cint8) C.int {
	return call(rstr, func(r *fem.Restriction) error { return closed(table, r.CloseTable()) })
}

//export CeedElemRestrictionGetNumPoints
func CeedElemRestrictionGetNumPoints(rstr C.CeedElemRestriction, n *C.CeedInt) C.int {
	return call(rstr, func(r *fem.Restriction) error {
		_, _, err := r.PointCounts()
		put(n, r.Spec().NumPoints)
		return err
	})
}

//export CeedElemRestrictionGetMinMaxPointsInElement
func CeedElemRestrictionGetMinMaxPointsInElement(rstr C.CeedElemRestriction, fewest, most *C.CeedInt) C.int {
	return call(rstr, func(r *fem.Restriction) error {
		low, high, err := r.PointCounts()
		put(fewest, low)
		put(most, high)
		return err
	})
}

//export CeedElemRestrictionGetMinPointsInElement
func CeedElemRestrictionGetMinPointsInElement(rstr C.CeedElemRestriction, fewest *C.CeedInt) C.int {
	return CeedElemRestrictionGetMinMaxPointsInElement(rstr, fewest, nil)
}

//export CeedElemRestrictionGetMaxPointsInElement
func CeedElemRestrictionGetMaxPointsInElement(rstr C.CeedElemRestriction, most *C.CeedInt) C.int {
	return CeedElemRestrictionGetMinMaxPointsInElement(rstr, nil, most)
}

//export CeedElemRestrictionGetNumPointsInElement
func CeedElemRestrictionGetNumPointsInElement(rstr C.CeedElemRestriction, elem C.CeedInt, n *C.CeedInt) C.int {
	return call(rstr, func(r *fem.Restriction) error {
		count, _, err := r.PointsIn(int(elem))
		put(n, count)
		return err
	})
}

//export CeedElemRestrictionGetAtPointsElementOffset
func CeedElemRestrictionGetAtPointsElementOffset(rstr C.CeedElemRestriction, elem C.CeedInt, offset *C.CeedSize) C.int {
	return call(rstr, func(r *fem.Restriction) error {
		_, start, err := r.PointsIn(int(elem))
		put(offset, start)
		return err
	})
}

//export CeedElemRestrictionAtPointsAreCompatible
func CeedElemRestrictionAtPointsAreCompatible(a, b C.CeedElemRestriction, are *C.bool) C.int {
	return query(a, func(r *fem.Restriction) { *are = C.bool(refusal.Must(r.HasSamePoints(get[*fem.Restriction](b)))) })
}
