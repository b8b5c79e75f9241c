// One buffer and its events pass between the devices of two vendors, in one context.
//
// The devices take turns to step a recurrence. Nothing is copied by hand, and the host waits only once, at the end.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 1 << 16, STEPS = 20, MAX_DEVICES = 16, SKIPPED = 77 };

static const char *source =
    "kernel void advance(global uint *x, uint n) {\n"
    "  x[get_global_id(0)] = 3 * x[get_global_id(0)] + n;\n"
    "}\n";

static cl_int status;

static void check(cl_int code, const char *step) {
  if (code == CL_SUCCESS) return;
  fprintf(stderr, "cannot %s: OpenCL error %d (CEEDGO_LOG=warn says why)\n", step, code);
  exit(1);
}

// The first device, and the first after it from another vendor.
static void choose_devices(cl_device_id pair[2]) {
  cl_platform_id platform;
  cl_device_id all[MAX_DEVICES];
  cl_uint count = 0;
  char vendors[2][256];
  check(clGetPlatformIDs(1, &platform, NULL), "find a platform");
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, all, &count);
  for (cl_uint i = 0; i < count && i < MAX_DEVICES; i++) {
    pair[i > 0] = all[i];
    check(clGetDeviceInfo(all[i], CL_DEVICE_VENDOR, sizeof *vendors, vendors[i > 0], NULL), "name a vendor");
    if (i > 0 && strcmp(vendors[0], vendors[1])) return;
  }
  puts("skipped: this needs the devices of two vendors");
  exit(SKIPPED);
}

int main(void) {
  cl_device_id devices[2];
  choose_devices(devices);
  cl_context context = clCreateContext(NULL, 2, devices, NULL, NULL, &status);
  check(status, "create a context");
  cl_command_queue queues[2];
  for (int i = 0; i < 2; i++) {
    char name[256];
    check(clGetDeviceInfo(devices[i], CL_DEVICE_NAME, sizeof name, name, NULL), "name a device");
    printf("device %d: %s\n", i, name);
    queues[i] = clCreateCommandQueueWithProperties(context, devices[i], NULL, &status);
    check(status, "create a queue");
  }
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  check(status, "create the program");
  check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "build the program");
  cl_kernel advance = clCreateKernel(program, "advance", &status);
  check(status, "create the kernel");

  static cl_uint x[SIZE];
  for (cl_uint i = 0; i < SIZE; i++) x[i] = i;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof x, x, &status);
  check(status, "create the buffer");
  check(clSetKernelArg(advance, 0, sizeof buffer, &buffer), "set the buffer");

  // The whole chain is enqueued behind a user event before any of it may run.
  cl_event events[1 + STEPS] = {clCreateUserEvent(context, &status)};
  check(status, "create a user event");
  for (cl_uint n = 0; n < STEPS; n++) {
    check(clSetKernelArg(advance, 1, sizeof n, &n), "set the step");
    check(clEnqueueNDRangeKernel(queues[n % 2], advance, 1, NULL, &(size_t){SIZE}, NULL, 1, &events[n], &events[n + 1]),
          "enqueue a step");
  }
  check(clSetUserEventStatus(events[0], CL_COMPLETE), "start");
  check(clEnqueueReadBuffer(queues[0], buffer, CL_TRUE, 0, sizeof x, x, 1, &events[STEPS], NULL), "read the result");

  int wrong = 0;
  for (cl_uint i = 0; i < SIZE; i++) {
    cl_uint expected = i;
    for (cl_uint n = 0; n < STEPS; n++) expected = 3 * expected + n;
    wrong += x[i] != expected;
  }
  printf("%d of %d values are wrong after %d hops\n", wrong, SIZE, STEPS);

  for (int n = 0; n <= STEPS; n++) clReleaseEvent(events[n]);
  for (int i = 0; i < 2; i++) clReleaseCommandQueue(queues[i]);
  clReleaseMemObject(buffer);
  clReleaseKernel(advance);
  clReleaseProgram(program);
  clReleaseContext(context);
  return wrong != 0;
}
