// One solver in three programming models, over the same memory: an OpenCL kernel fills the right-hand side of a 3D
// Poisson problem, libCEED applies the operator, and OpenMP regions do the vector updates of conjugate gradients.
//
//   three_models [resource] [elements per side]
//
// OpenMP must offload to the resource's device, which it does by default if the program has an image for it.
#define CL_TARGET_OPENCL_VERSION 300
#include <ceedgo.h>
#include <math.h>
#include <stdlib.h>

enum { U, R, P, AP, INTERIOR, NUM_VECTORS };
enum { MAX_ITERATIONS = 10000 };

// The solution is g(x) g(y) g(z). Quadratic elements with their nodes as quadrature points integrate by Simpson's rule.
static double G(double x) { return x * (1 - x) * exp(x); }

static const char *source =
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "kernel void right_hand_side(global double *load, global double *interior) {\n"
    "  const size_t side = get_global_size(0);\n"
    "  double g[3], minus_g2[3], weight = 1, inside = 1;\n"
    "  size_t node = 0;\n"
    "  for (int d = 2; d >= 0; d--) {\n"
    "    const size_t i = get_global_id(d);\n"
    "    const double h = 1.0 / (side - 1), x = i * h;\n"
    "    g[d] = x * (1 - x) * exp(x);\n"
    "    minus_g2[d] = x * (x + 3) * exp(x);\n"
    "    weight *= (i % 2 ? 4 : 2) * h / 3;\n"
    "    inside *= i > 0 && i < side - 1;\n"
    "    node = node * side + i;\n"
    "  }\n"
    "  const double f = minus_g2[0] * g[1] * g[2] + g[0] * minus_g2[1] * g[2] + g[0] * g[1] * minus_g2[2];\n"
    "  load[node] = inside * weight * f;\n"
    "  interior[node] = inside;\n"
    "}\n";

static void Check(cl_int status, const char *step) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "cannot %s: OpenCL error %d\n", step, status);
  exit(1);
}

static void Explain(const char *text, const void *details, size_t size, void *data) {
  (void)details, (void)size, (void)data;
  fprintf(stderr, "%s\n", text);
}

// A queue for a GPU if libCEED runs on one, and else for the CPU.
static cl_command_queue OpenQueue(Ceed ceed, cl_context *context) {
  CeedMemType memory;
  cl_device_id device;
  cl_int status;
  CeedGetPreferredMemType(ceed, &memory);
  Check(clGetDeviceIDs(NULL, memory == CEED_MEM_DEVICE ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU, 1, &device, NULL),
        "find a device");
  *context = clCreateContext(NULL, 1, &device, Explain, NULL, &status);
  Check(status, "create a context");
  cl_command_queue queue = clCreateCommandQueueWithProperties(*context, device, NULL, &status);
  Check(status, "create a queue");
  return queue;
}

static void FillRightHandSide(cl_context context, cl_command_queue queue, const cl_mem *buffers, size_t side) {
  cl_int status;
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  Check(status ? status : clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "build the program");
  cl_kernel kernel = clCreateKernel(program, "right_hand_side", &status);
  Check(status, "create the kernel");
  Check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffers[R]), "set the load");
  Check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffers[INTERIOR]), "set the mask");
  Check(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, (size_t[]){side, side, side}, NULL, 0, NULL, NULL),
        "fill the right-hand side");
  clReleaseKernel(kernel);
  clReleaseProgram(program);
}

// The Laplacian on n × n × n equal cubes. They all have the same geometry, which a stride of 0 stores once.
static CeedOperator Stiffness(Ceed ceed, CeedInt n) {
  enum { NODES = 27, COMPONENTS = 6 };
  const CeedInt side = 2 * n + 1, num_elem = n * n * n;
  CeedInt *nodes = malloc(sizeof *nodes * num_elem * NODES);
  for (CeedInt i = 0; nodes && i < num_elem * NODES; i++) {
    const CeedInt e = i / NODES, corner = 2 * (e % n + side * (e / n % n + side * (e / n / n)));
    nodes[i] = corner + i % 3 + side * (i / 3 % 3 + side * (i / 9 % 3));
  }
  // The diagonal of w |J| J⁻¹ J⁻ᵀ comes first.
  const CeedScalar simpson[] = {1. / 3, 4. / 3, 1. / 3};
  CeedScalar metric[COMPONENTS * NODES] = {0};
  for (int i = 0; i < 3 * NODES; i++) metric[i] = simpson[i % 3] * simpson[i / 3 % 3] * simpson[i / 9 % 3] / (2 * n);

  CeedElemRestriction at_nodes, stored;
  CeedBasis basis;
  CeedVector geometry;
  CeedQFunction qf;
  CeedOperator op;
  CeedElemRestrictionCreate(ceed, num_elem, NODES, 1, 1, side * side * side, CEED_MEM_HOST, CEED_OWN_POINTER, nodes,
                            &at_nodes);
  CeedElemRestrictionCreateStrided(ceed, num_elem, NODES, COMPONENTS, COMPONENTS * NODES, (CeedInt[]){1, NODES, 0},
                                   &stored);
  CeedBasisCreateTensorH1Lagrange(ceed, 3, 1, 3, 3, CEED_GAUSS_LOBATTO, &basis);
  CeedVectorCreate(ceed, COMPONENTS * NODES, &geometry);
  CeedVectorSetArray(geometry, CEED_MEM_HOST, CEED_COPY_VALUES, metric);
  CeedQFunctionCreateInteriorByName(ceed, "Poisson3DApply", &qf);
  CeedOperatorCreate(ceed, qf, CEED_QFUNCTION_NONE, CEED_QFUNCTION_NONE, &op);
  CeedOperatorSetField(op, "du", at_nodes, basis, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "qdata", stored, CEED_BASIS_NONE, geometry);
  CeedOperatorSetField(op, "dv", at_nodes, basis, CEED_VECTOR_ACTIVE);
  CeedQFunctionDestroy(&qf);
  CeedVectorDestroy(&geometry);
  CeedBasisDestroy(&basis);
  CeedElemRestrictionDestroy(&stored);
  CeedElemRestrictionDestroy(&at_nodes);
  return op;
}

