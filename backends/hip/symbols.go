package hip

import "ceedgo/backends/internal/dl"

var querySymbols = dl.Symbols{
	"describe":   "hipGetErrorName",
	"count":      "hipGetDeviceCount",
	"selected":   "hipGetDevice",
	"properties": "hipGetDeviceProperties",
}

var driverSymbols = dl.Symbols{
	"get_device":         "hipGetDevice",
	"set_device":         "hipSetDevice",
	"alloc":              "hipMalloc",
	"alloc_pinned":       "hipHostMalloc",
	"alloc_managed":      "hipMallocManaged",
	"free":               "hipFree",
	"free_pinned":        "hipHostFree",
	"pin":                "hipHostRegister",
	"pinned_address":     "hipHostGetDevicePointer",
	"unpin":              "hipHostUnregister",
	"copy_to_device":     "hipMemcpyHtoDAsync",
	"copy_to_host":       "hipMemcpyDtoHAsync",
	"copy_on_device":     "hipMemcpyDtoDAsync",
	"fill":               "hipMemsetD8Async",
	"stream_create":      "hipStreamCreateWithFlags",
	"stream_await":       "hipStreamWaitEvent",
	"stream_query":       "hipStreamQuery",
	"stream_capturing":   "hipStreamIsCapturing",
	"stream_synchronize": "hipStreamSynchronize",
	"stream_destroy":     "hipStreamDestroy",
	"event_create":       "hipEventCreateWithFlags",
	"event_record":       "hipEventRecord",
	"event_synchronize":  "hipEventSynchronize",
	"event_elapsed":      "hipEventElapsedTime",
	"event_destroy":      "hipEventDestroy",
	"module_load":        "hipModuleLoadDataEx",
	"module_function":    "hipModuleGetFunction",
	"module_global":      "hipModuleGetGlobal",
	"module_unload":      "hipModuleUnload",
	"function_get":       "hipFuncGetAttribute",
	"launch":             "hipModuleLaunchKernel",
}

var compilerSymbols = dl.Symbols{
	"version":    "hiprtcVersion",
	"describe":   "hiprtcGetErrorString",
	"create":     "hiprtcCreateProgram",
	"compile":    "hiprtcCompileProgram",
	"log_size":   "hiprtcGetProgramLogSize",
	"log":        "hiprtcGetProgramLog",
	"image_size": "hiprtcGetCodeSize",
	"image":      "hiprtcGetCode",
	"destroy":    "hiprtcDestroyProgram",
}
