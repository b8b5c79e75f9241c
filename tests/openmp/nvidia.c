// What only a real GPU's kernel can show, and the context that regions share with libCEED.
#include <ceed.h>
#include <omp.h>

#include "check.h"

#pragma omp declare target
void *llvm_omp_target_dynamic_shared_alloc(void);
#pragma omp end declare target

// There are more bytes than CUDA gives a block unasked.
static void a_team_shares_dynamic_memory(void) {
  enum { N = 8000 };
  double sum = 0;
#pragma omp target parallel ompx_dyn_cgroup_mem(N * sizeof(double)) reduction(+ : sum)
  {
    double *shared = llvm_omp_target_dynamic_shared_alloc();
#pragma omp for
    for (int i = 0; i < N; i++) shared[i] = 2 * i + 1;
#pragma omp for
    for (int i = 0; i < N; i++) sum += shared[N - 1 - i];
  }
  CHECK(sum == (double)N * N);
}

static void the_kernel_sees_its_device_and_shape(void) {
  int devices = 0, teams = 0, threads = 0;
#pragma omp target teams num_teams(3) thread_limit(96) map(devices, teams, threads)
#pragma omp parallel
  if (omp_get_team_num() == 0 && omp_get_thread_num() == 0) {
    devices = omp_get_num_devices(), teams = omp_get_num_teams(), threads = omp_get_num_threads();
  }
  CHECK(devices == omp_get_num_devices() && teams == 3 && threads == 96);
}

static void a_region_works_on_a_ceed_vector(void) {
  enum { N = 1 << 20 };
  Ceed ceed;
  CeedVector vector;
  CeedScalar *x, norm;
  CeedInit("/gpu/cuda", &ceed);
  CeedVectorCreate(ceed, N, &vector);
  CeedVectorSetValue(vector, 2);
  CeedVectorGetArray(vector, CEED_MEM_DEVICE, &x);
#pragma omp target teams distribute parallel for is_device_ptr(x)
  for (int i = 0; i < N; i++) x[i] *= 3;
  CeedVectorRestoreArray(vector, &x);
  CeedVectorNorm(vector, CEED_NORM_1, &norm);
  CHECK(norm == 6.0 * N);
  CeedVectorDestroy(&vector);
  CeedDestroy(&ceed);
}

int main(void) {
  a_team_shares_dynamic_memory();
  the_kernel_sees_its_device_and_shape();
  a_region_works_on_a_ceed_vector();
}
