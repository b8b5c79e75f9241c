package clapi

// #include "api.h"
import "C"

import (
	"unsafe"

	"ceedgo/internal/cl"
	"ceedgo/internal/device/icd"
	"ceedgo/libceedgo/refusal"
)

func imageFormat(format *C.const_format) icd.ImageFormat {
	if format == nil {
		refuse(icd.INVALID_IMAGE_FORMAT_DESCRIPTOR, "image_format is NULL")
	}
	return *(*icd.ImageFormat)(unsafe.Pointer(format))
}

func createImage(context C.cl_context, properties *C.const_properties, flags C.cl_mem_flags, format *C.const_format,
	desc *C.const_desc, host unsafe.Pointer, errcode *C.cl_int) C.cl_mem {
	return mems.createIn(context, errcode, func(c *cl.Context) (*cl.Mem, error) {
		pixels := imageFormat(format)
		if desc == nil || desc.num_mip_levels != 0 || desc.num_samples != 0 {
			refuse(icd.INVALID_IMAGE_DESCRIPTOR, "image_desc is NULL, or has mip levels or samples")
		}
		var parent *cl.Mem
		if handle := *(*C.cl_mem)(unsafe.Pointer(&desc.anon0)); handle != nil {
			parent = kind[C.cl_mem, *cl.Mem]{invalid: icd.INVALID_IMAGE_DESCRIPTOR}.get(handle, "mem_object")
		}
		return c.NewImage(propertyList(unsafe.Pointer(properties)), uint64(flags), pixels, icd.ImageShape{
			Type: uint32(desc.image_type), Width: int(desc.image_width), Height: int(desc.image_height),
			Depth:  int(desc.image_depth),
			Layers: int(desc.image_array_size), Pitch: pitch(desc.image_row_pitch, desc.image_slice_pitch),
		}, parent, host)
	})
}

//export clCreateImage
func clCreateImage(context C.cl_context, flags C.cl_mem_flags, format *C.const_format, desc *C.const_desc,
	host unsafe.Pointer, errcode *C.cl_int) C.cl_mem {
	return createImage(context, nil, flags, format, desc, host, errcode)
}

//export clCreateImageWithProperties
func clCreateImageWithProperties(context C.cl_context, properties *C.const_properties, flags C.cl_mem_flags,
	format *C.const_format, desc *C.const_desc, host unsafe.Pointer, errcode *C.cl_int) C.cl_mem {
	return createImage(context, properties, flags, format, desc, host, errcode)
}

// createOldImage is for the calls of OpenCL 1.0, which have no descriptor to blame.
func createOldImage(context C.cl_context, flags C.cl_mem_flags, format *C.const_format, shape icd.ImageShape,
	host unsafe.Pointer, errcode *C.cl_int) C.cl_mem {
	return mems.createIn(context, errcode, func(c *cl.Context) (*cl.Mem, error) {
		image, err := c.NewImage(nil, uint64(flags), imageFormat(format), shape, nil, host)
		if err != nil && cl.StatusOf(err) == icd.INVALID_IMAGE_DESCRIPTOR {
			err = cl.Refuse(icd.INVALID_IMAGE_SIZE, "%v", err)
		}
		return image, err
	})
}

//export clCreateImage2D
func clCreateImage2D(context C.cl_context, flags C.cl_mem_flags, format *C.const_format, width, height, row C.size_t,
	host unsafe.Pointer, errcode *C.cl_int) C.cl_mem {
	shape := icd.ImageShape{Type: icd.MEM_OBJECT_IMAGE2D, Width: int(width), Height: int(height), Pitch: pitch(row, 0)}
	return createOldImage(context, flags, format, shape, host, errcode)
}

//export clCreateImage3D
func clCreateImage3D(context C.cl_context, flags C.cl_mem_flags, format *C.const_format,
	width, height, depth, row, slice C.size_t, host unsafe.Pointer, errcode *C.cl_int) C.cl_mem {
	shape := icd.ImageShape{
		Type: icd.MEM_OBJECT_IMAGE3D, Width: int(width), Height: int(height), Depth: int(depth),
		Pitch: pitch(row, slice),
	}
	return createOldImage(context, flags, format, shape, host, errcode)
}

//export clGetSupportedImageFormats
func clGetSupportedImageFormats(context C.cl_context, flags C.cl_mem_flags, imageType C.cl_mem_object_type,
	capacity C.cl_uint, out *C.cl_image_format, total *C.cl_uint) C.cl_int {
	return contexts.call(context, func(c *cl.Context) error {
		giveList(refusal.Must(c.ImageFormats(uint64(flags), uint32(imageType))), capacity,
			(*icd.ImageFormat)(unsafe.Pointer(out)), total)
		return nil
	})
}

//export clGetImageInfo
func clGetImageInfo(image C.cl_mem, param C.cl_image_info, size C.size_t, value unsafe.Pointer,
	needed *C.size_t) C.cl_int {
	return mems.call(image, func(m *cl.Mem) error {
		return reply{size, value, needed}.give(m.ImageInfo(uint32(param)))
	})
}

//export clEnqueueReadImage
func clEnqueueReadImage(queue C.cl_command_queue, image C.cl_mem, blocking C.cl_bool, origin, region *C.const_size,
	row, slice C.size_t, host unsafe.Pointer, numWaits C.cl_uint, waits *C.const_event, event *C.cl_event) C.cl_int {
	return order{queue, blocking, numWaits, waits, event}.enqueue(func(c cl.Command) error {
		return c.ReadImage(mems.get(image, "image"), point(origin, "origin"), point(region, "region"),
			pitch(row, slice), host)
	})
}

