package offload

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ceedgo/backends/cpu"
	"ceedgo/internal/device"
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
	x86 := image.Image{Backend: "cpu", Arch: "x86_64"}
	sm70, sm90 := image.Image{Backend: "cuda", Arch: "sm_70"}, image.Image{Backend: "cuda", Arch: "sm_90"}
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
		k, err := choose([]device.Describer{&listed{name: "cuda", archs: c.gpus}, cpu.Backend}, c.objects)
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
