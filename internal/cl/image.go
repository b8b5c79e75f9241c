package cl

import (
	"cmp"
	"slices"
	"unsafe"

	"ceedgo/internal/device/icd"
)

// An image is the format and shape of a Mem that is one. Unused extents are 0, and the pitches are filled in.
type image struct {
	icd.ImageShape
	format    icd.ImageFormat
	pixelSize int
}

// imageTypes has, for each type, the device's limit on each axis that the type has.
var imageTypes = map[uint32][]uint32{
	icd.MEM_OBJECT_IMAGE1D:        {icd.DEVICE_IMAGE2D_MAX_WIDTH},
	icd.MEM_OBJECT_IMAGE1D_BUFFER: {icd.DEVICE_IMAGE_MAX_BUFFER_SIZE},
	icd.MEM_OBJECT_IMAGE1D_ARRAY:  {icd.DEVICE_IMAGE2D_MAX_WIDTH, icd.DEVICE_IMAGE_MAX_ARRAY_SIZE},
	icd.MEM_OBJECT_IMAGE2D:        {icd.DEVICE_IMAGE2D_MAX_WIDTH, icd.DEVICE_IMAGE2D_MAX_HEIGHT},
	icd.MEM_OBJECT_IMAGE2D_ARRAY: {
		icd.DEVICE_IMAGE2D_MAX_WIDTH, icd.DEVICE_IMAGE2D_MAX_HEIGHT, icd.DEVICE_IMAGE_MAX_ARRAY_SIZE,
	},
	icd.MEM_OBJECT_IMAGE3D: {
		icd.DEVICE_IMAGE3D_MAX_WIDTH, icd.DEVICE_IMAGE3D_MAX_HEIGHT, icd.DEVICE_IMAGE3D_MAX_DEPTH,
	},
}

var channelCounts = map[uint32]int{
	icd.R: 1, icd.A: 1, icd.INTENSITY: 1, icd.LUMINANCE: 1, icd.DEPTH: 1,
	icd.RG: 2, icd.RA: 2, icd.Rx: 2,
	icd.RGB: 3, icd.RGx: 3, icd.SRGB: 3,
	icd.RGBA: 4, icd.BGRA: 4, icd.ARGB: 4, icd.ABGR: 4, icd.RGBx: 4,
	icd.SRGBA: 4, icd.SBGRA: 4, icd.SRGBx: 4,
}

// pixelSize is 0 for what is not a format.
func pixelSize(format icd.ImageFormat) int {
	channels := channelCounts[format.Order]
	packs := format.Order == icd.RGB || format.Order == icd.RGBx
	switch format.Type {
	case icd.SNORM_INT8, icd.UNORM_INT8, icd.SIGNED_INT8, icd.UNSIGNED_INT8:
		return channels
	case icd.SNORM_INT16, icd.UNORM_INT16, icd.SIGNED_INT16, icd.UNSIGNED_INT16, icd.HALF_FLOAT:
		return 2 * channels
	case icd.SIGNED_INT32, icd.UNSIGNED_INT32, icd.FLOAT:
		return 4 * channels
	case icd.UNORM_SHORT_565, icd.UNORM_SHORT_555:
		if packs {
			return 2
		}
	case icd.UNORM_INT_101010, icd.UNORM_INT_101010_2:
		if packs && format.Type == icd.UNORM_INT_101010 ||
			channels == 4 && !packs && format.Type == icd.UNORM_INT_101010_2 {
			return 4
		}
	}
	return 0
}

// extent is the image's size on the three axes of origins and regions. A layer counts on the first unused axis.
func (i *image) extent() icd.Point {
	switch i.Type {
	case icd.MEM_OBJECT_IMAGE1D_ARRAY:
		return icd.Point{i.Width, i.Layers, 1}
	case icd.MEM_OBJECT_IMAGE2D:
		return icd.Point{i.Width, i.Height, 1}
	case icd.MEM_OBJECT_IMAGE2D_ARRAY:
		return icd.Point{i.Width, i.Height, i.Layers}
	case icd.MEM_OBJECT_IMAGE3D:
		return icd.Point{i.Width, i.Height, i.Depth}
	}
	return icd.Point{i.Width, 1, 1}
}

func (i *image) isRowArray() bool { return i.Type == icd.MEM_OBJECT_IMAGE1D_ARRAY }
func (i *image) hasSlices() bool  { return i.isRowArray() || len(imageTypes[i.Type]) == 3 }

func (i *image) bytesIn(region icd.Point) int { return product(volume(region), i.pixelSize) }

// layout fills in the defaults of the pitches of a region in host memory, and reports whether they leave room for it.
func (i *image) layout(region icd.Point, given icd.Pitch) (p icd.Pitch, valid bool) {
	p, row := given, product(region[0], i.pixelSize)
	if p.Row == 0 {
		p.Row = row
	}
	slice, numSlices := product(p.Row, region[1]), region[2]
	if i.isRowArray() {
		slice, numSlices = p.Row, region[1]
	}
	if p.Slice == 0 || !i.hasSlices() {
		p.Slice = slice
	}
	return p, p.Row >= row && p.Slice >= slice && product(p.Slice, numSlices) < tooLarge
}

