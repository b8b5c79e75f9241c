package hip

import (
	"bytes"
	"cmp"
	"debug/elf"
	"errors"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ceedgo/backends/internal/drivertest"
	"ceedgo/internal/device"
)

var headerFlags = []string{"-D__HIP_PLATFORM_AMD__", "-isystem", cmp.Or(os.Getenv("ROCM_PATH"), "/opt/rocm") + "/include"}

func TestRuntimePrototypesMatchTheRealHeader(t *testing.T) {
	constants := map[string]string{
		"GPU_OUT_OF_MEMORY":        "hipErrorOutOfMemory",
		"GPU_SHUT_DOWN":            "hipErrorDeinitialized",
		"GPU_NOT_FOUND":            "hipErrorNotFound",
		"GPU_NOT_READY":            "hipErrorNotReady",
		"GPU_HOST_PORTABLE":        "hipHostMallocPortable & hipHostRegisterPortable",
		"GPU_HOST_MAPPED":          "hipHostMallocMapped & hipHostRegisterMapped",
		"GPU_ATTACH_GLOBAL":        "hipMemAttachGlobal",
		"GPU_EVENT_UNTIMED":        "hipEventDisableTiming",
		"GPU_JIT_ERROR_LOG":        "hipJitOptionErrorLogBuffer",
		"GPU_JIT_ERROR_LOG_SIZE":   "hipJitOptionErrorLogBufferSizeBytes",
		"GPU_FUNCTION_MAX_THREADS": "HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK",
		"sizeof(hip_properties)":   "sizeof(hipDeviceProp_t)",
	}
	for _, field := range []string{"name", "totalGlobalMem", "sharedMemPerBlock", "warpSize", "maxThreadsPerBlock",
		"maxGridSize", "multiProcessorCount", "gcnArchName"} {
		constants["offsetof(hip_properties, "+field+")"] = "offsetof(hipDeviceProp_t, " + field + ")"
	}
	drivertest.CheckAgainstHeader(t, "hip/hip_runtime_api.h", `
#define GPU_VENDOR_TYPES
typedef hipError_t gpu_status;
typedef hipFunction_attribute gpu_attribute;
typedef hipJitOption gpu_jit_option;
typedef int gpu_limit, gpu_context;
typedef hipStream_t gpu_stream;
typedef hipStreamCaptureStatus gpu_capture;
typedef hipEvent_t gpu_event;
typedef hipModule_t gpu_module;
typedef hipFunction_t gpu_function;
typedef hipDeviceptr_t gpu_address;
#if HIP_VERSION_MAJOR >= 7
typedef const void *gpu_source;
#else
typedef void *gpu_source;
#endif
#if HIP_VERSION_MAJOR >= 6
#include <hip/hip_deprecated.h>
#undef hipDeviceProp_t
#undef hipGetDeviceProperties
#define hipDeviceProp_t hipDeviceProp_tR0000
#define hipGetDeviceProperties hipGetDevicePropertiesR0000
#endif
#include "../internal/gpu/driver.h"
#include "queries.h"
`+drivertest.Table("gpu_driver", driverSymbols)+drivertest.Table("hip_queries", querySymbols)+drivertest.Equal(constants),
		headerFlags...)
}

func TestCompilerPrototypesMatchTheRealHeader(t *testing.T) {
	drivertest.CheckAgainstHeader(t, "hip/hiprtc.h", `
#define RTC_VENDOR_TYPES
typedef hiprtcResult rtc_status;
typedef hiprtcProgram rtc_program;
typedef const char **rtc_strings;
#include "../internal/rtc/rtc.h"
`+drivertest.Table("rtc_api", compilerSymbols), headerFlags...)
}

func TestCompilesForANamedTargetWithoutAGPU(t *testing.T) {
	compiler, err := Compiler("gfx90a")
	if errors.Is(err, device.ErrUnavailable) {
		t.Skip("skipped: ", err)
	}
	require.NoError(t, err)
	assert.Contains(t, compiler.Identity(), "gfx90a")

	image, err := compiler.Compile(`extern "C" __global__ void set(double *x) { x[threadIdx.x] = VALUE; }`, []string{"-DVALUE=2"})
	require.NoError(t, err)
	file, err := elf.NewFile(bytes.NewReader(image))
	require.NoError(t, err)
	assert.Equal(t, elf.EM_AMDGPU, file.Machine)
	assert.Contains(t, string(image), "amdgcn-amd-amdhsa--gfx90a")

	_, err = compiler.Compile("#line 7 \"physics.h\"\nint x = undeclared;", nil)
	assert.ErrorContains(t, err, "physics.h:7")
}
