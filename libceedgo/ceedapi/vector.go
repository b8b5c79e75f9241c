package ceedapi

/*
#include "api.h"

static inline int format_scalar(char *text, size_t size, const char *format, double x) {
  return snprintf(text, size, format ? format : "%g", x);
}
*/
import "C"

import (
	"io"
	"regexp"
	"unsafe"

	"ceedgo/internal/engine"
	"ceedgo/internal/fem"
	"ceedgo/internal/memory"
	"ceedgo/libceedgo/refusal"
)

func vector(h C.CeedVector) *fem.Vector { return get[*fem.Vector](h) }

// vectorOrNone gives nil for CEED_VECTOR_NONE, and for NULL, which libCEED lets through where it does not look.
func vectorOrNone(h C.CeedVector) *fem.Vector {
	if h == nil {
		return nil
	}
	return optional[*fem.Vector](h, C.CEED_VECTOR_NONE)
}

//export CeedVectorCreate
func CeedVectorCreate(ceed C.Ceed, length C.CeedSize, vec *C.CeedVector) C.int {
	return call(ceed, func(c *fem.Ceed) error { return created(vec)(c.NewVector(int(length))) })
}

//export CeedVectorGetLength
func CeedVectorGetLength(vec C.CeedVector, length *C.CeedSize) C.int {
	return getSize(vec, C.CEED_VECTOR_NONE, length, (*fem.Vector).Len)
}

//export CeedVectorGetState
func CeedVectorGetState(vec C.CeedVector, state *C.uint64_t) C.int {
	return query(vec, func(v *fem.Vector) { put(state, v.State()) })
}

//export CeedVectorHasValidArray
func CeedVectorHasValidArray(vec C.CeedVector, has *C.bool) C.int {
	return query(vec, func(v *fem.Vector) { *has = C.bool(v.IsValid()) })
}

//export CeedVectorHasBorrowedArrayOfType
func CeedVectorHasBorrowedArrayOfType(vec C.CeedVector, memType C.CeedMemType, has *C.bool) C.int {
	return query(vec, func(v *fem.Vector) { *has = C.bool(v.IsBorrowed(location(memType))) })
}

//export CeedVectorSetArray
func CeedVectorSetArray(vec C.CeedVector, memType C.CeedMemType, mode C.CeedCopyMode, array *C.CeedScalar) C.int {
	return call(vec, func(v *fem.Vector) error {
		return v.SetArray(location(memType), fem.CopyMode(mode), unsafe.Pointer(array))
	})
}

//export CeedVectorTakeArray
func CeedVectorTakeArray(vec C.CeedVector, memType C.CeedMemType, array **C.CeedScalar) C.int {
	return call(vec, func(v *fem.Vector) error { return opened(array)(v.Take(location(memType))) })
}

//export CeedVectorSyncArray
func CeedVectorSyncArray(vec C.CeedVector, memType C.CeedMemType) C.int {
	return call(vec, func(v *fem.Vector) error { return v.Sync(location(memType)) })
}

//export CeedVectorGetArray
func CeedVectorGetArray(vec C.CeedVector, memType C.CeedMemType, array **C.CeedScalar) C.int {
	return call(vec, func(v *fem.Vector) error { return opened(array)(v.Open(location(memType))) })
}

//export CeedVectorGetArrayWrite
func CeedVectorGetArrayWrite(vec C.CeedVector, memType C.CeedMemType, array **C.CeedScalar) C.int {
	return call(vec, func(v *fem.Vector) error { return opened(array)(v.OpenWrite(location(memType))) })
}

//export CeedVectorRestoreArray
func CeedVectorRestoreArray(vec C.CeedVector, array **C.CeedScalar) C.int {
	return call(vec, func(v *fem.Vector) error { return closed(array, v.Close()) })
}

//export CeedVectorGetArrayRead
func CeedVectorGetArrayRead(vec C.CeedVector, memType C.CeedMemType, array **C.cscalar) C.int {
	return call(vec, func(v *fem.Vector) error { return opened(array)(v.OpenRead(location(memType))) })
}

//export CeedVectorRestoreArrayRead
func CeedVectorRestoreArrayRead(vec C.CeedVector, array **C.cscalar) C.int {
	return call(vec, func(v *fem.Vector) error { return closed(array, v.CloseRead()) })
}

