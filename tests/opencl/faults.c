// Fails, in turn, each call into a driver and each allocation that a step of work makes. The step must report an
// error or succeed; a success must have the right data; and the step must work when it is tried again.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <sys/mman.h>

#include "harness.h"

static atomic_int calls_until_fault;
static const char *_Atomic last_fault;

static bool fault_is_due(const char *call) {
  if (calls_until_fault <= 0 || --calls_until_fault != 0) return false;
  last_fault = call;
  return true;
}

// Replaces libc's, which the library takes its large blocks from.
int posix_memalign(void **p, size_t alignment, size_t size) {
  Dl_info caller;
  const bool ours =
      calls_until_fault > 0 && dladdr(__builtin_return_address(0), &caller) && strstr(caller.dli_fname, "libceedgo");
  if (ours && fault_is_due("posix_memalign")) return ENOMEM;
  return (*p = memalign(alignment, size)) ? 0 : ENOMEM;
}

static struct {
  const cl_icd_dispatch *address;
  cl_icd_dispatch original;
} drivers[8];

static const cl_icd_dispatch *original_table(const void *handle) {
  size_t i = 0;
  while (drivers[i].address != dispatch_of(handle)) i++;
  return &drivers[i].original;
}

#include "failing_driver.h"

static void make_drivers_fallible(void) {
  cl_platform_id platforms[1 + LENGTH(drivers)];
  cl_uint count;
  OK(clGetPlatformIDs(LENGTH(platforms), platforms, &count));
  for (cl_uint i = 1; i < count && i < LENGTH(platforms); i++) {
    cl_icd_dispatch *table = (cl_icd_dispatch *)dispatch_of(platforms[i]);
    const uintptr_t page = (uintptr_t)table & -(uintptr_t)getpagesize();
    OK(mprotect((void *)page, (uintptr_t)(table + 1) - page, PROT_READ | PROT_WRITE));
    drivers[i - 1].address = table;
    drivers[i - 1].original = *table;
    make_fallible(table);
  }
}

enum { N = 256 };
static const char *source =
    "kernel void successor(global const int *x, global int *y) { y[get_global_id(0)] = x[get_global_id(0)] + 1; }";

static session s, lone;
static cl_kernel successor, lone_successor;
static cl_mem lasting;
static int values[N];

// What a step has made. They are released after it, however far it came.
static struct {
  void *handle;
  cl_int (*release)(void *);
} made[16];
static size_t num_made;
static cl_int error;

#define TRY(call) \
  if ((error = (call))) return
#define MAKE(variable, kind, function, ...)             \
  __auto_type variable = function(__VA_ARGS__, &error); \
  if (error) return;                                    \
  KEEP(variable, kind)
