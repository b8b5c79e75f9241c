package fused

import (
	"errors"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"ceedgo/backends/cuda"
	"ceedgo/backends/hip"
	"ceedgo/backends/opencl"
	"ceedgo/internal/device"
	"ceedgo/internal/engine/enginetest"
)

var backends = []device.Backend{cuda.Backend, hip.Backend, opencl.Backend}

// TestMain keeps the tests out of the user's cache, unless one is named.
func TestMain(m *testing.M) {
	if os.Getenv("CEEDGO_CACHE") == "" {
		_ = os.Setenv("CEEDGO_CACHE", "off")
	}
	os.Exit(m.Run())
}

// onEachDevice runs a test on the first device of each backend that has one.
func onEachDevice(t *testing.T, test func(t *testing.T, d device.Device)) {
	for _, backend := range backends {
		t.Run(backend.Name(), func(t *testing.T) { test(t, open(t, backend)) })
	}
}

func open(t testing.TB, backend device.Backend) device.Device {
	d, err := backend.Open(0)
	if errors.Is(err, device.ErrUnavailable) {
		t.Skip("skipped: ", err)
	}
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, d.Close()) })
	return d
}

func newEngine(t testing.TB, d device.Device, options Options) *deviceEngine {
	e, err := New(&device.Queue{Device: d, Stream: d.DefaultStream()}, options)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, e.Close()) })
	return e.(*deviceEngine)
}

func TestSuite(t *testing.T) {
	onEachDevice(t, func(t *testing.T, d device.Device) {
		options := enginetest.Options{RandomPlans: 16, Degrees: []int{2}}
		if d.Info().IsGPU {
			options = enginetest.Options{RandomPlans: 60, Degrees: []int{1, 2, 3, 4, 6, 8}}
		}
		enginetest.Run(t, newEngine(t, d, Options{}), options)
	})
}
