package ceedapi

// #include "api.h"
import "C"

import (
	"unsafe"

	"ceedgo/internal/fem"
	"ceedgo/libceedgo/refusal"
)

// What every kind of object does alike: references, its Ceed, and views.

func reference[T fem.Counted, H handle](h H) C.int {
	return query(h, func(object T) { give[H](nil, fem.Retain(object)) })
}

// drop destroys the client's reference, if the handle is one.
func drop[T fem.Counted, H handle](h H) error {
	if h == nil || standInName(h) != "" {
		return nil
	}
	object := get[T](h)
	if err := fem.CanRelease(object); err != nil {
		refusal.Raise(err)
	}
	takeBack(object)
	return fem.Release(object)
}

func destroy[T fem.Counted, H handle](h *H) C.int {
	return run(func() error {
		err := drop[T](*h)
		putAddress(h, nil)
		return err
	})
}

func referenceCopy[T fem.Counted, H handle](h H, out *H) C.int {
	return run(func() error {
		if h == *out && h != nil && standInName(h) == "" {
			get[T](h)
			return nil
		}
		if standInName(h) != "" {
			err := drop[T](*out)
			putAddress(out, unsafe.Pointer(h))
			return err
		}
		// The old object may hold the only other reference to the new one.
		object := fem.Retain(get[T](h))
		defer func() { _ = fem.Release(object) }()
		err := drop[T](*out)
		give(out, fem.Retain(object))
		return err
	})
}

func getCeed[T fem.Counted, H handle](h H, ceed *C.Ceed) C.int {
	return query(h, func(object T) { share(ceed, object.Base().Ceed(), nil) })
}

func returnCeed[T fem.Counted, H handle](h H) (ceed C.Ceed) {
	query(h, func(object T) { ceed = C.Ceed(bind(object.Base().Ceed()).handle) })
	return ceed
}

func setTabs[T fem.Counted, H handle](h H, tabs C.CeedInt) C.int {
	return call(h, func(object T) error { return object.Base().SetTabs(int(tabs)) })
}

func getTabs[T fem.Counted, H handle](h H, tabs *C.CeedInt) C.int {
	return query(h, func(object T) { put(tabs, object.Base().Tabs()) })
}

func view[T fem.Counted, H handle](h H, stream *C.FILE) C.int {
	return call(h, func(object T) error { return printTo(stream, object.View) })
}

// getSize gives zero for the stand-in for no object, so that a client may measure every field of an operator.
func getSize[T fem.Counted, H handle, N integer](h, none H, size *N, of func(T) int) C.int {
	if h == none {
		*size = 0
		return C.CEED_ERROR_SUCCESS
	}
	return query(h, func(object T) { put(size, of(object)) })
}
