package cl

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"ceedgo/internal/device/icd"
	"ceedgo/internal/trace"
)

// Every device has both. The graph reorders held commands, whether or not the driver reorders the rest.
const hostQueueProperties = icd.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | icd.QUEUE_PROFILING_ENABLE

// A Queue is a driver's queue, and the commands that the driver cannot be given yet.
type Queue struct {
	child
	device     *Device
	member     *member
	slot       int // of the device, among the context's
	group      int // of the context's queues
	native     icd.Queue
	properties uint64
	list       []uint64 // the properties as they were given

	issued   atomic.Uint64 // commands given to the driver
	finished atomic.Uint64 // a value of issued up to which all are known to be done
	drained  chan struct{} // closed once the destroyed queue is idle

	numHeld atomic.Int32
	// Guarded by context.graph: the last held command that later ones must not pass and, in a queue that is out of
	// order, those that no held marker waits for.
	gate  *heldCommand
	loose map[*heldCommand]struct{}

	untold backlog

	worker  serial // issues held commands
	watcher serial // waits for the driver's events
}

// NewQueueWithProperties is clCreateCommandQueueWithProperties.
func (c *Context) NewQueueWithProperties(d *Device, list []uint64) (*Queue, error) {
	var properties uint64
	sized := false
	err := eachProperty(list, icd.INVALID_VALUE, func(key, value uint64) error {
		switch key {
		case icd.QUEUE_PROPERTIES:
			properties = value
		case icd.QUEUE_SIZE:
			sized = true
		default:
			return Refuse(icd.INVALID_VALUE, "property %#x is not a property of a queue", key)
		}
		return nil
	})
	const onDevice = icd.QUEUE_ON_DEVICE | icd.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
	switch {
	case err != nil:
		return nil, err
	case properties&onDevice == onDevice:
		return nil, Refuse(icd.INVALID_QUEUE_PROPERTIES, "CL_QUEUE_ON_DEVICE is not supported")
	case sized:
		return nil, Refuse(icd.INVALID_VALUE, "CL_QUEUE_SIZE is only for a queue on the device")
	}
	q, err := c.NewQueue(d, properties)
	if err == nil {
		q.list = slices.Clone(list)
	}
	return q, err
}

// NewQueue is clCreateCommandQueue.
func (c *Context) NewQueue(d *Device, properties uint64) (*Queue, error) {
	if err := checkAmong(c.devices, "context", d); err != nil {
		return nil, err
	}
	if properties&^hostQueueProperties != 0 {
		return nil, Refuse(icd.INVALID_VALUE, "properties %#x has bits besides out-of-order and profiling", properties)
	}
	m := c.memberOf(d)
	drivers := properties
	if trace.Enabled() {
		drivers |= icd.QUEUE_PROFILING_ENABLE
	}
	native, err := m.native.NewQueue(d.native, drivers&d.queueProperties)
	if err != nil {
		return nil, m.refused(err)
	}
	q := &Queue{
		device: d, member: m, slot: c.slotOf(d), native: native, properties: properties,
		drained: make(chan struct{}), loose: map[*heldCommand]struct{}{},
	}
	q.worker.threads, q.watcher.threads = workingThreads, workingThreads
	q.adopt(c, q)
	c.queues.add(q)
	return q, nil
}

// Kind is the handle's C type.
func (q *Queue) Kind() string { return "cl_command_queue" }

// Release flushes, as the specification asks.
func (q *Queue) Release() bool {
	_ = q.Flush() // The commands' events report a failure.
	if !q.Object.Release() {
		return false
	}
	q.keepFailures()
	return true
}

func (q *Queue) destroy() {
	if !q.idle() {
		wait := trace.Begin(trace.Wait, "clReleaseCommandQueue")
		_ = q.device.driver.Finish(q.native) // Nobody is left to tell.
		wait.End()
	}
	trace.Collect(q)
	q.finishedUpTo(q.issued.Load())
	close(q.drained)
	q.context.queues.remove(q)
	q.native.Release()
	q.context.drop()
}

func (q *Queue) inOrder() bool { return q.properties&icd.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0 }

func (q *Queue) idle() bool { return q.finished.Load() == q.issued.Load() }

func (q *Queue) finishedUpTo(count uint64) {
	for known := q.finished.Load(); known < count && !q.finished.CompareAndSwap(known, count); {
		known = q.finished.Load()
	}
}

// Flush is clFlush. Held commands are flushed as they are issued.
func (q *Queue) Flush() error { return q.member.refused(q.native.Flush()) }

// Finish is clFinish.
func (q *Queue) Finish() error {
	if trace.Enabled() {
		defer q.endWait(trace.Begin(trace.Wait, "clFinish"))
	}
	return q.finish()
}

func (q *Queue) finish() error {
	q.awaitHeld()
	issued := q.issued.Load()
	if err := q.device.driver.Finish(q.native); err != nil {
		return q.member.refused(err)
	}
	q.finishedUpTo(issued)
	return q.tellFailures()
}

// markIssued returns an event for all that the driver has been given, or nil if that is done.
func (q *Queue) markIssued() *Event {
	if q.idle() {
		return nil
	}
	if !q.tryHold() {
		<-q.drained
		return nil
	}
	defer q.drop()
	marker, call := &Event{covered: q.issued.Load()}, markerCall
	call.Queue, call.WantsEvent = q.native, true
	result, err := q.device.driver.Submit(call)
	if err != nil {
		_ = q.device.driver.Finish(q.native) // Either way the driver is done with the commands.
		return nil
	}
	_ = q.Flush() // If this fails, so does the wait.
	marker.native = result.Completion
	q.adoptEvent(marker, icd.COMMAND_MARKER)
	marker.issued.Store(true)
	return marker
}

// awaitIssued returns when the driver is done with all that it has been given.
func (q *Queue) awaitIssued(wait func(*Event)) {
	issued := q.issued.Load()
	if marker := q.markIssued(); marker != nil {
		wait(marker)
		marker.drop()
	}
	q.finishedUpTo(issued)
}

// Info is clGetCommandQueueInfo.
func (q *Queue) Info(param uint32) ([]byte, error) {
	switch param {
	case icd.QUEUE_CONTEXT:
		return answer(q.context.handle)
	case icd.QUEUE_DEVICE:
		return answer(q.device.handle)
	case icd.QUEUE_REFERENCE_COUNT:
		return q.referenceCount()
	case icd.QUEUE_PROPERTIES:
		return answer(q.properties)
	case icd.QUEUE_PROPERTIES_ARRAY:
		return answer(q.list...)
	case icd.QUEUE_DEVICE_DEFAULT:
		return answer[unsafe.Pointer](nil)
	case icd.QUEUE_SIZE:
		return nil, Refuse(icd.INVALID_COMMAND_QUEUE, "CL_QUEUE_SIZE is only for a queue on the device")
	}
	return unknownQuery(param)
}
