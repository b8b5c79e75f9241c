// A stand-in for NVRTC, in the same library as the driver's. An image is the name of its kind.
#include <dlfcn.h>
#include <string.h>

#include "standin.h"

// A test may build other releases.
#ifndef MAJOR
#define MAJOR 12
#endif
#ifndef ARCH
#define ARCH 90
#endif

// The real one opens these by their bare name when it compiles.
#ifdef BUILTINS
#define HAS_BUILTINS dlopen(BUILTINS, RTLD_NOW)
#else
#define HAS_BUILTINS true
#endif

enum { SUCCESS = 0, INTERNAL_ERROR = 11 };

#define MAY_FAIL() \
  if (fails_now(__func__)) return INTERNAL_ERROR

#pragma GCC diagnostic ignored "-Wunused-parameter"
// clang-format off
const char *nvrtcGetErrorString(int status) { return "NVRTC_ERROR_INTERNAL_ERROR"; }
int nvrtcVersion(int *major, int *minor) { *major = MAJOR, *minor = 0; return SUCCESS; }
int nvrtcCreateProgram(void **program, const char *source, const char *name, int count, char **headers, char **names) { MAY_FAIL(); *program = NULL, live_objects++; return SUCCESS; }
int nvrtcCompileProgram(void *program, int count, char **options) { MAY_FAIL(); return HAS_BUILTINS ? SUCCESS : INTERNAL_ERROR; }
int nvrtcGetProgramLogSize(void *program, size_t *size) { *size = 1; return SUCCESS; }
int nvrtcGetProgramLog(void *program, char *log) { *log = 0; return SUCCESS; }
int nvrtcGetCUBINSize(void *program, size_t *size) { MAY_FAIL(); *size = 5; return SUCCESS; }
int nvrtcGetCUBIN(void *program, char *image) { MAY_FAIL(); memcpy(image, "cubin", 5); return SUCCESS; }
int nvrtcGetPTXSize(void *program, size_t *size) { *size = 3; return SUCCESS; }
int nvrtcGetPTX(void *program, char *image) { memcpy(image, "PTX", 3); return SUCCESS; }
int nvrtcGetNumSupportedArchs(int *count) { *count = 1; return SUCCESS; }
int nvrtcGetSupportedArchs(int *archs) { *archs = ARCH; return SUCCESS; }
int nvrtcDestroyProgram(void **program) { live_objects--; return SUCCESS; }
// clang-format on
