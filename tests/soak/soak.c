// Threads create, use and destroy objects of libCEED, OpenCL and OpenMP offload at once. After a warm-up, the
// process's memory, threads and descriptors have to stay flat.
//
//   soak [rounds per thread] [resource] [interfaces, such as ceed,openmp]
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <ceed.h>
#include <dirent.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { THREADS = 4, N = 64 };
static const double ALLOWED_GROWTH_MB = 6;

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), _Exit(1)))

static const char *resource, *interfaces;
static cl_device_id device;
static cl_context context;
static cl_program program;

// The mass operator of a chain of unit elements sums to its length. libCEED's default handler aborts on an error.
static void UseCeed(double scale) {
  Ceed ceed;
  CeedElemRestriction nodes, stored;
  CeedBasis basis;
  CeedQFunction qf;
  CeedOperator op;
  CeedVector u, v, qdata;
  CeedInt offsets[2 * N];
  CeedScalar sum;
  for (int i = 0; i < 2 * N; i++) offsets[i] = (i + 1) / 2;
  CeedInit(resource, &ceed);
  CeedElemRestrictionCreate(ceed, N, 2, 1, 1, N + 1, CEED_MEM_HOST, CEED_COPY_VALUES, offsets, &nodes);
  CeedElemRestrictionCreateStrided(ceed, N, 2, 1, 2 * N, CEED_STRIDES_BACKEND, &stored);
  CeedBasisCreateTensorH1Lagrange(ceed, 1, 1, 2, 2, CEED_GAUSS, &basis);
  CeedElemRestrictionCreateVector(nodes, &u, NULL);
  CeedElemRestrictionCreateVector(nodes, &v, &qdata);
  CeedVectorSetValue(u, scale);
  CeedVectorSetValue(qdata, 0.5);
  CeedQFunctionCreateInteriorByName(ceed, "MassApply", &qf);
  CeedOperatorCreate(ceed, qf, NULL, NULL, &op);
  CeedOperatorSetField(op, "u", nodes, basis, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "qdata", stored, CEED_BASIS_NONE, qdata);
  CeedOperatorSetField(op, "v", nodes, basis, CEED_VECTOR_ACTIVE);
  CeedOperatorApply(op, u, v, CEED_REQUEST_IMMEDIATE);
  CeedVectorNorm(v, CEED_NORM_1, &sum);
  CHECK(fabs(sum - scale * N) < 1e-12 * sum);
  void *objects[] = {ceed, nodes, stored, basis, qf, op, u, v, qdata};
  for (size_t i = 0; i < sizeof objects / sizeof *objects; i++) CeedObjectDestroy((CeedObject *)&objects[i]);
}

static void UseOpenCL(int value) {
  int values[N] = {[N - 1] = value};
  cl_event ran;
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  cl_kernel kernel = clCreateKernel(program, "twice", NULL);
  cl_event gate = clCreateUserEvent(context, NULL);
  CHECK(!clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  CHECK(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){N}, NULL, 1, &gate, &ran));
  CHECK(!clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK(!clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 1, &ran, NULL));
  CHECK(values[N - 1] == 2 * value);
  CHECK(!clReleaseEvent(ran) && !clReleaseEvent(gate) && !clReleaseKernel(kernel));
  CHECK(!clReleaseMemObject(buffer) && !clReleaseCommandQueue(queue));
}

static void UseOpenMP(int value) {
  int values[N] = {[N - 1] = value};
#pragma omp target map(tofrom : values)
  for (int i = 0; i < N; i++) values[i] *= 3;
  CHECK(values[N - 1] == 3 * value);
}

static int CountEntries(const char *directory) {
  int count = 0;
  DIR *listing = opendir(directory);
  while (readdir(listing)) count++;
  closedir(listing);
  return count - 2;
}

typedef struct {
  double megabytes;
  int threads, descriptors;
} Usage;

static Usage Measure(const char *when) {
  long pages;
  FILE *statm = fopen("/proc/self/statm", "r");
  CHECK(fscanf(statm, "%*d %ld", &pages) == 1 && !fclose(statm));
  const Usage usage = {pages * getpagesize() / 1e6, CountEntries("/proc/self/task"), CountEntries("/proc/self/fd")};
  printf("%s: %.1f MB resident, %d threads, %d descriptors\n", when, usage.megabytes, usage.threads, usage.descriptors);
  return usage;
}

static void *Work(void *rounds) {
  for (int i = 1; i <= *(int *)rounds; i++) {
    if (strstr(interfaces, "ceed")) UseCeed(i);
    if (strstr(interfaces, "opencl")) UseOpenCL(i);
    if (strstr(interfaces, "openmp")) UseOpenMP(i);
  }
  return NULL;
}

static void RunThreads(int rounds) {
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) CHECK(!pthread_create(&threads[i], NULL, Work, &rounds));
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

int main(int argc, char **argv) {
  const char *source = "kernel void twice(global int *x) { x[get_global_id(0)] *= 2; }";
  const int rounds = argc > 1 ? atoi(argv[1]) : 1500;
  cl_platform_id platform;
  resource = argc > 2 ? argv[2] : "/cpu/self";
  interfaces = argc > 3 ? argv[3] : "ceed,opencl,openmp";
  CHECK(!clGetPlatformIDs(1, &platform, NULL) && !clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  CHECK(!clBuildProgram(program, 0, NULL, "", NULL, NULL));

  // The warm-up fills the quarantine of destroyed handles.
  RunThreads(1250);
  const Usage before = Measure("after the warm-up");
  for (int batch = 0; batch < 10; batch++) RunThreads(rounds / 10);
  const Usage after = Measure("at the end");
  CHECK(after.megabytes < before.megabytes + ALLOWED_GROWTH_MB);
  // Go's runtime may add a thread for each of ours that blocks in a driver, and keeps them.
  CHECK(after.threads <= before.threads + THREADS && after.descriptors == before.descriptors);
  return clReleaseProgram(program) || clReleaseContext(context);
}
