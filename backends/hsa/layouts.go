package hsa

import "unsafe"

// The structures that the backend shares with the runtime and the hardware. A test holds them to the real headers.

// ring is hsa_queue_t, with the fields of AMD's amd_queue_t that follow it.
type ring struct {
	_               [2]uint32
	packets         unsafe.Pointer
	doorbell        uint64
	size            uint32 // a power of two
	_               [9]uint32
	groupAperture   uint32 // the high halves of two addresses
	privateAperture uint32
}

// packet is a slot of a ring. The hardware takes it once the header is stored.
type packet struct {
	header uint32
	body   [15]uint32
}

type dispatchPacket struct {
	header, dimensions uint16
	block              [3]uint16
	_                  uint16
	grid               [3]uint32 // in work-items
	privateSize        uint32
	groupSize          uint32
	descriptor         uint64
	arguments          uintptr
	_                  uint64
	completion         uint64
}

type barrierPacket struct {
	header       uint16
	_            [3]uint16
	dependencies [5]uint64
	_            uint64
	completion   uint64
}

// pointerInfo is the start of hsa_amd_pointer_info_t. The runtime fills as much as size says.
type pointerInfo struct {
	size, kind uint32
	_          [4]uint64
	owner      uint64
}