func (i *image) packed(region icd.Point) icd.Pitch {
	p, _ := i.layout(region, icd.Pitch{})
	return p
}

// reported is a pitch as the API passes it, with no slice pitch for a type that has no slices.
func (i *image) reported(p icd.Pitch) icd.Pitch {
	if !i.hasSlices() {
		p.Slice = 0
	}
	return p
}

// offsetOf is where a pixel is in the host memory that the image was made over.
func (i *image) offsetOf(pixel icd.Point) int {
	if i.isRowArray() {
		return pixel[0]*i.pixelSize + pixel[1]*i.Slice
	}
	return pixel[0]*i.pixelSize + pixel[1]*i.Row + pixel[2]*i.Slice
}

// NewImage is clCreateImageWithProperties. The parent, whose bytes the image shares, may be nil.
func (c *Context) NewImage(properties []uint64, flags uint64, format icd.ImageFormat, shape icd.ImageShape, parent *Mem,
	host unsafe.Pointer) (*Mem, error) {
	if err := cmp.Or(checkNoProperties(properties), checkMemFlags(flags)); err != nil {
		return nil, err
	}
	i, err := newImage(format, shape, host != nil || parent != nil)
	if err = cmp.Or(checkHostPointer(flags, host), err); err != nil {
		return nil, err
	}
	extent := i.extent()
	m := &Mem{flags: flags, image: i, parent: parent, properties: slices.Clone(properties), size: i.Slice * extent[2]}
	if i.isRowArray() {
		m.size = i.Slice * extent[1]
	}
	if err := c.checkImageParent(m); err != nil {
		return nil, err
	}
	if parent != nil {
		if m.flags, err = parent.inherit(flags); err != nil {
			return nil, err
		}
		m.offset = parent.offset
	}
	return c.newMem(m, host)
}

func newImage(format icd.ImageFormat, shape icd.ImageShape, backed bool) (*image, error) {
	i := &image{ImageShape: shape, format: format, pixelSize: pixelSize(format)}
	if i.pixelSize == 0 {
		return nil, Refuse(icd.INVALID_IMAGE_FORMAT_DESCRIPTOR, "channel order %#x with data type %#x is not a format",
			format.Order, format.Type)
	}
	if imageTypes[i.Type] == nil {
		return nil, Refuse(icd.INVALID_IMAGE_DESCRIPTOR, "image_type %#x is not a type of image", i.Type)
	}
	if i.isRowArray() || len(imageTypes[i.Type]) == 1 {
		i.Height = 0
	}
	if i.Type != icd.MEM_OBJECT_IMAGE3D {
		i.Depth = 0
	}
	if !i.isRowArray() && i.Type != icd.MEM_OBJECT_IMAGE2D_ARRAY {
		i.Layers = 0
	}
	if size := i.bytesIn(i.extent()); size == 0 || size == tooLarge {
		return nil, Refuse(icd.INVALID_IMAGE_SIZE, "the extents %v are 0 or overflow", i.extent())
	}
	var valid bool
	i.Pitch, valid = i.layout(i.extent(), shape.Pitch)
	if !valid || i.Row%i.pixelSize != 0 || i.Slice%i.Row != 0 || !backed && i.reported(shape.Pitch) != (icd.Pitch{}) {
		return nil, Refuse(icd.INVALID_IMAGE_DESCRIPTOR, "the pitches %d and %d do not suit %v pixels of %d bytes; "+
			"without host_ptr they must be 0", shape.Row, shape.Slice, i.extent(), i.pixelSize)
	}
	return i, nil
}

// maxViewDepth bounds a chain of images that are each made over the one before.
const maxViewDepth = 64

func (m *Mem) depth() (n int) {
	for ; m.parent != nil; m = m.parent {
		n++
	}
	return n
}

func (c *Context) checkImageParent(m *Mem) error {
	i, parent := m.image, m.parent
	switch {
	case parent == nil && i.Type == icd.MEM_OBJECT_IMAGE1D_BUFFER:
		return Refuse(icd.INVALID_IMAGE_DESCRIPTOR, "CL_MEM_OBJECT_IMAGE1D_BUFFER needs a mem_object")
	case parent == nil:
		return nil
	case parent.context != c:
		return Refuse(icd.INVALID_IMAGE_DESCRIPTOR, "mem_object belongs to another context")
	case i.Type != icd.MEM_OBJECT_IMAGE2D && (i.Type != icd.MEM_OBJECT_IMAGE1D_BUFFER || parent.image != nil):
		return Refuse(icd.INVALID_IMAGE_DESCRIPTOR, "image_type %#x cannot be made over this mem_object", i.Type)
	case parent.image != nil &&
		(parent.image.Type != i.Type || parent.image.extent() != i.extent() || parent.image.pixelSize != i.pixelSize):
		return Refuse(icd.INVALID_IMAGE_DESCRIPTOR, "the extents %v or the pixels differ from those of mem_object",
			i.extent())
	case parent.depth() >= maxViewDepth:
		return Refuse(icd.OUT_OF_RESOURCES, "mem_object is %d views deep, which is the most", maxViewDepth)
	case m.size > parent.size:
		return Refuse(icd.INVALID_IMAGE_SIZE, "the image needs %d bytes, and mem_object has %d", m.size, parent.size)
	}
	return nil
}

