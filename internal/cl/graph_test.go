package cl

import (
	"bytes"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ceedgo/internal/device/icd"
	"ceedgo/internal/memory"
)

func newQueue(t *testing.T, c *Context, d *Device, properties uint64) *Queue {
	q, err := c.NewQueue(d, properties)
	require.NoError(t, err)
	t.Cleanup(func() { q.Release() })
	return q
}

func oneQueue(t *testing.T, properties uint64) *Queue {
	devices := oneDevice(t)
	return newQueue(t, newContext(t, devices), devices[0], properties)
}

func enqueued(t *testing.T, command func(Command) error, q *Queue, after ...*Event) *Event {
	e := new(Event)
	require.NoError(t, command(Command{Queue: q, After: after, Done: e}))
	t.Cleanup(func() { e.Release() })
	return e
}

func userEvent(t *testing.T, c *Context) *Event {
	e := c.NewUserEvent()
	t.Cleanup(func() { e.Release() })
	return e
}

const dependencyFailed = int32(icd.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)

func TestAFailureReachesAllThatWaitAcrossVendorsAndNothingElse(t *testing.T) {
	devices := twoVendors(t)
	c := newContext(t, devices)
	first, second := newQueue(t, c, devices[0], 0), newQueue(t, c, devices[1], 0)
	failing, neverSet := userEvent(t, c), userEvent(t, c)
	direct := enqueued(t, Command.Marker, first, neverSet, failing)
	indirect := enqueued(t, Command.Marker, second, direct)
	bystander := enqueued(t, Command.Marker, first)
	heard := make(chan int32, 1)
	require.NoError(t, indirect.OnStatus(icd.COMPLETE, func(status int32) { heard <- status }))

	require.NoError(t, failing.SetStatus(-7))
	assert.ErrorIs(t, Wait([]*Event{indirect}), icd.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
	assert.Equal(t, dependencyFailed, <-heard)
	assert.Equal(t, dependencyFailed, direct.poll())
	assert.NoError(t, Wait([]*Event{bystander}))
	assert.NoError(t, second.Finish())
}

func TestReleasingAnUnsetUserEventFailsWhatWaitsForIt(t *testing.T) {
	q := oneQueue(t, 0)
	gate := q.context.NewUserEvent()
	marker := enqueued(t, Command.Marker, q, gate)
	gate.Release()
	require.NoError(t, q.Finish())
	assert.Equal(t, dependencyFailed, marker.poll())
}

func TestAnEventForgetsTheCommandsThatAnotherHasFailed(t *testing.T) {
	q := oneQueue(t, 0)
	lasting := userEvent(t, q.context)
	for range 100 {
		cancel := userEvent(t, q.context)
		enqueued(t, Command.Marker, q, lasting, cancel)
		require.NoError(t, cancel.SetStatus(-1))
	}
	require.NoError(t, q.Finish())
	assert.Less(t, len(lasting.dependents), 10)
}

func TestOnlyBarriersHoldBackAnOutOfOrderQueue(t *testing.T) {
	q := oneQueue(t, icd.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
	gate, open := userEvent(t, q.context), userEvent(t, q.context)
	require.NoError(t, open.SetStatus(icd.COMPLETE))
	held := enqueued(t, Command.Marker, q, gate)
	afterAll := enqueued(t, Command.Marker, q)
	require.NoError(t, Wait([]*Event{enqueued(t, Command.Marker, q, open)}))
	barrier := enqueued(t, Command.Barrier, q)
	behind := enqueued(t, Command.Marker, q, open)

	waiting := []*Event{held, afterAll, barrier, behind}
	for _, e := range waiting {
		assert.False(t, e.issued.Load())
	}
	require.NoError(t, gate.SetStatus(icd.COMPLETE))
	assert.NoError(t, Wait(waiting))
}

func TestAFailedCommandKeepsItsPlaceInAnInOrderQueue(t *testing.T) {
	q := oneQueue(t, 0)
	gate, failing := userEvent(t, q.context), userEvent(t, q.context)
	enqueued(t, Command.Marker, q, gate)
	failed := enqueued(t, Command.Marker, q, failing)
	require.NoError(t, failing.SetStatus(-1))
	assert.Equal(t, dependencyFailed, failed.poll())

	later := enqueued(t, Command.Marker, q)
	assert.Never(t, later.issued.Load, 20*time.Millisecond, time.Millisecond)
	require.NoError(t, gate.SetStatus(icd.COMPLETE))
	assert.NoError(t, Wait([]*Event{later}))
}

// Under the race detector, this is the test of the locks.
func TestThreadsShareQueuesAndLeaveNothingBehind(t *testing.T) {
	const threads, rounds, size = 4, 40, 1024
	devices := twoVendors(t)
	c := newContext(t, devices)
	original := newKernel(t, c, "add", addSource)
	queues := []*Queue{newQueue(t, c, devices[0], 0),
		newQueue(t, c, devices[1], icd.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)}
	whole, err := c.NewBuffer(nil, 0, threads*size, nil)
	require.NoError(t, err)
	defer whole.Release()
	holds := c.holds.Load()

	var group sync.WaitGroup
	var callbacks, destructors atomic.Int32
	for thread := range threads {
		group.Go(func() {
			k, err := original.Clone()
			require.NoError(t, err)
			part, err := whole.SubBuffer(0, thread*size, size)
			require.NoError(t, err)
			part.OnDestroy(func() { destructors.Add(1) })
			last := new(Event)
			require.NoError(t,
				Command{Queue: queues[0], Done: last}.FillBuffer(part, memory.Address([]byte{0}), 1, 0, size))
			for round := range rounds {
				gate, previous := c.NewUserEvent(), last
				last = new(Event)
				require.NoError(t, add(t,
					Command{Queue: queues[(thread+round)%2], After: []*Event{previous, gate}, Done: last}, k, part, 3))
				require.NoError(t, last.OnStatus(icd.COMPLETE, func(int32) { callbacks.Add(1) }))
				require.NoError(t, gate.SetStatus(icd.COMPLETE))
				gate.Release()
				previous.Release()
			}
			k.Release()
			got, err := memory.Alloc[byte](size)
			require.NoError(t, err)
			defer memory.Free(got)
			assert.NoError(t, Command{Queue: queues[1], After: []*Event{last}, Blocking: true}.ReadBuffer(part, 0, size,
				memory.Address(got)))
			assert.Equal(t, bytes.Repeat([]byte{3 * rounds}, size), got)
			last.Release()
			part.Release()
		})
	}
	group.Wait()
	assert.Eventually(t, func() bool {
		return callbacks.Load() == threads*rounds && destructors.Load() == threads && c.holds.Load() == holds
	}, time.Minute, time.Millisecond)
}

func TestOnlyStaleBytesMoveBetweenVendors(t *testing.T) {
	devices := twoVendors(t)
	c := newContext(t, devices)
	first, second := newQueue(t, c, devices[0], 0), newQueue(t, c, devices[1], 0)
	host, err := memory.Alloc[byte](modelBytes)
	require.NoError(t, err)
	defer memory.Free(host)
	m, err := c.NewBuffer(nil, icd.MEM_COPY_HOST_PTR, modelBytes, memory.Address(host))
	require.NoError(t, err)
	defer m.Release()
	stale := func(q *Queue) (ranges []memory.Range) {
		for _, transfer := range m.store.coherence.Needs(q.member.location(), m.span(0, m.size)) {
			ranges = append(ranges, transfer.Range)
		}
		return ranges
	}

	require.NoError(t, Command{Queue: second, Blocking: true}.WriteBuffer(m, 100, 50, memory.Address(host)))
	assert.Nil(t, m.store.hostCopy, "a write fetches nothing")
	assert.Equal(t, []memory.Range{{Start: 100, End: 150}}, stale(first))
	require.NoError(t, Command{Queue: second, Blocking: true}.ReadBuffer(m, 0, 200, memory.Address(host)))
	assert.Equal(t, []memory.Range{{Start: 200, End: modelBytes}}, stale(second))
}
