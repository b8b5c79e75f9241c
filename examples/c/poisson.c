// Solves a 3D Poisson problem with a known solution on a curved high-order mesh, by conjugate gradients.
//
//   poisson [resource] [degree] [elements per side]
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "poisson_problem.h"

enum { MAX_ITERATIONS = 10000 };
static const CeedScalar TOLERANCE = 1e-11;

static double Seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + 1e-9 * now.tv_nsec;
}

static CeedScalar Norm(CeedVector x, CeedNormType type) {
  CeedScalar norm;
  CeedVectorNorm(x, type, &norm);
  return norm;
}

// libCEED has no dot product. A real solver would take one from its BLAS, where the vectors are.
static CeedScalar Dot(CeedVector x, CeedVector y, CeedSize n) {
  const CeedScalar *a, *b;
  CeedScalar sum = 0;
  CeedVectorGetArrayRead(x, CEED_MEM_HOST, &a);
  CeedVectorGetArrayRead(y, CEED_MEM_HOST, &b);
  for (CeedSize i = 0; i < n; i++) sum += a[i] * b[i];
  CeedVectorRestoreArrayRead(x, &a);
  CeedVectorRestoreArrayRead(y, &b);
  return sum;
}

// Returns the number of iterations. Masking the residual keeps u at zero on the boundary.
static int ConjugateGradients(Ceed ceed, const Problem *problem, CeedVector u) {
  CeedVector r, p, Ap;
  CeedVectorCreate(ceed, problem->num_nodes, &r);
  CeedVectorCreate(ceed, problem->num_nodes, &p);
  CeedVectorCreate(ceed, problem->num_nodes, &Ap);
  CeedVectorSetValue(u, 0);
  CeedVectorPointwiseMult(r, problem->load, problem->interior);
  CeedVectorCopy(r, p);

  CeedScalar residual = Norm(r, CEED_NORM_2);
  const CeedScalar goal = TOLERANCE * residual;
  int iterations = 0;
  for (; !(residual <= goal) && iterations < MAX_ITERATIONS; iterations++) {
    CeedOperatorApply(problem->stiffness, p, Ap, CEED_REQUEST_IMMEDIATE);
    CeedVectorPointwiseMult(Ap, Ap, problem->interior);
    const CeedScalar step = residual * residual / Dot(p, Ap, problem->num_nodes), previous = residual;
    CeedVectorAXPY(u, step, p);
    CeedVectorAXPY(r, -step, Ap);
    residual = Norm(r, CEED_NORM_2);
    CeedVectorAXPBY(p, 1, pow(residual / previous, 2), r);
  }
  CeedVectorDestroy(&r);
  CeedVectorDestroy(&p);
  CeedVectorDestroy(&Ap);
  return iterations;
}

// The rate of the operator alone, in DoFs per second. A norm waits for a GPU to finish.
static double Throughput(const Problem *problem, CeedVector scratch) {
  enum { APPLIES = 50 };
  const double start = Seconds();
  for (int i = 0; i < APPLIES; i++)
    CeedOperatorApply(problem->stiffness, problem->exact, scratch, CEED_REQUEST_ORDERED);
  Norm(scratch, CEED_NORM_MAX);
  return APPLIES * problem->num_nodes / (Seconds() - start);
}

int main(int argc, char **argv) {
  const int degree = argc > 2 ? atoi(argv[2]) : 6, n = argc > 3 ? atoi(argv[3]) : 10;
  if (degree < 1 || degree > 32 || n < 1 || n > 800 / degree) {
    fprintf(stderr, "usage: poisson [resource] [degree, 1 to 32] [elements per side, 1 to 800 / degree]\n");
    return 2;
  }
  Ceed ceed;
  const char *resource;
  CeedInit(argc > 1 ? argv[1] : "/cpu/self", &ceed);
  CeedGetResource(ceed, &resource);
  Problem problem = CreateProblem(ceed, (Slab){.degree = degree, .n = n, .num_layers = n});
  printf("Poisson on %s: %d curved hexahedra of degree %d, %td DoFs\n", resource, n * n * n, degree, problem.num_nodes);

  CeedVector u;
  CeedVectorCreate(ceed, problem.num_nodes, &u);
  const double start = Seconds();
  const int iterations = ConjugateGradients(ceed, &problem, u);
  printf("conjugate gradients: %d iterations in %.2f s\n", iterations, Seconds() - start);
  CeedVectorAXPY(u, -1, problem.exact);
  printf("largest nodal error: %.3e\n", Norm(u, CEED_NORM_MAX));
  printf("operator throughput: %.1f million DoFs per second\n", Throughput(&problem, u) / 1e6);

  CeedVectorDestroy(&u);
  DestroyProblem(&problem);
  CeedDestroy(&ceed);
  return iterations == MAX_ITERATIONS;
}
