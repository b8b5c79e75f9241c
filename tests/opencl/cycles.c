// Memory, threads and descriptors stay flat over cycles that create objects, enqueue commands and release them.
//
//   opencl_cycles [CYCLES]
#include <dirent.h>

#include "harness.h"

// The arena of handles grows until 65,536 have been freed, which the first third of the cycles covers.
enum { DEFAULT_CYCLES = 45000, SLACK_KB = 4096, SLACK_THREADS = 4 };

static session s;
static cl_program program;
static atomic_int callbacks, destructors;

static void count_mem(cl_mem mem, void *counter) {
  (void)mem;
  ++*(atomic_int *)counter;
}

static void cycle(int n) {
  const bool holds = n % 8 == 0;
  cl_command_queue queue = CREATE(clCreateCommandQueue, s.context, s.devices[0], 0);
  cl_kernel kernel = CREATE(clCreateKernel, program, "increment");
  cl_mem whole = CREATE(clCreateBuffer, s.context, CL_MEM_COPY_HOST_PTR, sizeof n, &n);
  cl_mem part = CREATE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, sizeof n});
  cl_event gate = CREATE(clCreateUserEvent, s.context), done;
  OK(clSetMemObjectDestructorCallback(whole, count_mem, &destructors));
  OK(clSetKernelArg(kernel, 0, sizeof part, &part));
  OK(clEnqueueTask(queue, kernel, holds, holds ? &gate : NULL, &done));
  OK(clSetEventCallback(done, CL_COMPLETE, count_completion, &callbacks));
  int *p = CREATE(clEnqueueMapBuffer, queue, whole, !holds, CL_MAP_READ, 0, sizeof n, NO_EVENTS);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  if (holds) OK(clFinish(queue));
  EXPECT(n + 1, *p);
  if (!holds || n % 3) OK(clEnqueueUnmapMemObject(queue, whole, p, NO_EVENTS));  // The rest go with the buffer.
  clSVMFree(s.context, clSVMAlloc(s.context, 0, 64, 0));
  OK(clReleaseEvent(gate) | clReleaseEvent(done) | clReleaseKernel(kernel));
  OK(clReleaseMemObject(part) | clReleaseMemObject(whole) | clReleaseCommandQueue(queue));
}

typedef struct {
  long resident_kb, threads, descriptors;
} usage;

static usage run(int first, int end) {
  for (int n = first; n < end; n++) cycle(n);
  AWAIT(callbacks == end && destructors == end);
  usage u = {process_status("VmRSS"), process_status("Threads"), 0};
  DIR *descriptors = opendir("/proc/self/fd");
  while (readdir(descriptors)) u.descriptors++;
  closedir(descriptors);
  printf("%d cycles: %ld KB, %ld threads, %ld descriptors\n", end, u.resident_kb, u.threads, u.descriptors);
  return u;
}

int main(int argc, char **argv) {
  const int cycles = argc > 1 ? atoi(argv[1]) : DEFAULT_CYCLES;
  s = open_session(0, 1);
  program = source_program(s.context, "kernel void increment(global int *n) { ++*n; }");
  OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  const usage warm = run(0, cycles / 3), end = run(cycles / 3, cycles);
  ASSERT(end.resident_kb - warm.resident_kb < SLACK_KB);
  ASSERT(end.threads - warm.threads <= SLACK_THREADS);
  EXPECT(warm.descriptors, end.descriptors);
  OK(clReleaseProgram(program));
  close_session(s);
}
