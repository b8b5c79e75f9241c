package cl

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"ceedgo/internal/device/icd"
)

// Every device has both. The graph reorders held commands, whether or not the driver reorders the rest.
const hostQueueProperties = icd.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | icd.QUEUE_PROFILING_ENABLE

// A Queue is a driver's queue, and the commands that the driver cannot be given yet.
type Queue struct {
	child
	device     *Device
	member     *member
	native     icd.Queue
	properties uint64
	list       []uint64 // the properties as they were given

	issued   atomic.Uint64 // commands given to the driver
	finished atomic.Uint64 // a value of issued up to which all are known to be done
	drained  chan struct{} // closed once the destroyed queue is idle

	numHeld atomic.Int32
	held    map[*heldCommand]struct{} // guarded by context.graph
	gate    *heldCommand              // guarded by context.graph: the last that later commands must not pass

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
	native, err := m.native.NewQueue(d.native, properties&d.queueProperties)
	if err != nil {
		return nil, m.refused(err)
	}
	q := &Queue{
		device: d, member: m, native: native, properties: properties,
		drained: make(chan struct{}), held: map[*heldCommand]struct{}{},
	}
	q.adopt(c, q)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.queues = append(c.queues, q)
	return q, nil
}

// Kind is the handle's C type.
func (q *Queue) Kind() string { return "cl_command_queue" }

// Release flushes, as the specification asks.
func (q *Queue) Release() bool {
	_ = q.Flush() // The commands' events report a failure.
	return q.Object.Release()
}

func (q *Queue) destroy() {
	c := q.context
	if !q.idle() {
		_ = q.device.finish(q.native) // Nobody is left to tell.
	}
	close(q.drained)
	c.mu.Lock()
	c.queues = slices.DeleteFunc(c.queues, func(other *Queue) bool { return other == q })
	c.mu.Unlock()
	q.native.Release()
	c.drop()
}

func (q *Queue) inOrder() bool { return q.properties&icd.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0 }

func (q *Queue) idle() bool { return q.finished.Load() == q.issued.Load() }

// Flush is clFlush. Held commands are flushed as they are issued.
func (q *Queue) Flush() error { return q.member.refused(q.native.Flush()) }

// Finish is clFinish.
func (q *Queue) Finish() error {
	if q.numHeld.Load() > 0 {
		if err := (Command{Queue: q, Blocking: true}).Marker(); err != nil {
			return err
		}
	}
	issued := q.issued.Load()
	if err := q.device.finish(q.native); err != nil {
		return q.member.refused(err)
	}
	q.finished.Store(issued)
	return nil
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
	var native icd.Event
	if (icd.Command{Queue: q.native, Done: &native}).Marker() != nil {
		_ = q.device.finish(q.native) // Either way the driver is done with the commands.
		return nil
	}
	return (&Command{Queue: q}).issuedEvent(icd.COMMAND_MARKER, nativeEvent{Event: native})
}

func (q *Queue) awaitIssued() {
	if marker := q.markIssued(); marker != nil {
		marker.wait()
		marker.drop()
	}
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
