package cl

import (
	"cmp"
	"slices"
	"unsafe"

	"ceedgo/internal/device/icd"
	"ceedgo/internal/memory"
	"ceedgo/internal/trace"
)

func checkPointer(argument string, p unsafe.Pointer) error {
	if p == nil {
		return Refuse(icd.INVALID_VALUE, "%s is NULL", argument)
	}
	return nil
}

// ReadBuffer is clEnqueueReadBuffer.
func (c Command) ReadBuffer(m *Mem, offset, size int, host unsafe.Pointer) error {
	return c.exchange(&hostTransfer{c.Queue, m, offset, size, host, reads})
}

// WriteBuffer is clEnqueueWriteBuffer.
func (c Command) WriteBuffer(m *Mem, offset, size int, host unsafe.Pointer) error {
	return c.exchange(&hostTransfer{c.Queue, m, offset, size, host, writes})
}

// A hostTransfer reads or writes a range of a buffer.
type hostTransfer struct {
	queue        *Queue
	mem          *Mem
	offset, size int
	host         unsafe.Pointer
	how          access
}

func (t *hostTransfer) issue(native icd.Command) error {
	if t.how == reads {
		return native.ReadBuffer(t.mem.on(t.queue), t.mem.offset+t.offset, t.size, t.host)
	}
	return native.WriteBuffer(t.mem.on(t.queue), t.mem.offset+t.offset, t.size, t.host)
}

func (c *Command) exchange(t *hostTransfer) error {
	m := t.mem
	if err := cmp.Or(m.checkRange("buffer", t.offset, t.size), checkPointer("ptr", t.host), m.checkHostAccess(t.how)); err != nil {
		return err
	}
	name, kind, u := hostToDevice, uint32(icd.COMMAND_WRITE_BUFFER), m.use(t.offset, t.size, t.how)
	if t.how == reads {
		name, kind = deviceToHost, icd.COMMAND_READ_BUFFER
	}
	if handled, err := c.handOffTransfer(kind, u); handled {
		return err
	}
	// This is submit, spelt out so that a direct transfer allocates nothing.
	if w := (work{kind: kind, uses: []use{u}, issue: t.issue}); t.size > 0 && !trace.Enabled() {
		switch direct, err := c.admit(&w); {
		case err != nil:
			return err
		case direct:
			return c.submitDirect(&w)
		}
	}
	kept := *t
	return c.transfer(name, t.size, work{kind: kind, uses: []use{u}, issue: kept.issue})
}

// CopyBuffer is clEnqueueCopyBuffer.
func (c Command) CopyBuffer(src, dst *Mem, srcOffset, dstOffset, size int) error {
	if err := cmp.Or(src.checkRange("src_buffer", srcOffset, size), dst.checkRange("dst_buffer", dstOffset, size)); err != nil {
		return err
	}
	from, to := src.use(srcOffset, size, reads), dst.use(dstOffset, size, writes)
	if src.store == dst.store && intersect(from.bytes, to.bytes) {
		return Refuse(icd.MEM_COPY_OVERLAP, "the %d bytes at %d and at %d of one buffer overlap", size, from.bytes.Start, to.bytes.Start)
	}
	if handled, err := c.handOffTransfer(icd.COMMAND_COPY_BUFFER, from, to); handled {
		return err
	}
	q := c.Queue
	return c.transfer(deviceToDevice, size, work{
		kind: icd.COMMAND_COPY_BUFFER, uses: []use{from, to},
		issue: func(native icd.Command) error {
			return native.CopyBuffer(src.on(q), dst.on(q), from.bytes.Start, to.bytes.Start, size)
		},
	})
}

// copyPattern checks a fill, and copies its pattern, which the client may change as soon as the call returns.
func copyPattern(pattern unsafe.Pointer, patternSize, start, size int) ([]byte, error) {
	const largest = 128 // a double16
	switch {
	case pattern == nil:
		return nil, checkPointer("pattern", pattern)
	case !isPowerOfTwo(patternSize) || exceeds(patternSize, largest):
		return nil, Refuse(icd.INVALID_VALUE, "pattern_size %d is not a power of two up to %d", patternSize, largest)
	case (start|size)&(patternSize-1) != 0:
		return nil, Refuse(icd.INVALID_VALUE, "the start %d and size %d are not both multiples of pattern_size %d",
			start, size, patternSize)
	}
	return slices.Clone(memory.Bytes(pattern, patternSize)), nil
}

// FillBuffer is clEnqueueFillBuffer.
func (c Command) FillBuffer(m *Mem, pattern unsafe.Pointer, patternSize, offset, size int) error {
	value, err := copyPattern(pattern, patternSize, offset, size)
	if err = cmp.Or(m.checkRange("buffer", offset, size), err); err != nil {
		return err
	}
	q, u := c.Queue, m.use(offset, size, writes)
	if handled, err := c.handOffTransfer(icd.COMMAND_FILL_BUFFER, u); handled {
		return err
	}
	w := work{kind: icd.COMMAND_FILL_BUFFER, uses: []use{u}}
	if size > 0 {
		w.issue = func(native icd.Command) error { return native.FillBuffer(m.on(q), value, u.bytes.Start, size) }
	}
	return c.submit(w)
}

