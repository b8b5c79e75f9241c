package memory

import (
	"errors"
	"unsafe"

	"ceedgo/internal/device"
	"ceedgo/internal/trace"
)

// A Space is the memory of one location.
type Space interface {
	// Alloc returns size > 0 bytes.
	Alloc(size int) (unsafe.Pointer, error)
	Free(p unsafe.Pointer) error
	// Copy moves bytes within the space, or between it and the host. Host memory is free again when it returns.
	Copy(dst, src unsafe.Pointer, size int, direction device.Direction) error
}

// HostSpace is libc's heap.
type HostSpace struct{}

// Alloc implements Space.
func (HostSpace) Alloc(size int) (unsafe.Pointer, error) {
	bytes, err := Alloc[byte](size)
	return Address(bytes), err
}

// Free implements Space.
func (HostSpace) Free(p unsafe.Pointer) error {
	Free(Bytes(p, 0))
	return nil
}

// Copy implements Space.
func (HostSpace) Copy(dst, src unsafe.Pointer, size int, _ device.Direction) error {
	copy(Bytes(dst, size), Bytes(src, size))
	return nil
}

// Bytes views host memory.
func Bytes(p unsafe.Pointer, size int) []byte { return unsafe.Slice((*byte)(p), size) }

// A DeviceSpace is the memory of a queue's device. Its copies are ordered with the queue's other work.
type DeviceSpace struct{ Queue *device.Queue }

// Alloc implements Space.
func (s DeviceSpace) Alloc(size int) (unsafe.Pointer, error) {
	if err := device.RefuseCapture(s.Queue.Stream, "give an array its device memory"); err != nil {
		return nil, err
	}
	return s.Queue.Device.Alloc(size, device.DeviceMemory)
}

// Free implements Space.
func (s DeviceSpace) Free(p unsafe.Pointer) error {
	return errors.Join(trace.Drain(s.Queue.Stream, "freeing device memory"),
		s.Queue.Device.Free(p, device.DeviceMemory))
}

// Copy implements Space.
func (s DeviceSpace) Copy(dst, src unsafe.Pointer, size int, direction device.Direction) error {
	if err := s.Queue.Stream.Copy(dst, src, size, direction); err != nil || direction == device.DeviceToDevice {
		return err
	}
	return s.Queue.Stream.Synchronize()
}
