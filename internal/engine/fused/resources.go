package fused

import (
	"errors"
	"sync"
	"unsafe"

	"ceedgo/internal/device"
	"ceedgo/internal/engine"
	"ceedgo/internal/engine/fused/kernelgen"
	"ceedgo/internal/memory"
	"ceedgo/internal/plan"
	"ceedgo/internal/trace"
)

// resources is what an operator holds on the device.
type resources struct {
	engine.Resources
	engine *deviceEngine
}

func (e *deviceEngine) newResources() resources { return resources{engine.Resources{Engine: e}, e} }

func (r *resources) alloc(bytes int) unsafe.Pointer { return r.Scratch(ceilDiv(bytes, 8)).Data }

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(memory.Address(values)), len(values)*int(unsafe.Sizeof(*new(T))))
}

// upload returns a copy of the bytes on the device.
func (r *resources) upload(bytes []byte) unsafe.Pointer {
	p := r.alloc(len(bytes))
	if r.Err == nil {
		r.Err = copyToDevice(r.engine.queue.Stream, p, bytes)
	}
	return p
}

// copyToDevice goes through a buffer, since the bytes may be on the Go heap.
func copyToDevice(stream device.Stream, to unsafe.Pointer, bytes []byte) error {
	if err := trace.Drain(stream, "preparing an operator"); err != nil {
		return err
	}
	defer trace.Begin(trace.Transfer, "to device").EndTransfer(len(bytes), "preparing an operator")
	buffer, err := memory.Alloc[byte](min(len(bytes), 2<<20))
	if err != nil {
		return err
	}
	defer memory.Free(buffer)
	for done := 0; done < len(bytes); done += len(buffer) {
		n := copy(buffer, bytes[done:])
		err := stream.Copy(unsafe.Add(to, done), memory.Address(buffer), n, device.HostToDevice)
		if err = errors.Join(err, stream.Synchronize()); err != nil {
			return err
		}
	}
	return nil
}

// restrictionArrays holds one copy of each restriction's arrays, for as long as any operator uses it.
type restrictionArrays struct {
	mu     sync.Mutex
	copies map[arrayKey]*sharedArray
}

type arrayKey struct {
	restriction *plan.Restriction
	kind        kernelgen.ParameterKind
}

type sharedArray struct {
	resources
	address unsafe.Pointer
	users   int
}

func (r *resources) uploadArray(key arrayKey) unsafe.Pointer {
	from := key.restriction
	switch key.kind {
	case kernelgen.Flips:
		return r.upload(bytesOf(from.Flips))
	case kernelgen.Tridiagonal:
		return r.upload(bytesOf(from.Tridiagonal))
	case kernelgen.Offsets:
		return r.upload(bytesOf(from.Offsets))
	}
	var pattern []int32
	if pattern, r.Err = memory.Alloc[int32](from.ElemSize + from.NumElem); r.Err != nil {
		return nil
	}
	defer memory.Free(pattern)
	shifts := pattern[copy(pattern, from.Offsets[:from.ElemSize]):]
	for elem := range shifts {
		shifts[elem] = from.Offsets[elem*from.ElemSize] - from.Offsets[0]
	}
	return r.upload(bytesOf(pattern))
}

// share returns the device's copy of a restriction's array.
func (r *resources) share(key arrayKey) unsafe.Pointer {
	if r.Err != nil {
		return nil
	}
	arrays := &r.engine.arrays
	arrays.mu.Lock()
	defer arrays.mu.Unlock()
	array := arrays.copies[key]
	if array == nil {
		array = &sharedArray{resources: r.engine.newResources()}
		if array.address = array.uploadArray(key); array.Err != nil {
			r.Err = errors.Join(array.Err, array.Close())
			return nil
		}
		arrays.copies[key] = array
	}
	array.users++
	r.OnClose(func() error {
		arrays.mu.Lock()
		defer arrays.mu.Unlock()
		if array.users--; array.users > 0 {
			return nil
		}
		delete(arrays.copies, key)
		return array.Close()
	})
	return array.address
}
