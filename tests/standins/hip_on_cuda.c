// A stand-in for HIP's runtime and hiprtc that forwards to CUDA, so that the hip backend runs end to end
// on an NVIDIA card, or over the stand-in for CUDA. It is built against the real HIP headers, as libamdhip64.so.7 and
// libhiprtc.so.7.
#include <dlfcn.h>
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TARGET "gfx90a:sramecc+:xnack-"

static void *cuda, *nvrtc, *context;
static bool has_device;

// The statuses that callers tell apart have the same numbers in both APIs.
#define CALL(library, name, ...) ((int (*)())dlsym(library, #name))(__VA_ARGS__)
#define FORWARD(name, ...) return enter() ? leave(CALL(cuda, name, __VA_ARGS__)) : hipErrorNoDevice

static void start(void) {
  cuda = dlopen("libcuda.so.1", RTLD_NOW);
  nvrtc = dlopen("libnvrtc.so", RTLD_NOW);
  if (!nvrtc) nvrtc = dlopen("/usr/local/cuda/lib64/libnvrtc.so", RTLD_NOW);
  has_device = cuda && nvrtc && !CALL(cuda, cuInit, 0) && !CALL(cuda, cuDevicePrimaryCtxRetain, &context, 0);
}

static bool started(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start);
  return has_device;
}

// Device 1 exists only to be selected: a call that leaves it current fails.
static _Thread_local int current_device;

static bool enter(void) { return started() && current_device == 0 && !CALL(cuda, cuCtxPushCurrent_v2, context); }

static hipError_t leave(int status) {
  void *popped;
  CALL(cuda, cuCtxPopCurrent_v2, &popped);
  return status;
}

static int attribute(int which, int *status) {
  int value = 0;
  if (!*status) *status = CALL(cuda, cuDeviceGetAttribute, &value, which, 0);
  return value;
}

const char *hipGetErrorName(hipError_t status) {
  const char *name;
  return started() && !CALL(cuda, cuGetErrorName, status, &name) ? name : "hipErrorNoDevice";
}

hipError_t hipGetDeviceCount(int *count) {
  *count = started() ? 2 : 0;
  return *count ? hipSuccess : hipErrorNoDevice;
}

hipError_t hipGetDevice(int *device) {
  int unused;
  *device = current_device;
  return started() ? CALL(cuda, cuDeviceGet, &unused, 0) : hipErrorNoDevice;
}

hipError_t hipSetDevice(int device) {
  if (device != 0 && device != 1) return hipErrorInvalidDevice;
  current_device = device;
  return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *p, int device) {
  if (!started() || device != 0) return hipErrorInvalidDevice;
  int status = 0;
  *p = (hipDeviceProp_t){.name = "HIP stand-in",
                         .gcnArchName = TARGET,
                         .maxThreadsPerBlock = attribute(1, &status),
                         .maxGridSize = {attribute(5, &status), attribute(6, &status), attribute(7, &status)},
                         .sharedMemPerBlock = attribute(8, &status),
                         .warpSize = attribute(10, &status),
                         .multiProcessorCount = attribute(16, &status)};
  return status ? status : CALL(cuda, cuDeviceTotalMem_v2, &p->totalGlobalMem, 0);
}

// clang-format off
hipError_t hipMalloc(void **p, size_t n) { FORWARD(cuMemAlloc_v2, p, n); }
hipError_t hipHostMalloc(void **p, size_t n, unsigned flags) { FORWARD(cuMemHostAlloc, p, n, flags); }
hipError_t hipMallocManaged(void **p, size_t n, unsigned flags) { FORWARD(cuMemAllocManaged, p, n, flags); }
hipError_t hipFree(void *p) { FORWARD(cuMemFree_v2, p); }
hipError_t hipHostFree(void *p) { FORWARD(cuMemFreeHost, p); }
hipError_t hipHostRegister(void *p, size_t n, unsigned flags) { FORWARD(cuMemHostRegister_v2, p, n, flags); }
hipError_t hipHostGetDevicePointer(void **d, void *p, unsigned flags) { FORWARD(cuMemHostGetDevicePointer_v2, d, p, flags); }
hipError_t hipHostUnregister(void *p) { FORWARD(cuMemHostUnregister, p); }
hipError_t hipMemcpyHtoDAsync(void *d, void *s, size_t n, hipStream_t q) { FORWARD(cuMemcpyHtoDAsync_v2, d, s, n, q); }
hipError_t hipMemcpyDtoHAsync(void *d, void *s, size_t n, hipStream_t q) { FORWARD(cuMemcpyDtoHAsync_v2, d, s, n, q); }
hipError_t hipMemcpyDtoDAsync(void *d, void *s, size_t n, hipStream_t q) { FORWARD(cuMemcpyDtoDAsync_v2, d, s, n, q); }
hipError_t hipMemsetD8Async(void *d, unsigned char v, size_t n, hipStream_t q) { FORWARD(cuMemsetD8Async, d, v, n, q); }
hipError_t hipStreamCreateWithFlags(hipStream_t *q, unsigned flags) { FORWARD(cuStreamCreate, q, flags); }
hipError_t hipStreamWaitEvent(hipStream_t q, hipEvent_t e, unsigned flags) { FORWARD(cuStreamWaitEvent, q, e, flags); }
hipError_t hipStreamQuery(hipStream_t q) { FORWARD(cuStreamQuery, q); }
hipError_t hipStreamIsCapturing(hipStream_t q, hipStreamCaptureStatus *s) { FORWARD(cuStreamIsCapturing, q, s); }
hipError_t hipStreamSynchronize(hipStream_t q) { FORWARD(cuStreamSynchronize, q); }
hipError_t hipStreamDestroy(hipStream_t q) { FORWARD(cuStreamDestroy_v2, q); }
hipError_t hipEventCreateWithFlags(hipEvent_t *e, unsigned flags) { FORWARD(cuEventCreate, e, flags); }
hipError_t hipEventRecord(hipEvent_t e, hipStream_t q) { FORWARD(cuEventRecord, e, q); }
hipError_t hipEventSynchronize(hipEvent_t e) { FORWARD(cuEventSynchronize, e); }
hipError_t hipEventElapsedTime(float *ms, hipEvent_t from, hipEvent_t to) { FORWARD(cuEventElapsedTime, ms, from, to); }
hipError_t hipEventDestroy(hipEvent_t e) { FORWARD(cuEventDestroy_v2, e); }
hipError_t hipModuleUnload(hipModule_t m) { FORWARD(cuModuleUnload, m); }
hipError_t hipModuleGetFunction(hipFunction_t *f, hipModule_t m, const char *name) { FORWARD(cuModuleGetFunction, f, m, name); }
hipError_t hipFuncGetAttribute(int *v, hipFunction_attribute a, hipFunction_t f) { FORWARD(cuFuncGetAttribute, v, a, f); }
// clang-format on

