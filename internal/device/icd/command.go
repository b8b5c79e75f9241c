package icd

// #include <stdlib.h>
// #include "calls.h"
import "C"

import (
	"fmt"
	"unsafe"
)

// A Command is one clEnqueue* call as plain data. Its kind says which operands count.
// Host memory must be off the Go heap unless the command blocks.
type Command struct {
	Kind       uint32 // COMMAND_*
	Blocking   bool   // for the calls that can block
	WantsEvent bool
	Queue      Queue
	After      []Event

	// A copy has its source first and its destination second. A command on one object has that first, and then the
	// layout of the host's memory.
	Mems    [2]Mem
	Windows [2]Window
	Region  Point
	Host    unsafe.Pointer // or shared virtual memory, or a native kernel's function
	Source  unsafe.Pointer // of a copy of shared virtual memory
	Flags   uint64         // of a map or a migration
	Value   []byte         // a fill's pattern or colour, or a native kernel's arguments
	Kernel  Kernel
	Range   *NDRange
	Lists   *Lists
}

// Lists are the operands of the commands that take any number of objects.
type Lists struct {
	Mems     []Mem
	Offsets  []int // where a native kernel's arguments get the address of each of Mems
	Pointers []unsafe.Pointer
	Sizes    []int
}

// A Point is an origin or an extent in three dimensions. For buffers, x counts bytes.
type Point [3]int

// A Pitch is the distance in bytes between rows, and between slices.
type Pitch struct{ Row, Slice int }

// A Window places a region in an image, or in linear memory.
type Window struct {
	Origin Point
	Pitch
}

// An NDRange is the index space of a launch. A zero Local leaves the work-group size to the driver.
type NDRange struct {
	Dimensions            int
	Offset, Global, Local Point
}

// A Result is what an enqueue returns.
type Result struct {
	Completion
	Address unsafe.Pointer // of a mapping
	Pitch   Pitch          // of an image's mapping
}

// A Completion is the event of a command, if one was asked for.
type Completion struct {
	Event
	// Timed, if set, is the command's own event, and Event is that of a marker which stands for it.
	Timed Event
}

// Time is clGetEventProfilingInfo for the command itself.
func (c Completion) Time(param uint32) (uint64, error) {
	if c.Timed != (Event{}) {
		return c.Timed.Time(param)
	}
	return c.Event.Time(param)
}

// Retain adds a reference.
func (c Completion) Retain() {
	c.Event.Retain()
	c.Timed.Retain()
}

// Release drops a reference.
func (c Completion) Release() {
	c.Event.Release()
	c.Timed.Release()
}

// c is a copy for C. The address of the original would move a whole Command to the heap.
func (p Point) c() *C.size_t { return (*C.size_t)(unsafe.Pointer(&p)) }

// orNull is NULL for a point that is zero.
func (p *Point) orNull() *C.size_t {
	if *p == (Point{}) {
		return nil
	}
	return (*C.size_t)(unsafe.Pointer(p))
}