// create makes a driver's image, if one of its devices advertises the size and the format.
func (i *image) create(at *member, flags uint64, parent icd.Mem, host unsafe.Pointer) (icd.Mem, error) {
	extent, isView := i.extent(), parent != (icd.Mem{})
	for axis, param := range imageTypes[i.Type] {
		if limit := at.largest(param); extent[axis] > limit {
			return icd.Mem{}, Refuse(icd.INVALID_IMAGE_SIZE, "the extents %v are past the limit %d of %s on axis %d",
				extent, limit, at.devices[0].name, axis)
		}
	}
	if isView && i.Type == icd.MEM_OBJECT_IMAGE2D && !at.devices[0].has(icd.DEVICE_IMAGE_PITCH_ALIGNMENT) {
		return icd.Mem{}, Refuse(icd.INVALID_OPERATION, "%s cannot make a 2D image over mem_object", at.devices[0].name)
	}
	formats, err := at.imageFormats(flags&kernelAccessFlags, i.Type)
	if err != nil {
		return icd.Mem{}, err
	}
	if !slices.Contains(formats, i.format) {
		return icd.Mem{}, Refuse(icd.IMAGE_FORMAT_NOT_SUPPORTED,
			"%s does not have channel order %#x with data type %#x",
			at.devices[0].name, i.format.Order, i.format.Type)
	}
	shape := i.ImageShape
	if shape.Pitch = i.reported(i.Pitch); host == nil && i.Pitch == i.packed(extent) || host == nil && !isView {
		shape.Pitch = icd.Pitch{}
	}
	described := icd.Image{ImageShape: shape, Format: i.format, Parent: parent}
	native, err := at.driver.NewImage(at.native, flags, described, host)
	return native, at.refused(err)
}

func (m *member) imageFormats(flags uint64, imageType uint32) ([]icd.ImageFormat, error) {
	formats, err := m.native.ImageFormats(withAccess(flags), imageType)
	return formats, m.refused(err)
}

func (m *member) largest(param uint32) (limit int) {
	for _, d := range m.devices {
		limit = max(limit, property[int](d, param))
	}
	return limit
}

func (m *member) hasImages() bool {
	return slices.ContainsFunc(m.devices, func(d *Device) bool { return d.images })
}

// ImageFormats is clGetSupportedImageFormats: the union of the vendors' lists.
func (c *Context) ImageFormats(flags uint64, imageType uint32) (all []icd.ImageFormat, err error) {
	if err := checkMemFlags(flags &^ icd.MEM_KERNEL_READ_AND_WRITE); err != nil {
		return nil, err
	}
	if imageTypes[imageType] == nil {
		return nil, Refuse(icd.INVALID_VALUE, "image_type %#x is not a type of image", imageType)
	}
	for _, m := range c.members {
		if !m.hasImages() {
			continue
		}
		formats, err := m.imageFormats(flags, imageType)
		if err != nil {
			return nil, err
		}
		for _, format := range formats {
			if pixelSize(format) > 0 && !slices.Contains(all, format) {
				all = append(all, format)
			}
		}
	}
	return all, nil
}

// HasSlices is true of 3D images and of arrays.
func (m *Mem) HasSlices() bool { return m.image != nil && m.image.hasSlices() }

// ImageInfo is clGetImageInfo.
func (m *Mem) ImageInfo(param uint32) ([]byte, error) {
	i := m.image
	if i == nil {
		return nil, m.checkImage("image")
	}
	switch param {
	case icd.IMAGE_FORMAT:
		return answer(i.format)
	case icd.IMAGE_ELEMENT_SIZE:
		return answer(i.pixelSize)
	case icd.IMAGE_ROW_PITCH:
		return answer(i.Row)
	case icd.IMAGE_SLICE_PITCH:
		return answer(i.reported(i.Pitch).Slice)
	case icd.IMAGE_WIDTH:
		return answer(i.Width)
	case icd.IMAGE_HEIGHT:
		return answer(i.Height)
	case icd.IMAGE_DEPTH:
		return answer(i.Depth)
	case icd.IMAGE_ARRAY_SIZE:
		return answer(i.Layers)
	case icd.IMAGE_BUFFER:
		return m.Info(icd.MEM_ASSOCIATED_MEMOBJECT)
	case icd.IMAGE_NUM_MIP_LEVELS, icd.IMAGE_NUM_SAMPLES:
		return answer[uint32](0)
	}
	return unknownQuery(param)
}
