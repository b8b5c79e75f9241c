package cuda

/*
#include "queries.h"

enum { MAX_ARCHS = 256 };

static int get_archs(const nvrtc_queries *q, int archs[MAX_ARCHS]) {
  int count = 0;
  return q->nvrtcGetNumSupportedArchs(&count) || count > MAX_ARCHS || q->nvrtcGetSupportedArchs(archs) ? 0 : count;
}
*/
import "C"

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ceedgo/backends/internal/dl"
	"ceedgo/backends/internal/rtc"
	"ceedgo/internal/device"
)

// newestMajor is the latest release of CUDA that we know of. It matters only where there is no driver to ask.
const newestMajor = 13

// Compiler is NVRTC for an architecture such as "sm_90". It needs no GPU.
func Compiler(arch string) (device.Compiler, error) { return findCompiler(arch, newestMajor) }

// compilerFiles starts with the program's own toolkit. A driver cannot load what a later major version has compiled.
func compilerFiles(driverMajor int) []string {
	var names []string
	for major := driverMajor; major >= 12; major-- {
		names = append(names, fmt.Sprint("libnvrtc.so.", major))
	}
	names = append(names, "libnvrtc.so.11.2") // the name of every release from 11.2 to 11.8

	files := dl.Loaded("libnvrtc.so")
	for _, runtime := range dl.Loaded("libcudart.so") {
		// Spack keeps the two together, and pip has a directory for each package.
		files = append(files, dl.In(names, filepath.Dir(runtime), filepath.Dir(runtime)+"/../../cuda_nvrtc/lib")...)
	}
	return slices.Concat(files, names, dl.In(names, "$CUDA_HOME/lib64", "$CUDA_HOME/lib", "$CUDA_PATH/lib64",
		"$CUDA_PATH/lib", "$CONDA_PREFIX/lib", "/usr/local/cuda/lib64"))
}

// An nvrtc is one release of the compiler.
type nvrtc struct {
	*rtc.Library
	file  *dl.Library
	archs []int // such as 90
}

// findCompiler takes the first NVRTC that knows the architecture: 13 has dropped all below sm_75, and an old one lacks
// the new cards. Failing that, it takes one that knows an earlier architecture, whose PTX the driver compiles.
func findCompiler(arch string, driverMajor int) (device.Compiler, error) {
	number, err := strconv.Atoi(strings.TrimPrefix(arch, "sm_"))
	if err != nil {
		return nil, fmt.Errorf("%q is not an architecture of CUDA", arch)
	}
	var earlier *nvrtc
	var earlierArch int
	var failures []error
	for file, err := range dl.Each("NVRTC", compilerFiles(driverMajor)...) {
		var n *nvrtc
		if err == nil {
			n, err = openCompiler(file, driverMajor)
		}
		if err != nil {
			failures = append(failures, err)
			continue
		}
		if slices.Contains(n.archs, number) {
			return n.Compiler(rtc.Target{Arch: arch, Options: n.options()}), nil
		}
		for _, known := range n.archs {
			if earlierArch < known && known < number {
				earlier, earlierArch = n, known
			}
		}
		failures = append(failures, fmt.Errorf("%s compiles for %v, not for %s", file.Path(), n.archs, arch))
	}
	if earlier == nil {
		return nil, errors.Join(failures...)
	}
	symbols := maps.Clone(compilerSymbols)
	maps.Copy(symbols, ptxSymbols)
	ptx, err := rtc.Bind("NVRTC", earlier.file, symbols)
	if err != nil {
		return nil, err
	}
	return ptx.Compiler(rtc.Target{Arch: fmt.Sprint("compute_", earlierArch), Options: earlier.options()}), nil
}

func openCompiler(file *dl.Library, driverMajor int) (*nvrtc, error) {
	library, err := rtc.Bind("NVRTC", file, compilerSymbols)
	if err != nil {
		return nil, err
	}
	if library.IsAtLeast(driverMajor+1, 0) {
		return nil, fmt.Errorf("%s is newer than the driver, which is for CUDA %d", file.Path(), driverMajor)
	}
	queries := new(C.nvrtc_queries)
	if err := file.Bind(queries, nil); err != nil {
		return nil, err
	}
	n := &nvrtc{Library: library, file: file}
	var archs [C.MAX_ARCHS]C.int
	for _, arch := range archs[:C.get_archs(queries, &archs[0])] {
		n.archs = append(n.archs, int(arch))
	}
	// NVRTC opens its built-ins by their bare name, and pip's has no run path to find them by. Where they are not
	// beside it, the loader has to know them, and a compilation says so if it does not.
	builtins := fmt.Sprintf("libnvrtc-builtins.so.%d.%d", library.Version[0], library.Version[1])
	_, _ = dl.Open("NVRTC's built-ins", filepath.Join(filepath.Dir(file.Path()), builtins))
	return n, nil
}

func (n *nvrtc) options() []string {
	options := []string{"-default-device"} // a user's plain helper functions run on the device
	if n.IsAtLeast(12, 4) {
		options = append(options, "--minimal") // no textures or device runtime, whose declarations take time to read
	}
	if n.IsAtLeast(12, 9) {
		options = append(options, "--no-cache") // ours holds the image
	}
	return options
}