// Enqueue makes the driver's call, with no workaround.
func (c *Command) Enqueue() (r Result, err error) {
	var (
		q, blocking, n, waits = c.Queue.id, cBool(c.Blocking), count(c.After), first[C.cl_event](c.After)

		a, b         = c.Mems[0].id, c.Mems[1].id
		inA, inB     = c.Windows[0].Origin, c.Windows[1].Origin
		atA, atB     = C.size_t(inA[0]), C.size_t(inB[0])
		rowA, sliceA = C.size_t(c.Windows[0].Row), C.size_t(c.Windows[0].Slice)
		rowB, sliceB = C.size_t(c.Windows[1].Row), C.size_t(c.Windows[1].Slice)
		size, flags  = C.size_t(c.Region[0]), C.cl_bitfield(c.Flags)
		value, width = address(c.Value), C.size_t(len(c.Value))

		done   *C.cl_event
		status C.cl_int
	)
	if c.WantsEvent {
		done = new(C.cl_event)
	}
	switch c.Kind {
	case COMMAND_MARKER:
		status = C.vendor_clEnqueueMarkerWithWaitList(q, n, waits, done)
	case COMMAND_BARRIER:
		status = C.vendor_clEnqueueBarrierWithWaitList(q, n, waits, done)
	case COMMAND_NDRANGE_KERNEL:
		status = C.vendor_clEnqueueNDRangeKernel(q, c.Kernel.id, C.cl_uint(c.Range.Dimensions), c.Range.Offset.orNull(),
			(*C.size_t)(unsafe.Pointer(&c.Range.Global)), c.Range.Local.orNull(), n, waits, done)
	case COMMAND_NATIVE_KERNEL:
		status = c.callNative(done)

	case COMMAND_READ_BUFFER:
		status = C.vendor_clEnqueueReadBuffer(q, a, blocking, atA, size, c.Host, n, waits, done)
	case COMMAND_WRITE_BUFFER:
		status = C.vendor_clEnqueueWriteBuffer(q, a, blocking, atA, size, c.Host, n, waits, done)
	case COMMAND_COPY_BUFFER:
		status = C.vendor_clEnqueueCopyBuffer(q, a, b, atA, atB, size, n, waits, done)
	case COMMAND_FILL_BUFFER:
		status = C.vendor_clEnqueueFillBuffer(q, a, value, width, atA, size, n, waits, done)
	case COMMAND_READ_BUFFER_RECT:
		status = C.vendor_clEnqueueReadBufferRect(q, a, blocking, inA.c(), inB.c(), c.Region.c(),
			rowA, sliceA, rowB, sliceB, c.Host, n, waits, done)
	case COMMAND_WRITE_BUFFER_RECT:
		status = C.vendor_clEnqueueWriteBufferRect(q, a, blocking, inA.c(), inB.c(), c.Region.c(),
			rowA, sliceA, rowB, sliceB, c.Host, n, waits, done)
	case COMMAND_COPY_BUFFER_RECT:
		status = C.vendor_clEnqueueCopyBufferRect(q, a, b, inA.c(), inB.c(), c.Region.c(),
			rowA, sliceA, rowB, sliceB, n, waits, done)

	case COMMAND_READ_IMAGE:
		status = C.vendor_clEnqueueReadImage(q, a, blocking, inA.c(), c.Region.c(), rowB, sliceB, c.Host, n, waits,
			done)
	case COMMAND_WRITE_IMAGE:
		status = C.vendor_clEnqueueWriteImage(q, a, blocking, inA.c(), c.Region.c(), rowB, sliceB, c.Host, n, waits,
			done)
	case COMMAND_FILL_IMAGE:
		status = C.vendor_clEnqueueFillImage(q, a, value, inA.c(), c.Region.c(), n, waits, done)
	case COMMAND_COPY_IMAGE:
		status = C.vendor_clEnqueueCopyImage(q, a, b, inA.c(), inB.c(), c.Region.c(), n, waits, done)
	case COMMAND_COPY_IMAGE_TO_BUFFER:
		status = C.vendor_clEnqueueCopyImageToBuffer(q, a, b, inA.c(), c.Region.c(), atB, n, waits, done)
	case COMMAND_COPY_BUFFER_TO_IMAGE:
		status = C.vendor_clEnqueueCopyBufferToImage(q, a, b, atA, inB.c(), c.Region.c(), n, waits, done)

	case COMMAND_MAP_BUFFER:
		var code C.cl_int
		r.Address = C.vendor_clEnqueueMapBuffer(q, a, blocking, flags, atA, size, n, waits, done, &code)
		status = code
	case COMMAND_MAP_IMAGE:
		var code C.cl_int
		var row, slice C.size_t
		r.Address = C.vendor_clEnqueueMapImage(q, a, blocking, flags, inA.c(), c.Region.c(), &row, &slice,
			n, waits, done, &code)
		status, r.Pitch = code, Pitch{int(row), int(slice)}
	case COMMAND_UNMAP_MEM_OBJECT:
		status = C.vendor_clEnqueueUnmapMemObject(q, a, c.Host, n, waits, done)
	case COMMAND_MIGRATE_MEM_OBJECTS:
		mems := c.Lists.Mems
		status = C.vendor_clEnqueueMigrateMemObjects(q, count(mems), first[C.cl_mem](mems), flags, n, waits, done)

	case COMMAND_SVM_MEMCPY:
		status = C.vendor_clEnqueueSVMMemcpy(q, blocking, c.Host, c.Source, size, n, waits, done)
	case COMMAND_SVM_MEMFILL:
		status = C.vendor_clEnqueueSVMMemFill(q, c.Host, value, width, size, n, waits, done)
	case COMMAND_SVM_MAP:
		status = C.vendor_clEnqueueSVMMap(q, blocking, flags, c.Host, size, n, waits, done)
	case COMMAND_SVM_UNMAP:
		status = C.vendor_clEnqueueSVMUnmap(q, c.Host, n, waits, done)
	case COMMAND_SVM_MIGRATE_MEM:
		status = C.vendor_clEnqueueSVMMigrateMem(q, count(c.Lists.Pointers), first[unsafe.Pointer](c.Lists.Pointers),
			first[C.size_t](c.Lists.Sizes), flags, n, waits, done)

	case CommandAcquireExternal, CommandReleaseExternal:
		status = c.callExternal(done)
	default:
		return r, fmt.Errorf("%w: no command has the type %#x", INVALID_OPERATION, c.Kind)
	}
	if status == C.CL_SUCCESS && done != nil {
		r.id = *done
	}
	return r, check(status)
}

func (c *Command) callNative(done *C.cl_event) C.cl_int {
	var args unsafe.Pointer
	if len(c.Value) > 0 {
		args = C.CBytes(c.Value)
		defer C.free(args)
	}
	mems := c.Lists.Mems
	places := make([]uintptr, len(mems))
	for i, offset := range c.Lists.Offsets {
		copy(unsafe.Slice((*byte)(args), len(c.Value))[offset:], Bytes(mems[i]))
		places[i] = uintptr(args) + uintptr(offset)
	}
	return C.vendor_clEnqueueNativeKernel(c.Queue.id, (*[0]byte)(c.Host), args, C.size_t(len(c.Value)), count(mems),
		first[C.cl_mem](mems), first[unsafe.Pointer](places), count(c.After), first[C.cl_event](c.After), done)
}
