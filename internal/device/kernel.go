package device

import (
	"math"
	"unsafe"
)

// A Compiler turns source text into an image that Device.Load takes, in this or in a later process.
type Compiler interface {
	// Identity names everything besides the arguments of Compile that affects an image: the
	// compiler, its version and the target.
	Identity() string
	// Compile takes self-contained source in the backend's language. A refusal carries the compiler's log.
	Compile(source string, options []string) ([]byte, error)
	// IsSerial means that calls of Compile may wait for each other, so that starting several at once gains nothing.
	IsSerial() bool
}

// A Module is an image loaded on a device.
type Module interface {
	Kernel(name string) (Kernel, error)
	// Global is the device address and the size of a variable.
	Global(name string) (unsafe.Pointer, int, error)
	Close() error
}

// A Kernel is an entry point. It lives as long as its module.
type Kernel interface {
	// MaxBlockSize is the most threads per block that the kernel can be launched with.
	MaxBlockSize() int
}

// A Geometry is the shape of a launch. Every extent is at least 1.
type Geometry struct {
	Grid        [3]int // blocks
	Block       [3]int // threads
	SharedBytes int    // dynamic shared memory per block
}

// Linear is the geometry of a one-dimensional launch.
func Linear(blocks, threads int) Geometry {
	return Geometry{Grid: [3]int{blocks, 1, 1}, Block: [3]int{threads, 1, 1}}
}

// An Arg is one kernel argument. All arguments are 8 bytes wide.
type Arg struct {
	Bits uint64
	// IsPointer is for OpenCL, which passes addresses and values by different calls.
	IsPointer bool
}

// Pointer is a device address as an argument.
func Pointer(p unsafe.Pointer) Arg { return Arg{Bits: uint64(uintptr(p)), IsPointer: true} }

// Int is a 64-bit integer argument.
func Int(v int) Arg { return Arg{Bits: uint64(v)} }

// Float is a double argument.
func Float(v float64) Arg { return Arg{Bits: math.Float64bits(v)} }
