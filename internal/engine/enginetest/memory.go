package enginetest

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"ceedgo/internal/device"
	"ceedgo/internal/engine"
	"ceedgo/internal/memory"
)

// An odd number of guard values on each side of an array also leaves it aligned to no more than 8 bytes.
var guard = []float64{-777, -777, -777}

// Upload puts values in an engine's memory until the test ends.
func Upload(t testing.TB, e engine.Engine, values []float64) engine.Array {
	t.Helper()
	guarded := engine.Array{Len: len(values) + 2*len(guard)}
	if queue := e.Queue(); queue != nil {
		var err error
		guarded.Data, err = queue.Device.Alloc(8*guarded.Len, device.DeviceMemory)
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, queue.Device.Free(guarded.Data, device.DeviceMemory)) })
	} else {
		host, err := memory.Alloc[float64](guarded.Len)
		require.NoError(t, err)
		t.Cleanup(func() { memory.Free(host) })
		guarded.Data = memory.Address(host)
	}
	Store(t, e, guarded, slices.Concat(guard, values, guard))
	return guarded.Slice(len(guard), len(guard)+len(values))
}

// Store replaces the values of an array.
func Store(t testing.TB, e engine.Engine, a engine.Array, values []float64) {
	t.Helper()
	staging, err := memory.Alloc[float64](a.Len)
	require.NoError(t, err)
	defer memory.Free(staging)
	copy(staging, values)
	transfer(t, e, a.Data, memory.Address(staging), a.Len, device.HostToDevice)
}

// Download returns the values of an array from Upload, and fails if anything wrote just outside it.
func Download(t testing.TB, e engine.Engine, a engine.Array) []float64 {
	t.Helper()
	guarded := a.Slice(-len(guard), a.Len+len(guard))
	staging, err := memory.Alloc[float64](guarded.Len)
	require.NoError(t, err)
	defer memory.Free(staging)
	transfer(t, e, memory.Address(staging), guarded.Data, guarded.Len, device.DeviceToHost)
	require.Equal(t, guard, slices.Clone(staging[:len(guard)]), "a write before the array")
	require.Equal(t, guard, slices.Clone(staging[len(guard)+a.Len:]), "a write after the array")
	return slices.Clone(staging[len(guard):][:a.Len])
}

func transfer(t testing.TB, e engine.Engine, dst, src unsafe.Pointer, n int, direction device.Direction) {
	t.Helper()
	queue := e.Queue()
	if queue == nil {
		copy(unsafe.Slice((*float64)(dst), n), unsafe.Slice((*float64)(src), n))
		return
	}
	require.NoError(t, queue.Stream.Copy(dst, src, 8*n, direction))
	require.NoError(t, queue.Stream.Synchronize())
}
