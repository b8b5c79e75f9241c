// Spreads chunks of work over all devices with "nowait", so that one chunk's transfers overlap another's kernel.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHUNKS = 16, CHUNK = 1 << 14, N = CHUNKS * CHUNK };

int main(void) {
  static double x[N], sums[CHUNKS];
  for (int i = 0; i < N; i++) x[i] = i;
  const int devices = omp_get_num_devices();

  for (int c = 0; c < CHUNKS; c++) {
    double *chunk = x + c * CHUNK, *sum = sums + c;
    const int device = devices ? c % devices : 0;
#pragma omp target enter data map(to : chunk[:CHUNK]) device(device) nowait depend(out : *sum)
#pragma omp target parallel for reduction(+ : sum[:1]) device(device) nowait depend(inout : *sum)
    for (int i = 0; i < CHUNK; i++) sum[0] += 2 * chunk[i] + 1;
#pragma omp target exit data map(release : chunk[:CHUNK]) device(device) nowait depend(in : *sum)
  }
#pragma omp taskwait

  double total = 0;
  for (int c = 0; c < CHUNKS; c++) total += sums[c];
  printf("the first %d odd numbers sum to %.0f on %d devices\n", N, total, devices);
  return total == (double)N * N ? EXIT_SUCCESS : EXIT_FAILURE;
}
