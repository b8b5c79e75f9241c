package backends

import (
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ceedgo/backends/cuda"
	"ceedgo/backends/hip"
	"ceedgo/backends/internal/dl"
	"ceedgo/backends/internal/drivertest"
	"ceedgo/internal/device"
	"ceedgo/internal/memory"
)

var all = []device.Backend{cuda.Backend, hip.Backend}

type fixture struct {
	testing.TB
	device.Device
}

func open(t testing.TB, backend device.Backend) fixture {
	dev, err := backend.Open(0)
	if errors.Is(err, device.ErrUnavailable) {
		t.Skip("skipped: ", err)
	}
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, dev.Close()) })
	return fixture{t, dev}
}

func onEachDevice(t *testing.T, test func(t *testing.T, f fixture)) {
	for _, backend := range all {
		t.Run(backend.Name(), func(t *testing.T) { test(t, open(t, backend)) })
	}
}

func (f fixture) alloc(n int, kind device.MemoryKind) unsafe.Pointer {
	p, err := f.Alloc(8*n, kind)
	require.NoError(f, err)
	f.Cleanup(func() { require.NoError(f, f.Free(p, kind)) })
	return p
}

func (f fixture) host(n int) []float64 {
	values, err := memory.Alloc[float64](n)
	require.NoError(f, err)
	f.Cleanup(func() { memory.Free(values) })
	return values
}

func (f fixture) stream() device.Stream {
	stream, err := f.NewStream()
	require.NoError(f, err)
	f.Cleanup(func() { require.NoError(f, stream.Close()) })
	return stream
}

func (f fixture) upload(values []float64) unsafe.Pointer {
	staged, p := f.host(len(values)), f.alloc(len(values), device.DeviceMemory)
	copy(staged, values)
	require.NoError(f, f.DefaultStream().Copy(p, memory.Address(staged), 8*len(values), device.HostToDevice))
	require.NoError(f, f.DefaultStream().Synchronize())
	return p
}

func (f fixture) download(stream device.Stream, p unsafe.Pointer, n int) []float64 {
	values := f.host(n)
	require.NoError(f, stream.Copy(memory.Address(values), p, 8*n, device.DeviceToHost))
	require.NoError(f, stream.Synchronize())
	return values
}

// ramp is 0, slope, 2 slope, ….
func ramp(n int, slope float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = slope * float64(i)
	}
	return values
}

func axpy(stream device.Stream, kernel device.Kernel, y unsafe.Pointer, a float64, x unsafe.Pointer, n int) error {
	threads := min(64, kernel.MaxBlockSize())
	return stream.Launch(kernel, device.Linear((n+threads-1)/threads, threads),
		[]device.Arg{device.Pointer(y), device.Float(a), device.Pointer(x), device.Int(n)})
}

// work is a round trip through a kernel, to show that a device is usable.
func (f fixture) work() {
	const n = 1000
	x, y := f.upload(ramp(n, 1)), f.upload(ramp(n, 2))
	require.NoError(f, axpy(f.DefaultStream(), f.kernel("axpy"), y, 3, x, n))
	assert.Equal(f, ramp(n, 5), f.download(f.DefaultStream(), y, n))
}

func TestAMissingDeviceSaysWhatWasLookedFor(t *testing.T) {
	for _, backend := range all {
		count, err := backend.Count()
		if count == 0 {
			require.ErrorIs(t, err, device.ErrUnavailable, backend.Name())
			assert.Regexp(t, `lib\S+\.so`, err.Error())
		}
		for _, index := range []int{-1, count} {
			_, err = backend.Open(index)
			assert.ErrorIs(t, err, device.ErrUnavailable, backend.Name())
		}
	}
}

func TestInfo(t *testing.T) {
	onEachDevice(t, func(t *testing.T, f fixture) {
		info := f.Info()
		t.Logf("%+v", info)
		assert.NotEmpty(t, info.Name)
		assert.NotEmpty(t, info.Arch)
		assert.Positive(t, min(info.MemoryBytes, info.ComputeUnits, info.WarpSize, info.MaxBlockSize, info.MaxGridSize))
	})
}

func TestKernel(t *testing.T) { onEachDevice(t, func(_ *testing.T, f fixture) { f.work() }) }

