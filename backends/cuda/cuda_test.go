package cuda

import (
	"cmp"
	"os"
	"testing"

	"ceedgo/backends/internal/dl"
	"ceedgo/backends/internal/drivertest"
)

var headerFlags = []string{"-isystem", cmp.Or(os.Getenv("CUDA_HOME"), "/usr/local/cuda") + "/include"}

func TestDriverPrototypesMatchTheRealHeader(t *testing.T) {
	queries := dl.Symbols{}
	for _, name := range []string{"cuInit", "cuDriverGetVersion", "cuGetErrorName", "cuGetErrorString", "cuDeviceGetCount",
		"cuDeviceGet", "cuDeviceGetName", "cuDeviceTotalMem_v2", "cuDeviceGetAttribute", "cuDevicePrimaryCtxRetain",
		"cuDevicePrimaryCtxRelease_v2", "cuDevicePrimaryCtxGetState", "cuCtxGetCurrent", "cuCtxGetDevice"} {
		queries[name] = name
	}
	constants := map[string]string{
		"GPU_OUT_OF_MEMORY":               "CUDA_ERROR_OUT_OF_MEMORY",
		"GPU_SHUT_DOWN":                   "CUDA_ERROR_DEINITIALIZED",
		"CUDA_DESTROYED_CONTEXT":          "CUDA_ERROR_CONTEXT_IS_DESTROYED",
		"GPU_NOT_FOUND":                   "CUDA_ERROR_NOT_FOUND",
		"GPU_NOT_READY":                   "CUDA_ERROR_NOT_READY",
		"GPU_HOST_PORTABLE":               "CU_MEMHOSTALLOC_PORTABLE & CU_MEMHOSTREGISTER_PORTABLE",
		"GPU_HOST_MAPPED":                 "CU_MEMHOSTALLOC_DEVICEMAP & CU_MEMHOSTREGISTER_DEVICEMAP",
		"GPU_ATTACH_GLOBAL":               "CU_MEM_ATTACH_GLOBAL",
		"GPU_EVENT_UNTIMED":               "CU_EVENT_DISABLE_TIMING",
		"GPU_JIT_ERROR_LOG":               "CU_JIT_ERROR_LOG_BUFFER",
		"GPU_JIT_ERROR_LOG_SIZE":          "CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES",
		"GPU_FUNCTION_MAX_THREADS":        "CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK",
		"GPU_FUNCTION_MAX_DYNAMIC_SHARED": "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES",
		"GPU_LIMIT_STACK":                 "CU_LIMIT_STACK_SIZE",
		"GPU_LIMIT_HEAP":                  "CU_LIMIT_MALLOC_HEAP_SIZE",
	}
	for _, name := range []string{"MAX_THREADS_PER_BLOCK", "MAX_GRID_DIM_X", "WARP_SIZE", "MULTIPROCESSOR_COUNT",
		"COMPUTE_CAPABILITY_MAJOR", "COMPUTE_CAPABILITY_MINOR", "PAGEABLE_MEMORY_ACCESS", "MAX_SHARED_MEMORY_PER_BLOCK_OPTIN"} {
		constants["CUDA_"+name] = "CU_DEVICE_ATTRIBUTE_" + name
	}
	drivertest.CheckAgainstHeader(t, "cuda.h", `
#define GPU_VENDOR_TYPES
typedef CUresult gpu_status;
typedef CUfunction_attribute gpu_attribute;
typedef CUjit_option gpu_jit_option;
typedef CUlimit gpu_limit;
typedef CUstreamCaptureStatus gpu_capture;
typedef CUcontext gpu_context;
typedef CUstream gpu_stream;
typedef CUevent gpu_event;
typedef CUmodule gpu_module;
typedef CUfunction gpu_function;
typedef CUdeviceptr gpu_address;
typedef const void *gpu_source;
#include "../internal/gpu/driver.h"
#include "queries.h"
#if CUDA_VERSION >= 12000
cuda_get_id get_id = cuCtxGetId;
#endif
`+drivertest.Table("gpu_driver", driverSymbols)+drivertest.Table("cuda_queries", queries)+drivertest.Equal(constants),
		headerFlags...)
}

func TestCompilerPrototypesMatchTheRealHeader(t *testing.T) {
	drivertest.CheckAgainstHeader(t, "nvrtc.h", `
#define RTC_VENDOR_TYPES
typedef nvrtcResult rtc_status;
typedef nvrtcProgram rtc_program;
typedef const char *const *rtc_strings;
#include "../internal/rtc/rtc.h"
#include "queries.h"
nvrtc_queries queries = {nvrtcGetNumSupportedArchs, nvrtcGetSupportedArchs};
rtc_api for_ptx = {.image_size = nvrtcGetPTXSize, .image = nvrtcGetPTX};
`+drivertest.Table("rtc_api", compilerSymbols), headerFlags...)
}