//export CeedVectorSetValue
func CeedVectorSetValue(vec C.CeedVector, value C.CeedScalar) C.int {
	return call(vec, func(v *fem.Vector) error { return v.SetValue(float64(value)) })
}

func span(start, stop, step C.CeedSize) fem.Span {
	return fem.Span{Start: int(start), Stop: int(stop), Step: int(step)}
}

//export CeedVectorSetValueStrided
func CeedVectorSetValueStrided(vec C.CeedVector, start, stop, step C.CeedSize, value C.CeedScalar) C.int {
	return call(vec, func(v *fem.Vector) error { return v.SetValueStrided(span(start, stop, step), float64(value)) })
}

//export CeedVectorCopy
func CeedVectorCopy(from, to C.CeedVector) C.int {
	return call(from, func(v *fem.Vector) error { return v.CopyTo(vector(to)) })
}

//export CeedVectorCopyStrided
func CeedVectorCopyStrided(from C.CeedVector, start, stop, step C.CeedSize, to C.CeedVector) C.int {
	return call(from, func(v *fem.Vector) error { return v.CopyStridedTo(vector(to), span(start, stop, step)) })
}

//export CeedVectorNorm
func CeedVectorNorm(vec C.CeedVector, kind C.CeedNormType, norm *C.CeedScalar) C.int {
	return query(vec, func(v *fem.Vector) { *norm = C.CeedScalar(refusal.Must(v.Norm(engine.NormKind(kind)))) })
}

//export CeedVectorScale
func CeedVectorScale(x C.CeedVector, alpha C.CeedScalar) C.int {
	return call(x, func(v *fem.Vector) error { return v.Scale(float64(alpha)) })
}

//export CeedVectorAXPY
func CeedVectorAXPY(y C.CeedVector, alpha C.CeedScalar, x C.CeedVector) C.int {
	return call(y, func(v *fem.Vector) error { return v.AXPBY(float64(alpha), 1, vector(x)) })
}

//export CeedVectorAXPBY
func CeedVectorAXPBY(y C.CeedVector, alpha, beta C.CeedScalar, x C.CeedVector) C.int {
	return call(y, func(v *fem.Vector) error { return v.AXPBY(float64(alpha), float64(beta), vector(x)) })
}

//export CeedVectorPointwiseMult
func CeedVectorPointwiseMult(w, x, y C.CeedVector) C.int {
	return call(w, func(v *fem.Vector) error { return v.Multiply(vector(x), vector(y)) })
}

//export CeedVectorReciprocal
func CeedVectorReciprocal(vec C.CeedVector) C.int { return call(vec, (*fem.Vector).Reciprocal) }

//export CeedVectorFilter
func CeedVectorFilter(x C.CeedVector, threshold C.CeedScalar) C.int {
	return call(x, func(v *fem.Vector) error { return v.Filter(float64(threshold)) })
}

// scalarFormat matches the printf formats that take one double, or none.
var scalarFormat = regexp.MustCompile(`^([^%]|%%)*(%[-+ #0']*\d{0,3}(\.\d{0,3})?l?[aAeEfFgG])?([^%]|%%)*$`)

func viewSpan(v *fem.Vector, s fem.Span, format *C.cchar, stream *C.FILE) error {
	if !scalarFormat.MatchString(text(format)) {
		return fem.Incompatible.Errorf("%q is not a printf format for one double", text(format))
	}
	buffer := make([]byte, len(text(format))+2048)
	return printTo(stream, func(w io.Writer) error {
		return v.ViewSpan(w, s, func(x float64) string {
			n := C.format_scalar((*C.char)(memory.Address(buffer)), C.size_t(len(buffer)), format, C.double(x))
			return string(buffer[:n])
		})
	})
}

//export CeedVectorView
func CeedVectorView(vec C.CeedVector, format *C.cchar, stream *C.FILE) C.int {
	return call(vec, func(v *fem.Vector) error { return viewSpan(v, fem.Span{Stop: v.Len(), Step: 1}, format, stream) })
}

//export CeedVectorViewRange
func CeedVectorViewRange(vec C.CeedVector, start, stop C.CeedSize, step C.CeedInt, format *C.cchar, stream *C.FILE,
) C.int {
	return call(vec, func(v *fem.Vector) error {
		return viewSpan(v, span(start, stop, C.CeedSize(step)), format, stream)
	})
}
