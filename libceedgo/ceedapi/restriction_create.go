package ceedapi

// #include "api.h"
import "C"

import (
	"unsafe"

	"ceedgo/internal/fem"
	"ceedgo/internal/plan"
	"ceedgo/libceedgo/refusal"
)

// tables are a restriction's arrays, as the client hands them over.
type tables struct {
	memType     C.CeedMemType
	mode        C.CeedCopyMode
	offsets     *C.cint
	orients     *C.cbool
	curlOrients *C.cint8
}

func createRestriction(ceed C.Ceed, spec fem.RestrictionSpec, t tables, rstr *C.CeedElemRestriction) C.int {
	spec.At, spec.Mode = location(t.memType), fem.CopyMode(t.mode)
	spec.Tables = [...]unsafe.Pointer{unsafe.Pointer(t.offsets), unsafe.Pointer(t.orients),
		unsafe.Pointer(t.curlOrients)}
	return call(ceed, func(c *fem.Ceed) error { return created(rstr)(c.NewRestriction(spec)) })
}

func shape(t fem.RestrictionType, numElem, elemSize, blockSize, numComp, compStride C.CeedInt, lSize C.CeedSize,
) fem.RestrictionSpec {
	return fem.RestrictionSpec{
		Type: t, NumElem: int(numElem), ElemSize: int(elemSize), BlockSize: int(blockSize),
		NumComp: int(numComp), CompStride: int(compStride), LSize: int(lSize),
	}
}

//export CeedElemRestrictionCreate
func CeedElemRestrictionCreate(ceed C.Ceed, numElem, elemSize, numComp, compStride C.CeedInt, lSize C.CeedSize,
	memType C.CeedMemType, mode C.CeedCopyMode, offsets *C.cint, rstr *C.CeedElemRestriction,
) C.int {
	spec := shape(fem.Standard, numElem, elemSize, 1, numComp, compStride, lSize)
	return createRestriction(ceed, spec, tables{memType, mode, offsets, nil, nil}, rstr)
}

//export CeedElemRestrictionCreateOriented
func CeedElemRestrictionCreateOriented(ceed C.Ceed, numElem, elemSize, numComp, compStride C.CeedInt, lSize C.CeedSize,
	memType C.CeedMemType, mode C.CeedCopyMode, offsets *C.cint, orients *C.cbool, rstr *C.CeedElemRestriction,
) C.int {
	spec := shape(fem.Oriented, numElem, elemSize, 1, numComp, compStride, lSize)
	return createRestriction(ceed, spec, tables{memType, mode, offsets, orients, nil}, rstr)
}

//export CeedElemRestrictionCreateCurlOriented
func CeedElemRestrictionCreateCurlOriented(ceed C.Ceed, numElem, elemSize, numComp, compStride C.CeedInt,
	lSize C.CeedSize,
	memType C.CeedMemType, mode C.CeedCopyMode, offsets *C.cint, curlOrients *C.cint8, rstr *C.CeedElemRestriction,
) C.int {
	spec := shape(fem.CurlOriented, numElem, elemSize, 1, numComp, compStride, lSize)
	return createRestriction(ceed, spec, tables{memType, mode, offsets, nil, curlOrients}, rstr)
}

//export CeedElemRestrictionCreateBlocked
func CeedElemRestrictionCreateBlocked(ceed C.Ceed, numElem, elemSize, blockSize, numComp, compStride C.CeedInt,
	lSize C.CeedSize, memType C.CeedMemType, mode C.CeedCopyMode, offsets *C.cint, rstr *C.CeedElemRestriction,
) C.int {
	spec := shape(fem.Standard, numElem, elemSize, blockSize, numComp, compStride, lSize)
	return createRestriction(ceed, spec, tables{memType, mode, offsets, nil, nil}, rstr)
}

