package memory

import "unsafe"

// An Arena is arrays on libc's heap that are freed together. The zero value has none.
type Arena []unsafe.Pointer

// AllocIn is Alloc for an array that lasts until the arena is freed.
func AllocIn[T any](arena *Arena, n int) ([]T, error) {
	values, err := Alloc[T](n)
	if err == nil {
		*arena = append(*arena, Address(values))
	}
	return values, err
}

// Free leaves the arena empty.
func (a *Arena) Free() {
	for _, p := range *a {
		Free(Bytes(p, 0))
	}
	*a = nil
}