func TestCopiesAndZeroAtOffsets(t *testing.T) {
	onEachDevice(t, func(t *testing.T, f fixture) {
		src, dst, stream := f.upload(ramp(6, 1)), f.upload(ramp(6, 10)), f.stream()
		require.NoError(t, stream.Copy(unsafe.Add(dst, 8), unsafe.Add(src, 32), 16, device.DeviceToDevice))
		require.NoError(t, stream.Zero(unsafe.Add(dst, 32), 8))
		require.NoError(t, stream.Copy(dst, src, 0, device.DeviceToDevice))
		require.NoError(t, stream.Zero(unsafe.Add(dst, 40), 0))
		assert.Equal(t, []float64{0, 4, 5, 30, 0, 50}, f.download(stream, dst, 6))
		idle, err := stream.Idle()
		require.NoError(t, err)
		assert.True(t, idle)
	})
}

func TestKernelsReachPinnedAndSharedMemory(t *testing.T) {
	onEachDevice(t, func(t *testing.T, f fixture) {
		const n = 100
		x := unsafe.Slice((*float64)(f.alloc(n, device.PinnedMemory)), n)
		y := unsafe.Slice((*float64)(f.alloc(n, device.SharedMemory)), n)
		copy(x, ramp(n, 1))
		copy(y, ramp(n, 2))
		require.NoError(t, axpy(f.DefaultStream(), f.kernel("axpy"), memory.Address(y), 2, memory.Address(x), n))
		require.NoError(t, f.DefaultStream().Synchronize())
		assert.Equal(t, ramp(n, 4), y)
	})
}

func TestAnEventOrdersTwoStreams(t *testing.T) {
	onEachDevice(t, func(t *testing.T, f fixture) {
		const n, rounds = 1 << 16, 50
		x, y, kernel := f.upload(ramp(n, 1)), f.upload(ramp(n, 0)), f.kernel("axpy")
		producer, consumer := f.stream(), f.stream()
		event, err := f.NewEvent()
		require.NoError(t, err)
		require.NoError(t, event.Synchronize(), "an event that was never recorded is complete")
		for range rounds {
			require.NoError(t, axpy(producer, kernel, y, 1, x, n))
		}
		require.NoError(t, producer.Record(event))
		require.NoError(t, consumer.Await(event))
		assert.True(t, slices.Equal(ramp(n, rounds), f.download(consumer, y, n)))
		require.NoError(t, event.Synchronize())
		require.NoError(t, event.Close())
	})
}

func TestThreadsShareADevice(t *testing.T) {
	onEachDevice(t, func(t *testing.T, f fixture) {
		const n, rounds = 100, 300
		x, kernel := f.upload(ramp(n, 1)), f.kernel("axpy")
		var threads sync.WaitGroup
		var results []unsafe.Pointer
		for range 4 {
			y, stream := f.upload(ramp(n, 0)), f.stream()
			results = append(results, y)
			threads.Go(func() {
				for range rounds {
					assert.NoError(t, axpy(stream, kernel, y, 1, x, n))
				}
				assert.NoError(t, stream.Synchronize())
			})
		}
		threads.Wait()
		for _, y := range results {
			assert.Equal(t, ramp(n, rounds), f.download(f.DefaultStream(), y, n))
		}
	})
}

func TestGlobalsBelongToOneLoadOfAnImage(t *testing.T) {
	onEachDevice(t, func(t *testing.T, f fixture) {
		only(t, f.Info().Backend, "cpu", "cuda", "hip", "hsa")
		changed, untouched := f.module(), f.module()
		table, size, err := changed.Global("table")
		require.NoError(t, err)
		require.Equal(t, 24, size)
		require.NoError(t, f.DefaultStream().Zero(table, 16))
		for module, sum := range map[device.Module]float64{changed: 3, untouched: 6} {
			kernel, err := module.Kernel("read_table")
			require.NoError(t, err)
			x := f.alloc(1, device.DeviceMemory)
			require.NoError(t, f.DefaultStream().Launch(kernel, device.Linear(1, 1), []device.Arg{device.Pointer(x)}))
			assert.Equal(t, []float64{sum}, f.download(f.DefaultStream(), x, 1))
		}
		_, _, err = changed.Global("absent")
		assert.ErrorContains(t, err, "absent")
	})
}

