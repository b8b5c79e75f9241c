package offload

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ceedgo/backends/cpu"
	"ceedgo/internal/device"
	"ceedgo/internal/memory"
	"ceedgo/internal/offload/image"
)

// A listed backend has devices of the given architectures, and cannot open them.
type listed struct {
	device.Backend
	name   string
	archs  []string
	probed bool
}

func (l *listed) Name() string { return l.name }

func (l *listed) Count() (int, error) {
	if l.probed = true; len(l.archs) == 0 {
		return 0, device.ErrUnavailable
	}
	return len(l.archs), nil
}

func (l *listed) Describe(i int) (device.Info, error) {
	return device.Info{Backend: l.name, Arch: l.archs[i]}, nil
}

func TestChoiceOfKind(t *testing.T) {
	x86, sm70, sm90 := image.Image{Backend: "cpu", Arch: "x86_64"}, image.Image{Backend: "cuda", Arch: "sm_70"}, image.Image{Backend: "cuda", Arch: "sm_90"}
	for name, c := range map[string]struct {
		gpus    []string
		objects [][]image.Image
		want    string
	}{
		"the GPU first":               {[]string{"sm_90"}, [][]image.Image{{x86, sm90}}, "cuda"},
		"no GPU":                      {nil, [][]image.Image{{x86, sm90}}, "cpu"},
		"another GPU":                 {[]string{"sm_90"}, [][]image.Image{{x86, sm70}}, "cpu"},
		"the second GPU fits":         {[]string{"sm_90", "sm_70"}, [][]image.Image{{x86, sm70}}, "cuda"},
		"a library lacks the image":   {[]string{"sm_90"}, [][]image.Image{{x86, sm90}, {x86}}, "cpu"},
		"images are yet to be loaded": {[]string{"sm_90"}, nil, "cuda"},
	} {
		k, err := choose([]device.Describer{&listed{name: "cuda", archs: c.gpus}, &listed{name: "cpu", archs: []string{"x86_64"}}}, c.objects)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, k.backend.Name(), name)
	}

	gpu := &listed{name: "cuda"}
	_, err := choose([]device.Describer{gpu, cpu.Backend}, [][]image.Image{{x86}})
	require.NoError(t, err)
	assert.False(t, gpu.probed, "a driver that no image needs is left alone")
	_, err = choose([]device.Describer{gpu, cpu.Backend}, [][]image.Image{{sm90}})
	assert.ErrorIs(t, err, device.ErrUnavailable)
}

func sharedObject(t *testing.T, source string) []byte {
	path := filepath.Join(t.TempDir(), "image.so")
	cc := exec.Command("cc", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-xc", "-", "-o", path)
	cc.Stdin = strings.NewReader("#include <string.h>\n" + source)
	output, err := cc.CombinedOutput()
	require.NoError(t, err, string(output))
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func startCPU(t *testing.T) *Device {
	t.Setenv("CEEDGO_OFFLOAD", "")
	p := New([]device.Describer{cpu.Backend}, nil)
	require.NoError(t, p.Start(1))
	t.Cleanup(func() { require.NoError(t, p.Stop(1)) })
	d, err := p.Device(1)
	require.NoError(t, err)
	return d
}

func TestABadEntryIsNamedAndLosesNothing(t *testing.T) {
	data := sharedObject(t, `unsigned __omp_rtl_device_environment[4]; char odd_exec_mode = 9; void odd(void) {}
		void report(void *out, unsigned long n) { memcpy(out, __omp_rtl_device_environment, n); }`)
	d := startCPU(t)
	for cause, entry := range map[string]Entry{
		"kernel memcpy: not found":                  {Name: "memcpy"}, // though the image's dependency has it
		"variable absent: not found":                {Name: "absent", Size: 4},
		"has 8 bytes on the host and 1 on the":      {Name: "odd_exec_mode", Size: 8},
		"kernel odd has the unknown execution mode": {Name: "odd"},
	} {
		assert.ErrorContains(t, d.Load(data, []Entry{entry}), cause)
	}
	assert.ErrorContains(t, d.Load(sharedObject(t, "extern int missing; int *p = &missing;"), nil), "undefined symbol: missing")

	entries := []Entry{{Name: "report"}}
	require.NoError(t, d.Load(data, entries))
	environment, err := memory.Alloc[uint32](4)
	require.NoError(t, err)
	defer memory.Free(environment)
	require.NoError(t, d.Run(func(q *Queue) error {
		return q.Launch(entries[0].Kernel, Request{}, []device.Arg{device.Pointer(memory.Address(environment)), device.Int(16)})
	}))
	assert.Equal(t, []uint32{0, 4, 1, 0}, environment)
}

func TestCheckingPoisonsNewCPUMemory(t *testing.T) {
	t.Setenv("CEEDGO_CHECK", "1")
	p, err := startCPU(t).Alloc(8, device.DeviceMemory)
	require.NoError(t, err)
	assert.True(t, math.IsNaN(*(*float64)(p)))
}

// A small GPU has so many bytes, and counts the calls for them.
type smallGPU struct {
	device.Device
	mu          sync.Mutex
	room, calls int
	sizes       map[unsafe.Pointer]int
}

func (*smallGPU) Info() device.Info { return device.Info{IsGPU: true} }

func (g *smallGPU) Alloc(size int, _ device.MemoryKind) (unsafe.Pointer, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.calls++; size > g.room {
		return nil, device.ErrOutOfMemory
	}
	p := unsafe.Pointer(new(int))
	g.room, g.sizes[p] = g.room-size, size
	return p, nil
}

func (g *smallGPU) Free(p unsafe.Pointer, _ device.MemoryKind) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.room += g.sizes[p]
	delete(g.sizes, p)
	return nil
}

func TestSmallBlocksAreKeptUntilTheirRoomIsNeeded(t *testing.T) {
	const room, threads = 4 << 20, 4
	gpu := &smallGPU{room: room, sizes: map[unsafe.Pointer]int{}}
	d := &Device{heap: newHeap(gpu)}
	var group sync.WaitGroup
	for range threads {
		group.Go(func() {
			for size := 600; size < 1000; size++ {
				p, err := d.Alloc(size, device.DeviceMemory)
				assert.NoError(t, err)
				assert.NoError(t, d.Free(p))
			}
		})
	}
	group.Wait()
	assert.LessOrEqual(t, gpu.calls, threads)

	all, err := d.Alloc(room, device.DeviceMemory)
	require.NoError(t, err)
	_, err = d.Alloc(1, device.DeviceMemory)
	assert.ErrorIs(t, err, device.ErrOutOfMemory)
	require.NoError(t, d.Free(all))
	assert.Equal(t, room, gpu.room)
	assert.ErrorContains(t, d.Free(all), "free already")
}
