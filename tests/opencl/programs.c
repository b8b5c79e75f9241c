// Programs, kernels and shared virtual memory in a context of two vendors.
#include "harness.h"

static session s;
static cl_mem result;

static const char *const times_source = "kernel void times(global int *x, int a) { *x *= a; }";

// Runs times(result, 3) on each device in turn, and releases the program.
static void expect_times_works(cl_program program) {
  cl_kernel kernel = CREATE(clCreateKernel, program, "times");
  OK(clEnqueueWriteBuffer(s.queues[0], result, CL_TRUE, 0, sizeof(cl_int), &(cl_int){5}, NO_EVENTS));
  OK(clSetKernelArg(kernel, 0, sizeof result, &result));
  OK(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){3}));
  for (int i = 0; i < 2; i++) {
    OK(clEnqueueTask(s.queues[i], kernel, NO_EVENTS));
    OK(clFinish(s.queues[i]));
  }
  EXPECT(45, read_int(s.queues[0], result, 0));
  EXPECT(CL_INVALID_OPERATION, clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  OK(clReleaseKernel(kernel));
  OK(clReleaseProgram(program));
}

static void binaries_come_back(void) {
  cl_program program = source_program(s.context, times_source);
  OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  size_t sizes[2];
  OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
  unsigned char *binaries[] = {malloc(sizes[0]), malloc(sizes[1])};
  OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binaries, binaries, NULL));
  expect_times_works(program);

  cl_int statuses[2] = {1, 1};
  program =
      CREATE(clCreateProgramWithBinary, s.context, 2, s.devices, sizes, (const unsigned char **)binaries, statuses);
  OK(statuses[0] | statuses[1]);
  OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  expect_times_works(program);
  free(binaries[0]);
  free(binaries[1]);
}

static void objects_link(void) {
  cl_program header = source_program(s.context, "int product(int a, int b);");
  cl_program objects[] = {
      source_program(s.context,
                     "#include \"product.h\"\nkernel void times(global int *x, int a) { *x = product(*x, a); }"),
      source_program(s.context, "int product(int a, int b) { return (uint)a * b; }")};
  EXPECT(CL_INVALID_OPERATION, STATUS(clLinkProgram, s.context, 0, NULL, NULL, 2, objects, NULL, NULL));
  for (int i = 0; i < 2; i++)
    OK(clCompileProgram(objects[i], 0, NULL, "", 1, &header, &(const char *){"product.h"}, NULL, NULL));
  EXPECT(CL_INVALID_PROGRAM_EXECUTABLE, STATUS(clCreateKernel, objects[0], "times"));
  expect_times_works(CREATE(clLinkProgram, s.context, 0, NULL, NULL, 2, objects, NULL, NULL));
  OK(clReleaseProgram(header) | clReleaseProgram(objects[0]) | clReleaseProgram(objects[1]));
}

static void count_program(cl_program program, void *counter) {
  (void)program;
  ++*(int *)counter;
}

static void each_vendor_has_a_log(void) {
  cl_program program = source_program(s.context, "kernel void broken(void) { misspelt = 1; }");
  int callbacks = 0;
  EXPECT(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, "-w", count_program, &callbacks));
  EXPECT(1, callbacks);
  for (int i = 0; i < 2; i++) {
    char text[4096];
    EXPECT(CL_BUILD_ERROR,
           INFO(cl_build_status, clGetProgramBuildInfo, program, s.devices[i], CL_PROGRAM_BUILD_STATUS));
    OK(clGetProgramBuildInfo(program, s.devices[i], CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL));
    ASSERT(strstr(text, "misspelt"));
    OK(clGetProgramBuildInfo(program, s.devices[i], CL_PROGRAM_BUILD_OPTIONS, sizeof text, text, NULL));
    OK(strcmp(text, "-w"));
  }
  OK(clReleaseProgram(program));
}