#define KEEP(object, kind) \
  (made[num_made].handle = object, made[num_made++].release = (cl_int(*)(void *))clRelease##kind)

static void expect_values(const int *got, int offset) {
  for (int i = 0; i < N; i++) EXPECT(i + offset, got[i]);
}

static void create_context(void) {
  MAKE(context, Context, clCreateContext, NULL, 2, s.devices, NULL, NULL);
  MAKE(queue, CommandQueue, clCreateCommandQueue, context, s.devices[1], 0);
  MAKE(sampler, Sampler, clCreateSampler, context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
}

static void build(void) {
  MAKE(program, Program, clCreateProgramWithSource, s.context, 1, &source, NULL);
  TRY(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
}

static void launch_on_both(void) {
  MAKE(kernel, Kernel, clCloneKernel, successor);
  MAKE(x, MemObject, clCreateBuffer, s.context, CL_MEM_COPY_HOST_PTR, sizeof values, values);
  MAKE(y, MemObject, clCreateBuffer, s.context, 0, sizeof values, NULL);
  cl_mem pair[] = {x, y};
  cl_event done = NULL;
  for (int i = 0; i < 2; i++) {
    TRY(clSetKernelArg(kernel, 0, sizeof x, &pair[i]));
    TRY(clSetKernelArg(kernel, 1, sizeof y, &pair[1 - i]));
    TRY(clEnqueueNDRangeKernel(s.queues[i], kernel, 1, NULL, XYZ(N, 1, 1), XYZ(64, 1, 1), i, i ? &done : NULL, &done));
    KEEP(done, Event);
  }
  int got[N];
  TRY(clEnqueueReadBuffer(s.queues[0], x, CL_TRUE, 0, sizeof got, got, 1, &done, NULL));
  expect_values(got, 2);
}

// Within one vendor a launch takes a shorter way to the driver, unless its wait list is long.
static void launch_on_one(void) {
  enum { LAUNCHES = 11 };
  MAKE(kernel, Kernel, clCloneKernel, lone_successor);
  MAKE(x, MemObject, clCreateBuffer, lone.context, CL_MEM_COPY_HOST_PTR, sizeof values, values);
  TRY(clSetKernelArg(kernel, 0, sizeof x, &x));
  TRY(clSetKernelArg(kernel, 1, sizeof x, &x));
  cl_event done[LAUNCHES] = {NULL};
  for (int i = 0; i < LAUNCHES; i++) {
    error = clEnqueueNDRangeKernel(lone.queues[0], kernel, 1, NULL, XYZ(N, 1, 1), NULL, i, i ? done : NULL, &done[i]);
    ASSERT(!error == !!done[i]);
    if (error) return;
    KEEP(done[i], Event);
  }
  int got[N];
  TRY(clEnqueueReadBuffer(lone.queues[0], x, CL_TRUE, 0, sizeof got, got, NO_EVENTS));
  expect_values(got, LAUNCHES);
}

// The buffer outlives the faults, so each run also checks that the one before lost nothing.
static void move_a_lasting_buffer(void) {
  for (int i = 0; i < 2; i++) {
    int got[N];
    TRY(clEnqueueReadBuffer(s.queues[1 - i], lasting, CL_TRUE, 0, sizeof got, got, NO_EVENTS));
    expect_values(got, 0);
    TRY(clEnqueueWriteBuffer(s.queues[1 - i], lasting, CL_TRUE, 0, sizeof values / 2, values, NO_EVENTS));
  }
}

static void map_while_held(void) {
  MAKE(buffer, MemObject, clCreateBuffer, s.context, CL_MEM_COPY_HOST_PTR, sizeof values, values);
  MAKE(gate, Event, clCreateUserEvent, s.context);
  cl_event mapped, unmapped;
  int *p = clEnqueueMapBuffer(s.queues[1], buffer, CL_FALSE, CL_MAP_WRITE, 0, sizeof values, 1, &gate, &mapped, &error);
  if (error) return;
  KEEP(mapped, Event);
  TRY(clSetUserEventStatus(gate, CL_COMPLETE));
  TRY(clWaitForEvents(1, &mapped));
  for (int i = 0; i < N; i++) p[i] += 5;
  TRY(clEnqueueUnmapMemObject(s.queues[1], buffer, p, 0, NULL, &unmapped));
  KEEP(unmapped, Event);
  int got[N];
  TRY(clEnqueueReadBuffer(s.queues[0], buffer, CL_TRUE, 0, sizeof got, got, 1, &unmapped, NULL));
  expect_values(got, 5);
}

static void move_an_image(void) {
  const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
  MAKE(image, MemObject, clCreateImage2D, s.context, CL_MEM_COPY_HOST_PTR, &format, 16, N / 16, 0, values);
  int got[N];
  TRY(clEnqueueReadImage(s.queues[1], image, CL_TRUE, XYZ(0, 0, 0), XYZ(16, N / 16, 1), 0, 0, got, NO_EVENTS));
  expect_values(got, 0);
}

// Returns the call that was failed, if the step made as many.
static const char *run(void (*step)(void), int fault) {
  error = CL_SUCCESS;
  last_fault = NULL;
  calls_until_fault = fault;
  step();
  calls_until_fault = 0;
  for (int i = 0; i < 2; i++) OK(clFinish(s.queues[i]));
  OK(clFinish(lone.queues[0]));
  while (num_made--) OK(made[num_made].release(made[num_made].handle));
  num_made = 0;
  expect_values(values, 0);
  return last_fault;
}

static void sweep(const char *name, void (*step)(void)) {
  run(step, 0);
  OK(error);
  int faults = 0, reported = 0;
  for (const char *call; (call = run(step, faults + 1)); faults++) {
    reported += error != CL_SUCCESS;
    run(step, 0);
    if (error) printf("%s did not recover from a fault in %s\n", name, call);
    OK(error);
  }
  OK(error);
  printf("%s: %d faults, of which %d were errors and the rest did no harm\n", name, faults, reported);
  ASSERT(reported > 0);
}

#define SWEEP(step) sweep(#step, step)

int main(void) {
  setbuf(stdout, NULL);
  s = open_session(0, 2);
  successor = build_kernel(s.context, "successor", source);
  lone = open_session(0, 1);
  lone_successor = build_kernel(lone.context, "successor", source);
  for (int i = 0; i < N; i++) values[i] = i;
  make_drivers_fallible();
  SWEEP(create_context);
  SWEEP(build);
  SWEEP(launch_on_both);
  SWEEP(launch_on_one);
  SWEEP(map_while_held);
  SWEEP(move_an_image);
  lasting = CREATE(clCreateBuffer, s.context, CL_MEM_COPY_HOST_PTR, sizeof values, values);
  SWEEP(move_a_lasting_buffer);
  OK(clReleaseMemObject(lasting));
  OK(clReleaseKernel(successor));
  OK(clReleaseKernel(lone_successor));
  close_session(s);
  close_session(lone);
}
