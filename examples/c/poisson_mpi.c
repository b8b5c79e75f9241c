// Solves the problem of poisson.c with MPI. Each rank has a slab of the mesh and a device of its own. The library
// knows nothing of the other ranks: the program adds up the planes of nodes that neighbours share.
//
//   mpiexec -n 2 poisson_mpi [resource] [degree] [elements per side] [devices per node]
#include <math.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "poisson_problem.h"

enum { MAX_ITERATIONS = 10000 };
static const CeedScalar TOLERANCE = 1e-11;

// The slab's two ends. Only these planes leave the device for an exchange.
typedef struct {
  int below, above;  // the neighbours' ranks, or MPI_PROC_NULL
  CeedInt plane;     // nodes in a plane
  CeedElemRestriction ends;
  CeedVector mine, theirs;  // each is the bottom plane, then the top one
} Halo;

static Halo CreateHalo(Ceed ceed, Slab slab, CeedSize num_nodes, int rank, int num_ranks) {
  const CeedInt side = slab.n * slab.degree + 1, plane = side * side;
  Halo halo = {.below = rank > 0 ? rank - 1 : MPI_PROC_NULL,
               .above = rank < num_ranks - 1 ? rank + 1 : MPI_PROC_NULL,
               .plane = plane};
  CeedInt *nodes = malloc(2 * plane * sizeof *nodes);
  for (CeedInt i = 0; nodes && i < plane; i++) nodes[i] = i, nodes[plane + i] = num_nodes - plane + i;
  CeedElemRestrictionCreate(ceed, 2 * plane, 1, 1, 1, num_nodes, CEED_MEM_HOST, CEED_OWN_POINTER, nodes, &halo.ends);
  CeedElemRestrictionCreateVector(halo.ends, NULL, &halo.mine);
  CeedElemRestrictionCreateVector(halo.ends, NULL, &halo.theirs);
  CeedVectorSetValue(halo.theirs, 0);
  return halo;
}

static void DestroyHalo(Halo *halo) {
  CeedElemRestrictionDestroy(&halo->ends);
  CeedVectorDestroy(&halo->mine);
  CeedVectorDestroy(&halo->theirs);
}

// Adds the neighbours' parts of the sums on the shared planes to ours.
static void SumShared(const Halo *halo, CeedVector v) {
  const int n = halo->plane;
  const CeedScalar *mine;
  CeedScalar *theirs;
  CeedElemRestrictionApply(halo->ends, CEED_NOTRANSPOSE, v, halo->mine, CEED_REQUEST_ORDERED);
  CeedVectorGetArrayRead(halo->mine, CEED_MEM_HOST, &mine);
  CeedVectorGetArray(halo->theirs, CEED_MEM_HOST, &theirs);
  MPI_Sendrecv(mine, n, MPI_DOUBLE, halo->below, 0, theirs + n, n, MPI_DOUBLE, halo->above, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  MPI_Sendrecv(mine + n, n, MPI_DOUBLE, halo->above, 1, theirs, n, MPI_DOUBLE, halo->below, 1, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  CeedVectorRestoreArrayRead(halo->mine, &mine);
  CeedVectorRestoreArray(halo->theirs, &theirs);
  CeedElemRestrictionApply(halo->ends, CEED_TRANSPOSE, halo->theirs, v, CEED_REQUEST_ORDERED);
}

static CeedScalar Reduce(CeedScalar value, MPI_Op op) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, op, MPI_COMM_WORLD);
  return value;
}

// A shared plane counts on the rank above it. A real solver would use its BLAS, where the vectors are.
static CeedScalar Dot(const Halo *halo, CeedVector x, CeedVector y) {
  const CeedScalar *a, *b;
  CeedScalar sum = 0;
  CeedSize owned;
  CeedVectorGetLength(x, &owned);
  if (halo->above != MPI_PROC_NULL) owned -= halo->plane;
  CeedVectorGetArrayRead(x, CEED_MEM_HOST, &a);
  CeedVectorGetArrayRead(y, CEED_MEM_HOST, &b);
  for (CeedSize i = 0; i < owned; i++) sum += a[i] * b[i];
  CeedVectorRestoreArrayRead(x, &a);
  CeedVectorRestoreArrayRead(y, &b);
  return Reduce(sum, MPI_SUM);
}

