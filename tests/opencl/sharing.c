// The calls of ceedgo.h between the first of two vendors' devices and a resource, by default the host.
#include "harness.h"
// That has chosen the version of OpenCL.
#include <ceedgo.h>

enum { N = 1000, SIZE = N * sizeof(double) };

static session s;

static void expect_all(double want, cl_command_queue queue, cl_mem buffer) {
  double got[N];
  OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, SIZE, got, NO_EVENTS));
  for (int i = 0; i < N; i++) ASSERT(got[i] == want);
}

static void both_sides_see_the_same_bytes(Ceed ceed) {
  cl_mem buffer = CREATE(CeedgoCreateSharedBuffer, s.queues[0], ceed, SIZE);
  CeedMemType memory;
  void *pointer;
  CeedVector vector;
  OK(CeedgoGetSharedPointer(buffer, &memory, &pointer));
  OK(CeedVectorCreate(ceed, N, &vector));
  OK(CeedVectorSetArray(vector, memory, CEED_USE_POINTER, pointer));
  for (int writer = 0; writer < 2; writer++) {
    OK(clEnqueueFillBuffer(s.queues[writer], buffer, &(double){3 + writer}, sizeof(double), 0, SIZE, NO_EVENTS));
    OK(CeedgoHandOver(s.queues[0], 1, &buffer));
    EXPECT(CL_INVALID_OPERATION, clEnqueueFillBuffer(s.queues[0], buffer, "x", 1, 0, 1, NO_EVENTS));
    OK(CeedVectorScale(vector, 10));
    OK(CeedgoTakeBack(s.queues[0], 1, &buffer));
    expect_all(10 * (3 + writer), s.queues[1], buffer);
    expect_all(10 * (3 + writer), s.queues[0], buffer);
  }
  OK(CeedVectorDestroy(&vector));
  EXPECT(CL_INVALID_COMMAND_QUEUE, CeedgoHandOver(s.queues[1], 1, &buffer));
  OK(CeedgoHandOver(s.queues[0], 1, &buffer));
  OK(clReleaseMemObject(buffer));
}

static double first_of(CeedVector vector) {
  const double *values;
  OK(CeedVectorGetArrayRead(vector, CEED_MEM_HOST, &values));
  const double first = values[0];
  OK(CeedVectorRestoreArrayRead(vector, &values));
  return first;
}

// The borrower has another copy too: on the host for a GPU's buffer, and on its device for the host's.
static void a_vector_keeps_no_stale_copy(Ceed sharer, const char *resource) {
  cl_mem buffer = CREATE(CeedgoCreateSharedBuffer, s.queues[0], sharer, SIZE);
  Ceed ceed;
  CeedMemType memory;
  CeedVector vector;
  double *values, norm;
  OK(CeedInit(resource, &ceed));
  OK(CeedgoGetSharedPointer(buffer, &memory, (void **)&values));
  OK(CeedVectorCreate(ceed, N, &vector));
  OK(CeedVectorSetArray(vector, memory, CEED_USE_POINTER, values));
  for (int step = 1; step <= 3; step++) {
    OK(clEnqueueFillBuffer(s.queues[0], buffer, &(double){step}, sizeof(double), 0, SIZE, NO_EVENTS));
    OK(CeedgoHandOver(s.queues[0], 1, &buffer));
    OK(CeedVectorNorm(vector, CEED_NORM_MAX, &norm));
    ASSERT(norm == step && first_of(vector) == step);
    OK(CeedVectorGetArray(vector, CEED_MEM_HOST, &values));
    for (int i = 0; i < N; i++) values[i] += 1;
    OK(CeedVectorRestoreArray(vector, &values));
    if (step == 2) OK(CeedVectorScale(vector, -1));
    OK(CeedgoTakeBack(s.queues[0], 1, &buffer));
    expect_all(step == 2 ? -3 : step + 1, s.queues[0], buffer);
  }
  OK(CeedgoHandOver(s.queues[0], 1, &buffer));
  OK(clReleaseMemObject(buffer));
  ASSERT(first_of(vector) == 4);  // It keeps the memory.
  OK(CeedVectorDestroy(&vector));
  OK(CeedDestroy(&ceed));
}

