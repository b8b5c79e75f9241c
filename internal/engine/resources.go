package engine

import (
	"errors"
	"slices"

	"ceedgo/internal/device"
	"ceedgo/internal/memory"
	"ceedgo/internal/plan"
)

// Resources is what an operator that is made of other plans holds on an engine.
//
// The first failure sticks, and makes later requests return nothing, so that a constructor checks once, with Finish.
type Resources struct {
	Engine   Engine
	Err      error
	releases []func() error
}

// Finish returns the operator, or else releases everything.
func (r *Resources) Finish(op Operator) (Operator, error) {
	if r.Err != nil {
		return nil, errors.Join(r.Err, r.Close())
	}
	return op, nil
}

// Close implements Operator.
func (r *Resources) Close() (err error) {
	for _, release := range slices.Backward(r.releases) {
		err = errors.Join(err, release())
	}
	r.releases = nil
	return err
}

// OnClose adds a step to Close, which takes them in reverse.
func (r *Resources) OnClose(release func() error) { r.releases = append(r.releases, release) }

// Prepare is the engine's.
func (r *Resources) Prepare(op *plan.Operator) (prepared Operator) {
	if r.Err == nil {
		prepared, r.Err = Prepare(r.Engine, op)
	}
	if r.Err == nil {
		r.OnClose(prepared.Close)
	}
	return prepared
}

func (r *Resources) space() memory.Space {
	if queue := r.Engine.Queue(); queue != nil {
		return memory.DeviceSpace{Queue: queue}
	}
	return memory.HostSpace{}
}

func (r *Resources) alloc(space memory.Space, n int) (a Array) {
	if r.Err == nil {
		a.Data, r.Err = space.Alloc(8 * max(n, 1))
	}
	if r.Err == nil {
		a.Len = n
		r.OnClose(func() error { return space.Free(a.Data) })
	}
	return a
}

// Scratch returns n values in the engine's memory.
func (r *Resources) Scratch(n int) Array { return r.alloc(r.space(), n) }

// HostScratch returns n values in the host's.
func (r *Resources) HostScratch(n int) Array { return r.alloc(memory.HostSpace{}, n) }

// A Mirror is an array in an engine's memory with room for it on the host. On a host engine the two are the same.
type Mirror struct {
	Array
	Host  []float64
	space memory.Space
}

// Mirror returns n values.
func (r *Resources) Mirror(n int) Mirror {
	m := Mirror{Array: r.Scratch(n), space: r.space()}
	if r.Engine.Queue() == nil {
		m.Host = m.Floats()
	} else {
		m.Host = r.HostScratch(n).Floats()
	}
	return m
}

// Prefix is the first n values.
func (m Mirror) Prefix(n int) Mirror { return Mirror{m.Slice(0, n), m.Host[:n], m.space} }

// Download brings the engine's values to the host.
func (m Mirror) Download() error {
	if memory.Address(m.Host) == m.Data {
		return nil
	}
	return m.space.Copy(memory.Address(m.Host), m.Data, 8*m.Len, device.DeviceToHost)
}

// Upload takes the host's values to the engine.
func (m Mirror) Upload() error {
	if memory.Address(m.Host) == m.Data {
		return nil
	}
	return m.space.Copy(m.Data, memory.Address(m.Host), 8*m.Len, device.HostToDevice)
}