func TestAllOfTheSharedMemory(t *testing.T) {
	onEachDevice(t, func(t *testing.T, f fixture) {
		only(t, f.Info().Backend, "cuda", "hip")
		n := f.Info().MaxSharedSize / 8
		x, kernel, geometry := f.upload(ramp(n, 1)), f.kernel("reverse"), device.Linear(1, 256)
		args := []device.Arg{device.Pointer(x), device.Int(n)}
		geometry.SharedBytes = 8*n + 1024
		assert.ErrorContains(t, f.DefaultStream().Launch(kernel, geometry, args), "shared memory")
		geometry.SharedBytes = 8 * n
		require.NoError(t, f.DefaultStream().Launch(kernel, geometry, args))
		want := ramp(n, 1)
		slices.Reverse(want)
		assert.True(t, slices.Equal(want, f.download(f.DefaultStream(), x, n)))
	})
}

func TestOutOfMemory(t *testing.T) {
	onEachDevice(t, func(t *testing.T, f fixture) {
		_, err := f.Alloc(1<<50, device.DeviceMemory)
		assert.ErrorIs(t, err, device.ErrOutOfMemory)
		f.work()
	})
}

func TestAFailedLaunchLosesNothing(t *testing.T) {
	onEachDevice(t, func(t *testing.T, f fixture) {
		x, kernel := f.upload(ramp(4, 1)), f.kernel("axpy")
		args := []device.Arg{device.Pointer(x), device.Float(1), device.Pointer(x), device.Int(4)}
		for _, geometry := range []device.Geometry{device.Linear(1, 2*f.Info().MaxBlockSize), device.Linear(-1<<32+1, 1)} {
			assert.ErrorContains(t, f.DefaultStream().Launch(kernel, geometry, args), "axpy")
		}
		assert.Equal(t, ramp(4, 1), f.download(f.DefaultStream(), x, 4))
		f.work()
	})
}

func TestBadImagesAndNames(t *testing.T) {
	onEachDevice(t, func(t *testing.T, f fixture) {
		for _, image := range [][]byte{nil, []byte("not an image")} {
			_, err := f.Load(image)
			assert.Error(t, err)
		}
		_, err := f.module().Kernel("absent")
		assert.ErrorContains(t, err, "absent")
	})
}

func TestACompileErrorNamesTheUsersLine(t *testing.T) {
	onEachDevice(t, func(t *testing.T, f fixture) {
		only(t, f.Info().Backend, "cuda", "hip", "opencl")
		compiler, err := f.Compiler()
		require.NoError(t, err)
		t.Log(compiler.Identity())
		_, err = compiler.Compile("#line 7 \"physics.h\"\nint f(void) { return undeclared; }", nil)
		require.Error(t, err)
		assert.Regexp(t, `physics\.h.7`, err.Error())
	})
}

func foreigner(t *testing.T, files ...string) drivertest.Foreigner {
	runtime.LockOSThread() // and the thread ends with the test
	library, err := dl.Open("the driver", files...)
	require.NoError(t, err)
	return drivertest.Foreigner{T: t, Library: library}
}

func TestAnotherLibraryChangesTheCUDAContext(t *testing.T) {
	f := open(t, cuda.Backend)
	other := foreigner(t, "libcuda.so.1")
	x := f.upload(ramp(4, 1))
	assert.Zero(t, other.Get("cuCtxGetCurrent"), "a thread with no context is left with none")

	theirs := other.Get("cuCtxCreate_v2")
	f.work()
	assert.Equal(t, theirs, other.Get("cuCtxGetCurrent"))
	y := f.upload(ramp(4, 2))
	other.Call("cuCtxDestroy_v2", theirs)
	assert.Equal(t, ramp(4, 1), f.download(f.DefaultStream(), x, 4))
	assert.Equal(t, ramp(4, 2), f.download(f.DefaultStream(), y, 4), "our memory is not in their context")
}

func TestAnotherLibraryChangesTheHIPDevice(t *testing.T) {
	f := open(t, hip.Backend)
	if count, _ := hip.Backend.Count(); count < 2 {
		t.Skip("skipped: this needs two devices")
	}
	other := foreigner(t, "libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5")
	other.Call("hipSetDevice", 1)
	f.work()
	assert.EqualValues(t, 1, other.Get("hipGetDevice"))
}

func BenchmarkLaunch(b *testing.B) {
	for _, backend := range all {
		b.Run(backend.Name(), func(b *testing.B) {
			f := open(b, backend)
			x, kernel, stream := f.upload(ramp(1, 1)), f.kernel("axpy"), f.DefaultStream()
			for b.Loop() {
				if err := axpy(stream, kernel, x, 1, x, 1); err != nil {
					b.Fatal(err)
				}
			}
			require.NoError(b, stream.Synchronize())
		})
	}
}
