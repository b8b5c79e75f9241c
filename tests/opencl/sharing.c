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
    if (writer) OK(clFinish(s.queues[writer]));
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
  mistakes_are_refused(ceed);
  OK(CeedDestroy(&ceed));
  cannot_share(s.queues[0], "/gpu/opencl");
  if (is_gpu) {
    cannot_share(s.queues[0], "/cpu/self");
    cannot_share(s.queues[1], argv[1]);
  }
  close_session(s);
}
