// A stand-in for NVRTC, in the same library as the driver's. Its images hold nothing.
#include <string.h>

#include "standin.h"

enum { SUCCESS = 0, INTERNAL_ERROR = 11 };

#define MAY_FAIL() \
  if (fails_now(__func__)) return INTERNAL_ERROR

#pragma GCC diagnostic ignored "-Wunused-parameter"
// clang-format off
const char *nvrtcGetErrorString(int status) { return "NVRTC_ERROR_INTERNAL_ERROR"; }
int nvrtcVersion(int *major, int *minor) { *major = 12, *minor = 0; return SUCCESS; }
int nvrtcCreateProgram(void **program, const char *source, const char *name, int count, char **headers, char **names) { MAY_FAIL(); *program = NULL, live_objects++; return SUCCESS; }
int nvrtcCompileProgram(void *program, int count, char **options) { MAY_FAIL(); return SUCCESS; }
int nvrtcGetProgramLogSize(void *program, size_t *size) { *size = 1; return SUCCESS; }
int nvrtcGetProgramLog(void *program, char *log) { *log = 0; return SUCCESS; }
int nvrtcGetCUBINSize(void *program, size_t *size) { MAY_FAIL(); *size = 1; return SUCCESS; }
int nvrtcGetCUBIN(void *program, char *image) { MAY_FAIL(); *image = 0; return SUCCESS; }
int nvrtcDestroyProgram(void **program) { live_objects--; return SUCCESS; }
// clang-format on
