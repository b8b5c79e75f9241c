// The calls of CUDA's driver API that find and describe devices, and those of NVRTC that say which it knows.
#ifndef CEEDGO_CUDA_QUERIES_H
#define CEEDGO_CUDA_QUERIES_H

#include <stddef.h>
#include <stdint.h>

// The prototype test includes the real header first.
#ifndef CUDA_VERSION
typedef int CUresult, CUdevice, CUdevice_attribute;
typedef uintptr_t CUcontext;
#endif

typedef struct {
  CUresult (*cuInit)(unsigned);
  CUresult (*cuDriverGetVersion)(int *);
  CUresult (*cuGetErrorName)(CUresult, const char **);
  CUresult (*cuGetErrorString)(CUresult, const char **);
  CUresult (*cuDeviceGetCount)(int *);
  CUresult (*cuDeviceGet)(CUdevice *, int);
  CUresult (*cuDeviceGetName)(char *, int, CUdevice);
  CUresult (*cuDeviceTotalMem_v2)(size_t *, CUdevice);
  CUresult (*cuDeviceGetAttribute)(int *, CUdevice_attribute, CUdevice);
  CUresult (*cuDevicePrimaryCtxRetain)(CUcontext *, CUdevice);
  CUresult (*cuDevicePrimaryCtxRelease_v2)(CUdevice);
  CUresult (*cuDevicePrimaryCtxGetState)(CUdevice, unsigned *, int *);
  CUresult (*cuCtxGetCurrent)(CUcontext *);
  CUresult (*cuCtxGetDevice)(CUdevice *);
} cuda_queries;

typedef CUresult (*cuda_get_id)(CUcontext, unsigned long long *);

#ifndef __NVRTC_H__
typedef int nvrtcResult;
#endif

typedef struct {
  nvrtcResult (*nvrtcGetNumSupportedArchs)(int *);
  nvrtcResult (*nvrtcGetSupportedArchs)(int *);
} nvrtc_queries;

enum { CUDA_DESTROYED_CONTEXT = 709 };

enum {
  CUDA_MAX_THREADS_PER_BLOCK = 1,
  CUDA_MAX_GRID_DIM_X = 5,
  CUDA_WARP_SIZE = 10,
  CUDA_MULTIPROCESSOR_COUNT = 16,
  CUDA_COMPUTE_CAPABILITY_MAJOR = 75,
  CUDA_COMPUTE_CAPABILITY_MINOR = 76,
  CUDA_PAGEABLE_MEMORY_ACCESS = 88,
  CUDA_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97,
};

#endif
