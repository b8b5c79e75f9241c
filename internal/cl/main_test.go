package cl

import (
	"flag"
	"os"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"ceedgo/backends/opencl"
	"ceedgo/internal/device/icd"
	"ceedgo/internal/memory"
)

// TestMain turns on Mesa's CPU device, which is the second vendor where there is no GPU.
func TestMain(m *testing.M) {
	if err := os.Setenv("RUSTICL_ENABLE", "llvmpipe"); err != nil {
		panic(err)
	}
	flag.Parse()
	flag.Visit(func(f *flag.Flag) { flagsGiven[f.Name] = true })
	os.Exit(m.Run())
}

var flagsGiven = map[string]bool{}

// check runs a property with a fixed seed, unless -rapid.seed or -rapid.checks ask for a longer search.
func check(t *testing.T, runs int, property func(*rapid.T)) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(runs),
		"rapid.nofailfile": "true"} {
		if !flagsGiven[name] {
			require.NoError(t, flag.Set(name, value))
		}
	}
	rapid.Check(t, property)
}

var platform = sync.OnceValue(func() *Platform {
	drivers, _ := opencl.Drivers() // Without any, the tests are skipped.
	return NewPlatform(drivers)
})

// twoVendors returns a device of each of two vendors.
func twoVendors(t *testing.T) []*Device {
	all := platform().Devices
	for _, d := range all {
		if d.driver != all[0].driver {
			return []*Device{all[0], d}
		}
	}
	t.Skip("skipped: this needs the devices of two vendors")
	return nil
}

func oneDevice(t *testing.T) []*Device {
	all := platform().Devices
	if len(all) == 0 {
		t.Skip("skipped: there is no OpenCL device")
	}
	return all[:1]
}

func newContext(t *testing.T, devices []*Device) *Context {
	c, err := NewContext(nil, devices, icd.Listener{})
	require.NoError(t, err)
	t.Cleanup(func() { c.Release() })
	return c
}

func newKernel(t *testing.T, c *Context, name, source string) *Kernel {
	p, err := c.ProgramFromSource([]byte(source))
	require.NoError(t, err)
	defer p.Release()
	require.NoError(t, p.Build(nil, Options{}))
	k, err := p.NewKernel(name)
	require.NoError(t, err)
	t.Cleanup(func() { k.Release() })
	return k
}

func setMem(t require.TestingT, k *Kernel, index int, m *Mem) {
	handle := []uintptr{1}
	require.NoError(t, k.SetArg(index, handleSize, memory.Address(handle), func(uintptr) (any, bool) {
		return m, true
	}))
}

func setScalar[T any](t require.TestingT, k *Kernel, index int, value T) {
	bytes := icd.Bytes(value)
	require.NoError(t, k.SetArg(index, len(bytes), memory.Address(bytes), func(uintptr) (any, bool) {
		return nil, false
	}))
}

const addSource = `kernel void add(global uchar *x, uchar amount) { x[get_global_id(0)] += amount; }`

func add(t require.TestingT, c Command, k *Kernel, m *Mem, amount byte) error {
	setMem(t, k, 0, m)
	setScalar(t, k, 1, amount)
	return c.Launch(k, &icd.NDRange{Dimensions: 1, Global: icd.Point{m.size}, Local: icd.Point{64}}, true)
}

// newSpin returns a task that keeps a GPU busy for about a millisecond.
func newSpin(t *testing.T, c *Context) *Kernel {
	k := newKernel(t, c, "spin",
		`kernel void spin(volatile global uint *x) { for (int i = 0; i < 2000; i++) *x = *x * 3 + 1; }`)
	counter, err := c.NewBuffer(nil, 0, 4, nil)
	require.NoError(t, err)
	t.Cleanup(func() { counter.Release() })
	setMem(t, k, 0, counter)
	return k
}
