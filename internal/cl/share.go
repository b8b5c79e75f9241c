package cl

import (
	"bytes"
	"cmp"
	"errors"
	"sync"
	"sync/atomic"
	"syscall"
	"unsafe"

	"ceedgo/internal/device"
	"ceedgo/internal/device/icd"
	"ceedgo/internal/memory"
)

// A share is the memory behind a buffer that libCEED and OpenMP regions can use too.
type share struct {
	address  unsafe.Pointer
	onDevice bool
	device   *Device
	// handOver and takeBack are what the driver needs at each change of hands. They run on its service queue.
	handOver, takeBack icd.Command
	synchronize        func() error // waits for the other side's work; nil on the host

	mu      sync.Mutex  // orders the changes of hands
	away    atomic.Bool // OpenCL may not use the buffer; set under context.placing
	numHeld int32       // commands that use it; guarded by context.graph
}

// close leaves the driver's object as it was made: a host's buffer unmapped, and an imported one not acquired.
// Nobody is left to tell of a failure.
func (s *share) close(home *member) {
	switch away := s.away.Load(); {
	case away && !s.onDevice:
		_ = home.runNow(s.device, s.takeBack)
	case !away && s.onDevice:
		_ = home.runNow(s.device, s.handOver)
	}
}

// NewSharedBuffer makes a buffer that the queue's device shares with another, which is nil for the host.
func (q *Queue) NewSharedBuffer(other device.Device, size int) (*Mem, error) {
	c := q.context
	m := &Mem{flags: icd.MEM_READ_WRITE, size: size, natives: make([]icd.Mem, len(c.members))}
	if err := cmp.Or(c.checkBufferSize(size), m.suits(q.device)); err != nil {
		return nil, err
	}
	m.store = &storage{root: m, home: q.member}
	m.adopt(c, m)
	var err error
	if other == nil {
		err = m.shareWithHost(q)
	} else {
		err = m.shareWithDevice(q, other)
	}
	if err != nil {
		m.drop()
		return nil, err
	}
	return m, nil
}

func cannotShare(q *Queue, other, reason string) error {
	return Refuse(icd.INVALID_OPERATION, "OpenCL's %s cannot share memory with libCEED's %s: %s",
		q.device.name, other, reason)
}

// shareWithHost gives a CPU's driver our memory to use in place. To the driver, a hand-over is a mapping.
func (m *Mem) shareWithHost(q *Queue) error {
	if q.device.kind != icd.DEVICE_TYPE_CPU {
		return cannotShare(q, "host", "it is not a CPU")
	}
	const page = 4096 // Drivers copy memory that is less well aligned.
	block, err := memory.Alloc[byte](m.size + page)
	if err != nil {
		return err
	}
	m.host = alignedIn(block, page)
	m.OnDestroy(memory.Share(m.host, m.size, func() { memory.Free(block) }))
	native, err := q.member.native.NewBuffer(icd.MEM_USE_HOST_PTR, m.size, m.host)
	if err != nil {
		return q.member.refused(err)
	}
	m.natives[q.member.index] = native
	mems := [2]icd.Mem{native}
	m.store.share = &share{
		address: m.host, device: q.device,
		handOver: icd.Command{
			Kind: icd.COMMAND_MAP_BUFFER, Mems: mems, Region: icd.Point{m.size}, Flags: icd.MAP_READ | icd.MAP_WRITE,
		},
		takeBack: icd.Command{Kind: icd.COMMAND_UNMAP_MEM_OBJECT, Mems: mems, Host: m.host},
	}
	return nil
}

func alignedIn(block []byte, alignment uintptr) unsafe.Pointer {
	return unsafe.Pointer(&block[-uintptr(memory.Address(block))%alignment])
}

// shareWithDevice has the other API allocate the memory, and OpenCL import it.
func (m *Mem) shareWithDevice(q *Queue, other device.Device) error {
	d, name := q.device, other.Info().Backend+" device "+other.Info().Name
	exporter, canExport := other.(device.Exporter)
	if !canExport {
		return cannotShare(q, name, "only /cpu/self and /gpu/cuda can share")
	}
	uuid, err := exporter.UUID()
	if err != nil {
		return err
	}
	if ownUUID, _ := d.native.Info(icd.DeviceUUID); !bytes.Equal(ownUUID, uuid[:]) {
		return cannotShare(q, name, "they are different devices")
	}
	if !d.native.Has("cl_khr_external_memory_opaque_fd") {
		return cannotShare(q, name, "the driver lacks cl_khr_external_memory_opaque_fd")
	}
	export, err := exporter.Export(m.size)
	if err != nil {
		return Refuse(icd.MEM_OBJECT_ALLOCATION_FAILURE, "%v", err)
	}
	m.OnDestroy(memory.Share(export.Address, m.size, func() { _ = export.Free() })) // Nobody is left to tell.
	native, err := q.member.native.ImportBuffer(d.native, export.Size, export.Descriptor)
	if err != nil {
		return errors.Join(q.member.refused(err), syscall.Close(export.Descriptor))
	}
	m.natives[q.member.index] = native
	s := &share{
		address: export.Address, onDevice: true, device: d, synchronize: exporter.SynchronizeAll,
		handOver: icd.Command{Kind: icd.CommandReleaseExternal, Mems: [2]icd.Mem{native}},
		takeBack: icd.Command{Kind: icd.CommandAcquireExternal, Mems: [2]icd.Mem{native}},
	}
	m.store.share = s
	return q.member.runNow(d, s.takeBack)
}

// SharedPointer is the address behind a shared buffer, and whether that is a device's.
func (m *Mem) SharedPointer() (address unsafe.Pointer, onDevice bool, err error) {
	s := m.store.share
	if s == nil || m.parent != nil {
		return nil, false, Refuse(icd.INVALID_MEM_OBJECT, "buffer %p did not come from CeedgoCreateSharedBuffer",
			m.handle)
	}
	return s.address, s.onDevice, nil
}
