package cpu

import (
	"testing"

	"github.com/stretchr/testify/require"

	"ceedgo/internal/device"
)

func TestMemorySuitsAnyTypeOfItsSize(t *testing.T) {
	d, err := Backend.Open(0)
	require.NoError(t, err)
	for alignment := 8; alignment <= 2<<20; alignment *= 2 {
		for count := 1; count <= 5; count++ {
			p, err := d.Alloc(count*alignment, device.DeviceMemory)
			require.NoError(t, err)
			require.Zero(t, int(uintptr(p))%alignment, "%d of %d bytes", count, alignment)
			require.NoError(t, d.Free(p, device.DeviceMemory))
		}
	}
}
