// Two devices of one driver, and parts of a device. The test's environment gives PoCL two.
#include "harness.h"

static session s;

static int run(int device, cl_program program) {
  cl_kernel kernel = CREATE(clCreateKernel, program, "k");
  cl_mem x = CREATE(clCreateBuffer, s.context, CL_MEM_COPY_HOST_PTR, sizeof(int), &(int){20});
  OK(clSetKernelArg(kernel, 0, sizeof x, &x));
  const cl_int status = clEnqueueTask(s.queues[device], kernel, NO_EVENTS);
  const int result = status ? status : read_int(s.queues[device], x, 0);
  OK(clReleaseKernel(kernel) | clReleaseMemObject(x));
  return result;
}

// Returns what the binary of one device computes there once it is loaded again, or 0 if there is none.
static int run_binary(int device, cl_program program) {
  size_t sizes[2];
  OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
  if (!sizes[device]) return 0;
  unsigned char *binaries[2] = {NULL};
  const unsigned char *binary = binaries[device] = malloc(sizes[device]);
  OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binaries, binaries, NULL));
  cl_program loaded =
      CREATE(clCreateProgramWithBinary, s.context, 1, &s.devices[device], &sizes[device], &binary, NULL);
  OK(clBuildProgram(loaded, 0, NULL, NULL, NULL, NULL));
  const int result = run(device, loaded);
  OK(clReleaseProgram(loaded));
  free(binaries[device]);
  return result;
}

static void each_device_has_its_own_build(void) {
  cl_program program = source_program(s.context, "kernel void k(global int *x) { *x += N; }");
  OK(clBuildProgram(program, 1, &s.devices[1], "-DN=2", NULL, NULL));
  EXPECT(CL_BUILD_NONE, INFO(cl_build_status, clGetProgramBuildInfo, program, s.devices[0], CL_PROGRAM_BUILD_STATUS));
  EXPECT(CL_INVALID_PROGRAM_EXECUTABLE, run(0, program));
  EXPECT(0, run_binary(0, program));
  EXPECT(22, run(1, program));

  OK(clBuildProgram(program, 1, &s.devices[0], "-DN=1", NULL, NULL));
  for (int device = 0; device < 2; device++) {
    EXPECT(21 + device, run(device, program));
    EXPECT(21 + device, run_binary(device, program));
  }
  OK(clReleaseProgram(program));
}

static void a_part_of_a_device_copies_a_box(void) {
  enum { SIDE = 4, CELLS = SIDE * SIDE * SIDE };
  cl_device_id parts[1024];
  cl_uint count;
  const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  if (clCreateSubDevices(s.devices[0], equally, LENGTH(parts), parts, &count)) skip("a device that can be split");
  cl_context context = CREATE(clCreateContext, NULL, 1, parts, NULL, NULL);
  cl_command_queue queue = CREATE(clCreateCommandQueue, context, parts[0], 0);
  char cells[CELLS], box[8];
  for (int i = 0; i < CELLS; i++) cells[i] = i;
  cl_mem from = CREATE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, sizeof cells, cells);
  cl_mem to = CREATE(clCreateBuffer, context, 0, sizeof box, NULL);
  OK(clEnqueueCopyBufferRect(queue, from, to, XYZ(1, 2, 1), XYZ(0, 0, 0), XYZ(2, 2, 2), SIDE, SIDE * SIDE, 0, 0,
                             NO_EVENTS));
  OK(clEnqueueReadBuffer(queue, to, CL_TRUE, 0, sizeof box, box, NO_EVENTS));
  OK(memcmp(box, (char[]){25, 26, 29, 30, 41, 42, 45, 46}, sizeof box));
  OK(clReleaseMemObject(from) | clReleaseMemObject(to) | clReleaseCommandQueue(queue) | clReleaseContext(context));
  for (cl_uint i = 0; i < count; i++) OK(clReleaseDevice(parts[i]));
}

int main(void) {
  s = open_session(0, 2);
  each_device_has_its_own_build();
  a_part_of_a_device_copies_a_box();
  close_session(s);
}
