package opencl

import (
	"sync"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ceedgo/internal/device"
	"ceedgo/internal/memory"
)

func open(t *testing.T) (device.Device, device.Compiler) {
	d, err := Backend.Open(0)
	if err != nil {
		require.ErrorIs(t, err, device.ErrUnavailable)
		t.Skip("skipped:", err)
	}
	t.Logf("%+v", d.Info())
	compiler, err := d.Compiler()
	require.NoError(t, err)
	return d, compiler
}

func TestThreadsLaunchOneKernelOnPartsOfOneAllocation(t *testing.T) {
	const threads, n, rounds = 4, 64, 50
	d, compiler := open(t)
	image, err := compiler.Compile(`kernel void add(global double *x, double a, long k, local double *s) {
		s[get_local_id(0)] = a * k;
		x[get_global_id(0)] += s[get_local_id(0)];
	}`, nil)
	require.NoError(t, err)
	module, err := d.Load(image)
	require.NoError(t, err)
	kernel, err := module.Kernel("add")
	require.NoError(t, err)
	x, err := d.Alloc(threads*n*8, device.DeviceMemory)
	require.NoError(t, err)
	main := d.DefaultStream()
	require.NoError(t, main.Zero(x, threads*n*8))
	zeroed, err := d.NewEvent()
	require.NoError(t, err)
	require.NoError(t, main.Record(zeroed))

	var group sync.WaitGroup
	for i := range threads {
		s, err := d.NewStream()
		require.NoError(t, err)
		group.Go(func() {
			assert.NoError(t, s.Await(zeroed))
			geometry := device.Linear(2, n/2)
			geometry.SharedBytes = n / 2 * 8
			args := []device.Arg{device.Pointer(unsafe.Add(x, i*n*8)), device.Float(0.5), device.Int(i + 1)}
			for range rounds {
				assert.NoError(t, s.Launch(kernel, geometry, args))
			}
			assert.NoError(t, s.Close())
		})
	}
	group.Wait()

	host, err := d.Alloc(threads*n*8, device.PinnedMemory)
	require.NoError(t, err)
	require.NoError(t, main.Copy(host, x, threads*n*8, device.DeviceToHost))
	for idle := false; !idle; {
		idle, err = main.Idle()
		require.NoError(t, err)
	}
	for i, v := range unsafe.Slice((*float64)(host), threads*n) {
		require.Equal(t, 0.5*rounds*float64(i/n+1), v, "value %d", i)
	}
	require.NoError(t, d.Free(host, device.PinnedMemory))
	require.NoError(t, d.Free(x, device.DeviceMemory))
	require.NoError(t, zeroed.Close())
	require.NoError(t, module.Close())
}

func TestZeroTakesAnyAlignment(t *testing.T) {
	d, _ := open(t)
	host, err := memory.Alloc[byte](16)
	require.NoError(t, err)
	defer memory.Free(host)
	copy(host, "0123456789abcdef")
	x, err := d.Alloc(16, device.DeviceMemory)
	require.NoError(t, err)
	s := d.DefaultStream()
	require.NoError(t, s.Copy(x, memory.Address(host), 16, device.HostToDevice))
	require.NoError(t, s.Zero(unsafe.Add(x, 3), 4))
	require.NoError(t, s.Copy(memory.Address(host), x, 16, device.DeviceToHost))
	require.NoError(t, d.Free(x, device.DeviceMemory))
	assert.Equal(t, "012\x00\x00\x00\x00789abcdef", string(host))
}

func TestRefusalsNameTheirCause(t *testing.T) {
	d, compiler := open(t)
	_, err := compiler.Compile("#line 7 \"user.h\"\nkernel void f() { missing = 1; }", nil)
	assert.ErrorContains(t, err, "user.h:7")
	_, err = d.Load([]byte("not a program binary"))
	assert.Error(t, err)
	_, err = d.Alloc(1<<50, device.DeviceMemory)
	assert.ErrorIs(t, err, device.ErrOutOfMemory)
	_, err = Backend.Open(99)
	assert.ErrorIs(t, err, device.ErrUnavailable)
}

func TestAGPUIsAskedForAStandardThatItMustTake(t *testing.T) {
	assert.Equal(t, "-cl-std=CL3.0", latestStandard("OpenCL 3.0 NEO"))
	assert.Equal(t, "-cl-std=CL2.0", latestStandard("OpenCL 2.1 AMD-APP"))
}
