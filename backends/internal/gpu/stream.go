package gpu

// #cgo noescape gpu_launch
// #cgo nocallback gpu_launch
// #include "calls.h"
import "C"

import (
	"fmt"
	"math"
	"unsafe"

	"ceedgo/internal/device"
)

// The build fails here unless Go and C agree on the layouts that Launch passes.
var (
	_ [unsafe.Sizeof(device.Geometry{})]byte = [C.sizeof_gpu_geometry]byte{}
	_ [unsafe.Sizeof(device.Arg{})]byte      = [C.sizeof_gpu_arg]byte{}
)

type stream struct {
	device *Device
	handle C.gpu_stream
	owned  bool
}

// DefaultStream implements device.Device.
func (d *Device) DefaultStream() device.Stream { return &d.stream }

// NewStream implements device.Device.
func (d *Device) NewStream() (device.Stream, error) {
	var handle C.gpu_stream
	if err := d.check("stream_create", C.gpu_stream_create(d.c, &handle)); err != nil {
		return nil, err
	}
	return &stream{device: d, handle: handle, owned: true}, nil
}

// BorrowStream implements device.Device.
func (d *Device) BorrowStream(handle unsafe.Pointer) (device.Stream, error) {
	address := C.gpu_stream(uintptr(handle))
	return &stream{device: d, handle: address}, nil
}

// Handle is the vendor's name for the stream.
func (s *stream) Handle() uintptr { return uintptr(s.handle) }

// IsCapturing implements device.Capturable. The program has no handle of our own streams, and neither vendor can
// capture the legacy default stream.
func (s *stream) IsCapturing() bool {
	return !s.owned && s.handle != 0 && C.gpu_is_capturing(s.device.c, s.handle) != 0
}

func (s *stream) Copy(dst, src unsafe.Pointer, size int, direction device.Direction) error {
	if direction != device.DeviceToDevice {
		// A graph would keep the host's address, and use it after the memory is gone.
		if err := device.RefuseCapture(s, "move values between the host and the device"); err != nil {
			return err
		}
	}
	switch d, n := s.device, C.size_t(size); {
	case size == 0:
		return nil
	case direction == device.HostToDevice:
		return d.check("copy_to_device", C.gpu_copy_to_device(d.c, dst, src, n, s.handle))
	case direction == device.DeviceToHost:
		return d.check("copy_to_host", C.gpu_copy_to_host(d.c, dst, src, n, s.handle))
	default:
		return d.check("copy_on_device", C.gpu_copy_on_device(d.c, dst, src, n, s.handle))
	}
}

func (s *stream) Zero(dst unsafe.Pointer, size int) error {
	if size == 0 {
		return nil
	}
	return s.device.check("fill", C.gpu_fill(s.device.c, dst, C.size_t(size), s.handle))
}

func (s *stream) Launch(entry device.Kernel, g device.Geometry, args []device.Arg) error {
	k := entry.(*kernel)
	if err := s.launch(k, &g, args); err != nil {
		return fmt.Errorf("cannot launch %s with %v blocks of %v threads and %d bytes of shared memory: %w",
			k.name, g.Grid, g.Block, g.SharedBytes, err)
	}
	return nil
}

func (s *stream) launch(k *kernel, g *device.Geometry, args []device.Arg) error {
	// The driver takes 32 bits of each, and would run a truncated grid without complaint.
	if uint(g.Grid[0]|g.Grid[1]|g.Grid[2]|g.Block[0]|g.Block[1]|g.Block[2]|g.SharedBytes) > math.MaxInt32 {
		return fmt.Errorf("an extent is outside [0, %d]", math.MaxInt32)
	}
	if int64(g.SharedBytes) > k.sharedLimit.Load() {
		if err := k.raiseSharedLimit(g.SharedBytes); err != nil {
			return err
		}
	}
	return s.device.check("launch", C.gpu_launch(s.device.c, k.handle, (*C.gpu_geometry)(unsafe.Pointer(g)),
		(*C.gpu_arg)(unsafe.Pointer(unsafe.SliceData(args))), C.size_t(len(args)), s.handle))
}

func (s *stream) Record(e device.Event) error {
	return s.device.check("event_record", C.gpu_event_record(s.device.c, e.(*event).handle, s.handle))
}

func (s *stream) Await(e device.Event) error {
	return s.device.check("stream_await", C.gpu_stream_await(s.device.c, s.handle, e.(*event).handle))
}

func (s *stream) Idle() (bool, error) {
	status := C.gpu_stream_query(s.device.c, s.handle)
	if status == C.GPU_NOT_READY {
		return false, nil
	}
	return status == 0, s.device.check("stream_query", status)
}

func (s *stream) Synchronize() error {
	if err := device.RefuseCapture(s, "wait for the device"); err != nil {
		return err
	}
	return s.device.check("stream_synchronize", C.gpu_stream_synchronize(s.device.c, s.handle))
}

func (s *stream) Close() error {
	if !s.owned {
		return nil
	}
	return s.device.checkRelease("stream_destroy", C.gpu_stream_destroy(s.device.c, s.handle))
}

type event struct {
	device *Device
	handle C.gpu_event
}

// NewEvent implements device.Device.
func (d *Device) NewEvent() (device.Event, error) {
	var handle C.gpu_event
	if err := d.check("event_create", C.gpu_event_create(d.c, &handle)); err != nil {
		return nil, err
	}
	return &event{d, handle}, nil
}

func (e *event) Synchronize() error {
	return e.device.check("event_synchronize", C.gpu_event_synchronize(e.device.c, e.handle))
}

func (e *event) Close() error {
	return e.device.checkRelease("event_destroy", C.gpu_event_destroy(e.device.c, e.handle))
}
