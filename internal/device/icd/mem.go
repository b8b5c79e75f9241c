package icd

// #include "calls.h"
import "C"

import "unsafe"

// A Mem is a vendor's cl_mem.
type Mem struct{ id C.cl_mem }

// NewBuffer is clCreateBuffer.
func (c Context) NewBuffer(flags uint64, size int, host unsafe.Pointer) (Mem, error) {
	var status C.cl_int
	id := C.vendor_clCreateBuffer(c.id, C.cl_mem_flags(flags), C.size_t(size), host, &status)
	return Mem{id}, check(status)
}

// SubBuffer is clCreateSubBuffer.
func (m Mem) SubBuffer(flags uint64, offset, size int) (Mem, error) {
	var status C.cl_int
	region := C.cl_buffer_region{origin: C.size_t(offset), size: C.size_t(size)}
	id := C.vendor_clCreateSubBuffer(m.id, C.cl_mem_flags(flags), C.CL_BUFFER_CREATE_TYPE_REGION,
		unsafe.Pointer(&region), &status)
	return Mem{id}, check(status)
}

// An ImageFormat has the layout of cl_image_format.
type ImageFormat struct{ Order, Type uint32 }

// An ImageShape is the part of cl_image_desc that describes pixels.
type ImageShape struct {
	Type                         uint32
	Width, Height, Depth, Layers int
	Pitch
}

// An Image describes one.
type Image struct {
	ImageShape
	Format ImageFormat
	Parent Mem // whose bytes it shares, or zero
}

// NewImage is clCreateImage.
func (c Context) NewImage(flags uint64, image Image, host unsafe.Pointer) (Mem, error) {
	shape, format := image.ImageShape, image.Format
	var status C.cl_int
	desc := C.cl_image_desc{
		image_type:  C.cl_mem_object_type(shape.Type),
		image_width: C.size_t(shape.Width), image_height: C.size_t(shape.Height), image_depth: C.size_t(shape.Depth),
		image_array_size: C.size_t(shape.Layers),
		image_row_pitch:  C.size_t(shape.Row), image_slice_pitch: C.size_t(shape.Slice),
	}
	copy(desc.anon0[:], Bytes(image.Parent))
	id := C.vendor_clCreateImage(c.id, C.cl_mem_flags(flags), (*C.cl_image_format)(unsafe.Pointer(&format)), &desc,
		host, &status)
	return Mem{id}, check(status)
}

// ImageFormats is clGetSupportedImageFormats.
func (c Context) ImageFormats(flags uint64, imageType uint32) ([]ImageFormat, error) {
	var n C.cl_uint
	list := func(formats []ImageFormat) error {
		return check(C.vendor_clGetSupportedImageFormats(c.id, C.cl_mem_flags(flags), C.cl_mem_object_type(imageType),
			count(formats), first[C.cl_image_format](formats), &n))
	}
	if err := list(nil); err != nil {
		return nil, err
	}
	formats := make([]ImageFormat, n)
	return formats, list(formats)
}

// Release drops a reference.
func (m Mem) Release() { C.vendor_clReleaseMemObject(m.id) }

// A Sampler is a vendor's cl_sampler.
type Sampler struct{ id C.cl_sampler }

// NewSampler is clCreateSampler.
func (c Context) NewSampler(normalized bool, addressing, filter uint32) (Sampler, error) {
	var status C.cl_int
	id := C.vendor_clCreateSampler(c.id, cBool(normalized), C.cl_addressing_mode(addressing), C.cl_filter_mode(filter),
		&status)
	return Sampler{id}, check(status)
}

// Release drops a reference.
func (s Sampler) Release() { C.vendor_clReleaseSampler(s.id) }
