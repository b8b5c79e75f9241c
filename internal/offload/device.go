package offload

import (
	"errors"
	"fmt"
	"sync"

	"ceedgo/internal/device"
)

// A Device is one that has started. Any number of threads may use it.
type Device struct {
	plugin   *Plugin
	number   int
	requires Requirements
	driver   device.Device
	info     device.Info
	heap     heap
	pins     pins
	// immediate is the CPU's one queue, whose commands have run when they return. A GPU has none.
	immediate *Queue

	mu      sync.Mutex // guards the rest
	streams []device.Stream
	idle    []*Queue
	modules []device.Module
}

func open(p *Plugin, number int, requires Requirements) (*Device, error) {
	driver, err := p.backend.Open(number)
	if err != nil {
		return nil, err
	}
	d := &Device{plugin: p, number: number, requires: requires, driver: driver, info: driver.Info()}
	d.heap = newHeap(driver)
	if !d.info.IsGPU {
		d.immediate = &Queue{device: d, stream: driver.DefaultStream()}
	}
	if err := d.setLimits(p.settings); err != nil {
		return nil, errors.Join(err, driver.Close())
	}
	return d, nil
}

// setLimits leaves alone the devices that have no such limit, as the variables may be meant for another machine.
func (d *Device) setLimits(s settings) error {
	if driver, ok := d.driver.(interface{ SetStackSize(int) error }); ok && s.stackBytes > 0 {
		if err := driver.SetStackSize(s.stackBytes); err != nil {
			return fmt.Errorf("LIBOMPTARGET_STACK_SIZE=%d: %w", s.stackBytes, err)
		}
	}
	if driver, ok := d.driver.(interface{ SetHeapSize(int) error }); ok && s.heapBytes > 0 {
		if err := driver.SetHeapSize(s.heapBytes); err != nil {
			return fmt.Errorf("LIBOMPTARGET_HEAP_SIZE=%d: %w", s.heapBytes, err)
		}
	}
	return nil
}

func (d *Device) close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	var errs []error
	for _, stream := range d.streams {
		errs = append(errs, stream.Synchronize(), stream.Close())
	}
	for _, module := range d.modules {
		errs = append(errs, module.Close())
	}
	return errors.Join(append(errs, d.unpinAll(), d.heap.close(), d.driver.Close())...)
}

// IsSynchronous reports whether commands have run by the time that they return.
func (d *Device) IsSynchronous() bool { return d.immediate != nil }

// Handle is the vendor's name for the device, such as its CUDA context, or 0.
func (d *Device) Handle() uintptr { return handleOf(d.driver) }

func handleOf(object any) uintptr {
	if native, ok := object.(interface{ Handle() uintptr }); ok {
		return native.Handle()
	}
	return 0
}

// An Event is a point in one of a device's queues.
type Event struct {
	device.Event
	owner *Device
}

// NewEvent returns an event that is complete until it is recorded.
func (d *Device) NewEvent() (*Event, error) {
	event, err := d.driver.NewEvent()
	if err != nil {
		return nil, err
	}
	return &Event{event, d}, nil
}

// Device is the event's own.
func (e *Event) Device() *Device { return e.owner }
