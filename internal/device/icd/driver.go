package icd

import (
	"unsafe"

	"ceedgo/internal/device"
)

// A Driver is one vendor's OpenCL as a backend has opened it. These are the calls in which some driver departs from
// the specification, and the backend makes up for that. Any other is a method of its handle.
type Driver interface {
	Platform() Platform
	Devices() []Device
	NewContext(devices []Device, listener Listener) (Context, error)
	NewImage(c Context, flags uint64, image Image, host unsafe.Pointer) (Mem, error)

	// A program is for one device. Each of these calls returns when the work is done.
	Load(c Context, d Device, binary []byte) (Program, error)
	Build(p Program, d Device, options BuildOptions) error
	Compile(p Program, d Device, options BuildOptions, headers []Program, headerNames []string) error
	// Link may return a program with its error, which then holds the log.
	Link(c Context, d Device, options string, inputs []Program) (Program, error)
	Binary(p Program) ([]byte, error)

	// Submit enqueues a command. It leaves alone the kinds that a Handoff takes.
	Submit(c Command) (Result, error)
	// Time is Submit with the command's times. Its queue has QUEUE_PROFILING_ENABLE.
	Time(c Command, deviceName string) (Result, device.Timing, error)
	// Finish returns when all commands of a queue are complete.
	Finish(q Queue) error
}

// ArgInfoOption is the option of a build that makes a kernel's parameters known to Kernel.ArgInfo.
const ArgInfoOption = "-cl-kernel-arg-info"

// BuildOptions are those of a build or a compilation.
type BuildOptions struct {
	Text string
	// WantsArgInfo adds ArgInfoOption where the driver can take it.
	WantsArgInfo bool
}
