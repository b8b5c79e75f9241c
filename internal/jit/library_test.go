package jit

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"ceedgo/internal/device"
)

type countingTarget struct {
	device.Module
	loaded, compilations int
}

func (c *countingTarget) Compiler() (device.Compiler, error) { return c, nil }
func (c *countingTarget) Identity() string                   { return "counting" }
func (c *countingTarget) IsSerial() bool                     { return false }
func (c *countingTarget) Close() error                       { c.loaded--; return nil }
func (c *countingTarget) Load([]byte) (device.Module, error) { c.loaded++; return c, nil }

func (c *countingTarget) Compile(source string, _ []string) ([]byte, error) {
	c.compilations++
	return []byte(source), nil
}

func TestOnlyModulesInUseAndTheLatestOthersStayLoaded(t *testing.T) {
	t.Setenv("CEEDGO_CACHE", "off")
	target := &countingTarget{}
	library := NewLibrary(target)
	use := func(source string) {
		module, err := library.Load(Unit{Source: source})
		require.NoError(t, err)
		require.NoError(t, module.Close())
	}
	_, err := library.Load(Unit{Source: "held"})
	require.NoError(t, err)
	for i := range 3 * maxUnused {
		use(fmt.Sprint(i))
		use("repeated")
	}
	use("held")
	require.Equal(t, 1+maxUnused, target.loaded)
	require.Equal(t, 2+3*maxUnused, target.compilations)
	require.NoError(t, library.Close())
	require.Zero(t, target.loaded)
}
