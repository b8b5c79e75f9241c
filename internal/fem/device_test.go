package fem

import (
	"errors"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"ceedgo/internal/device"
	"ceedgo/internal/engine"
	"ceedgo/internal/engine/reference"
	"ceedgo/internal/memory"
	"ceedgo/internal/plan"
)

var errDriver = errors.New("the driver failed")

// fakeDevice is host memory and the reference engine behind a driver that counts copies, and fails one call on request.
type fakeDevice struct {
	device.Device
	copies, live, failsIn int
}

type fakeStream struct {
	device.Stream
	*fakeDevice
}

type fakeEngine struct {
	engine.Engine
	queue *device.Queue
	*fakeDevice
}

type fakeOperator struct {
	engine.Operator
	driver *fakeDevice
}

func (d *fakeDevice) call() error {
	if d.failsIn--; d.failsIn == 0 {
		return errDriver
	}
	return nil
}

func (d *fakeDevice) Alloc(size int, _ device.MemoryKind) (unsafe.Pointer, error) {
	if err := d.call(); err != nil {
		return nil, err
	}
	d.live++
	return memory.HostSpace{}.Alloc(size)
}

func (d *fakeDevice) Free(p unsafe.Pointer, _ device.MemoryKind) error {
	d.live--
	return memory.HostSpace{}.Free(p)
}

func (s fakeStream) Copy(dst, src unsafe.Pointer, size int, direction device.Direction) error {
	if err := s.call(); err != nil {
		return err
	}
	s.copies++
	return memory.HostSpace{}.Copy(dst, src, size, direction)
}

func (e fakeEngine) Queue() *device.Queue { return e.queue }

func (s fakeStream) Synchronize() error { return s.call() }

func (e fakeEngine) Prepare(op *plan.Operator) (engine.Operator, error) {
	if err := e.call(); err != nil {
		return nil, err
	}
	prepared, err := e.Engine.Prepare(op)
	return fakeOperator{prepared, e.fakeDevice}, err
}

// Apply fails after it has written its outputs, as a launch may.
func (o fakeOperator) Apply(call *engine.Call) error {
	return errors.Join(o.Operator.Apply(call), o.driver.call())
}

// copier is an operator that copies two values, with a writable context, on a fake device.
type copier struct {
	driver *fakeDevice
	op     *Leaf
	x, y   *Vector
}

func newCopier(t *testing.T) copier {
	driver := &fakeDevice{}
	queue := &device.Queue{Device: driver, Stream: fakeStream{fakeDevice: driver}}
	ceed := NewCeed(Config{Engine: fakeEngine{reference.New(), queue, driver}})
	qf, err := ceed.NewIdentityQFunction(1, plan.EvalNone, plan.EvalNone)
	require.NoError(t, err)
	qf.SetWritesContext(true)
	r, err := ceed.NewRestriction(RestrictionSpec{
		Type: Strided, NumElem: 2, ElemSize: 1, NumComp: 1, BlockSize: 1, LSize: 2,
	})
	require.NoError(t, err)
	c := copier{driver: driver}
	c.op, err = ceed.NewLeaf(qf, nil, nil)
	require.NoError(t,
		errors.Join(err, c.op.SetField("input", r, nil, Active), c.op.SetField("output", r, nil, Active)))
	for i, v := range []**Vector{&c.x, &c.y} {
		*v, err = ceed.NewVector(2)
		require.NoError(t,
			errors.Join(err, (*v).SetArray(Host, CopyValues, unsafe.Pointer(&[]float64{1, 2, 10, 20}[2*i]))))
	}
	t.Cleanup(func() {
		require.NoError(t, releaseAll[Counted](ceed, qf, r, c.op, c.x, c.y))
		require.Zero(t, driver.live, "leaked device memory")
	})
	return c
}

func valuesOf(t *testing.T, v *Vector) []float64 {
	array, err := v.read(Host, "")
	require.NoError(t, err)
	return array.Floats()
}

func TestValuesMoveOnlyWhenAnAccessNeedsThem(t *testing.T) {
	c := newCopier(t)
	for range 3 {
		require.NoError(t, Apply(c.op, c.x, c.y, ReplaceAll))
	}
	require.Equal(t, 2, c.driver.copies, "the input and the context go up once, and the output not at all")
	for range 3 {
		require.Equal(t, []float64{1, 2}, valuesOf(t, c.y))
		require.Equal(t, []float64{1, 2}, valuesOf(t, c.x))
	}
	require.Equal(t, 3, c.driver.copies, "only the output comes down")
}

func TestADriversFailureLosesNoHostData(t *testing.T) {
	turn := 1
	for ; ; turn++ {
		c := newCopier(t)
		c.driver.failsIn = turn
		err := Apply(c.op, c.x, c.y, AddToAll)
		if c.driver.failsIn > 0 {
			require.NoError(t, err)
			c.driver.failsIn = 0
			break
		}
		require.ErrorIs(t, err, errDriver)
		require.Equal(t, []float64{10, 20}, valuesOf(t, c.y))
		require.NoError(t, Apply(c.op, c.x, c.y, AddToAll))
		require.Equal(t, []float64{11, 22}, valuesOf(t, c.y))
	}
	require.Greater(t, turn, 10)
}

func TestAnApplyAllocatesNothing(t *testing.T) {
	c := newCopier(t)
	require.NoError(t, Apply(c.op, c.x, c.y, ReplaceAll))
	c.op.runner.prepared = idleOperator{c.op.runner.prepared}
	require.Zero(t, testing.AllocsPerRun(10, func() { _ = Apply(c.op, c.x, c.y, ReplaceAll) }))
}

type idleOperator struct{ engine.Operator }

func (idleOperator) Apply(*engine.Call) error { return nil }
