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

// ReadImage is clEnqueueReadImage.
func (c Command) ReadImage(m *Mem, origin, region icd.Point, pitch icd.Pitch, host unsafe.Pointer) error {
	return c.exchangePixels(m, reads, origin, region, pitch, host)
}

// WriteImage is clEnqueueWriteImage.
func (c Command) WriteImage(m *Mem, origin, region icd.Point, pitch icd.Pitch, host unsafe.Pointer) error {
	return c.exchangePixels(m, writes, origin, region, pitch, host)
}

func (c *Command) exchangePixels(m *Mem, how access, origin, region icd.Point, pitch icd.Pitch,
	host unsafe.Pointer) error {
	if err := cmp.Or(m.checkPixels("image", origin, region), checkPointer("ptr", host)); err != nil {
		return err
	}
	if _, valid := m.image.layout(region, pitch); !valid || m.context.strict && pitch != m.image.reported(pitch) {
		return Refuse(icd.INVALID_VALUE, "the pitches %d and %d do not suit region %v with pixels of %d bytes",
			pitch.Row, pitch.Slice, region, m.image.pixelSize)
	}
	if err := m.checkHostAccess(how); err != nil {
		return err
	}
	call := m.hostCall(how, origin, region, pitch, host)
	return c.submitTransfer(&work{call: call, bytes: m.image.bytesIn(region)}, m.usePixels(region, how))
}

// between is the call of a copy from one origin to another.
func between(kind uint32, from, to, region icd.Point) icd.Command {
	return icd.Command{Kind: kind, Windows: [2]icd.Window{{Origin: from}, {Origin: to}}, Region: region}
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
	windows := [2]icd.Window{{Origin: origin}}
	call := icd.Command{Kind: icd.COMMAND_FILL_IMAGE, Windows: windows, Region: region, Value: icd.Bytes(channels)}
	return c.submit(&work{call: call}, m.usePixels(region, writes))
}

// CopyImage is clEnqueueCopyImage.
func (c Command) CopyImage(src, dst *Mem, from, to, region icd.Point) error {
	switch err := cmp.Or(src.checkImage("src_image"), dst.checkImage("dst_image")); {
	case err != nil:
		return err
	case src.image.format != dst.image.format:
		return Refuse(icd.IMAGE_FORMAT_MISMATCH, "src_image has the format %#x and dst_image %#x",
			src.image.format, dst.image.format)
	}
	if err := cmp.Or(src.checkPixels("src_image", from, region), dst.checkPixels("dst_image", to, region)); err != nil {
		return err
	}
	if src == dst && pixelsOverlap(from, region, to, region) {
		return Refuse(icd.MEM_COPY_OVERLAP, "region %v at src_origin %v and at dst_origin %v of one image overlap",
			region, from, to)
	}
	call := between(icd.COMMAND_COPY_IMAGE, from, to, region)
	size := src.image.bytesIn(region)
	return c.submitTransfer(&work{call: call, bytes: size}, src.usePixels(region, reads), dst.usePixels(region, writes))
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
	call := between(icd.COMMAND_COPY_IMAGE_TO_BUFFER, origin, icd.Point{buffer.offset + offset}, region)
	return c.submitTransfer(&work{call: call, bytes: size}, image.usePixels(region, reads),
		buffer.use(offset, size, writes))
}

// CopyBufferToImage is clEnqueueCopyBufferToImage.
func (c Command) CopyBufferToImage(buffer, image *Mem, offset int, origin, region icd.Point) error {
	size, err := checkPacking(image, buffer, origin, region, offset)
	if err != nil {
		return err
	}
	call := between(icd.COMMAND_COPY_BUFFER_TO_IMAGE, icd.Point{buffer.offset + offset}, origin, region)
	return c.submitTransfer(&work{call: call, bytes: size}, buffer.use(offset, size, reads),
		image.usePixels(region, writes))
}
