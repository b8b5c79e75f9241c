package cuda

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"ceedgo/backends/internal/drivertest"
	"ceedgo/internal/device"
)

// The stand-ins have versions that no real NVRTC has, and each knows one architecture.
const older, newer = 98, 99

func standIn(t *testing.T, directory string, major, arch int, flags ...string) string {
	flags = append(flags, fmt.Sprint("-DMAJOR=", major), fmt.Sprint("-DARCH=", arch),
		"../../tests/standins/nvrtc.c", "../../tests/standins/standin.c")
	return drivertest.BuildLibrary(t, fmt.Sprint(directory, "/libnvrtc.so.", major), flags...)
}

func requireCompiler(t *testing.T, arch string, driverMajor int, wantFile, wantImage string) {
	compiler, err := findCompiler(arch, driverMajor)
	require.NoError(t, err)
	require.Contains(t, compiler.Identity(), wantFile)
	image, err := compiler.Compile("", nil)
	require.NoError(t, err)
	require.Equal(t, wantImage, string(image))
}

func TestTheCompilerIsChosenByWhatItKnows(t *testing.T) {
	drivertest.InChild(t, func() {
		home := t.TempDir()
		t.Setenv("CUDA_HOME", home)
		first, second := standIn(t, home+"/lib64", newer, 900), standIn(t, home+"/lib", older, 700)
		requireCompiler(t, "sm_900", newer, first, "cubin")
		requireCompiler(t, "sm_700", newer, second, "cubin")
		requireCompiler(t, "sm_1200", newer, first+" --gpu-architecture=compute_900", "PTX")
		requireCompiler(t, "sm_900", older, second+" --gpu-architecture=compute_700", "PTX")
		_, err := findCompiler("sm_10", newer)
		require.ErrorIs(t, err, device.ErrUnavailable)
		require.ErrorContains(t, err, second+" compiles for [700], not for sm_10")
	})
}

func TestTheProgramsOwnCompilerComesFirst(t *testing.T) {
	drivertest.InChild(t, func() {
		home := t.TempDir()
		t.Setenv("CUDA_HOME", home)
		standIn(t, home+"/lib64", newer, 900)
		own := standIn(t, t.TempDir(), older, 900)
		drivertest.Load(t, own)
		requireCompiler(t, "sm_900", newer, own, "cubin")
	})
}

func TestTheCompilerIsFoundFromTheProgramsRuntime(t *testing.T) {
	for name, directories := range map[string][2]string{
		"Spack": {"/lib64", "/lib64"}, "pip": {"/cuda_runtime/lib", "/cuda_nvrtc/lib"},
	} {
		t.Run(name, func(t *testing.T) {
			drivertest.InChild(t, func() {
				root, builtins := t.TempDir(), fmt.Sprintf("libnvrtc-builtins.so.%d.0", newer)
				drivertest.Load(t, drivertest.BuildLibrary(t, root+directories[0]+"/libcudart.so.99"))
				drivertest.BuildLibrary(t, root+directories[1]+"/"+builtins)
				nvrtc := standIn(t, root+directories[1], newer, 900, fmt.Sprintf("-DBUILTINS=%q", builtins))
				requireCompiler(t, "sm_900", newer, nvrtc, "cubin")
			})
		})
	}
}

func TestTheRealCompilerGivesPTXForACardThatItDoesNotKnow(t *testing.T) {
	for arch, want := range map[string]string{"sm_80": "\x7fELF", "sm_990": ".entry set"} {
		compiler, err := Compiler(arch)
		if errors.Is(err, device.ErrUnavailable) {
			t.Skip("skipped: ", err)
		}
		require.NoError(t, err)
		image, err := compiler.Compile(`extern "C" __global__ void set(double *x) { *x = 2; }`, nil)
		require.NoError(t, err)
		require.Contains(t, string(image), want)
	}
}
