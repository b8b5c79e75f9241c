// The functions that are found by name: those that a loader needs of an ICD, and extensions that became core.
#include <string.h>

#include "wrapper.h"

cl_int goIcdGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms);

static cl_int list_own_platform(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
  ENTER(return CL_OUT_OF_RESOURCES);
  return goIcdGetPlatformIDs(num_entries, platforms, num_platforms);
}

CEEDGO_HIDDEN const void *own_dispatch(void) { return &ceedgo_cl_dispatch; }

CEEDGO_HIDDEN void *own_extension_function(const char *name) {
  const struct {
    const char *name;
    void *function;
  } functions[] = {
      {"clIcdGetPlatformIDsKHR", list_own_platform},
      {"clIcdGetPlatformIDsCEEDGO", list_own_platform},  // how backends/opencl knows a copy of this library
      {"clGetPlatformInfo", ceedgo_cl_dispatch.clGetPlatformInfo},
      {"clCreateCommandQueueWithPropertiesKHR", ceedgo_cl_dispatch.clCreateCommandQueueWithProperties},
      {"clCreateProgramWithILKHR", ceedgo_cl_dispatch.clCreateProgramWithIL},
      {"clGetKernelSubGroupInfoKHR", ceedgo_cl_dispatch.clGetKernelSubGroupInfo},
  };
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
    if (!strcmp(name, functions[i].name)) return functions[i].function;
  }
  return NULL;
}
