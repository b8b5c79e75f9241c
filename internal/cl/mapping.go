package cl

import (
	"sync/atomic"
	"unsafe"

	"ceedgo/internal/device/icd"
	"ceedgo/internal/memory"
)

// A mapping is a region of a memory object that the host has an address for.
//
// Mostly the driver maps it. But a call must return the address even if its command is held, and with
// CL_MEM_USE_HOST_PTR that address is fixed while only one vendor knows it. Such a mapping is staged: mapping it is a
// read into memory of our choice, and unmapping it a write.
type mapping struct {
	Object         // held by the list of mappings, and by a held command
	mem            *Mem
	origin, region icd.Point // for a buffer, bytes along x
	how            access

	address unsafe.Pointer
	pitch   icd.Pitch
	member  *member // whose driver mapped it; nil if it is staged
	staging []byte
	filled  atomic.Bool // the map command was issued, and did not fail before that
}

// MapBuffer is clEnqueueMapBuffer.
func (c Command) MapBuffer(m *Mem, flags uint64, offset, size int) (unsafe.Pointer, error) {
	if err := m.checkRange("buffer", offset, size); err != nil {
		return nil, err
	}
	if size == 0 {
		return nil, Refuse(icd.INVALID_VALUE, "size is 0")
	}
	p := &mapping{mem: m, origin: icd.Point{offset}, region: icd.Point{size, 1, 1}}
	if err := c.mapRegion(icd.COMMAND_MAP_BUFFER, p, flags); err != nil {
		return nil, err
	}
	return p.address, nil
}

// MapImage is clEnqueueMapImage.
func (c Command) MapImage(m *Mem, flags uint64, origin, region icd.Point) (unsafe.Pointer, icd.Pitch, error) {
	p := &mapping{mem: m, origin: origin, region: region}
	err := m.checkPixels("image", origin, region)
	if err == nil {
		err = c.mapRegion(icd.COMMAND_MAP_IMAGE, p, flags)
	}
	if err != nil {
		return nil, icd.Pitch{}, err
	}
	return p.address, m.image.reported(p.pitch), nil
}

// mapAccess is what the host may do with a mapping.
func mapAccess(flags uint64) (access, error) {
	switch flags {
	case icd.MAP_READ:
		return reads, nil
	case icd.MAP_WRITE, icd.MAP_WRITE_INVALIDATE_REGION:
		return writes, nil
	case 0, icd.MAP_READ | icd.MAP_WRITE:
		return reads | writes, nil
	}
	return 0, Refuse(icd.INVALID_VALUE,
		"map_flags %#x has unknown bits, or CL_MAP_WRITE_INVALIDATE_REGION with another", flags)
}

func (c Command) mapRegion(kind uint32, p *mapping, flags uint64) (err error) {
	q, m := c.Queue, p.mem
	if p.how, err = mapAccess(flags); err != nil {
		return err
	}
	if flags == 0 {
		flags = icd.MAP_READ | icd.MAP_WRITE
	} else if err := m.checkHostAccess(p.how); err != nil {
		return err
	}
	if err := p.checkAlone(); err != nil {
		return err
	}
	keep := flags != icd.MAP_WRITE_INVALIDATE_REGION
	needed := p.use(0)
	if keep || m.image != nil {
		needed.how = reads
	}
	p.start(p)
	p.member = q.member
	if m.host != nil && m.store.home != q.member {
		_ = p.stage() // It allocates nothing.
	}
	w := work{kind: kind, mapping: p, lateCall: func() icd.Command {
		switch {
		case p.member != nil:
			call := m.hostCall(reads, p.origin, p.region, icd.Pitch{}, nil)
			call.Kind, call.Flags = kind, flags
			return call
		case keep:
			return m.hostCall(reads, p.origin, p.region, p.pitch, p.address)
		}
		return markerCall
	}}
	if p.member == nil && !keep {
		w.call = markerCall
	}
	if err := c.submit(&w, needed); err != nil {
		p.drop()
		return err
	}
	p.list()
	return nil
}

// mapped takes the result of the map command.
func (p *mapping) mapped(result icd.Result) {
	if p.member != nil {
		p.address, p.pitch = result.Address, result.Pitch
	}
	p.filled.Store(true)
}

