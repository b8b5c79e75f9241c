// One region for each way to shape a launch. The test reads the shapes from the packets.
#include "check.h"

enum { N = 1000, LARGE = 1 << 20 };
static int x[LARGE];

static void short_loop(void) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++) x[i]++;
}

static void long_loop(void) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < LARGE; i++) x[i]++;
}

static void clauses(void) {
#pragma omp target teams distribute parallel for num_teams(2) thread_limit(96)
  for (int i = 0; i < N; i++) x[i]++;
}

static void generic(void) {
#pragma omp target teams distribute thread_limit(32)
  for (int i = 0; i < 10; i++) {
    x[i]++;
#pragma omp parallel for
    for (int j = 0; j < 10; j++) x[N + 10 * i + j]++;
  }
}

int main(void) {
  short_loop();
  long_loop();
  clauses();
  generic();
  CHECK(x[0] == 4 && x[N - 1] == 3 && x[N] == 2 && x[LARGE - 1] == 1);
}
