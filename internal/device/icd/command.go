package icd

// #include <stdlib.h>
// #include "calls.h"
import "C"

import "unsafe"

// A Command is what all clEnqueue* calls have in common. Each method is the call of the same name.
// Host memory must be off the Go heap unless the command blocks.
type Command struct {
	Queue    Queue
	After    []Event
	Blocking bool   // for the calls that can block
	Done     *Event // receives the command's event, unless nil
}

// A Point is an origin or an extent in three dimensions. For buffers, x counts bytes.
type Point [3]int

// A Pitch is the distance in bytes between rows, and between slices.
type Pitch struct{ Row, Slice int }

// A Window places a rectangular region in linear memory.
type Window struct {
	Origin Point
	Pitch
}

func (p *Point) c() *C.size_t { return (*C.size_t)(unsafe.Pointer(p)) }

func (c Command) waits() C.cl_uint   { return count(c.After) }
func (c Command) after() *C.cl_event { return first[C.cl_event](c.After) }
func (c Command) done() *C.cl_event  { return (*C.cl_event)(unsafe.Pointer(c.Done)) }

// Marker completes after its wait list or, without one, after all earlier commands.
func (c Command) Marker() error {
	return check(C.vendor_clEnqueueMarkerWithWaitList(c.Queue.id, c.waits(), c.after(), c.done()))
}

// Barrier is a marker that also holds back later commands.
func (c Command) Barrier() error {
	return check(C.vendor_clEnqueueBarrierWithWaitList(c.Queue.id, c.waits(), c.after(), c.done()))
}

// ReadBuffer copies from a buffer to the host.
func (c Command) ReadBuffer(m Mem, offset, size int, host unsafe.Pointer) error {
	return check(C.vendor_clEnqueueReadBuffer(c.Queue.id, m.id, cBool(c.Blocking), C.size_t(offset), C.size_t(size), host,
		c.waits(), c.after(), c.done()))
}

// WriteBuffer copies from the host to a buffer.
func (c Command) WriteBuffer(m Mem, offset, size int, host unsafe.Pointer) error {
	return check(C.vendor_clEnqueueWriteBuffer(c.Queue.id, m.id, cBool(c.Blocking), C.size_t(offset), C.size_t(size), host,
		c.waits(), c.after(), c.done()))
}

// CopyBuffer copies between buffers.
func (c Command) CopyBuffer(src, dst Mem, srcOffset, dstOffset, size int) error {
	return check(C.vendor_clEnqueueCopyBuffer(c.Queue.id, src.id, dst.id, C.size_t(srcOffset), C.size_t(dstOffset),
		C.size_t(size), c.waits(), c.after(), c.done()))
}

// FillBuffer repeats a pattern.
func (c Command) FillBuffer(m Mem, pattern []byte, offset, size int) error {
	return check(C.vendor_clEnqueueFillBuffer(c.Queue.id, m.id, address(pattern), C.size_t(len(pattern)), C.size_t(offset),
		C.size_t(size), c.waits(), c.after(), c.done()))
}

// ReadBufferRect copies a region of a buffer to the host.
func (c Command) ReadBufferRect(m Mem, in, onHost Window, region Point, host unsafe.Pointer) error {
	return check(C.vendor_clEnqueueReadBufferRect(c.Queue.id, m.id, cBool(c.Blocking), in.Origin.c(), onHost.Origin.c(),
		region.c(), C.size_t(in.Row), C.size_t(in.Slice), C.size_t(onHost.Row), C.size_t(onHost.Slice), host,
		c.waits(), c.after(), c.done()))
}

// WriteBufferRect copies a region from the host to a buffer.
func (c Command) WriteBufferRect(m Mem, in, onHost Window, region Point, host unsafe.Pointer) error {
	return check(C.vendor_clEnqueueWriteBufferRect(c.Queue.id, m.id, cBool(c.Blocking), in.Origin.c(), onHost.Origin.c(),
		region.c(), C.size_t(in.Row), C.size_t(in.Slice), C.size_t(onHost.Row), C.size_t(onHost.Slice), host,
		c.waits(), c.after(), c.done()))
}

