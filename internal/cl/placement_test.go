package cl

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"ceedgo/internal/device/icd"
	"ceedgo/internal/memory"
)

func TestAPlacementThatMovesNothingWaitsItsTurn(t *testing.T) {
	const size = 256
	devices := oneDevice(t)
	c := newContext(t, devices)
	host, err := memory.Alloc[byte](size)
	require.NoError(t, err)
	t.Cleanup(func() { memory.Free(host) })
	spin := newSpin(t, c)

	for _, properties := range []uint64{0, icd.QUEUE_PROFILING_ENABLE, hostQueueProperties} {
		q := newQueue(t, c, devices[0], properties)
		m, err := c.NewBuffer(nil, icd.MEM_USE_HOST_PTR, size, memory.Address(host))
		require.NoError(t, err)
		follows := func(name string, command func(Command) error) {
			ahead := enqueued(t, func(c Command) error { return c.Task(spin) }, q)
			var after []*Event
			if !q.inOrder() {
				after = append(after, ahead)
			}
			e := enqueued(t, command, q, after...)
			require.NoError(t, Wait([]*Event{e}))
			require.EqualValues(t, icd.COMPLETE, ahead.poll(), "%s, in a queue with properties %d", name, properties)
			if properties != 0 {
				_, err := e.ProfilingInfo(icd.PROFILING_COMMAND_END)
				require.NoError(t, err, name)
			}
		}
		for _, flags := range []uint64{icd.MAP_READ, icd.MAP_WRITE_INVALIDATE_REGION} {
			var p unsafe.Pointer
			follows("map", func(c Command) (err error) {
				p, err = c.MapBuffer(m, flags, 0, size)
				return err
			})
			follows("unmap", func(c Command) error { return c.Unmap(m, p) })
		}
		for _, flags := range []uint64{0, 0, icd.MIGRATE_MEM_OBJECT_HOST, icd.MIGRATE_MEM_OBJECT_HOST} {
			follows("migrate", func(c Command) error { return c.Migrate([]*Mem{m}, flags) })
		}
		m.Release()
	}
}

func TestASubBufferOutlivesItsParentsMigrationToTheHost(t *testing.T) {
	q := oneQueue(t, 0)
	k := newKernel(t, q.context, "add", addSource)
	whole, err := q.context.NewBuffer(nil, 0, 2*partBytes, nil)
	require.NoError(t, err)
	defer whole.Release()
	part, err := whole.SubBuffer(0, partBytes, partBytes)
	require.NoError(t, err)
	defer part.Release()

	c, got := Command{Queue: q}, make([]byte, 1)
	require.NoError(t, c.FillBuffer(whole, memory.Address([]byte{1}), 1, 0, whole.size))
	require.NoError(t, add(t, c, k, part, 2))
	require.NoError(t, c.Migrate([]*Mem{whole}, icd.MIGRATE_MEM_OBJECT_HOST))
	require.NoError(t, add(t, c, k, part, 4))
	require.NoError(t, Command{Queue: q, Blocking: true}.ReadBuffer(whole, partBytes, 1, memory.Address(got)))
	require.EqualValues(t, 7, got[0])
}
