// A benchmark: the cost of single calls through the platform, beside the vendor's driver alone, in one process.
//
//   opencl_overhead [PART_OF_THE_VENDORS_PLATFORM_NAME]
#include <time.h>

#include "harness.h"

// Two contexts of one driver differ too, so each side has several.
enum { CALLS = 200, ROUNDS = 152, CONTEXTS = 2 };

typedef struct {
  cl_command_queue queue;
  cl_kernel kernel, spin;
  cl_mem buffer;
} route;

static route open_route(cl_device_id device) {
  cl_context context = CREATE(clCreateContext, NULL, 1, &device, NULL, NULL);
  const route r = {
      CREATE(clCreateCommandQueue, context, device, 0),
      build_kernel(context, "nothing", "kernel void nothing(global int *x, int n) {}"),
      build_kernel(context, "spin", "kernel void spin(volatile global int *x, int n) { while (n--) *x = *x * 3 + 1; }"),
      CREATE(clCreateBuffer, context, 0, 4096, NULL)};
  OK(clSetKernelArg(r.kernel, 0, sizeof r.buffer, &r.buffer));
  OK(clSetKernelArg(r.kernel, 1, sizeof(int), &(int){0}));
  OK(clSetKernelArg(r.spin, 0, sizeof r.buffer, &r.buffer));
  const bool is_gpu = INFO(cl_device_type, clGetDeviceInfo, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
  OK(clSetKernelArg(r.spin, 1, sizeof(int), &(int){is_gpu ? 20000 : 2000000}));
  return r;
}

static char host[64];

static void set_argument(const route *r) { OK(clSetKernelArg(r->kernel, 1, sizeof(int), host)); }

static void launch(const route *r) {
  OK(clEnqueueNDRangeKernel(r->queue, r->kernel, 1, NULL, XYZ(1, 1, 1), XYZ(1, 1, 1), NO_EVENTS));
}

static void launch_with_event(const route *r) {
  cl_event done;
  OK(clEnqueueNDRangeKernel(r->queue, r->kernel, 1, NULL, XYZ(1, 1, 1), XYZ(1, 1, 1), 0, NULL, &done));
  OK(clReleaseEvent(done));
}

static cl_event events[CALLS], *next_event = events;

static void launch_and_keep_event(const route *r) {
  OK(clEnqueueNDRangeKernel(r->queue, r->kernel, 1, NULL, XYZ(1, 1, 1), XYZ(1, 1, 1), 0, NULL, next_event++));
}

static void write_bytes(const route *r) {
  OK(clEnqueueWriteBuffer(r->queue, r->buffer, CL_FALSE, 0, sizeof host, host, NO_EVENTS));
}

static void copy_bytes(const route *r) {
  OK(clEnqueueCopyBuffer(r->queue, r->buffer, r->buffer, 64, 128, 64, NO_EVENTS));
}

static void fill_bytes(const route *r) { OK(clEnqueueFillBuffer(r->queue, r->buffer, host, 4, 64, 64, NO_EVENTS)); }

static void mark(const route *r) { OK(clEnqueueMarkerWithWaitList(r->queue, NO_EVENTS)); }

static void read_blocking(const route *r) {
  OK(clEnqueueReadBuffer(r->queue, r->buffer, CL_TRUE, 0, sizeof host, host, NO_EVENTS));
}

static void launch_and_finish(const route *r) {
  launch(r);
  OK(clFinish(r->queue));
}

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return 1e9 * now.tv_sec + now.tv_nsec;
}

static int ascending(const void *a, const void *b) {
  return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b);
}

// On an idle device, a call also pays to wake the driver's threads, and more often the slower the calls come.
static void compare(const char *name, void (*call)(const route *), route routes[2][CONTEXTS], bool busy) {
  double times[2][ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    for (int side = 0; side < 2; side++) {
      const route *r = &routes[side][round % CONTEXTS];
      if (busy) OK(clEnqueueTask(r->queue, r->spin, NO_EVENTS) | clFlush(r->queue));
      const double start = nanoseconds();
      for (int i = 0; i < CALLS; i++) call(r);
      times[side][round] = (nanoseconds() - start) / CALLS;
      OK(clFinish(r->queue));
      while (next_event > events) OK(clReleaseEvent(*--next_event));
    }
  }
  for (int side = 0; side < 2; side++) qsort(times[side], ROUNDS, sizeof(double), ascending);
  const double alone = times[0][ROUNDS / 2], ours = times[1][ROUNDS / 2];
  printf("%-44s %-6s %8.0f %8.0f %+8.0f\n", name, busy ? "busy" : "idle", alone, ours, ours - alone);
}

int main(int argc, char **argv) {
  cl_platform_id vendor = find_platform(argc > 1 ? argv[1] : "Portable Computing Language");
  if (!vendor) skip("that vendor's platform");
  cl_device_id direct, ours[16];
  cl_uint count, same = 0;
  char name[256], other[256];
  OK(clGetDeviceIDs(vendor, CL_DEVICE_TYPE_ALL, 1, &direct, NULL));
  OK(clGetDeviceInfo(direct, CL_DEVICE_NAME, sizeof name, name, NULL));
  OK(clGetDeviceIDs(find_platform("ceedgo"), CL_DEVICE_TYPE_ALL, LENGTH(ours), ours, &count));
  while (same < count &&
         (clGetDeviceInfo(ours[same], CL_DEVICE_NAME, sizeof other, other, NULL) || strcmp(name, other)))
    same++;
  ASSERT(same < count);

  route routes[2][CONTEXTS];
  for (int i = 0; i < 2 * CONTEXTS; i++) {
    const int side = (i + i / 2) % 2;
    routes[side][i / 2] = open_route(side ? ours[same] : direct);
  }
  printf("%s, median ns per call\n%-44s %-6s %8s %8s %8s\n", name, "", "device", "driver", "ceedgo", "more");
  compare("a process's first events", launch_and_keep_event, routes, true);
  compare("clSetKernelArg", set_argument, routes, false);
  for (int busy = 1; busy >= 0; busy--) {
    compare("enqueue a kernel", launch, routes, busy);
    compare("enqueue a kernel with an event", launch_and_keep_event, routes, busy);
    compare("enqueue a kernel, and release its event", launch_with_event, routes, busy);
    compare("enqueue a write of 64 bytes", write_bytes, routes, busy);
    compare("enqueue a copy of 64 bytes", copy_bytes, routes, busy);
    compare("enqueue a fill of 64 bytes", fill_bytes, routes, busy);
    compare("enqueue a marker", mark, routes, busy);
  }
  compare("blocking read of 64 bytes", read_blocking, routes, false);
  compare("enqueue a kernel, and finish", launch_and_finish, routes, false);
}
