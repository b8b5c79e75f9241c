package device

import "unsafe"

// An Exporter is a device that can allocate memory for another API to import.
type Exporter interface {
	Device
	// UUID is the device's identity in all of its vendor's APIs.
	UUID() ([16]byte, error)
	// Export returns at least size bytes.
	Export(size int) (Export, error)
	// SynchronizeAll waits for the work of every stream, the host program's too.
	SynchronizeAll() error
}

// An Export is one such allocation.
type Export struct {
	Address unsafe.Pointer
	// Size is rounded up to the device's grain.
	Size int
	// Descriptor is a file descriptor for the importer to take over.
	Descriptor int
	// Free waits for the device, and ends its use of the memory. It leaves the descriptor alone.
	Free func() error
}
