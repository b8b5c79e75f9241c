package clapi

// #include "api.h"
import "C"

import (
	"unsafe"

	"ceedgo/internal/cl"
	"ceedgo/internal/device/icd"
)

// An order is the arguments that all clEnqueue* calls have.
type order struct {
	queue    C.cl_command_queue
	blocking C.cl_bool
	numWaits C.cl_uint
	waits    *C.const_event
	event    *C.cl_event
}

func (o order) enqueue(run func(cl.Command) error) C.cl_int { return o.enqueueOrHandOff(nil, run) }

// enqueueOrHandOff is for the exports that handoff.c calls.
func (o order) enqueueOrHandOff(later *C.handoff, run func(cl.Command) error) (status C.cl_int) {
	end := outcome{subject: address(o.queue)}
	defer end.settle(&status)
	c := cl.Command{Queue: queues.get(o.queue, queues.argument), Blocking: o.blocking != C.CL_FALSE}
	c.Later = (*icd.Handoff)(unsafe.Pointer(later))
	if o.numWaits != 0 || o.waits != nil {
		c.After = waitLists.list(unsafe.Pointer(o.waits), o.numWaits, "event_wait_list")
	}
	if o.event != nil {
		c.Done = new(cl.Event)
	}
	if end.err = run(c); end.err == nil && o.event != nil {
		*o.event = events.publish(c.Done)
	}
	return C.CL_SUCCESS
}

//export goHandoffRefused
func goHandoffRefused(call *C.const_char, queue C.cl_command_queue, event C.cl_event, status C.cl_int) C.cl_int {
	guard(address(queue), func() error {
		var unused *cl.Event
		if event != nil {
			unused = events.get(event, "event")
		}
		err := queues.get(queue, queues.argument).RefusedHandoff(icd.Status(status), unused)
		status = report(text(call), address(queue), err)
		return nil
	})
	return status
}

//export goEnqueueMarkerWithWaitList
func goEnqueueMarkerWithWaitList(later *C.handoff, queue C.cl_command_queue, numWaits C.cl_uint, waits *C.const_event,
	event *C.cl_event) C.cl_int {
	return order{queue, C.CL_FALSE, numWaits, waits, event}.enqueueOrHandOff(later, cl.Command.Marker)
}

//export goEnqueueBarrierWithWaitList
func goEnqueueBarrierWithWaitList(later *C.handoff, queue C.cl_command_queue, numWaits C.cl_uint, waits *C.const_event,
	event *C.cl_event) C.cl_int {
	return order{queue, C.CL_FALSE, numWaits, waits, event}.enqueueOrHandOff(later, cl.Command.Barrier)
}

//export clEnqueueMarker
func clEnqueueMarker(queue C.cl_command_queue, event *C.cl_event) C.cl_int {
	return order{queue: queue, event: event}.enqueue(func(c cl.Command) error {
		require(event != nil, "event is NULL")
		return c.Marker()
	})
}

//export clEnqueueBarrier
func clEnqueueBarrier(queue C.cl_command_queue) C.cl_int {
	return order{queue: queue}.enqueue(cl.Command.Barrier)
}

//export clEnqueueWaitForEvents
func clEnqueueWaitForEvents(queue C.cl_command_queue, count C.cl_uint, list *C.const_event) C.cl_int {
	return order{queue: queue}.enqueue(func(c cl.Command) error {
		c.After = events.nonEmptyList(unsafe.Pointer(list), count, "event_list")
		return c.Barrier()
	})
}

//export clWaitForEvents
func clWaitForEvents(count C.cl_uint, list *C.const_event) C.cl_int {
	var first unsafe.Pointer
	if count > 0 && list != nil {
		first = address(*list)
	}
	return guard(first, func() error { return cl.Wait(events.nonEmptyList(unsafe.Pointer(list), count, "event_list")) })
}

//export clCreateUserEvent
func clCreateUserEvent(context C.cl_context, errcode *C.cl_int) C.cl_event {
	return events.createIn(context, errcode, func(c *cl.Context) (*cl.Event, error) { return c.NewUserEvent(), nil })
}

//export clSetUserEventStatus
func clSetUserEventStatus(event C.cl_event, status C.cl_int) C.cl_int {
	return events.call(event, func(e *cl.Event) error { return e.SetStatus(int32(status)) })
}

//export clSetEventCallback
func clSetEventCallback(event C.cl_event, trigger C.cl_int, callback C.event_callback, data unsafe.Pointer) C.cl_int {
	return events.call(event, func(e *cl.Event) error {
		require(callback != nil, "pfn_notify is NULL")
		return e.OnStatus(int32(trigger), func(status int32) { C.call_event(callback, event, C.cl_int(status), data) })
	})
}

//export clRetainEvent
func clRetainEvent(event C.cl_event) C.cl_int { return events.retain(event) }

//export clReleaseEvent
func clReleaseEvent(event C.cl_event) C.cl_int { return events.release(event) }

//export clGetEventInfo
func clGetEventInfo(event C.cl_event, param C.cl_event_info, size C.size_t, value unsafe.Pointer,
	needed *C.size_t) C.cl_int {
	return events.info(event, param, reply{size, value, needed})
}

//export clGetEventProfilingInfo
func clGetEventProfilingInfo(event C.cl_event, param C.cl_profiling_info, size C.size_t, value unsafe.Pointer,
	needed *C.size_t) C.cl_int {
	return events.call(event, func(e *cl.Event) error {
		return reply{size, value, needed}.give(e.ProfilingInfo(uint32(param)))
	})
}