// CopyBufferRect copies a region between buffers.
func (c Command) CopyBufferRect(src, dst Mem, from, to Window, region Point) error {
	return check(C.vendor_clEnqueueCopyBufferRect(c.Queue.id, src.id, dst.id, from.Origin.c(), to.Origin.c(), region.c(),
		C.size_t(from.Row), C.size_t(from.Slice), C.size_t(to.Row), C.size_t(to.Slice), c.waits(), c.after(), c.done()))
}

// ReadImage copies pixels to the host.
func (c Command) ReadImage(m Mem, origin, region Point, pitch Pitch, host unsafe.Pointer) error {
	return check(C.vendor_clEnqueueReadImage(c.Queue.id, m.id, cBool(c.Blocking), origin.c(), region.c(),
		C.size_t(pitch.Row), C.size_t(pitch.Slice), host, c.waits(), c.after(), c.done()))
}

// WriteImage copies pixels from the host.
func (c Command) WriteImage(m Mem, origin, region Point, pitch Pitch, host unsafe.Pointer) error {
	return check(C.vendor_clEnqueueWriteImage(c.Queue.id, m.id, cBool(c.Blocking), origin.c(), region.c(),
		C.size_t(pitch.Row), C.size_t(pitch.Slice), host, c.waits(), c.after(), c.done()))
}

// FillImage sets pixels to a colour of four 32-bit channels.
func (c Command) FillImage(m Mem, color [4]uint32, origin, region Point) error {
	return check(C.vendor_clEnqueueFillImage(c.Queue.id, m.id, unsafe.Pointer(&color), origin.c(), region.c(),
		c.waits(), c.after(), c.done()))
}

// CopyImage copies between images of one format.
func (c Command) CopyImage(src, dst Mem, from, to, region Point) error {
	return check(C.vendor_clEnqueueCopyImage(c.Queue.id, src.id, dst.id, from.c(), to.c(), region.c(),
		c.waits(), c.after(), c.done()))
}

// CopyImageToBuffer packs pixels into a buffer.
func (c Command) CopyImageToBuffer(image, buffer Mem, origin, region Point, offset int) error {
	return check(C.vendor_clEnqueueCopyImageToBuffer(c.Queue.id, image.id, buffer.id, origin.c(), region.c(),
		C.size_t(offset), c.waits(), c.after(), c.done()))
}

// CopyBufferToImage unpacks pixels from a buffer.
func (c Command) CopyBufferToImage(buffer, image Mem, offset int, origin, region Point) error {
	return check(C.vendor_clEnqueueCopyBufferToImage(c.Queue.id, buffer.id, image.id, C.size_t(offset), origin.c(),
		region.c(), c.waits(), c.after(), c.done()))
}

// MapBuffer returns a host address of a buffer's bytes.
func (c Command) MapBuffer(m Mem, flags uint64, offset, size int) (unsafe.Pointer, error) {
	var status C.cl_int
	p := C.vendor_clEnqueueMapBuffer(c.Queue.id, m.id, cBool(c.Blocking), C.cl_map_flags(flags), C.size_t(offset),
		C.size_t(size), c.waits(), c.after(), c.done(), &status)
	return p, check(status)
}

// MapImage returns a host address of an image's pixels, and their layout.
func (c Command) MapImage(m Mem, flags uint64, origin, region Point) (unsafe.Pointer, Pitch, error) {
	var status C.cl_int
	var row, slice C.size_t
	p := C.vendor_clEnqueueMapImage(c.Queue.id, m.id, cBool(c.Blocking), C.cl_map_flags(flags), origin.c(), region.c(),
		&row, &slice, c.waits(), c.after(), c.done(), &status)
	return p, Pitch{int(row), int(slice)}, check(status)
}