static void arguments_and_ranges_are_checked(void) {
  cl_program program =
      source_program(s.context, "kernel void k(global int *x, local int *l, long n) { *l = n; *x = *l; }");
  OK(clBuildProgram(program, 1, s.devices, NULL, NULL, NULL));
  cl_kernel kernel = CREATE(clCreateKernel, program, "k");
  cl_command_queue queue = s.queues[0];
  cl_mem gone = CREATE(clCreateBuffer, s.context, 0, 4, NULL);
  EXPECT(CL_INVALID_ARG_INDEX, clSetKernelArg(kernel, 3, 0, NULL));
  EXPECT(CL_INVALID_MEM_OBJECT, clSetKernelArg(kernel, 0, sizeof(cl_mem), &(cl_long){12345678}));
  EXPECT(CL_INVALID_MEM_OBJECT, clSetKernelArg(kernel, 0, sizeof queue, &queue));
  EXPECT(CL_INVALID_ARG_VALUE, clSetKernelArg(kernel, 1, sizeof gone, &gone));
  EXPECT(CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 2, 1, "x"));
  OK(clSetKernelArg(kernel, 0, sizeof gone, &gone));
  OK(clSetKernelArg(kernel, 1, 1 << 30, NULL));
  EXPECT(CL_INVALID_KERNEL_ARGS, clEnqueueTask(queue, kernel, NO_EVENTS));
  OK(clSetKernelArg(kernel, 2, sizeof gone, &gone));  // a scalar that looks like a handle
  EXPECT(CL_OUT_OF_RESOURCES, clEnqueueTask(queue, kernel, NO_EVENTS));
  OK(clSetKernelArg(kernel, 1, 4, NULL));
  OK(clEnqueueTask(queue, kernel, NO_EVENTS));
  EXPECT((cl_int)(intptr_t)gone, read_int(queue, gone, 0));

  EXPECT(CL_INVALID_PROGRAM_EXECUTABLE, clEnqueueTask(s.queues[1], kernel, NO_EVENTS));
  EXPECT(CL_INVALID_WORK_DIMENSION, clEnqueueNDRangeKernel(queue, kernel, 4, NULL, XYZ(1, 1, 1), NULL, NO_EVENTS));
  EXPECT(CL_INVALID_GLOBAL_OFFSET,
         clEnqueueNDRangeKernel(queue, kernel, 1, XYZ(SIZE_MAX, 0, 0), XYZ(2, 1, 1), NULL, NO_EVENTS));
  EXPECT(CL_INVALID_WORK_GROUP_SIZE,
         clEnqueueNDRangeKernel(queue, kernel, 2, NULL, XYZ(512, 512, 1), XYZ(512, 512, 1), NO_EVENTS));
  OK(clReleaseMemObject(gone));
  EXPECT(CL_INVALID_KERNEL_ARGS, clEnqueueTask(queue, kernel, NO_EVENTS));
  OK(clReleaseKernel(kernel));
  OK(clReleaseProgram(program));
}

// Nothing orders the two commands, and the second is taken to write the whole buffer too.
static void two_vendors_write_parts_of_one_buffer_at_once(void) {
  cl_kernel kernel = build_slow_kernel(s.context, s.devices[0]);
  cl_mem x = CREATE(clCreateBuffer, s.context, CL_MEM_COPY_HOST_PTR, sizeof(int[4]), (int[4]){0});
  OK(clSetKernelArg(kernel, 0, sizeof x, &x));
  OK(clSetKernelArg(kernel, 1, sizeof(int), &(int){1}));
  OK(clEnqueueTask(s.queues[0], kernel, NO_EVENTS));
  OK(clEnqueueWriteBufferRect(s.queues[1], x, CL_TRUE, XYZ(0, 0, 0), XYZ(0, 0, 0), XYZ(sizeof(int), 2, 1),
                              2 * sizeof(int), 0, 0, 0, (int[]){6, 8}, NO_EVENTS));
  OK(clFinish(s.queues[0]));
  for (int i = 0; i < 3; i++) EXPECT(6 + i, read_int(s.queues[0], x, i));
  OK(clReleaseKernel(kernel) | clReleaseMemObject(x));
}

