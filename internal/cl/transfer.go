package cl

import (
	"cmp"
	"slices"
	"unsafe"

	"ceedgo/internal/device/icd"
	"ceedgo/internal/memory"
)

func checkPointer(argument string, p unsafe.Pointer) error {
	if p == nil {
		return Refuse(icd.INVALID_VALUE, "%s is NULL", argument)
	}
	return nil
}

// hostCall is the driver's call that reads or writes a region of m, but for its object. The pitch is the host's.
func (m *Mem) hostCall(how access, origin, region icd.Point, pitch icd.Pitch, host unsafe.Pointer) icd.Command {
	call := icd.Command{Windows: [2]icd.Window{{Origin: origin}}, Region: region, Host: host}
	read, write := uint32(icd.COMMAND_READ_IMAGE), uint32(icd.COMMAND_WRITE_IMAGE)
	if m.image == nil {
		read, write = icd.COMMAND_READ_BUFFER, icd.COMMAND_WRITE_BUFFER
		call.Windows[0].Origin[0] += m.offset
	} else {
		call.Windows[1].Pitch = m.image.reported(pitch)
	}
	call.Kind = write
	if how == reads {
		call.Kind = read
	}
	return call
}

// ReadBuffer is clEnqueueReadBuffer.
func (c Command) ReadBuffer(m *Mem, offset, size int, host unsafe.Pointer) error {
	return c.exchange(icd.COMMAND_READ_BUFFER, m, reads, offset, size, host)
}

// WriteBuffer is clEnqueueWriteBuffer.
func (c Command) WriteBuffer(m *Mem, offset, size int, host unsafe.Pointer) error {
	return c.exchange(icd.COMMAND_WRITE_BUFFER, m, writes, offset, size, host)
}

func (c *Command) exchange(kind uint32, m *Mem, how access, offset, size int, host unsafe.Pointer) error {
	if err := m.checkRange("buffer", offset, size); err != nil {
		return err
	}
	if err := checkPointer("ptr", host); err != nil {
		return err
	}
	if err := m.checkHostAccess(how); err != nil {
		return err
	}
	var w work
	w.setRange(kind, size, m.offset+offset, 0)
	w.call.Host = host
	return c.submitTransfer(&w, m.use(offset, size, how))
}

// setRange makes w a command on a range of bytes, which starts at an offset in each of its buffers.
func (w *work) setRange(kind uint32, size, first, second int) {
	w.call.Kind, w.bytes, w.call.Region[0] = kind, size, size
	w.call.Windows[0].Origin[0], w.call.Windows[1].Origin[0] = first, second
}

// CopyBuffer is clEnqueueCopyBuffer.
func (c Command) CopyBuffer(src, dst *Mem, srcOffset, dstOffset, size int) error {
	if err := src.checkRange("src_buffer", srcOffset, size); err != nil {
		return err
	}
	if err := dst.checkRange("dst_buffer", dstOffset, size); err != nil {
		return err
	}
	from, to := src.use(srcOffset, size, reads), dst.use(dstOffset, size, writes)
	if src.store == dst.store && intersect(from.bytes, to.bytes) {
		return Refuse(icd.MEM_COPY_OVERLAP, "the %d bytes at %d and at %d of one buffer overlap",
			size, from.bytes.Start, to.bytes.Start)
	}
	var w work
	w.setRange(icd.COMMAND_COPY_BUFFER, size, from.bytes.Start, to.bytes.Start)
	return c.submitTransfer(&w, from, to)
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
	if err := m.checkRange("buffer", offset, size); err != nil {
		return err
	}
	value, err := copyPattern(pattern, patternSize, offset, size)
	if err != nil {
		return err
	}
	var w work
	w.setRange(icd.COMMAND_FILL_BUFFER, size, m.offset+offset, 0)
	w.call.Value = value
	return c.submitTransfer(&w, m.use(offset, size, writes))
}

// placeIn places a region of a buffer in its storage. A write claims any gaps too, so it needs their bytes.
func (m *Mem) placeIn(side string, w icd.Window, region icd.Point, how access) (box, use, error) {
	b, err := place(side, w, region)
	if err = cmp.Or(m.checkBuffer(side), err); err != nil {
		return b, use{}, err
	}
	bounds := b.bounds()
	if bounds.End > m.size {
		return b, use{}, Refuse(icd.INVALID_VALUE,
			"region %v at %s_origin %v with the pitches %d and %d ends at byte %d, past the buffer's %d",
			region, side, w.Origin, b.Row, b.Slice, bounds.End, m.size)
	}
	if bounds.Len() != volume(region) {
		how |= reads
	}
	return b.shifted(m.offset), m.use(bounds.Start, bounds.Len(), how), nil
}

// ReadBufferRect is clEnqueueReadBufferRect.
func (c Command) ReadBufferRect(m *Mem, in, onHost icd.Window, region icd.Point, host unsafe.Pointer) error {
	return c.exchangeRect(icd.COMMAND_READ_BUFFER_RECT, m, reads, in, onHost, region, host)
}

// WriteBufferRect is clEnqueueWriteBufferRect.
func (c Command) WriteBufferRect(m *Mem, in, onHost icd.Window, region icd.Point, host unsafe.Pointer) error {
	return c.exchangeRect(icd.COMMAND_WRITE_BUFFER_RECT, m, writes, in, onHost, region, host)
}

func (c *Command) exchangeRect(kind uint32, m *Mem, how access, in, onHost icd.Window, region icd.Point,
	host unsafe.Pointer) error {
	inBuffer, u, err := m.placeIn("buffer", in, region, how)
	inHost, hostErr := place("host", onHost, region)
	if err = cmp.Or(err, hostErr, checkPointer("ptr", host), m.checkHostAccess(how)); err != nil {
		return err
	}
	windows := [2]icd.Window{inBuffer.window(), inHost.window()}
	call := icd.Command{Kind: kind, Windows: windows, Region: region, Host: host}
	return c.submitTransfer(&work{call: call, bytes: volume(region)}, u)
}

// CopyBufferRect is clEnqueueCopyBufferRect.
func (c Command) CopyBufferRect(src, dst *Mem, srcWindow, dstWindow icd.Window, region icd.Point) error {
	from, read, err := src.placeIn("src", srcWindow, region, reads)
	to, written, dstErr := dst.placeIn("dst", dstWindow, region, writes)
	switch err = cmp.Or(err, dstErr); {
	case err != nil:
		return err
	case src == dst && from.Row != to.Row && from.Slice != to.Slice:
		return Refuse(icd.INVALID_VALUE,
			"within one buffer, the row pitches %d and %d differ, and so do the slice pitches %d and %d",
			from.Row, to.Row, from.Slice, to.Slice)
	case src.store == dst.store && overlap(from, to):
		return Refuse(icd.MEM_COPY_OVERLAP, "region %v at src_origin %v and at dst_origin %v of one buffer overlap",
			region, srcWindow.Origin, dstWindow.Origin)
	}
	windows := [2]icd.Window{from.window(), to.window()}
	call := icd.Command{Kind: icd.COMMAND_COPY_BUFFER_RECT, Windows: windows, Region: region}
	return c.submitTransfer(&work{call: call, bytes: volume(region)}, read, written)
}