// Unmap ends a mapping.
func (c Command) Unmap(m Mem, p unsafe.Pointer) error {
	return check(C.vendor_clEnqueueUnmapMemObject(c.Queue.id, m.id, p, c.waits(), c.after(), c.done()))
}

// Migrate moves objects to the queue's device, or to the host.
func (c Command) Migrate(mems []Mem, flags uint64) error {
	return check(C.vendor_clEnqueueMigrateMemObjects(c.Queue.id, count(mems), first[C.cl_mem](mems),
		C.cl_mem_migration_flags(flags), c.waits(), c.after(), c.done()))
}

// An NDRange is the index space of a launch. A zero Local leaves the work-group size to the driver.
type NDRange struct {
	Dimensions            int
	Offset, Global, Local Point
}

// Launch is clEnqueueNDRangeKernel.
func (c Command) Launch(k Kernel, r *NDRange) error {
	var offset, local *C.size_t
	if r.Offset != (Point{}) {
		offset = r.Offset.c()
	}
	if r.Local != (Point{}) {
		local = r.Local.c()
	}
	return check(C.vendor_clEnqueueNDRangeKernel(c.Queue.id, k.id, C.cl_uint(r.Dimensions), offset, r.Global.c(), local,
		c.waits(), c.after(), c.done()))
}

// CallNative is clEnqueueNativeKernel. The function gets a copy of args with the address of mems[i] at offsets[i].
func (c Command) CallNative(function unsafe.Pointer, args []byte, mems []Mem, offsets []int) error {
	block := C.CBytes(args)
	defer C.free(block)
	places := make([]uintptr, len(mems))
	for i, offset := range offsets {
		copy(unsafe.Slice((*byte)(block), len(args))[offset:], Bytes(mems[i]))
		places[i] = uintptr(block) + uintptr(offset)
	}
	passed := block
	if len(args) == 0 {
		passed = nil
	}
	return check(C.vendor_clEnqueueNativeKernel(c.Queue.id, (*[0]byte)(function), passed, C.size_t(len(args)), count(mems),
		first[C.cl_mem](mems), first[unsafe.Pointer](places), c.waits(), c.after(), c.done()))
}

// CopySVM is clEnqueueSVMMemcpy. Either side may be plain host memory.
func (c Command) CopySVM(dst, src unsafe.Pointer, size int) error {
	return check(C.vendor_clEnqueueSVMMemcpy(c.Queue.id, cBool(c.Blocking), dst, src, C.size_t(size),
		c.waits(), c.after(), c.done()))
}

// FillSVM is clEnqueueSVMMemFill.
func (c Command) FillSVM(p unsafe.Pointer, pattern []byte, size int) error {
	return check(C.vendor_clEnqueueSVMMemFill(c.Queue.id, p, address(pattern), C.size_t(len(pattern)), C.size_t(size),
		c.waits(), c.after(), c.done()))
}

// MapSVM is clEnqueueSVMMap.
func (c Command) MapSVM(p unsafe.Pointer, flags uint64, size int) error {
	return check(C.vendor_clEnqueueSVMMap(c.Queue.id, cBool(c.Blocking), C.cl_map_flags(flags), p, C.size_t(size),
		c.waits(), c.after(), c.done()))
}

// UnmapSVM is clEnqueueSVMUnmap.
func (c Command) UnmapSVM(p unsafe.Pointer) error {
	return check(C.vendor_clEnqueueSVMUnmap(c.Queue.id, p, c.waits(), c.after(), c.done()))
}

// MigrateSVM is clEnqueueSVMMigrateMem.
func (c Command) MigrateSVM(pointers []unsafe.Pointer, sizes []int, flags uint64) error {
	return check(C.vendor_clEnqueueSVMMigrateMem(c.Queue.id, count(pointers), first[unsafe.Pointer](pointers),
		first[C.size_t](sizes), C.cl_mem_migration_flags(flags), c.waits(), c.after(), c.done()))
}
