package fem

import (
	"unsafe"

	"ceedgo/internal/memory"
)

// hostArrays are the arrays on libc's heap that one object frees together. What grows with the mesh, or is lent to the
// client, cannot be on Go's heap.
type hostArrays []unsafe.Pointer

// allocate returns n zeroed values.
func allocate[T any](arrays *hostArrays, n int) ([]T, error) {
	values, err := memory.Alloc[T](n)
	if err == nil {
		*arrays = append(*arrays, memory.Address(values))
	}
	return values, err
}

func (a *hostArrays) free() {
	for _, p := range *a {
		memory.Free(memory.Bytes(p, 0))
	}
	*a = nil
}
