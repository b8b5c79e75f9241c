package ceedapi

// #include "api.h"
import "C"

import (
	"bufio"
	"cmp"
	"io"
	"unsafe"

	"ceedgo/internal/fem"
	"ceedgo/internal/memory"
	"ceedgo/internal/plan"
)

type integer interface {
	~int | ~int32 | ~int64 | ~uint32 | ~uint64
}

// put stores a result, unless the client passed NULL for it.
func put[T, V integer](out *T, value V) {
	if out == nil {
		return
	}
	if V(T(value)) != value {
		refuse(fem.Dimension, "The result, %d, does not fit in %d bytes", value, unsafe.Sizeof(*out))
	}
	*out = T(value)
}

// putAddress stores a pointer, unless the client passed NULL for it. It stores an integer, since Go's write barrier
// would look at the old value, which may be garbage.
func putAddress[P any](out *P, address unsafe.Pointer) {
	if out != nil {
		*(*uintptr)(unsafe.Pointer(out)) = uintptr(address)
	}
}

// opened stores the address that an access gave.
func opened[P any](out *P) func(unsafe.Pointer, error) error {
	return func(address unsafe.Pointer, err error) error {
		if err == nil {
			putAddress(out, address)
		}
		return err
	}
}

// closed clears the client's pointer once its access has ended.
func closed[P any](out *P, err error) error { return opened(out)(nil, err) }

// slot is the client's pointer behind a void * that is really its address.
func slot(address unsafe.Pointer) *unsafe.Pointer { return (*unsafe.Pointer)(address) }

func putStrides(out *C.CeedInt, s plan.Strides) {
	for i, stride := range [...]int{s.Node, s.Comp, s.Elem} {
		put(&unsafe.Slice(out, 3)[i], stride)
	}
}

// scalars views n of the client's values, or none if the pointer is NULL.
func scalars(values *C.CeedScalar, n int) []float64 {
	if values == nil {
		return nil
	}
	return unsafe.Slice((*float64)(unsafe.Pointer(values)), n)
}

func text(s *C.cchar) string { return C.GoString(s) }

func location(t C.CeedMemType) memory.Location { return memory.Location(t) }

func isTranspose(mode C.CeedTransposeMode) bool {
	if mode > C.CEED_TRANSPOSE {
		refuse(fem.Incompatible, "%d is not a CeedTransposeMode", mode)
	}
	return mode == C.CEED_TRANSPOSE
}

type file struct{ stream *C.FILE }

func (f file) Write(bytes []byte) (int, error) {
	n, err := C.fwrite(memory.Address(bytes), 1, C.size_t(len(bytes)), f.stream)
	if int(n) == len(bytes) {
		return len(bytes), nil
	}
	return int(n), fem.Minor.Errorf("Cannot write to the stream: %w", cmp.Or(err, io.ErrShortWrite))
}

// printTo runs a view on the client's stream.
func printTo(stream *C.FILE, view func(io.Writer) error) error {
	w := bufio.NewWriter(file{stream})
	return cmp.Or(view(w), w.Flush())
}
