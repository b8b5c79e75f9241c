// Runs a slow kernel before each way to wait. tests/command checks the trace of it.
//
//   opencl_traced DEVICE
#include "harness.h"

int main(int argc, char **argv) {
  ASSERT(argc == 2);
  const session s = open_session(atoi(argv[1]), 1);
  cl_command_queue queue = s.queues[0];
  cl_kernel kernel = build_slow_kernel(s.context, s.devices[0]);
  cl_mem x = CREATE(clCreateBuffer, s.context, 0, 2 * sizeof(int), NULL);
  OK(clSetKernelArg(kernel, 0, sizeof x, &x));
  OK(clSetKernelArg(kernel, 1, sizeof(int), &(int){0}));
  cl_event done;
  OK(clEnqueueTask(queue, kernel, NO_EVENTS));
  OK(clFinish(queue));
  OK(clEnqueueTask(queue, kernel, 0, NULL, &done));
  OK(clWaitForEvents(1, &done));
  EXPECT(CL_PROFILING_INFO_NOT_AVAILABLE, clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, 0, NULL, NULL));
  OK(clEnqueueTask(queue, kernel, NO_EVENTS));
  EXPECT(7, read_int(queue, x, 0));
  OK(clReleaseEvent(done) | clReleaseKernel(kernel) | clReleaseMemObject(x));
  close_session(s);
}
