package resource

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOptionsAreKnownOrRefusedByName(t *testing.T) {
	for text, want := range map[string]string{
		"/cpu/self:pasive=f32":           `Unknown resource option "pasive=f32"`,
		"/gpu/cuda/gen:device_id=0,fast": `Unknown resource option "fast"`,
		"/cpu/self:passive=f16":          `"passive=f16"`,
		"/cpu/self:device_id=first":      `"device_id=first"`,
	} {
		_, err := Open(text)
		require.ErrorContains(t, err, want)
	}
	config, err := Open("/cpu/self/ref:device_id=0:passive=f32")
	require.NoError(t, err)
	require.True(t, config.SinglePrecisionPassive)
	require.NoError(t, config.Engine.Close())
}
