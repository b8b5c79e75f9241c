// OpenCL's declarations, and the ICD convention for reaching a driver.
#pragma once

// The tests bring Khronos's own headers, which is what checks ours.
#ifndef CL_TARGET_OPENCL_VERSION
#include "abi.h"
#endif

// Every handle starts with a pointer to its driver's table.
static inline const cl_icd_dispatch *dispatch_of(const void *handle) { return *(const cl_icd_dispatch *const *)handle; }

static inline void *fail_with(cl_int status, cl_int *errcode_ret) {
  if (errcode_ret) *errcode_ret = status;
  return NULL;
}

// The handle that says whose context is to be made: the platform among the properties, or else the first device.
static inline const void *context_owner(const cl_context_properties *properties, cl_uint num_devices,
                                        const cl_device_id *devices) {
  for (; properties && properties[0]; properties += 2) {
    if (properties[0] == CL_CONTEXT_PLATFORM && properties[1]) return (const void *)properties[1];
  }
  return num_devices && devices ? devices[0] : NULL;
}