// Returns the number of iterations. Neighbours hold the same values on a shared plane, in every vector.
static int ConjugateGradients(Ceed ceed, const Problem *problem, const Halo *halo, CeedVector u) {
  CeedVector r, p, Ap;
  CeedVectorCreate(ceed, problem->num_nodes, &r);
  CeedVectorCreate(ceed, problem->num_nodes, &p);
  CeedVectorCreate(ceed, problem->num_nodes, &Ap);
  CeedVectorSetValue(u, 0);
  CeedVectorPointwiseMult(r, problem->load, problem->interior);
  SumShared(halo, r);
  CeedVectorCopy(r, p);

  CeedScalar rr = Dot(halo, r, r);
  const CeedScalar goal = TOLERANCE * TOLERANCE * rr;
  int iterations = 0;
  for (; !(rr <= goal) && iterations < MAX_ITERATIONS; iterations++) {
    CeedOperatorApply(problem->stiffness, p, Ap, CEED_REQUEST_ORDERED);
    CeedVectorPointwiseMult(Ap, Ap, problem->interior);
    SumShared(halo, Ap);
    const CeedScalar step = rr / Dot(halo, p, Ap), previous = rr;
    CeedVectorAXPY(u, step, p);
    CeedVectorAXPY(r, -step, Ap);
    rr = Dot(halo, r, r);
    CeedVectorAXPBY(p, 1, rr / previous, r);
  }
  CeedVectorDestroy(&r);
  CeedVectorDestroy(&p);
  CeedVectorDestroy(&Ap);
  return iterations;
}

// The ranks of a node take its devices in turn.
static Ceed OpenDevice(const char *resource, int devices_per_node) {
  MPI_Comm node;
  int rank_on_node;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &rank_on_node);
  MPI_Comm_free(&node);

  Ceed ceed;
  char numbered[256];
  snprintf(numbered, sizeof numbered, "%s:device_id=%d", resource, rank_on_node % devices_per_node);
  CeedInit(strncmp(resource, "/gpu", 4) ? resource : numbered, &ceed);
  return ceed;
}

int main(int argc, char **argv) {
  int rank, num_ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &num_ranks);
  const char *resource = argc > 1 ? argv[1] : "/cpu/self";
  const int degree = argc > 2 ? atoi(argv[2]) : 6, n = argc > 3 ? atoi(argv[3]) : 10;
  const int devices_per_node = argc > 4 ? atoi(argv[4]) : num_ranks;
  if (degree < 1 || degree > 32 || n < num_ranks || n > 800 / degree || devices_per_node < 1) {
    if (rank == 0) {
      fprintf(stderr,
              "usage: poisson_mpi [resource] [degree, 1 to 32] [elements per side, from the number of ranks to "
              "800 / degree] [devices per node]\n");
    }
    MPI_Finalize();
    return 2;
  }

  Ceed ceed = OpenDevice(resource, devices_per_node);
  Slab slab = {.degree = degree, .n = n, .first_layer = n * rank / num_ranks};
  slab.num_layers = n * (rank + 1) / num_ranks - slab.first_layer;
  Problem problem = CreateProblem(ceed, slab);
  Halo halo = CreateHalo(ceed, slab, problem.num_nodes, rank, num_ranks);

  CeedVector u;
  CeedVectorCreate(ceed, problem.num_nodes, &u);
  const double start = MPI_Wtime();
  const int iterations = ConjugateGradients(ceed, &problem, &halo, u);
  const double seconds = MPI_Wtime() - start;
  const CeedScalar norm = sqrt(Dot(&halo, u, u));
  CeedScalar error;
  CeedVectorAXPY(u, -1, problem.exact);
  CeedVectorNorm(u, CEED_NORM_MAX, &error);
  error = Reduce(error, MPI_MAX);
  if (rank == 0) {
    printf("Poisson on %d x %s: %d curved hexahedra of degree %d\n", num_ranks, resource, n * n * n, degree);
    printf("conjugate gradients: %d iterations in %.2f s\n", iterations, seconds);
    printf("norm of the solution: %.8e\n", norm);
    printf("largest nodal error: %.3e\n", error);
  }

  CeedVectorDestroy(&u);
  DestroyHalo(&halo);
  DestroyProblem(&problem);
  CeedDestroy(&ceed);
  MPI_Finalize();
  return iterations == MAX_ITERATIONS;
}
