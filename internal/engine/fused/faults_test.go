package fused

import (
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"ceedgo/internal/device"
	"ceedgo/internal/engine"
	"ceedgo/internal/engine/enginetest"
	"ceedgo/internal/engine/reference"
	"ceedgo/internal/jit/cache"
	"ceedgo/internal/plan"
)

var errInjected = fmt.Errorf("injected: %w", device.ErrOutOfMemory)

// A watched device counts what is done to a real one, and can fail one call.
type watched struct {
	device.Device
	// untilFault counts down with each call, and the one that takes it to zero fails.
	untilFault                                             atomic.Int64
	allocations, modules, compilations, defaultStreamCalls atomic.Int64
}

func (d *watched) try(call func() error) error {
	if d.untilFault.Add(-1) == 0 {
		return errInjected
	}
	return call()
}

func (d *watched) Alloc(size int, kind device.MemoryKind) (p unsafe.Pointer, err error) {
	return p, d.try(func() error {
		d.allocations.Add(1)
		p, err = d.Device.Alloc(size, kind)
		return err
	})
}

func (d *watched) Free(p unsafe.Pointer, kind device.MemoryKind) error {
	d.allocations.Add(-1)
	return d.Device.Free(p, kind)
}

func (d *watched) Load(image []byte) (device.Module, error) {
	if err := d.try(func() error { return nil }); err != nil {
		return nil, err
	}
	module, err := d.Device.Load(image)
	if err != nil {
		return nil, err
	}
	d.modules.Add(1)
	return watchedModule{module, d}, nil
}

func (d *watched) Compiler() (device.Compiler, error) {
	compiler, err := d.Device.Compiler()
	return watchedCompiler{compiler, d}, err
}

func (d *watched) DefaultStream() device.Stream { return watchedStream{d.Device.DefaultStream(), d} }

type watchedModule struct {
	device.Module
	device *watched
}

func (m watchedModule) Close() error {
	m.device.modules.Add(-1)
	return m.Module.Close()
}

type watchedCompiler struct {
	device.Compiler
	device *watched
}

func (c watchedCompiler) Compile(source string, options []string) ([]byte, error) {
	c.device.compilations.Add(1)
	return c.Compiler.Compile(source, options)
}

type watchedStream struct {
	device.Stream
	device *watched
}

func (s watchedStream) try(call func() error) error {
	s.device.defaultStreamCalls.Add(1)
	return s.device.try(call)
}

func (s watchedStream) Copy(dst, src unsafe.Pointer, size int, direction device.Direction) error {
	return s.try(func() error { return s.Stream.Copy(dst, src, size, direction) })
}

func (s watchedStream) Zero(dst unsafe.Pointer, size int) error {
	return s.try(func() error { return s.Stream.Zero(dst, size) })
}

func (s watchedStream) Launch(k device.Kernel, g device.Geometry, args []device.Arg) error {
	return s.try(func() error { return s.Stream.Launch(k, g, args) })
}

// Synchronize waits even when it fails, as a driver has nothing left running after a failed wait.
func (s watchedStream) Synchronize() error {
	err := s.Stream.Synchronize()
	return s.try(func() error { return err })
}

func TestEachDriverCallFailsInTurn(t *testing.T) {
	g := enginetest.NewGenerator(0)
	problems := map[string]*enginetest.Problem{
		"one kernel": valuesAndGradients(g.TensorBasis(1, 2, 2, 3, enginetest.Lagrange), enginetest.Flipped),
		"stages":     valuesAndGradients(g.TensorBasis(1, 2, 2, 21, enginetest.Lagrange), enginetest.Flipped),
	}
	onEachDevice(t, func(t *testing.T, real device.Device) {
		for name, p := range problems {
			d := &watched{Device: real}
			e := newEngine(t, d, Options{Deterministic: true})
			want := enginetest.Prepare(t, reference.New(), p)
			want.Outputs[0].Overwrite = true
			// This instance lends its vectors to the attempts. It has an engine of its own, so they share no arrays.
			in := enginetest.Prepare(t, newEngine(t, real, Options{}), p)
			in.Outputs[0].Overwrite = true
			attempt := func() error {
				op, err := e.Prepare(p.Plan)
				if err != nil {
					return err
				}
				if err = op.Apply(&in.Call); err == nil {
					_, err = e.Norm(in.Outputs[0].Array, engine.Norm2)
				}
				return errors.Join(err, in.Pending.Wait(), op.Close())
			}
			require.NoError(t, attempt())

			held, calls := d.allocations.Load(), 0
			for ; ; calls++ {
				d.untilFault.Store(int64(calls + 1))
				err := attempt()
				if d.untilFault.Swap(0) > 0 {
					require.NoError(t, err)
					break
				}
				require.ErrorIs(t, err, errInjected, "%s: call %d", name, calls)
				require.Equal(t, held, d.allocations.Load(), "%s: a leak after call %d failed", name, calls)
				require.NoError(t, attempt(), "%s: after call %d failed", name, calls)
				enginetest.RequireClose(t, want.Results(t), enginetest.Download(t, e, in.Outputs[0].Array), "%s: call %d", name, calls)
			}
			require.Greater(t, calls, 10)
		}
	})
}

func TestAFailedStartOrLoadLeavesNothingBehind(t *testing.T) {
	onEachDevice(t, func(t *testing.T, real device.Device) {
		d := &watched{Device: real}
		queue := &device.Queue{Device: d, Stream: d.DefaultStream()}
		for call := range 4 {
			d.untilFault.Store(int64(call + 1))
			_, err := New(queue, Options{})
			require.ErrorIs(t, err, errInjected)
			require.Zero(t, d.allocations.Load())
		}
		e, err := New(queue, Options{})
		require.NoError(t, err)
		e.(*deviceEngine).library.Disk = cache.Directory("")
		p := enginetest.Pointwise(enginetest.Positive, 2, 2).Plan
		d.untilFault.Store(1)
		_, err = e.Prepare(p)
		require.ErrorIs(t, err, errInjected)
		op, err := e.Prepare(p)
		require.NoError(t, err, "the failure was remembered")
		require.NoError(t, errors.Join(op.Close(), e.Close()))
		require.Zero(t, d.allocations.Load())
		require.Zero(t, d.modules.Load())
	})
}

func TestWorkFollowsTheQueuesStream(t *testing.T) {
	onEachDevice(t, func(t *testing.T, real device.Device) {
		stream, err := real.NewStream()
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, stream.Close()) })
		d := &watched{Device: real}
		e := newEngine(t, d, Options{})
		e.queue.Stream = stream
		d.defaultStreamCalls.Store(0)
		enginetest.Check(t, e, enginetest.Hexahedra(e, plan.EvalInterp, 1, 3, 4))
		require.Zero(t, d.defaultStreamCalls.Load())
	})
}

func TestOperatorsShareARestrictionsOffsets(t *testing.T) {
	onEachDevice(t, func(t *testing.T, real device.Device) {
		d := &watched{Device: real}
		e := newEngine(t, d, Options{})
		f := enginetest.Field(plan.EvalNone, enginetest.NewGenerator(0).Restriction(3, 2, 1, enginetest.Chained), nil, 0)
		p, before := enginetest.NewIdentity(2, f, f), d.allocations.Load()
		first, err := e.Prepare(p.Plan)
		require.NoError(t, err)
		second, err := e.Prepare(p.Plan)
		require.NoError(t, err)
		require.NoError(t, first.Close())
		require.Equal(t, before+1, d.allocations.Load())
		require.NoError(t, second.Close())
		require.Equal(t, before, d.allocations.Load())
	})
}
