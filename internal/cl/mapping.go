package cl

import (
	"slices"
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
	Object         // held by the map command and by the list of mappings, which passes its hold to the unmap command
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
	return 0, Refuse(icd.INVALID_VALUE, "map_flags %#x has unknown bits, or CL_MAP_WRITE_INVALIDATE_REGION with another", flags)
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
	p.hold()
	if p.member = q.member; m.host != nil && m.store.home != q.member {
		_ = p.stage() // It allocates nothing.
	}
	err = c.submit(work{
		kind: kind, uses: []use{needed}, finally: p.drop,
		onHold: func() error {
			if c.Blocking {
				return nil // The address is not due until the driver has given it.
			}
			return p.stage()
		},
		issue: func(native icd.Command) (err error) {
			switch {
			case p.member == nil && keep:
				err = p.copy(q, native, reads)
			case p.member == nil:
				err = native.Marker()
			case m.image != nil:
				p.address, p.pitch, err = native.MapImage(m.on(q), flags, p.origin, p.region)
			default:
				p.address, err = native.MapBuffer(m.on(q), flags, m.offset+p.origin[0], p.region[0])
			}
			p.filled.Store(err == nil)
			return err
		},
	})
	if err != nil {
		p.drop()
		return err
	}
	m.store.list(p)
	return nil
}

// checkAlone refuses a mapping that overlaps another if either is for writing. Drivers let that pass.
func (p *mapping) checkAlone() error {
	s := p.mem.store
	if !p.mem.context.strict {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, other := range s.mappings {
		overlaps := intersect(p.use(0).bytes, other.use(0).bytes)
		if p.mem.image != nil || other.mem.image != nil {
			overlaps = p.mem == other.mem && pixelsOverlap(p.origin, p.region, other.origin, other.region)
		}
		if overlaps && (p.how|other.how)&writes != 0 {
			return Refuse(icd.INVALID_OPERATION, "region %v at %v overlaps the mapped region %v at %v, and one is for writing",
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

// copy reads or writes the region of a staged mapping.
func (p *mapping) copy(q *Queue, native icd.Command, how access) error {
	m := p.mem
	switch {
	case m.image != nil && how == reads:
		return native.ReadImage(m.on(q), p.origin, p.region, m.image.reported(p.pitch), p.address)
	case m.image != nil:
		return native.WriteImage(m.on(q), p.origin, p.region, m.image.reported(p.pitch), p.address)
	case how == reads:
		return native.ReadBuffer(m.on(q), m.offset+p.origin[0], p.region[0], p.address)
	}
	return native.WriteBuffer(m.on(q), m.offset+p.origin[0], p.region[0], p.address)
}

func (p *mapping) destroy() {
	if p.staging != nil {
		p.mem.context.afterIssued(func() { memory.Free(p.staging) })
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
	p.hold()
	written := p.use(p.how & writes)
	w := work{kind: icd.COMMAND_UNMAP_MEM_OBJECT, uses: []use{written}, finally: p.drop}
	switch p.member {
	case q.member:
		w.issue = func(native icd.Command) error { return native.Unmap(m.on(q), address) }
	case nil:
		w.issue = func(native icd.Command) error {
			if p.how&writes != 0 && p.filled.Load() {
				return p.copy(q, native, writes)
			}
			w.uses[0].how = 0
			return native.Marker()
		}
	default:
		w.uses[0].how = 0
		w.onHost = func() error {
			err := p.member.blockingCommand(p.member.devices[0], func(c icd.Command) error {
				return c.Unmap(m.whole().natives[p.member.index], address)
			})
			if err == nil && p.how&writes != 0 {
				m.store.update(func(c *memory.Coherence) { c.Wrote(p.member.location(), written.bytes) })
			}
			return err
		}
	}
	if err := c.submit(w); err != nil {
		m.store.list(p)
		return err
	}
	p.drop()
	return nil
}

func (s *storage) list(p *mapping) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mappings = append(s.mappings, p)
}

func (m *Mem) takeMapping(address unsafe.Pointer) *mapping {
	s := m.store
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.mappings, func(p *mapping) bool { return p.mem == m && p.address == address })
	if i < 0 {
		return nil
	}
	p := s.mappings[i]
	s.mappings = slices.Delete(s.mappings, i, i+1)
	return p
}

// abandonMappings forgets what the client left mapped as it released m.
func (m *Mem) abandonMappings() {
	s := m.store
	s.mu.Lock()
	all := s.mappings
	s.mappings = slices.DeleteFunc(slices.Clone(all), func(p *mapping) bool { return p.mem == m })
	s.mu.Unlock()
	for _, p := range all {
		if p.mem == m {
			p.drop()
		}
	}
}

func (m *Mem) mapCount() (n uint32) {
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	for _, p := range m.store.mappings {
		if p.mem == m {
			n++
		}
	}
	return n
}
