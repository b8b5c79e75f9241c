package cl

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/google/btree"

	"ceedgo/internal/device/icd"
	"ceedgo/internal/diag"
	"ceedgo/internal/env"
	"ceedgo/internal/memory"
)

// A Context joins one driver context for each vendor among its devices.
type Context struct {
	Object
	devices    []*Device
	members    []*member
	properties []uint64
	listener   icd.Listener
	strict     bool

	queues    queueSet
	untold    backlog // of the queues that the client has released
	callbacks serial  // runs the client's event callbacks

	// placing is held from finding that a command's bytes are in place until it has been issued, if the context tracks
	// them. It comes before all other locks.
	placing sync.Mutex

	graph      sync.Mutex   // guards these, and what events and queues say it does
	progress   sync.Cond    // on graph: an event was issued or has settled, or numMoving fell
	changes    []*Event     // whose dependents are still to be told
	heldWeight atomic.Int32 // may be read without graph
	// numMoving counts held commands on their way to a driver, and events being watched. At zero, all that is held
	// waits for the client.
	numMoving int

	mu          sync.Mutex              // guards the rest
	svm         *btree.BTreeG[svmBlock] // by address
	destructors []func()
}

// A member is one vendor's share of a context. Its driver moves data among its own devices.
type member struct {
	index   int
	driver  icd.Driver
	devices []*Device
	native  icd.Context

	mu      sync.Mutex
	service map[*Device]icd.Queue // for our own commands; made on first use
}

func (m *member) location() memory.Location { return memory.Host + 1 + memory.Location(m.index) }

// NewContext is clCreateContext. The listener hears of refused calls, and of the drivers' own errors.
func NewContext(properties []uint64, devices []*Device, listener icd.Listener) (*Context, error) {
	if err := checkContextProperties(properties, devices[0].platform); err != nil {
		return nil, err
	}
	c := &Context{properties: slices.Clone(properties), listener: listener, strict: env.Checking()}
	c.progress.L, c.callbacks.threads, c.svm = &c.graph, callbackThreads, newSVMTree()
	for _, d := range devices {
		if slices.Contains(c.devices, d) {
			continue
		}
		d.hold()
		c.devices = append(c.devices, d)
		m := c.memberOf(d)
		if m == nil {
			m = &member{index: len(c.members), driver: d.driver, service: map[*Device]icd.Queue{}}
			c.members = append(c.members, m)
		}
		m.devices = append(m.devices, d)
	}
	for i, m := range c.members {
		var err error
		if m.native, err = m.driver.NewContext(nativesOf(m.devices), listener); err != nil {
			c.members = c.members[:i]
			c.destroy()
			return nil, m.refused(err)
		}
	}
	c.start(c)
	return c, nil
}

func checkContextProperties(properties []uint64, platform *Platform) error {
	return eachProperty(properties, icd.INVALID_PROPERTY, func(key, value uint64) error {
		switch {
		case key == icd.CONTEXT_PLATFORM && value != uint64(uintptr(platform.handle)):
			return Refuse(icd.INVALID_PLATFORM, "CL_CONTEXT_PLATFORM %#x is not the platform of the devices", value)
		case key == icd.CONTEXT_INTEROP_USER_SYNC && value > icd.TRUE:
			return Refuse(icd.INVALID_PROPERTY, "CL_CONTEXT_INTEROP_USER_SYNC %d is not a cl_bool", value)
		case key != icd.CONTEXT_PLATFORM && key != icd.CONTEXT_INTEROP_USER_SYNC:
			return Refuse(icd.INVALID_PROPERTY,
				"property %#x is not supported; there is no sharing with GL or Direct3D", key)
		}
		return nil
	})
}

// Kind is the handle's C type.
func (c *Context) Kind() string { return "cl_context" }

// Context is the context that hears of this object's errors.
func (c *Context) Context() *Context { return c }

func (c *Context) destroy() {
	c.svm.Ascend(func(block svmBlock) bool {
		block.member.native.FreeSVM(block.address)
		return true
	})
	for _, m := range c.members {
		for _, service := range m.service {
			service.Release()
		}
		m.native.Release()
	}
	for _, d := range c.devices {
		d.drop()
	}
	runNewestFirst(c.destructors)
}

func runNewestFirst(destructors []func()) {
	for _, destructor := range slices.Backward(destructors) {
		destructor()
	}
}

// OnDestroy is clSetContextDestructorCallback.
func (c *Context) OnDestroy(destructor func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.destructors = append(c.destructors, destructor)
}

// Info is clGetContextInfo.
func (c *Context) Info(param uint32) ([]byte, error) {
	switch param {
	case icd.CONTEXT_REFERENCE_COUNT:
		return c.referenceCount()
	case icd.CONTEXT_NUM_DEVICES:
		return answer(uint32(len(c.devices)))
	case icd.CONTEXT_DEVICES:
		return answer(handlesOf(c.devices)...)
	case icd.CONTEXT_PROPERTIES:
		return answer(c.properties...)
	}
	return unknownQuery(param)
}

// Report tells the log, and the context's callback, why a call failed. The context may be nil.
func (c *Context) Report(call string, err error) {
	text := call + ": " + err.Error()
	diag.Log.Warn(text)
	if c != nil {
		c.listener.Tell(text)
	}
}

// mixed reports whether the context spans vendors. If not, the one driver keeps the data coherent.
func (c *Context) mixed() bool { return len(c.members) > 1 }

func (c *Context) memberOf(d *Device) *member {
	for _, m := range c.members {
		if m.driver == d.driver {
			return m
		}
	}
	return nil
}

func checkAmong(devices []*Device, owner string, wanted ...*Device) error {
	for _, d := range wanted {
		if !slices.Contains(devices, d) {
			return Refuse(icd.INVALID_DEVICE, "device %s is not one of the %s's %d", d.name, owner, len(devices))
		}
	}
	return nil
}

func (c *Context) slotOf(d *Device) int { return slices.Index(c.devices, d) }

// refused says which driver an error came from.
func (m *member) refused(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: from the driver of %s", err, m.devices[0].name)
}

// runNow runs a command of our own on a device's service queue, and waits for it.
func (m *member) runNow(d *Device, call icd.Command) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.service[d] == (icd.Queue{}) {
		service, err := m.native.NewQueue(d.native, 0)
		if err != nil {
			return m.refused(err)
		}
		m.service[d] = service
	}
	call.Queue, call.Blocking = m.service[d], true
	if _, err := m.driver.Submit(call); err != nil {
		return m.refused(err)
	}
	// A blocking write promises only that its source has been read.
	return m.refused(m.driver.Finish(call.Queue))
}

// A child is an object that belongs to a context, and keeps it alive.
type child struct {
	Object
	context *Context
}

func (o *child) adopt(c *Context, self destroyer) {
	c.hold()
	o.context = c
	o.start(self)
}

// Context is the context that the object belongs to.
func (o *child) Context() *Context { return o.context }

func (o *child) checkIn(c *Context, argument string) error {
	if o.context != c {
		return Refuse(icd.INVALID_CONTEXT, "%s belongs to context %p, not to %p", argument, o.context.handle, c.handle)
	}
	return nil
}