static void a_hand_over_waits_for_every_queue(Ceed ceed) {
  cl_command_queue other = CREATE(clCreateCommandQueue, s.context, s.devices[0], 0);
  cl_mem buffer = CREATE(CeedgoCreateSharedBuffer, s.queues[0], ceed, SIZE);
  cl_kernel kernel = build_slow_kernel(s.context, s.devices[0]);
  cl_event gate = CREATE(clCreateUserEvent, s.context), done;
  OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  OK(clSetKernelArg(kernel, 1, sizeof(int), &(int){0}));
  OK(clEnqueueTask(other, kernel, 1, &gate, &done));
  EXPECT(CL_INVALID_OPERATION, CeedgoHandOver(s.queues[0], 1, &buffer));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(CeedgoHandOver(s.queues[0], 1, &buffer));
  EXPECT(CL_COMPLETE, status_of(done));
  OK(clReleaseEvent(gate) | clReleaseEvent(done) | clReleaseKernel(kernel));
  OK(clReleaseMemObject(buffer) | clReleaseCommandQueue(other));
}

static void mistakes_are_refused(Ceed ceed) {
  cl_mem plain = CREATE(clCreateBuffer, s.context, 0, SIZE, NULL);
  EXPECT(CL_INVALID_MEM_OBJECT, CeedgoGetSharedPointer(plain, NULL, &(void *){0}));
  EXPECT(CL_INVALID_MEM_OBJECT, CeedgoGetSharedPointer(NULL, NULL, &(void *){0}));
  EXPECT(CL_INVALID_MEM_OBJECT, CeedgoHandOver(s.queues[0], 1, &plain));
  EXPECT(CL_INVALID_VALUE, CeedgoTakeBack(s.queues[0], 1, NULL));
  EXPECT(CL_INVALID_BUFFER_SIZE, STATUS(CeedgoCreateSharedBuffer, s.queues[0], ceed, SIZE_MAX));
  EXPECT(CL_INVALID_VALUE, STATUS(CeedgoCreateSharedBuffer, s.queues[0], (Ceed)plain, SIZE));
  EXPECT(CL_INVALID_COMMAND_QUEUE, STATUS(CeedgoCreateSharedBuffer, NULL, ceed, SIZE));
  OK(clReleaseMemObject(plain));
}

static void cannot_share(cl_command_queue queue, const char *resource) {
  Ceed ceed;
  OK(CeedInit(resource, &ceed));
  EXPECT(CL_INVALID_OPERATION, STATUS(CeedgoCreateSharedBuffer, queue, ceed, SIZE));
  OK(CeedDestroy(&ceed));
}

int main(int argc, char **argv) {
  s = open_session(0, 2);
  const bool is_gpu = INFO(cl_device_type, clGetDeviceInfo, s.devices[0], CL_DEVICE_TYPE) == CL_DEVICE_TYPE_GPU;
  if (is_gpu && argc < 2) skip("a CPU as the first device, or the GPU's resource as the argument");
  Ceed ceed;
  OK(CeedInit(argc > 1 ? argv[1] : "/cpu/self", &ceed));
  both_sides_see_the_same_bytes(ceed);
  a_vector_keeps_no_stale_copy(ceed, is_gpu ? argv[1] : "/gpu/opencl");
  a_hand_over_waits_for_every_queue(ceed);
  mistakes_are_refused(ceed);
  OK(CeedDestroy(&ceed));
  cannot_share(s.queues[0], "/gpu/opencl");
  if (is_gpu) {
    cannot_share(s.queues[0], "/cpu/self");
    cannot_share(s.queues[1], argv[1]);
  }
  close_session(s);
}