// Debian's PoCL lists built-in kernels but lacks their sources, so none can be run.
static void only_listed_built_in_kernels_make_a_program(void) {
  char names[4096];
  OK(clGetDeviceInfo(s.devices[0], CL_DEVICE_BUILT_IN_KERNELS, sizeof names, names, NULL));
  EXPECT(CL_INVALID_VALUE, STATUS(clCreateProgramWithBuiltInKernels, s.context, 1, s.devices, "no.such.kernel"));
  if (*names) OK(clReleaseProgram(CREATE(clCreateProgramWithBuiltInKernels, s.context, 1, s.devices, names)));
}

static void add_seven(void *args) { **(int **)args += 7; }

static void a_native_kernel_sees_the_other_vendors_data(void) {
  for (int i = 0; i < 2; i++) {
    if (!(INFO(cl_bitfield, clGetDeviceInfo, s.devices[i], CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL)) {
      EXPECT(CL_INVALID_OPERATION, clEnqueueNativeKernel(s.queues[i], add_seven, NULL, 0, 0, NULL, NULL, NO_EVENTS));
      continue;
    }
    OK(clEnqueueWriteBuffer(s.queues[1 - i], result, CL_TRUE, 0, sizeof(cl_int), &(cl_int){1}, NO_EVENTS));
    cl_mem args = result;
    OK(clEnqueueNativeKernel(s.queues[i], add_seven, &args, sizeof args, 1, &result, &(const void *){&args},
                             NO_EVENTS));
    EXPECT(8, read_int(s.queues[i], result, 0));
  }
}

static void free_pointers(cl_command_queue queue, cl_uint count, void *pointers[], void *freed) {
  for (cl_uint i = 0; i < count; i++)
    clSVMFree(INFO(cl_context, clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT), pointers[i]);
  *(cl_uint *)freed += count;
}

static void svm_stays_with_its_vendor(void) {
  cl_command_queue queue = s.queues[0];
  cl_kernel kernel = build_kernel(s.context, "times", times_source);
  cl_int *x = clSVMAlloc(s.context, 0, 4 * sizeof *x, 0), got[4];
  ASSERT(x);
  OK(clEnqueueSVMMemFill(queue, x, &(cl_int){6}, sizeof *x, sizeof got, NO_EVENTS));
  OK(clEnqueueSVMMigrateMem(queue, 1, (const void **)&x, NULL, 0, NO_EVENTS));
  OK(clSetKernelArgSVMPointer(kernel, 0, x + 1));
  OK(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){7}));
  OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof x, &x));
  OK(clEnqueueTask(queue, kernel, NO_EVENTS));
  OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, x, sizeof got, NO_EVENTS));
  x[2] = x[1] + 1;
  OK(clEnqueueSVMUnmap(queue, x, NO_EVENTS));
  OK(clEnqueueSVMMemcpy(queue, CL_TRUE, got, x, sizeof got, NO_EVENTS));
  OK(memcmp(got, (cl_int[]){6, 42, 43, 6}, sizeof got));

  EXPECT(CL_INVALID_OPERATION, clEnqueueTask(s.queues[1], kernel, NO_EVENTS));
  EXPECT(CL_INVALID_VALUE, clEnqueueSVMMemcpy(queue, CL_TRUE, got, x + 1, sizeof got, NO_EVENTS));
  EXPECT(CL_MEM_COPY_OVERLAP, clEnqueueSVMMemcpy(queue, CL_TRUE, x, x + 1, 2 * sizeof *x, NO_EVENTS));
  cl_uint freed = 0;
  OK(clEnqueueSVMFree(queue, 1, (void **)&x, free_pointers, &freed, NO_EVENTS));
  OK(clFinish(queue));
  EXPECT(1, freed);
  EXPECT(CL_INVALID_VALUE, clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, x, 4, NO_EVENTS));
  OK(clReleaseKernel(kernel));
}

int main(void) {
  s = open_session(0, 2);
  result = CREATE(clCreateBuffer, s.context, 0, sizeof(cl_int), NULL);
  binaries_come_back();
  objects_link();
  each_vendor_has_a_log();
  arguments_and_ranges_are_checked();
  a_native_kernel_sees_the_other_vendors_data();
  two_vendors_write_parts_of_one_buffer_at_once();
  svm_stays_with_its_vendor();
  only_listed_built_in_kernels_make_a_program();
  OK(clReleaseMemObject(result));
  close_session(s);
}
