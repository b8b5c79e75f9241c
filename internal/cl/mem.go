package cl

import (
	"cmp"
	"math/bits"
	"slices"
	"unsafe"

	"ceedgo/internal/device/icd"
	"ceedgo/internal/memory"
)

const (
	kernelAccessFlags = icd.MEM_READ_WRITE | icd.MEM_WRITE_ONLY | icd.MEM_READ_ONLY
	hostAccessFlags   = icd.MEM_HOST_WRITE_ONLY | icd.MEM_HOST_READ_ONLY | icd.MEM_HOST_NO_ACCESS
	hostPointerFlags  = icd.MEM_USE_HOST_PTR | icd.MEM_ALLOC_HOST_PTR | icd.MEM_COPY_HOST_PTR
)

// A Mem is a buffer, a sub-buffer or an image.
type Mem struct {
	child
	flags      uint64
	size       int
	host       unsafe.Pointer // under CL_MEM_USE_HOST_PTR
	properties []uint64
	image      *image // nil for a buffer

	parent *Mem     // whose bytes this is a view of, or nil
	store  *storage // shared with all views
	offset int      // in store

	// natives has an object for each member that has needed one. Each is set once, under store.mu.
	natives []icd.Mem

	// Guarded by store.mu.
	destructors []func()
	mappings    map[unsafe.Pointer][]*mapping // by address, oldest first
	numMappings int
}

func checkMemFlags(flags uint64) error {
	switch {
	case flags&^(kernelAccessFlags|hostAccessFlags|hostPointerFlags) != 0:
		return Refuse(icd.INVALID_VALUE, "flags %#x has unknown bits", flags)
	case bits.OnesCount64(flags&kernelAccessFlags) > 1 || bits.OnesCount64(flags&hostAccessFlags) > 1:
		return Refuse(icd.INVALID_VALUE, "flags %#x gives two kinds of access", flags)
	case flags&icd.MEM_USE_HOST_PTR != 0 && flags&hostPointerFlags != icd.MEM_USE_HOST_PTR:
		return Refuse(icd.INVALID_VALUE, "flags %#x both uses host_ptr and allocates or copies", flags)
	}
	return nil
}

// withAccess spells out the default, which NVIDIA's driver does not always assume.
func withAccess(flags uint64) uint64 {
	if flags&(kernelAccessFlags|icd.MEM_KERNEL_READ_AND_WRITE) == 0 {
		flags |= icd.MEM_READ_WRITE
	}
	return flags
}

func checkHostPointer(flags uint64, host unsafe.Pointer) error {
	if wanted := flags&(icd.MEM_USE_HOST_PTR|icd.MEM_COPY_HOST_PTR) != 0; wanted != (host != nil) {
		return Refuse(icd.INVALID_HOST_PTR, "host_ptr is %p with flags %#x; CL_MEM_USE_HOST_PTR and "+
			"CL_MEM_COPY_HOST_PTR need one, and nothing else takes one", host, flags)
	}
	return nil
}

func checkNoProperties(properties []uint64) error {
	if len(properties) > 1 {
		return Refuse(icd.INVALID_PROPERTY, "property %#x is not supported", properties[0])
	}
	return nil
}

// inherit returns the flags of a view of m, which may narrow m's access but not widen it.
func (m *Mem) inherit(flags uint64) (uint64, error) {
	if err := checkMemFlags(flags); err != nil {
		return 0, err
	}
	kernel, host := flags&kernelAccessFlags, flags&hostAccessFlags
	parentKernel, parentHost := m.flags&kernelAccessFlags, m.flags&hostAccessFlags
	switch {
	case flags&hostPointerFlags != 0:
		return 0, Refuse(icd.INVALID_VALUE, "flags %#x says where the memory is, which only the parent can", flags)
	case kernel != 0 && parentKernel&^icd.MEM_READ_WRITE != 0 && kernel != parentKernel,
		host&^icd.MEM_HOST_NO_ACCESS != 0 && parentHost != 0 && host != parentHost:
		return 0, Refuse(icd.INVALID_VALUE, "flags %#x allows access that the parent's flags %#x do not",
			flags, m.flags)
	}
	if kernel == 0 {
		flags |= parentKernel
	}
	if host == 0 {
		flags |= parentHost
	}
	return flags | m.flags&hostPointerFlags, nil
}

// NewBuffer is clCreateBufferWithProperties.
func (c *Context) NewBuffer(properties []uint64, flags uint64, size int, host unsafe.Pointer) (*Mem, error) {
	if err := cmp.Or(checkNoProperties(properties), checkMemFlags(flags), c.checkBufferSize(size),
		checkHostPointer(flags, host)); err != nil {
		return nil, err
	}
	if block, ok := c.svmBlockAt(host); ok && flags&icd.MEM_USE_HOST_PTR != 0 && !block.holds(host, size) {
		return nil, Refuse(icd.INVALID_BUFFER_SIZE, "size %d runs past the shared virtual memory at host_ptr", size)
	}
	return c.newMem(&Mem{flags: flags, size: size, properties: slices.Clone(properties)}, host)
}

