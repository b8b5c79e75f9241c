package cl

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"ceedgo/backends/opencl"
	"ceedgo/internal/memory"
)

// placingEarly is one device that gets the treatment of NVIDIA's, whoever made it.
func placingEarly(t *testing.T) []*Device {
	devices := oneDevice(t)
	d, was := devices[0], devices[0].placesEarly
	d.placesEarly = true
	t.Cleanup(func() { d.placesEarly = was })
	return devices
}

func TestAPlacementThatMovesNothingWaitsItsTurn(t *testing.T) {
	const size = 256
	devices := placingEarly(t)
	c := newContext(t, devices)
	host, err := memory.Alloc[byte](size)
	require.NoError(t, err)
	t.Cleanup(func() { memory.Free(host) })
	spin := newSpin(t, c)

	for _, properties := range []uint64{0, opencl.QUEUE_PROFILING_ENABLE, hostQueueProperties} {
		q := newQueue(t, c, devices[0], properties)
		m, err := c.NewBuffer(nil, opencl.MEM_USE_HOST_PTR, size, memory.Address(host))
		require.NoError(t, err)
		follows := func(name string, command func(Command) error) {
			ahead := enqueued(t, func(c Command) error { return c.Task(spin) }, q)
			var after []*Event
			if !q.inOrder() {
				after = append(after, ahead)
			}
			e := enqueued(t, command, q, after...)
			require.NoError(t, Wait([]*Event{e}))
			require.EqualValues(t, opencl.COMPLETE, ahead.poll(), "%s, in a queue with properties %d", name, properties)
			if properties != 0 {
				_, err := e.ProfilingInfo(opencl.PROFILING_COMMAND_END)
				require.NoError(t, err, name)
			}
		}
		for _, flags := range []uint64{opencl.MAP_READ, opencl.MAP_WRITE_INVALIDATE_REGION} {
			var p unsafe.Pointer
			follows("map", func(c Command) (err error) {
				p, err = c.MapBuffer(m, flags, 0, size)
				return err
			})
			follows("unmap", func(c Command) error { return c.Unmap(m, p) })
		}
		for _, flags := range []uint64{0, 0, opencl.MIGRATE_MEM_OBJECT_HOST, opencl.MIGRATE_MEM_OBJECT_HOST} {
			follows("migrate", func(c Command) error { return c.Migrate([]*Mem{m}, flags) })
		}
		m.Release()
	}
}