hipError_t hipModuleGetGlobal(hipDeviceptr_t *p, size_t *size, hipModule_t module, const char *name) {
  FORWARD(cuModuleGetGlobal_v2, p, size, module, name);
}

hipError_t hipModuleLoadDataEx(hipModule_t *module, const void *image, unsigned count, hipJitOption *options,
                               void **values) {
  FORWARD(cuModuleLoadDataEx, module, image, count, options, values);
}

hipError_t hipModuleLaunchKernel(hipFunction_t f, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
                                 unsigned bz, unsigned shared, hipStream_t stream, void **args, void **extra) {
  FORWARD(cuLaunchKernel, f, gx, gy, gz, bx, by, bz, shared, stream, args, extra);
}

// What HIP's device language has and CUDA's lacks.
static const char prelude[] =
    "#define __HIPCC_RTC__ 1\n"
    "#define __builtin_nontemporal_load(p) (*(p))\n"
    "#define __builtin_offsetof(type, member) ((unsigned long)__INTADDR__(&((type *)0)->member))\n"
    "#define __builtin_inff() __int_as_float(0x7f800000)\n"
    "#line 1\n";

const char *hiprtcGetErrorString(hiprtcResult status) {
  return status == HIPRTC_ERROR_COMPILATION ? "HIPRTC_ERROR_COMPILATION" : "HIPRTC_ERROR_INTERNAL_ERROR";
}

hiprtcResult hiprtcVersion(int *major, int *minor) {
  return started() ? CALL(nvrtc, nvrtcVersion, major, minor) : HIPRTC_ERROR_INTERNAL_ERROR;
}

hiprtcResult hiprtcCreateProgram(hiprtcProgram *program, const char *source, const char *name, int count,
                                 const char **headers, const char **names) {
  char *whole = malloc(sizeof prelude + strlen(source));
  if (!whole) return HIPRTC_ERROR_OUT_OF_MEMORY;
  strcat(strcpy(whole, prelude), source);
  const int status = CALL(nvrtc, nvrtcCreateProgram, program, whole, name, count, headers, names);
  free(whole);
  return status;
}

// Of clang's options, NVRTC gets the macros, the language standard and the silence.
hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int count, const char **options) {
  char arch[40];
  int status = 0;
  snprintf(arch, sizeof arch, "--gpu-architecture=sm_%d%d", attribute(75, &status), attribute(76, &status));
  if (status) return HIPRTC_ERROR_INTERNAL_ERROR;
  const char *kept[count + 2];
  int num_kept = 0;
  bool has_target = false;
  kept[num_kept++] = arch;
  kept[num_kept++] = "-default-device";
  for (int i = 0; i < count; i++) {
    has_target |= !strcmp(options[i], "--gpu-architecture=" TARGET);
    if (!strncmp(options[i], "-D", 2) || strstr(options[i], "-std=") || !strcmp(options[i], "-w"))
      kept[num_kept++] = options[i];
  }
  return has_target ? CALL(nvrtc, nvrtcCompileProgram, program, num_kept, kept) : HIPRTC_ERROR_INVALID_OPTION;
}

hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram p, size_t *n) { return CALL(nvrtc, nvrtcGetProgramLogSize, p, n); }
hiprtcResult hiprtcGetProgramLog(hiprtcProgram p, char *log) { return CALL(nvrtc, nvrtcGetProgramLog, p, log); }
hiprtcResult hiprtcGetCodeSize(hiprtcProgram p, size_t *n) { return CALL(nvrtc, nvrtcGetCUBINSize, p, n); }
hiprtcResult hiprtcGetCode(hiprtcProgram p, char *code) { return CALL(nvrtc, nvrtcGetCUBIN, p, code); }
hiprtcResult hiprtcDestroyProgram(hiprtcProgram *p) { return CALL(nvrtc, nvrtcDestroyProgram, p); }
