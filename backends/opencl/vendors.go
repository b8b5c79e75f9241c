package opencl

/*
#cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include "../../internal/device/icd/khronos.h"

static void *call_lookup(void *lookup, const char *name) { return ((void *(*)(const char *))lookup)(name); }

static cl_int call_list(void *list, cl_uint n, cl_platform_id *platforms, cl_uint *found) {
  return ((__typeof__(clGetPlatformIDs) *)list)(n, platforms, found);
}
*/
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"ceedgo/backends/internal/dl"
	"ceedgo/internal/device/icd"
	"ceedgo/internal/diag"
	"ceedgo/internal/env"
)

// marker is an extension function that only this library has. A driver that knows it is a copy of ourselves, and
// asking that for its devices would recurse.
const marker = "clIcdGetPlatformIDsCEEDGO"

const systemVendors = "/etc/OpenCL/vendors"

var errOurselves = errors.New("it is libceedgo itself")

// Drivers returns the platforms of all vendors' drivers, which it opens on first use. Where there are
// none, the error says what was looked for.
func Drivers() ([]icd.Driver, error) { return discovered() }

var discovered = sync.OnceValues(func() ([]icd.Driver, error) {
	defer keepFaultHandlers()()
	place := cmp.Or(env.Get("OCL_ICD_VENDORS"), env.Get("OPENCL_VENDOR_PATH"), systemVendors)
	libraries := append(filepath.SplitList(env.Get("OCL_ICD_FILENAMES")), librariesAt(place)...)
	platforms, failures := openDrivers(libraries)
	// Pointing the system's loader at us alone must not hide the vendors from us.
	if len(platforms) == 0 && place != systemVendors && errors.Is(failures, errOurselves) {
		place = systemVendors
		platforms, failures = openDrivers(librariesAt(place))
	}
	if len(platforms) == 0 {
		return nil, errors.Join(fmt.Errorf("no OpenCL driver in %s or OCL_ICD_FILENAMES; "+
			"install your GPU vendor's, or pocl-opencl-icd for the CPU", place), failures)
	}
	drivers := make([]icd.Driver, len(platforms))
	for i, platform := range platforms {
		drivers[i] = newDriver(platform)
	}
	return drivers, nil
})

// librariesAt lists the drivers that a place names: a directory of .icd files, one such file, or a library.
func librariesAt(place string) []string {
	var files []string
	switch entries, err := os.ReadDir(place); {
	case err == nil:
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ".icd" {
				files = append(files, filepath.Join(place, entry.Name()))
			}
		}
	case filepath.Ext(place) != ".icd":
		return []string{place}
	case filepath.Base(place) == place:
		files = []string{filepath.Join(cmp.Or(env.Get("OPENCL_VENDOR_PATH"), systemVendors), place), place}
	default:
		files = []string{place}
	}
	var libraries []string
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			diag.Log.Info("skipped an OpenCL vendor file", "reason", err)
			continue
		}
		line, _, _ := strings.Cut(string(content), "\n")
		libraries = append(libraries, strings.TrimSpace(line))
	}
	return libraries
}

func openDrivers(libraries []string) (all []icd.Platform, failures error) {
	for _, library := range libraries {
		if library == "" {
			continue
		}
		platforms, err := openDriver(library)
		if err != nil {
			diag.Log.Info("skipped an OpenCL driver", "library", library, "reason", err)
			failures = errors.Join(failures, fmt.Errorf("%s: %w", library, err))
		}
		for _, platform := range platforms {
			if !slices.Contains(all, platform) {
				all = append(all, platform)
			}
		}
	}
	return all, failures
}

// openDriver never closes the library: drivers start threads and register exit handlers.
func openDriver(library string) ([]icd.Platform, error) {
	runtime.LockOSThread() // dlerror is per thread
	defer runtime.UnlockOSThread()
	handle := C.dlopen(cString(library), C.RTLD_LAZY|C.RTLD_LOCAL)
	if handle == nil {
		return nil, errors.New(C.GoString(C.dlerror()))
	}
	lookup := C.dlsym(handle, cString("clGetExtensionFunctionAddress"))
	if lookup == nil {
		return nil, errors.New("it has no clGetExtensionFunctionAddress")
	}
	if C.call_lookup(lookup, cString(marker)) != nil {
		return nil, errOurselves
	}
	list := C.call_lookup(lookup, cString("clIcdGetPlatformIDsKHR"))
	if list == nil {
		return nil, errors.New("it has no clIcdGetPlatformIDsKHR")
	}
	var n C.cl_uint
	if C.call_list(list, 0, nil, &n) != C.CL_SUCCESS || n == 0 {
		return nil, errors.New("it reports no platform")
	}
	platforms := make([]icd.Platform, n)
	if status := C.call_list(list, n, (*C.cl_platform_id)(unsafe.Pointer(&platforms[0])), nil); status != C.CL_SUCCESS {
		return nil, icd.Status(status)
	}
	return platforms, nil
}

func cString(text string) *C.char { return (*C.char)(unsafe.Pointer(dl.CString(text))) }