//export CeedElemRestrictionCreateBlockedOriented
func CeedElemRestrictionCreateBlockedOriented(ceed C.Ceed, numElem, elemSize, blockSize, numComp, compStride C.CeedInt,
	lSize C.CeedSize,
	memType C.CeedMemType, mode C.CeedCopyMode, offsets *C.cint, orients *C.cbool, rstr *C.CeedElemRestriction,
) C.int {
	spec := shape(fem.Oriented, numElem, elemSize, blockSize, numComp, compStride, lSize)
	return createRestriction(ceed, spec, tables{memType, mode, offsets, orients, nil}, rstr)
}

//export CeedElemRestrictionCreateBlockedCurlOriented
func CeedElemRestrictionCreateBlockedCurlOriented(ceed C.Ceed,
	numElem, elemSize, blockSize, numComp, compStride C.CeedInt, lSize C.CeedSize,
	memType C.CeedMemType, mode C.CeedCopyMode, offsets *C.cint, curlOrients *C.cint8, rstr *C.CeedElemRestriction,
) C.int {
	spec := shape(fem.CurlOriented, numElem, elemSize, blockSize, numComp, compStride, lSize)
	return createRestriction(ceed, spec, tables{memType, mode, offsets, nil, curlOrients}, rstr)
}

//export CeedElemRestrictionCreateStrided
func CeedElemRestrictionCreateStrided(ceed C.Ceed, numElem, elemSize, numComp C.CeedInt, lSize C.CeedSize,
	strides *C.cint, rstr *C.CeedElemRestriction,
) C.int {
	return CeedElemRestrictionCreateBlockedStrided(ceed, numElem, elemSize, 1, numComp, lSize, strides, rstr)
}

//export CeedElemRestrictionCreateBlockedStrided
func CeedElemRestrictionCreateBlockedStrided(ceed C.Ceed, numElem, elemSize, blockSize, numComp C.CeedInt,
	lSize C.CeedSize, strides *C.cint, rstr *C.CeedElemRestriction,
) C.int {
	spec, s := shape(fem.Strided, numElem, elemSize, blockSize, numComp, 0, lSize), unsafe.Slice(strides, 3)
	spec.Strides = plan.Strides{Node: int(s[0]), Comp: int(s[1]), Elem: int(s[2])}
	return createRestriction(ceed, spec, tables{}, rstr)
}

//export CeedElemRestrictionCreateAtPoints
func CeedElemRestrictionCreateAtPoints(ceed C.Ceed, numElem, numPoints, numComp C.CeedInt, lSize C.CeedSize,
	memType C.CeedMemType, mode C.CeedCopyMode, offsets *C.cint, rstr *C.CeedElemRestriction,
) C.int {
	spec := shape(fem.AtPoints, numElem, 0, 1, numComp, 1, lSize)
	spec.NumPoints = int(numPoints)
	return createRestriction(ceed, spec, tables{memType, mode, offsets, nil, nil}, rstr)
}

//export CeedElemRestrictionCreateUnsignedCopy
func CeedElemRestrictionCreateUnsignedCopy(rstr C.CeedElemRestriction, unsignedCopy *C.CeedElemRestriction) C.int {
	return call(rstr, func(r *fem.Restriction) error { return created(unsignedCopy)(r.Unsigned()) })
}

//export CeedElemRestrictionCreateUnorientedCopy
func CeedElemRestrictionCreateUnorientedCopy(rstr C.CeedElemRestriction, unoriented *C.CeedElemRestriction) C.int {
	return call(rstr, func(r *fem.Restriction) error { return created(unoriented)(r.Unoriented()) })
}

//export CeedElemRestrictionCreateVector
func CeedElemRestrictionCreateVector(rstr C.CeedElemRestriction, lVector, eVector *C.CeedVector) C.int {
	return query(rstr, func(r *fem.Restriction) {
		if lVector != nil {
			give(lVector, refusal.Must(r.Ceed().NewVector(r.Spec().LSize)))
		}
		if eVector != nil {
			give(eVector, refusal.Must(r.Ceed().NewVector(r.ESize())))
		}
	})
}
