package opencl

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ceedgo/internal/device/icd"
)

// withFaults is the first device's driver with the workarounds for more faults than its own, and a queue of it.
func withFaults(t *testing.T, add func(*faults)) (*driver, icd.Context, icd.Queue) {
	opened, _ := open(t)
	a := opened.(*accelerator)
	d := *a.driver.(*driver)
	add(&d.faults)
	q, err := a.context.NewQueue(a.device, icd.QUEUE_PROFILING_ENABLE)
	require.NoError(t, err)
	t.Cleanup(q.Release)
	return &d, a.context, q
}

func TestAMarkerStandsForAPlacementAndLeavesItItsTimes(t *testing.T) {
	d, context, q := withFaults(t, func(f *faults) { f.placesEarly = true })
	value := []byte("value")
	m, err := context.NewBuffer(icd.MEM_COPY_HOST_PTR, len(value), unsafe.Pointer(&value[0]))
	require.NoError(t, err)
	defer m.Release()

	c := icd.Command{Kind: icd.COMMAND_MAP_BUFFER, Queue: q, Blocking: true, Flags: icd.MAP_READ}
	c.Mems[0], c.Region[0] = m, len(value)
	mapped, err := d.Submit(c)
	require.NoError(t, err)
	assert.Equal(t, value, unsafe.Slice((*byte)(mapped.Address), len(value)))
	assert.Zero(t, mapped.Completion, "no event was asked for")

	c.Kind, c.Host, c.Blocking, c.WantsEvent = icd.COMMAND_UNMAP_MEM_OBJECT, mapped.Address, false, true
	unmapped, err := d.Submit(c)
	require.NoError(t, err)
	defer unmapped.Release()
	require.NoError(t, unmapped.Wait())
	require.NotZero(t, unmapped.Timed)
	own, err := unmapped.Timed.Time(icd.PROFILING_COMMAND_END)
	require.NoError(t, err)
	reported, err := unmapped.Time(icd.PROFILING_COMMAND_END)
	require.NoError(t, err)
	assert.Equal(t, own, reported)
}

func TestACopyBetweenLayersGoesThroughABuffer(t *testing.T) {
	d, context, q := withFaults(t, func(f *faults) { f.confusesLayers = true })
	pixels := []uint32{1, 2, 3, 4, 5, 6, 7, 8}
	m, err := d.NewImage(context, icd.MEM_READ_WRITE|icd.MEM_COPY_HOST_PTR, icd.Image{
		ImageShape: icd.ImageShape{Type: icd.MEM_OBJECT_IMAGE2D_ARRAY, Width: 2, Height: 2, Layers: 2},
		Format:     icd.ImageFormat{Order: icd.RGBA, Type: icd.UNSIGNED_INT8},
	}, unsafe.Pointer(&pixels[0]))
	require.NoError(t, err)
	defer m.Release()

	c := icd.Command{Kind: icd.COMMAND_COPY_IMAGE, Queue: q, Mems: [2]icd.Mem{m, m}, Region: icd.Point{1, 2, 1}}
	c.Windows[0].Origin = icd.Point{1, 0, 1}
	_, err = d.Submit(c)
	require.NoError(t, err)
	c = icd.Command{Kind: icd.COMMAND_READ_IMAGE, Queue: q, Blocking: true, Mems: c.Mems, Region: icd.Point{2, 2, 2}}
	c.Host = unsafe.Pointer(&pixels[0])
	_, err = d.Submit(c)
	require.NoError(t, err)
	assert.Equal(t, []uint32{6, 2, 8, 4, 5, 6, 7, 8}, pixels)
}
