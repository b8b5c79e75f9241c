// What the OpenCL tests share. A failed expectation ends the test with its line.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_icd.h>

#include "../../internal/device/icd/khronos.h"

#define NO_EVENTS 0, NULL, NULL
#define XYZ(x, y, z) ((const size_t[3]){x, y, z})
#define LENGTH(array) (sizeof(array) / sizeof *(array))

#define EXPECT(want, got) expect((long long)(want), (long long)(got), #got, __FILE__, __LINE__)
#define OK(call) EXPECT(CL_SUCCESS, call)
#define ASSERT(condition) EXPECT(true, (bool)(condition))

// For a call whose last argument is errcode_ret, which these supply.
#define CREATE(function, ...)                                   \
  ({                                                            \
    cl_int status_;                                             \
    __auto_type created_ = function(__VA_ARGS__, &status_);     \
    expect(CL_SUCCESS, status_, #function, __FILE__, __LINE__); \
    created_;                                                   \
  })
#define STATUS(function, ...)        \
  ({                                 \
    cl_int status_;                  \
    function(__VA_ARGS__, &status_); \
    status_;                         \
  })

// The answer of a clGet*Info call.
#define INFO(type, function, ...)                            \
  ({                                                         \
    type value_;                                             \
    OK(function(__VA_ARGS__, sizeof value_, &value_, NULL)); \
    value_;                                                  \
  })

// For what happens in the background. CTest's time limit ends a wait that would never end.
#define AWAIT(condition) \
  while (!(condition)) usleep(200)

static inline void expect(long long want, long long got, const char *what, const char *file, int line) {
  if (want == got) return;
  fprintf(stderr, "%s:%d: %s is %lld, not %lld\n", file, line, what, got, want);
  exit(1);
}

static inline void skip(const char *missing) {
  printf("skipped: this needs %s\n", missing);
  exit(77);
}

static inline cl_platform_id find_platform(const char *name) {
  cl_platform_id all[16];
  cl_uint count;
  OK(clGetPlatformIDs(LENGTH(all), all, &count));
  for (cl_uint i = 0; i < count && i < LENGTH(all); i++) {
    char found[256];
    OK(clGetPlatformInfo(all[i], CL_PLATFORM_NAME, sizeof found, found, NULL));
    if (strstr(found, name)) return all[i];
  }
  return NULL;
}

// A context on the platform's devices [first, first + count), with an in-order queue for each.
typedef struct {
  cl_device_id devices[2];
  cl_context context;
  cl_command_queue queues[2];
} session;

static inline session open_session(cl_uint first, cl_uint count) {
  cl_device_id all[16];
  cl_uint found = 0;
  cl_platform_id platform = find_platform("ceedgo");
  ASSERT(platform);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, LENGTH(all), all, &found);
  if (found < first + count) skip(first + count > 1 ? "two OpenCL devices" : "an OpenCL device");
  session s = {.context = CREATE(clCreateContext, NULL, count, all + first, NULL, NULL)};
  for (cl_uint i = 0; i < count; i++) {
    s.devices[i] = all[first + i];
    s.queues[i] = CREATE(clCreateCommandQueue, s.context, s.devices[i], 0);
  }
  return s;
}

static inline void count_context(cl_context context, void *counter) {
  (void)context;
  ++*(atomic_int *)counter;
}

// Returns once the context is gone, which shows that nothing in it has leaked.
static inline void close_session(session s) {
  atomic_int destroyed = 0;
  OK(clSetContextDestructorCallback(s.context, count_context, &destroyed));
  for (size_t i = 0; i < LENGTH(s.queues) && s.queues[i]; i++) OK(clReleaseCommandQueue(s.queues[i]));
  OK(clReleaseContext(s.context));
  AWAIT(destroyed);
}

static inline cl_program source_program(cl_context context, const char *source) {
  return CREATE(clCreateProgramWithSource, context, 1, &source, NULL);
}

static inline cl_kernel build_kernel(cl_context context, const char *name, const char *source) {
  cl_program program = source_program(context, source);
  OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  cl_kernel kernel = CREATE(clCreateKernel, program, name);
  OK(clReleaseProgram(program));
  return kernel;
}

// slow(x, i) takes some tens of milliseconds, and then sets x[i] to 7. Mesa's CPU device cuts long loops short.
static inline cl_kernel build_slow_kernel(cl_context context, cl_device_id device) {
  const bool is_gpu = INFO(cl_device_type, clGetDeviceInfo, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
  char source[256];
  snprintf(source, sizeof source,
           "kernel void slow(volatile global uint *x, int i) { for (int n = 0; n < %d; n++) x[i] *= 3; x[i] = 7; }",
           is_gpu ? 200000 : 50000000);
  return build_kernel(context, "slow", source);
}

static inline void count_completion(cl_event event, cl_int status, void *counter) {
  (void)event;
  *(atomic_int *)counter += status == CL_COMPLETE;
}

// A number from /proc/self/status.
static inline long process_status(const char *key) {
  char line[256];
  long value = -1;
  FILE *status = fopen("/proc/self/status", "r");
  while (fgets(line, sizeof line, status)) {
    if (!strncmp(line, key, strlen(key))) value = atol(line + strlen(key) + 1);
  }
  fclose(status);
  ASSERT(value >= 0);
  return value;
}

static inline cl_int status_of(cl_event event) {
  return INFO(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

static inline cl_int read_int(cl_command_queue queue, cl_mem buffer, size_t index) {
  cl_int value;
  OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, index * sizeof value, sizeof value, &value, NO_EVENTS));
  return value;
}