// checkAlone refuses a mapping that overlaps another if either is for writing. Drivers let that pass.
func (p *mapping) checkAlone() error {
	s := p.mem.store
	if !p.mem.context.strict {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for other := range s.mappings {
		overlaps := intersect(p.use(0).bytes, other.use(0).bytes)
		if p.mem.image != nil || other.mem.image != nil {
			overlaps = p.mem == other.mem && pixelsOverlap(p.origin, p.region, other.origin, other.region)
		}
		if overlaps && (p.how|other.how)&writes != 0 {
			return Refuse(icd.INVALID_OPERATION,
				"region %v at %v overlaps the mapped region %v at %v, and one is for writing",
				p.region, p.origin, other.region, other.origin)
		}
	}
	return nil
}

func (p *mapping) use(how access) use {
	if p.mem.image != nil {
		return p.mem.usePixels(p.region, how)
	}
	return p.mem.use(p.origin[0], p.region[0], how)
}

func (p *mapping) stage() (err error) {
	m := p.mem
	p.member = nil
	switch {
	case m.host != nil && m.image != nil:
		p.pitch = m.image.Pitch
		p.address = unsafe.Add(m.host, m.image.offsetOf(p.origin))
	case m.host != nil:
		p.address = unsafe.Add(m.host, p.origin[0])
	default:
		size := p.region[0]
		if m.image != nil {
			p.pitch, size = m.image.packed(p.region), m.image.bytesIn(p.region)
		}
		const alignment = 128 // of the largest built-in type
		if p.staging, err = memory.Alloc[byte](size + alignment); err == nil {
			p.address = alignedIn(p.staging, alignment)
		}
	}
	return err
}

func (p *mapping) destroy() {
	if p.staging != nil {
		p.mem.store.afterUsers(func() { memory.Free(p.staging) })
	}
}

// Unmap is clEnqueueUnmapMemObject.
func (c Command) Unmap(m *Mem, address unsafe.Pointer) error {
	q := c.Queue
	if err := m.checkIn(q.context, "memobj"); err != nil {
		return err
	}
	p := m.takeMapping(address)
	if p == nil {
		return Refuse(icd.INVALID_VALUE, "mapped_ptr %p is not one of the %d mappings of memobj", address, m.mapCount())
	}
	written := p.use(p.how & writes)
	unmap := icd.Command{Kind: icd.COMMAND_UNMAP_MEM_OBJECT, Host: address}
	w := work{kind: unmap.Kind, call: markerCall, mapping: p}
	switch p.member {
	case q.member:
		w.call = unmap
	case nil:
		w.lateCall = func() icd.Command {
			if p.how&writes == 0 || !p.filled.Load() {
				return markerCall
			}
			return m.hostCall(writes, p.origin, p.region, p.pitch, address)
		}
	default: // Another vendor's driver has mapped it.
		w.onHost = p.unmapNow
		written.how = 0
	}
	if err := c.submit(&w, written); err != nil {
		p.list()
		return err
	}
	p.drop()
	return nil
}

func (p *mapping) unmapNow() error {
	m := p.mem
	call := icd.Command{Kind: icd.COMMAND_UNMAP_MEM_OBJECT, Host: p.address}
	call.Mems[0] = m.whole().natives[p.member.index]
	err := p.member.runNow(p.member.devices[0], call)
	if err == nil && p.how&writes != 0 {
		m.store.update(func(c *memory.Coherence) { c.Wrote(p.member.location(), p.use(writes).bytes) })
	}
	return err
}

func (p *mapping) list() {
	m, s := p.mem, p.mem.store
	s.mu.Lock()
	defer s.mu.Unlock()
	if m.mappings == nil {
		m.mappings = map[unsafe.Pointer][]*mapping{}
	}
	m.mappings[p.address] = append(m.mappings[p.address], p)
	m.numMappings++
	if m.context.strict {
		if s.mappings == nil {
			s.mappings = map[*mapping]struct{}{}
		}
		s.mappings[p] = struct{}{}
	}
}

func (m *Mem) takeMapping(address unsafe.Pointer) *mapping {
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	alike := m.mappings[address]
	switch len(alike) {
	case 0:
		return nil
	case 1:
		delete(m.mappings, address)
	default:
		m.mappings[address] = alike[1:]
	}
	m.numMappings--
	delete(m.store.mappings, alike[0])
	return alike[0]
}

// abandonMappings ends what the client left mapped as it released m.
func (m *Mem) abandonMappings() {
	for address := range m.mappings {
		for p := m.takeMapping(address); p != nil; p = m.takeMapping(address) {
			p.drop()
		}
	}
}

func (m *Mem) mapCount() uint32 {
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	return uint32(m.numMappings)
}
