package hip

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"ceedgo/backends/internal/dl"
	"ceedgo/backends/internal/rtc"
	"ceedgo/internal/device"
)

// runtimeFile is the program's own runtime if it has one. A second would know nothing of its memory, its streams or the
// device that it has selected.
var runtimeFile = sync.OnceValues(func() (*dl.Library, error) {
	// The bare name comes last: it is there only with the development files, and may be of any release.
	names := []string{"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5", "libamdhip64.so"}
	files := slices.Concat(dl.Loaded("libamdhip64.so"), names, dl.In(names, "$ROCM_PATH/lib", "/opt/rocm/lib"))
	return dl.Open("the HIP runtime", files...)
})

// compilerFiles are those of the runtime's own release, which may not load another's code objects.
func compilerFiles(runtime *dl.Library) []string {
	directory, name := filepath.Split(runtime.Path())
	major, _, _ := strings.Cut(strings.TrimPrefix(name, "libamdhip64.so."), ".")
	versioned := []string{"libhiprtc.so." + major}
	files := dl.In(versioned, directory)
	if runtime.Symbol(compilerSymbols["create"]) != nil { // as those of ROCm 5.2 and 6.2 have
		files = append(files, runtime.Path())
	}
	return slices.Concat(files, dl.Loaded("libhiprtc.so"), versioned, []string{directory + "libhiprtc.so"})
}

var loadCompiler = sync.OnceValues(func() (*rtc.Library, error) {
	runtime, err := runtimeFile()
	if err != nil {
		return nil, err
	}
	file, err := dl.Open("hiprtc", compilerFiles(runtime)...)
	if err != nil {
		return nil, err
	}
	return rtc.Bind("hiprtc", file, compilerSymbols)
})

// Compiler is hiprtc for a target such as "gfx90a" or "gfx90a:xnack-". It needs no GPU.
func Compiler(arch string) (device.Compiler, error) {
	hiprtc, err := loadCompiler()
	if err != nil {
		return nil, err
	}
	// Every call of hiprtc holds one global lock.
	return hiprtc.Compiler(rtc.Target{Arch: arch, Options: []string{"-O3"}, IsSerial: true}), nil
}