//export clEnqueueWriteImage
func clEnqueueWriteImage(queue C.cl_command_queue, image C.cl_mem, blocking C.cl_bool, origin, region *C.const_size,
	row, slice C.size_t, host *C.const_void, numWaits C.cl_uint, waits *C.const_event, event *C.cl_event) C.cl_int {
	return order{queue, blocking, numWaits, waits, event}.enqueue(func(c cl.Command) error {
		return c.WriteImage(mems.get(image, "image"), point(origin, "origin"), point(region, "region"),
			pitch(row, slice),
			unsafe.Pointer(host))
	})
}

//export clEnqueueFillImage
func clEnqueueFillImage(queue C.cl_command_queue, image C.cl_mem, color *C.const_void, origin, region *C.const_size,
	numWaits C.cl_uint, waits *C.const_event, event *C.cl_event) C.cl_int {
	return order{queue, C.CL_FALSE, numWaits, waits, event}.enqueue(func(c cl.Command) error {
		return c.FillImage(mems.get(image, "image"), unsafe.Pointer(color), point(origin, "origin"),
			point(region, "region"))
	})
}

//export clEnqueueCopyImage
func clEnqueueCopyImage(queue C.cl_command_queue, src, dst C.cl_mem, srcOrigin, dstOrigin, region *C.const_size,
	numWaits C.cl_uint, waits *C.const_event, event *C.cl_event) C.cl_int {
	return order{queue, C.CL_FALSE, numWaits, waits, event}.enqueue(func(c cl.Command) error {
		return c.CopyImage(mems.get(src, "src_image"), mems.get(dst, "dst_image"), point(srcOrigin, "src_origin"),
			point(dstOrigin, "dst_origin"), point(region, "region"))
	})
}

//export clEnqueueCopyImageToBuffer
func clEnqueueCopyImageToBuffer(queue C.cl_command_queue, image, buffer C.cl_mem, origin, region *C.const_size,
	offset C.size_t, numWaits C.cl_uint, waits *C.const_event, event *C.cl_event) C.cl_int {
	return order{queue, C.CL_FALSE, numWaits, waits, event}.enqueue(func(c cl.Command) error {
		return c.CopyImageToBuffer(mems.get(image, "src_image"), mems.get(buffer, "dst_buffer"),
			point(origin, "src_origin"),
			point(region, "region"), int(offset))
	})
}

//export clEnqueueCopyBufferToImage
func clEnqueueCopyBufferToImage(queue C.cl_command_queue, buffer, image C.cl_mem, offset C.size_t,
	origin, region *C.const_size, numWaits C.cl_uint, waits *C.const_event, event *C.cl_event) C.cl_int {
	return order{queue, C.CL_FALSE, numWaits, waits, event}.enqueue(func(c cl.Command) error {
		return c.CopyBufferToImage(mems.get(buffer, "src_buffer"), mems.get(image, "dst_image"), int(offset),
			point(origin, "dst_origin"), point(region, "region"))
	})
}

//export clEnqueueMapImage
func clEnqueueMapImage(queue C.cl_command_queue, image C.cl_mem, blocking C.cl_bool, flags C.cl_map_flags,
	origin, region *C.const_size, row, slice *C.size_t, numWaits C.cl_uint, waits *C.const_event, event *C.cl_event,
	errcode *C.cl_int) (mapped unsafe.Pointer) {
	set(errcode, order{queue, blocking, numWaits, waits, event}.enqueue(func(c cl.Command) (err error) {
		m := mems.get(image, "image")
		require(row != nil, "image_row_pitch is NULL")
		require(slice != nil || !m.HasSlices(), "image_slice_pitch is NULL, and the image has slices")
		var layout icd.Pitch
		mapped, layout, err = c.MapImage(m, uint64(flags), point(origin, "origin"), point(region, "region"))
		set(row, C.size_t(layout.Row))
		set(slice, C.size_t(layout.Slice))
		return err
	}))
	return mapped
}

//export clCreateSampler
func clCreateSampler(context C.cl_context, normalized C.cl_bool, addressing C.cl_addressing_mode,
	filter C.cl_filter_mode, errcode *C.cl_int) C.cl_sampler {
	return samplers.createIn(context, errcode, func(c *cl.Context) (*cl.Sampler, error) {
		return c.NewSampler(uint32(normalized), uint32(addressing), uint32(filter))
	})
}

//export clCreateSamplerWithProperties
func clCreateSamplerWithProperties(context C.cl_context, properties *C.const_properties,
	errcode *C.cl_int) C.cl_sampler {
	return samplers.createIn(context, errcode, func(c *cl.Context) (*cl.Sampler, error) {
		return c.NewSamplerWithProperties(propertyList(unsafe.Pointer(properties)))
	})
}

//export clRetainSampler
func clRetainSampler(sampler C.cl_sampler) C.cl_int { return samplers.retain(sampler) }

//export clReleaseSampler
func clReleaseSampler(sampler C.cl_sampler) C.cl_int { return samplers.release(sampler) }

//export clGetSamplerInfo
func clGetSamplerInfo(sampler C.cl_sampler, param C.cl_sampler_info, size C.size_t, value unsafe.Pointer,
	needed *C.size_t) C.cl_int {
	return samplers.info(sampler, param, reply{size, value, needed})
}
