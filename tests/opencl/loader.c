// The platform by each of three routes. The argument is "loader" where our exports stand in for one, or else "icd".
#include <sys/wait.h>

#include "harness.h"

// Some work on a platform, by way of whatever serves this program's cl* symbols.
static void use(cl_platform_id platform) {
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
  cl_context context = CREATE(clCreateContextFromType, properties, CL_DEVICE_TYPE_DEFAULT, NULL, NULL);
  cl_device_id device = INFO(cl_device_id, clGetContextInfo, context, CL_CONTEXT_DEVICES);
  ASSERT(INFO(cl_platform_id, clGetDeviceInfo, device, CL_DEVICE_PLATFORM) == platform);
  cl_command_queue queue = CREATE(clCreateCommandQueueWithProperties, context, device, NULL);
  cl_mem buffer = CREATE(clCreateBuffer, context, 0, 64, NULL);
  cl_event filled;
  OK(clEnqueueFillBuffer(queue, buffer, &(cl_int){42}, sizeof(cl_int), 0, 64, 0, NULL, &filled));
  OK(clWaitForEvents(1, &filled));
  EXPECT(42, read_int(queue, buffer, 15));
  OK(clReleaseEvent(filled));
  OK(clReleaseMemObject(buffer));
  OK(clReleaseCommandQueue(queue));
  OK(clReleaseContext(context));
}

static void act_as_a_loader(cl_platform_id ours) {
  cl_platform_id first, pocl = find_platform("Portable Computing Language");
  OK(clGetPlatformIDs(1, &first, NULL));
  ASSERT(first == ours);
  if (!pocl) skip("PoCL");
  use(pocl);
  ASSERT(clGetExtensionFunctionAddressForPlatform(pocl, "clSetContentSizeBufferPoCL"));
  ASSERT(!clGetExtensionFunctionAddressForPlatform(ours, "clSetContentSizeBufferPoCL"));

  cl_device_id mixed[2];
  OK(clGetDeviceIDs(ours, CL_DEVICE_TYPE_ALL, 1, &mixed[0], NULL));
  OK(clGetDeviceIDs(pocl, CL_DEVICE_TYPE_ALL, 1, &mixed[1], NULL));
  EXPECT(CL_INVALID_DEVICE, STATUS(clCreateContext, NULL, 2, mixed, NULL, NULL));
}

static void refuse_a_forked_child(cl_platform_id ours) {
  if (fork() == 0) _exit(clGetDeviceIDs(ours, CL_DEVICE_TYPE_ALL, 0, NULL, &(cl_uint){0}) != CL_OUT_OF_RESOURCES);
  int status;
  ASSERT(wait(&status) > 0);
  EXPECT(0, status);
}

int main(int argc, char **argv) {
  ASSERT(argc == 2);
  close_session(open_session(0, 1));
  cl_platform_id ours = find_platform("ceedgo");
  use(ours);
  void *const *slots = (void *const *)dispatch_of(ours);
  for (size_t i = 0; i < sizeof(cl_icd_dispatch) / sizeof *slots; i++) ASSERT(slots[i]);
  if (!strcmp(argv[1], "loader")) act_as_a_loader(ours);
  refuse_a_forked_child(ours);
}