func (c *Context) checkBufferSize(size int) error {
	limit := 0
	for _, d := range c.devices {
		limit = max(limit, d.maxAlloc)
	}
	if size == 0 || exceeds(size, limit) {
		return Refuse(icd.INVALID_BUFFER_SIZE, "size %d is not between 1 and CL_DEVICE_MAX_MEM_ALLOC_SIZE %d",
			size, limit)
	}
	return nil
}

// SubBuffer is clCreateSubBuffer.
func (m *Mem) SubBuffer(flags uint64, offset, size int) (*Mem, error) {
	if m.image != nil || m.parent != nil {
		return nil, Refuse(icd.INVALID_MEM_OBJECT, "buffer is an image or a sub-buffer")
	}
	flags, err := m.inherit(flags)
	if err = cmp.Or(err, m.checkRange("buffer", offset, size)); err != nil {
		return nil, err
	}
	if size == 0 {
		return nil, Refuse(icd.INVALID_BUFFER_SIZE, "the region's size is 0")
	}
	return m.context.newMem(&Mem{flags: flags, size: size, parent: m, offset: offset}, nil)
}

// newMem completes m, and gives it to the first vendor that can take it. That one alone sees the host's pointer.
func (c *Context) newMem(m *Mem, host unsafe.Pointer) (*Mem, error) {
	m.natives = make([]icd.Mem, len(c.members))
	if m.flags&icd.MEM_USE_HOST_PTR != 0 {
		m.host = host
	}
	if m.parent == nil {
		m.store = &storage{root: m}
	} else {
		m.store = m.parent.store
		if m.parent.host != nil {
			m.host = unsafe.Add(m.parent.host, m.offset-m.parent.offset)
		}
	}
	candidates := c.members
	if block, ok := c.svmBlockAt(m.host); ok && m.parent == nil {
		candidates = []*member{block.member}
	}
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	var refusal error
	for _, member := range candidates {
		if err := m.materialize(member, host); err != nil {
			refusal = cmp.Or(refusal, err)
			continue
		}
		if m.parent != nil {
			m.parent.hold()
		} else if m.store.home = member; host != nil {
			m.store.coherence.Wrote(member.location(), m.span(0, m.size))
		}
		m.adopt(c, m)
		return m, nil
	}
	return nil, refusal
}

// materialize makes the driver's object for a member, if there is none. The caller holds store.mu.
func (m *Mem) materialize(at *member, host unsafe.Pointer) (err error) {
	if m.natives[at.index] != (icd.Mem{}) {
		return nil
	}
	for _, d := range at.devices {
		if err = m.suits(d); err == nil {
			break
		}
	}
	if err != nil {
		return err
	}
	// The host's access is checked here, and transfers between vendors need all of it.
	flags := withAccess(m.flags) &^ hostAccessFlags
	var parent, native icd.Mem
	if m.parent != nil {
		if err := m.parent.materialize(at, nil); err != nil {
			return err
		}
		parent, flags = m.parent.natives[at.index], flags&^hostPointerFlags
	} else if host == nil {
		flags &^= icd.MEM_USE_HOST_PTR | icd.MEM_COPY_HOST_PTR
	}
	switch {
	case m.image != nil:
		native, err = m.image.create(at, flags, parent, host)
	case m.parent != nil:
		native, err = parent.SubBuffer(flags, m.offset, m.size)
		err = at.refused(err)
	default:
		native, err = at.native.NewBuffer(flags, m.size, host)
		err = at.refused(err)
	}
	if err == nil {
		m.natives[at.index] = native
	}
	return err
}

// suits says why a device cannot use m.
func (m *Mem) suits(d *Device) error {
	switch {
	case m.image != nil && !d.images:
		return Refuse(icd.INVALID_OPERATION, "%s has no images", d.name)
	case m.offset&(d.alignment-1) != 0:
		return Refuse(icd.MISALIGNED_SUB_BUFFER_OFFSET, "the sub-buffer's origin %d is not a multiple of the %d bytes "+
			"that %s needs", m.offset, d.alignment, d.name)
	case m.size > d.maxAlloc:
		return Refuse(icd.MEM_OBJECT_ALLOCATION_FAILURE, "%d bytes are more than the %d that %s can allocate",
			m.size, d.maxAlloc, d.name)
	}
	return nil
}

