package cuda

import "ceedgo/backends/internal/dl"

// cuda.h maps many names to a _v2 symbol. The bare symbols still exist, with 32-bit sizes and addresses.
// None has the _ptsz suffix, so stream 0 is the legacy default stream.
var driverSymbols = dl.Symbols{
	"get_context":        "cuCtxGetCurrent",
	"set_context":        "cuCtxSetCurrent",
	"alloc":              "cuMemAlloc_v2",
	"alloc_pinned":       "cuMemHostAlloc",
	"alloc_managed":      "cuMemAllocManaged",
	"free":               "cuMemFree_v2",
	"free_pinned":        "cuMemFreeHost",
	"pin":                "cuMemHostRegister_v2",
	"pinned_address":     "cuMemHostGetDevicePointer_v2",
	"unpin":              "cuMemHostUnregister",
	"copy_to_device":     "cuMemcpyHtoDAsync_v2",
	"copy_to_host":       "cuMemcpyDtoHAsync_v2",
	"copy_on_device":     "cuMemcpyDtoDAsync_v2",
	"fill":               "cuMemsetD8Async",
	"stream_create":      "cuStreamCreate",
	"stream_await":       "cuStreamWaitEvent",
	"stream_query":       "cuStreamQuery",
	"stream_capturing":   "cuStreamIsCapturing",
	"stream_synchronize": "cuStreamSynchronize",
	"stream_destroy":     "cuStreamDestroy_v2",
	"event_create":       "cuEventCreate",
	"event_record":       "cuEventRecord",
	"event_synchronize":  "cuEventSynchronize",
	"event_elapsed":      "cuEventElapsedTime",
	"event_destroy":      "cuEventDestroy_v2",
	"module_load":        "cuModuleLoadDataEx",
	"module_function":    "cuModuleGetFunction",
	"module_global":      "cuModuleGetGlobal_v2",
	"module_unload":      "cuModuleUnload",
	"function_get":       "cuFuncGetAttribute",
	"launch":             "cuLaunchKernel",
	"function_set":       "cuFuncSetAttribute",
	"set_limit":          "cuCtxSetLimit",
}

var compilerSymbols = dl.Symbols{
	"version":    "nvrtcVersion",
	"describe":   "nvrtcGetErrorString",
	"create":     "nvrtcCreateProgram",
	"compile":    "nvrtcCompileProgram",
	"log_size":   "nvrtcGetProgramLogSize",
	"log":        "nvrtcGetProgramLog",
	"image_size": "nvrtcGetCUBINSize",
	"image":      "nvrtcGetCUBIN",
	"destroy":    "nvrtcDestroyProgram",
}

// ptxSymbols take the place of those for a cubin.
var ptxSymbols = dl.Symbols{"image_size": "nvrtcGetPTXSize", "image": "nvrtcGetPTX"}
