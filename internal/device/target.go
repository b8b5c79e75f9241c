package device

import "unsafe"

// A Target is a device that OpenMP regions can run on.
type Target interface {
	Device
	// Handle is the vendor's name for the device, such as its CUDA context, or 0.
	Handle() uintptr
	// Pin locks host memory, and returns the address at which the device reaches it. It refuses to lock any twice.
	Pin(p unsafe.Pointer, size int) (unsafe.Pointer, error)
	Unpin(p unsafe.Pointer) error
	// These set the bytes of stack for each thread, and for malloc in kernels. They do nothing on a device that has no
	// such limit, since the setting may be meant for another machine.
	SetStackSize(size int) error
	SetHeapSize(size int) error
}

// A NativeStream is one that the host program can use through the vendor's own interface.
type NativeStream interface {
	Stream
	Handle() uintptr
}

// A MeasuredKernel knows its use of registers and shared memory.
type MeasuredKernel interface {
	Kernel
	// Usage is the kernel's part of a line of LIBOMPTARGET_KERNEL_TRACE.
	Usage(sharedBytes int) string
}
