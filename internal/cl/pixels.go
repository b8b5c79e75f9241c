package cl

import (
	"cmp"
	"unsafe"

	"ceedgo/internal/device/icd"
)

func (m *Mem) checkImage(argument string) error {
	if m.image == nil {
		return Refuse(icd.INVALID_MEM_OBJECT, "%s is a buffer, not an image", argument)
	}
	return nil
}

func (m *Mem) checkPixels(argument string, origin, region icd.Point) error {
	if m.image == nil {
		return m.checkImage(argument)
	}
	for axis, extent := range m.image.extent() {
		if region[axis] == 0 || sum(origin[axis], region[axis]) > extent {
			return Refuse(icd.INVALID_VALUE, "region %v at origin %v is empty, or outside the extents %v of %s",
				region, origin, m.image.extent(), argument)
		}
	}
	return nil
}

func pixelsOverlap(originA, regionA, originB, regionB icd.Point) bool {
	for axis := range originA {
		if originA[axis]+regionA[axis] <= originB[axis] || originB[axis]+regionB[axis] <= originA[axis] {
			return false
		}
	}
	return true
}

// usePixels is a use of an image. Writing a part needs the rest.
func (m *Mem) usePixels(region icd.Point, how access) use {
	if how&writes != 0 && (region != m.image.extent() || m.parent != nil) {
		how |= reads
	}
	return m.useAll(how)
}

func (m *Mem) checkHostPixels(origin, region icd.Point, pitch icd.Pitch, host unsafe.Pointer, how access) error {
	if err := cmp.Or(m.checkPixels("image", origin, region), checkPointer("ptr", host)); err != nil {
		return err
	}
	if _, valid := m.image.layout(region, pitch); !valid || m.context.strict && pitch != m.image.reported(pitch) {
		return Refuse(icd.INVALID_VALUE, "the pitches %d and %d do not suit region %v with pixels of %d bytes",
			pitch.Row, pitch.Slice, region, m.image.pixelSize)
	}
	return m.checkHostAccess(how)
}

// ReadImage is clEnqueueReadImage.
func (c Command) ReadImage(m *Mem, origin, region icd.Point, pitch icd.Pitch, host unsafe.Pointer) error {
	if err := m.checkHostPixels(origin, region, pitch, host, reads); err != nil {
		return err
	}
	return c.transfer(deviceToHost, m.image.bytesIn(region), work{
		kind: icd.COMMAND_READ_IMAGE, uses: []use{m.usePixels(region, reads)},
		issue: func(native icd.Command) error {
			return native.ReadImage(m.on(c.Queue), origin, region, m.image.reported(pitch), host)
		},
	})
}

// WriteImage is clEnqueueWriteImage.
func (c Command) WriteImage(m *Mem, origin, region icd.Point, pitch icd.Pitch, host unsafe.Pointer) error {
	if err := m.checkHostPixels(origin, region, pitch, host, writes); err != nil {
		return err
	}
	return c.transfer(hostToDevice, m.image.bytesIn(region), work{
		kind: icd.COMMAND_WRITE_IMAGE, uses: []use{m.usePixels(region, writes)},
		issue: func(native icd.Command) error {
			return native.WriteImage(m.on(c.Queue), origin, region, m.image.reported(pitch), host)
		},
	})
}

// FillImage is clEnqueueFillImage.
func (c Command) FillImage(m *Mem, color unsafe.Pointer, origin, region icd.Point) error {
	if err := cmp.Or(m.checkPixels("image", origin, region), checkPointer("fill_color", color)); err != nil {
		return err
	}
	var channels [4]uint32
	if m.image.format.Order == icd.DEPTH {
		channels[0] = *(*uint32)(color)
	} else {
		channels = *(*[4]uint32)(color)
	}
	return c.submit(work{
		kind: icd.COMMAND_FILL_IMAGE, uses: []use{m.usePixels(region, writes)},
		issue: func(native icd.Command) error { return native.FillImage(m.on(c.Queue), channels, origin, region) },
	})
}

// CopyImage is clEnqueueCopyImage.
func (c Command) CopyImage(src, dst *Mem, from, to, region icd.Point) error {
	switch err := cmp.Or(src.checkImage("src_image"), dst.checkImage("dst_image")); {
	case err != nil:
		return err
	case src.image.format != dst.image.format:
		return Refuse(icd.IMAGE_FORMAT_MISMATCH, "src_image has the format %#x and dst_image %#x", src.image.format, dst.image.format)
	}
	if err := cmp.Or(src.checkPixels("src_image", from, region), dst.checkPixels("dst_image", to, region)); err != nil {
		return err
	}
	if src == dst && pixelsOverlap(from, region, to, region) {
		return Refuse(icd.MEM_COPY_OVERLAP, "region %v at src_origin %v and at dst_origin %v of one image overlap", region, from, to)
	}
	return c.transfer(deviceToDevice, src.image.bytesIn(region), work{
		kind: icd.COMMAND_COPY_IMAGE, uses: []use{src.usePixels(region, reads), dst.usePixels(region, writes)},
		issue: func(native icd.Command) error {
			return native.CopyImage(src.on(c.Queue), dst.on(c.Queue), from, to, region)
		},
	})
}

// checkPacking checks a copy between a region of an image and packed pixels in a buffer, and returns its size.
func checkPacking(image, buffer *Mem, origin, region icd.Point, offset int) (int, error) {
	if err := image.checkPixels("the image", origin, region); err != nil {
		return 0, err
	}
	if image.parent == buffer {
		return 0, Refuse(icd.INVALID_MEM_OBJECT, "the image was made over the buffer")
	}
	size := image.image.bytesIn(region)
	return size, buffer.checkRange("the buffer", offset, size)
}

// CopyImageToBuffer is clEnqueueCopyImageToBuffer.
func (c Command) CopyImageToBuffer(image, buffer *Mem, origin, region icd.Point, offset int) error {
	size, err := checkPacking(image, buffer, origin, region, offset)
	if err != nil {
		return err
	}
	return c.transfer(deviceToDevice, size, work{
		kind: icd.COMMAND_COPY_IMAGE_TO_BUFFER, uses: []use{image.usePixels(region, reads), buffer.use(offset, size, writes)},
		issue: func(native icd.Command) error {
			return native.CopyImageToBuffer(image.on(c.Queue), buffer.on(c.Queue), origin, region, buffer.offset+offset)
		},
	})
}

// CopyBufferToImage is clEnqueueCopyBufferToImage.
func (c Command) CopyBufferToImage(buffer, image *Mem, offset int, origin, region icd.Point) error {
	size, err := checkPacking(image, buffer, origin, region, offset)
	if err != nil {
		return err
	}
	return c.transfer(deviceToDevice, size, work{
		kind: icd.COMMAND_COPY_BUFFER_TO_IMAGE, uses: []use{buffer.use(offset, size, reads), image.usePixels(region, writes)},
		issue: func(native icd.Command) error {
			return native.CopyBufferToImage(buffer.on(c.Queue), image.on(c.Queue), buffer.offset+offset, origin, region)
		},
	})
}