static double Dot(const double *x, const double *y, long n) {
  double sum = 0;
#pragma omp target teams distribute parallel for is_device_ptr(x, y) reduction(+ : sum)
  for (long i = 0; i < n; i++) sum += x[i] * y[i];
  return sum;
}

static void Advance(double *u, double *r, const double *p, const double *Ap, const double *interior, double step,
                    long n) {
#pragma omp target teams distribute parallel for is_device_ptr(u, r, p, Ap, interior)
  for (long i = 0; i < n; i++) {
    u[i] += step * p[i];
    r[i] -= step * interior[i] * Ap[i];
  }
}

static void Redirect(double *p, const double *r, double kept, long n) {
#pragma omp target teams distribute parallel for is_device_ptr(p, r)
  for (long i = 0; i < n; i++) p[i] = r[i] + kept * p[i];
}

// Returns the number of iterations. The buffers have been handed over; u and p start at zero, and r as the load.
static int ConjugateGradients(Ceed ceed, CeedOperator stiffness, const cl_mem *buffers, long n) {
  double *x[NUM_VECTORS];
  CeedMemType memory;
  for (int i = 0; i < NUM_VECTORS; i++)
    Check(CeedgoGetSharedPointer(buffers[i], &memory, (void **)&x[i]), "get a pointer");
  CeedVector p, Ap;
  CeedVectorCreate(ceed, n, &p);
  CeedVectorCreate(ceed, n, &Ap);
  CeedVectorSetArray(p, memory, CEED_USE_POINTER, x[P]);
  CeedVectorSetArray(Ap, memory, CEED_USE_POINTER, x[AP]);

  double residual = Dot(x[R], x[R], n), previous = residual;
  const double goal = 1e-22 * residual;
  int iterations = 0;
  for (; !(residual <= goal) && iterations < MAX_ITERATIONS; iterations++) {
    Redirect(x[P], x[R], residual / previous, n);
    CeedOperatorApply(stiffness, p, Ap, CEED_REQUEST_IMMEDIATE);
    Advance(x[U], x[R], x[P], x[AP], x[INTERIOR], residual / Dot(x[P], x[AP], n), n);
    previous = residual;
    residual = Dot(x[R], x[R], n);
  }
  CeedVectorDestroy(&p);
  CeedVectorDestroy(&Ap);
  return iterations;
}

static double LargestError(cl_command_queue queue, cl_mem buffer, long side) {
  const long n = side * side * side;
  double *u = malloc(n * sizeof *u), h = 1.0 / (side - 1), error = 0;
  Check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, n * sizeof *u, u, 0, NULL, NULL), "read the solution");
  for (long i = 0; i < n; i++) {
    const double difference = fabs(u[i] - G(i % side * h) * G(i / side % side * h) * G(i / side / side * h));
    if (!(difference <= error)) error = difference;
  }
  free(u);
  return error;
}

int main(int argc, char **argv) {
  const int elements = argc > 2 ? atoi(argv[2]) : 12;
  if (elements < 1 || elements > 400) {
    fprintf(stderr, "usage: three_models [resource] [elements per side, 1 to 400]\n");
    return 2;
  }
  const long side = 2 * elements + 1, n = side * side * side;
  Ceed ceed;
  cl_context context;
  CeedInit(argc > 1 ? argv[1] : "/cpu/self", &ceed);
  cl_command_queue queue = OpenQueue(ceed, &context);
  CeedOperator stiffness = Stiffness(ceed, elements);

  cl_mem buffers[NUM_VECTORS];
  for (int i = 0; i < NUM_VECTORS; i++) {
    cl_int status;
    buffers[i] = CeedgoCreateSharedBuffer(queue, ceed, n * sizeof(double), &status);
    Check(status, "create a shared buffer");
    Check(clEnqueueFillBuffer(queue, buffers[i], &(double){0}, sizeof(double), 0, n * sizeof(double), 0, NULL, NULL),
          "clear it");
  }
  FillRightHandSide(context, queue, buffers, side);
  Check(CeedgoHandOver(queue, NUM_VECTORS, buffers), "hand the buffers over");
  const int iterations = ConjugateGradients(ceed, stiffness, buffers, n);
  Check(CeedgoTakeBack(queue, NUM_VECTORS, buffers), "take them back");
  printf("%ld DoFs, %d iterations, largest nodal error: %.3e\n", n, iterations, LargestError(queue, buffers[U], side));

  for (int i = 0; i < NUM_VECTORS; i++) clReleaseMemObject(buffers[i]);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  CeedOperatorDestroy(&stiffness);
  CeedDestroy(&ceed);
  return iterations == MAX_ITERATIONS;
}
