package cl

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"ceedgo/backends/opencl"
)

// Every device has both. The graph reorders held commands, whether or not the driver reorders the rest.
const hostQueueProperties = opencl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | opencl.QUEUE_PROFILING_ENABLE

// A Queue is a driver's queue, and the commands that the driver cannot be given yet.
type Queue struct {
	child
	device     *Device
	member     *member
	native     opencl.Queue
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
	err := eachProperty(list, opencl.INVALID_VALUE, func(key, value uint64) error {
		switch key {
		case opencl.QUEUE_PROPERTIES:
			properties = value
		case opencl.QUEUE_SIZE:
			sized = true
		default:
			return Refuse(opencl.INVALID_VALUE, "property %#x is not a property of a queue", key)
		}
		return nil
	})
	const onDevice = opencl.QUEUE_ON_DEVICE | opencl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
	switch {
	case err != nil:
		return nil, err
	case properties&onDevice == onDevice:
		return nil, Refuse(opencl.INVALID_QUEUE_PROPERTIES, "CL_QUEUE_ON_DEVICE is not supported")
	case sized:
		return nil, Refuse(opencl.INVALID_VALUE, "CL_QUEUE_SIZE is only for a queue on the device")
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
		return nil, Refuse(opencl.INVALID_VALUE, "properties %#x has bits besides out-of-order and profiling", properties)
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

func (q *Queue) inOrder() bool { return q.properties&opencl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0 }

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
	var native opencl.Event
	if (opencl.Command{Queue: q.native, Done: &native}).Marker() != nil {
		_ = q.device.finish(q.native) // Either way the driver is done with the commands.
		return nil
	}
	return (&Command{Queue: q}).issuedEvent(opencl.COMMAND_MARKER, nativeEvent{Event: native})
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
	case opencl.QUEUE_CONTEXT:
		return answer(q.context.handle)
	case opencl.QUEUE_DEVICE:
		return answer(q.device.handle)
	case opencl.QUEUE_REFERENCE_COUNT:
		return q.referenceCount()
	case opencl.QUEUE_PROPERTIES:
		return answer(q.properties)
	case opencl.QUEUE_PROPERTIES_ARRAY:
		return answer(q.list...)
	case opencl.QUEUE_DEVICE_DEFAULT:
		return answer[unsafe.Pointer](nil)
	case opencl.QUEUE_SIZE:
		return nil, Refuse(opencl.INVALID_COMMAND_QUEUE, "CL_QUEUE_SIZE is only for a queue on the device")
	}
	return unknownQuery(param)
}