// prepareFor checks that a queue can use m, and sees that its driver has an object for it.
func (m *Mem) prepareFor(q *Queue) error {
	if !m.alive() {
		return Refuse(icd.INVALID_MEM_OBJECT, "memory object %p has been released", m.handle)
	}
	if s := m.store.share; s != nil && s.away.Load() {
		return Refuse(icd.INVALID_OPERATION, "buffer %p has been handed over; CeedgoTakeBack returns it", m.handle)
	}
	if err := m.checkIn(q.context, "a memory object"); err != nil {
		return err
	}
	if err := m.suits(q.device); err != nil {
		return err
	}
	m.store.noteUser(q)
	if !q.context.mixed() {
		return nil
	}
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	return m.materialize(q.member, nil)
}

// on is the driver's object for a transfer, on a queue that m has been prepared for. For a sub-buffer it is the parent,
// and offsets start at m.offset: PoCL crashes on some transfers of sub-buffers.
func (m *Mem) on(q *Queue) icd.Mem { return m.whole().natives[q.member.index] }

func (m *Mem) whole() *Mem {
	if m.image == nil {
		return m.store.root
	}
	return m
}

// Kind is the handle's C type.
func (m *Mem) Kind() string { return "cl_mem" }

// OnDestroy is clSetMemObjectDestructorCallback.
func (m *Mem) OnDestroy(destructor func()) {
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	m.destructors = append(m.destructors, destructor)
}

func (m *Mem) destroy() {
	m.abandonMappings()
	switch {
	case m.parent == nil && m.store.share != nil:
		// This blocks, as cudaFree does. In the background it could still be inside CUDA as the program exits.
		for _, q := range m.store.users() {
			q.awaitIssued((*Event).wait)
		}
		m.store.share.close(m.store.home)
		m.free()
	case len(m.destructors) > 0:
		m.store.afterUsers(m.free) // A destructor may free the host's memory.
	default:
		m.free()
	}
}

func (m *Mem) free() {
	for _, native := range m.natives {
		if native != (icd.Mem{}) {
			native.Release()
		}
	}
	runNewestFirst(m.destructors)
	if m.parent != nil {
		m.parent.drop()
	} else {
		memory.Free(m.store.hostCopy)
	}
	m.context.drop()
}

func (m *Mem) checkBuffer(argument string) error {
	if m.image != nil {
		return Refuse(icd.INVALID_MEM_OBJECT, "%s is an image, not a buffer", argument)
	}
	return nil
}

func (m *Mem) checkRange(argument string, offset, size int) error {
	if m.image == nil && sum(offset, size) > m.size {
		return Refuse(icd.INVALID_VALUE, "offset %d + size %d is past the %d bytes of %s",
			offset, size, m.size, argument)
	}
	return m.checkBuffer(argument)
}

func (m *Mem) checkHostAccess(how access) error {
	if how&reads != 0 && m.flags&(icd.MEM_HOST_WRITE_ONLY|icd.MEM_HOST_NO_ACCESS) != 0 {
		return Refuse(icd.INVALID_OPERATION, "the object's flags %#x do not let the host read it", m.flags)
	}
	if how&writes != 0 && m.flags&(icd.MEM_HOST_READ_ONLY|icd.MEM_HOST_NO_ACCESS) != 0 {
		return Refuse(icd.INVALID_OPERATION, "the object's flags %#x do not let the host write it", m.flags)
	}
	return nil
}

// Info is clGetMemObjectInfo.
func (m *Mem) Info(param uint32) ([]byte, error) {
	switch param {
	case icd.MEM_TYPE:
		if m.image != nil {
			return answer(m.image.Type)
		}
		return answer[uint32](icd.MEM_OBJECT_BUFFER)
	case icd.MEM_FLAGS:
		if m.flags == 0 {
			return answer[uint64](icd.MEM_READ_WRITE)
		}
		return answer(m.flags)
	case icd.MEM_SIZE:
		return answer(m.size)
	case icd.MEM_HOST_PTR:
		return answer(m.host)
	case icd.MEM_MAP_COUNT:
		return answer(m.mapCount())
	case icd.MEM_REFERENCE_COUNT:
		return m.referenceCount()
	case icd.MEM_CONTEXT:
		return answer(m.context.handle)
	case icd.MEM_ASSOCIATED_MEMOBJECT:
		if m.parent == nil {
			return answer[unsafe.Pointer](nil)
		}
		return answer(m.parent.handle)
	case icd.MEM_OFFSET:
		if m.image != nil {
			return answer(0)
		}
		return answer(m.offset)
	case icd.MEM_USES_SVM_POINTER:
		_, shared := m.context.svmBlockAt(m.host)
		return answerBool(shared)
	case icd.MEM_PROPERTIES:
		return answer(m.properties...)
	}
	return unknownQuery(param)
}
