package hip

import (
	"testing"

	"github.com/stretchr/testify/require"

	"ceedgo/backends/internal/dl"
	"ceedgo/backends/internal/drivertest"
)

func TestTheProgramsOwnRuntimeIsUsed(t *testing.T) {
	drivertest.InChild(t, func() {
		own, err := dl.Open("HIP 5", "libamdhip64.so.5")
		if err != nil {
			t.Skip("skipped: ", err)
		}
		rocm := t.TempDir()
		t.Setenv("ROCM_PATH", rocm)
		drivertest.BuildLibrary(t, rocm+"/lib/libamdhip64.so.7")
		drivertest.Load(t, drivertest.BuildLibrary(t, rocm+"/lib/libhiprtc.so.7"))
		runtime, err := runtimeFile()
		require.NoError(t, err)
		require.Equal(t, own.Path(), runtime.Path())
		compiler, err := Compiler("gfx90a")
		require.NoError(t, err)
		require.Contains(t, compiler.Identity(), ".so.5")
	})
}

func TestTheCompilerIsOfTheRuntimesRelease(t *testing.T) {
	drivertest.InChild(t, func() {
		directory := t.TempDir()
		drivertest.Load(t, drivertest.BuildLibrary(t, directory+"/libamdhip64.so.6.1.2"))
		drivertest.BuildLibrary(t, directory+"/libhiprtc.so.7")
		want := drivertest.BuildLibrary(t, directory+"/libhiprtc.so.6")
		runtime, err := runtimeFile()
		require.NoError(t, err)
		compiler, err := dl.Open("hiprtc", compilerFiles(runtime)...)
		require.NoError(t, err)
		require.Equal(t, want, compiler.Path())
	})
}
