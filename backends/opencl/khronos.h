// The Khronos headers with every version's entry points, and the ICD convention for reaching a driver.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_icd.h>

// Every handle starts with a pointer to its driver's table.
static inline const cl_icd_dispatch *dispatch_of(const void *handle) { return *(const cl_icd_dispatch *const *)handle; }

static inline void *fail_with(cl_int status, cl_int *errcode_ret) {
  if (errcode_ret) *errcode_ret = status;
  return NULL;
}

// Drivers leave a slot empty for what they do not implement.
static inline void *no_entry(cl_int *errcode_ret) { return fail_with(CL_INVALID_OPERATION, errcode_ret); }