// placeIn places a region of a buffer in its storage. A write with gaps needs the bytes in the gaps, since it claims them too.
func (m *Mem) placeIn(side string, w icd.Window, region icd.Point, how access) (box, use, error) {
	b, err := place(side, w, region)
	if err = cmp.Or(m.checkBuffer(side), err); err != nil {
		return b, use{}, err
	}
	bounds := b.bounds()
	if bounds.End > m.size {
		return b, use{}, Refuse(icd.INVALID_VALUE, "region %v at %s_origin %v with the pitches %d and %d ends at byte %d, "+
			"past the buffer's %d", region, side, w.Origin, b.Row, b.Slice, bounds.End, m.size)
	}
	if bounds.Len() != volume(region) {
		how |= reads
	}
	return b.shifted(m.offset), m.use(bounds.Start, bounds.Len(), how), nil
}

// ReadBufferRect is clEnqueueReadBufferRect.
func (c Command) ReadBufferRect(m *Mem, in, onHost icd.Window, region icd.Point, host unsafe.Pointer) error {
	inBuffer, u, err := m.placeIn("buffer", in, region, reads)
	inHost, hostErr := place("host", onHost, region)
	if err = cmp.Or(err, hostErr, checkPointer("ptr", host), m.checkHostAccess(reads)); err != nil {
		return err
	}
	return c.transfer(deviceToHost, volume(region), work{
		kind: icd.COMMAND_READ_BUFFER_RECT, uses: []use{u},
		issue: func(native icd.Command) error {
			return native.ReadBufferRect(m.on(c.Queue), inBuffer.window(), inHost.window(), region, host)
		},
	})
}

// WriteBufferRect is clEnqueueWriteBufferRect.
func (c Command) WriteBufferRect(m *Mem, in, onHost icd.Window, region icd.Point, host unsafe.Pointer) error {
	inBuffer, u, err := m.placeIn("buffer", in, region, writes)
	inHost, hostErr := place("host", onHost, region)
	if err = cmp.Or(err, hostErr, checkPointer("ptr", host), m.checkHostAccess(writes)); err != nil {
		return err
	}
	return c.transfer(hostToDevice, volume(region), work{
		kind: icd.COMMAND_WRITE_BUFFER_RECT, uses: []use{u},
		issue: func(native icd.Command) error {
			return native.WriteBufferRect(m.on(c.Queue), inBuffer.window(), inHost.window(), region, host)
		},
	})
}

// CopyBufferRect is clEnqueueCopyBufferRect.
func (c Command) CopyBufferRect(src, dst *Mem, srcWindow, dstWindow icd.Window, region icd.Point) error {
	from, read, err := src.placeIn("src", srcWindow, region, reads)
	to, written, dstErr := dst.placeIn("dst", dstWindow, region, writes)
	switch err = cmp.Or(err, dstErr); {
	case err != nil:
		return err
	case src == dst && from.Row != to.Row && from.Slice != to.Slice:
		return Refuse(icd.INVALID_VALUE, "within one buffer, the row pitches %d and %d differ, and so do the slice pitches "+
			"%d and %d", from.Row, to.Row, from.Slice, to.Slice)
	case src.store == dst.store && overlap(from, to):
		return Refuse(icd.MEM_COPY_OVERLAP, "region %v at src_origin %v and at dst_origin %v of one buffer overlap",
			region, srcWindow.Origin, dstWindow.Origin)
	}
	return c.transfer(deviceToDevice, volume(region), work{
		kind: icd.COMMAND_COPY_BUFFER_RECT, uses: []use{read, written},
		issue: func(native icd.Command) error {
			q := c.Queue
			err := native.CopyBufferRect(src.on(q), dst.on(q), from.window(), to.window(), region)
			if status := StatusOf(err); src.store == dst.store && (status == icd.MEM_COPY_OVERLAP || status == icd.INVALID_VALUE) {
				return copyByScratch(q, native, src.on(q), from, to)
			}
			return err
		},
	})
}

// copyByScratch copies within one buffer, for a driver whose test for overlap has refused two disjoint boxes.
func copyByScratch(q *Queue, native icd.Command, buffer icd.Mem, from, to box) error {
	region := from.region
	scratch, err := q.member.native.NewBuffer(icd.MEM_READ_WRITE, volume(region), nil)
	if err != nil {
		return err
	}
	defer scratch.Release()
	packed := icd.Window{Pitch: icd.Pitch{Row: region[0], Slice: region[0] * region[1]}}
	var gathered icd.Event
	gather := icd.Command{Queue: native.Queue, After: native.After, Done: &gathered}
	if err := gather.CopyBufferRect(buffer, scratch, from.window(), packed, region); err != nil {
		return err
	}
	defer gathered.Release()
	q.issued.Add(1)
	native.After = []icd.Event{gathered}
	return native.CopyBufferRect(scratch, buffer, packed, to.window(), region)
}
