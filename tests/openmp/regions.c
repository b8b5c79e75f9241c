// What an OpenMP program may expect of any device.
#include <omp.h>
#include <stdint.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

void *llvm_omp_target_alloc_host(size_t size, int device);
void *llvm_omp_target_alloc_shared(size_t size, int device);
int __tgt_print_device_info(int64_t device);

enum { N = 1000, LARGE = 1 << 18 };

int counter = 7, linked[2] = {1, 2};
#pragma omp declare target(counter)
#pragma omp declare target link(linked)

static void a_missing_map_shows(void) {
  int x = 1, is_host = 1;
#pragma omp target map(to : x) map(from : is_host)
  {
    x = 2;
    is_host = omp_is_initial_device();
  }
  CHECK(x == 1 && !is_host);
}

static void arguments_arrive(void) {
  char a = 1;
  short b = 20;
  int c = 300;
  long d = 4000, section[8] = {[5] = 80000000};
  float e = 5e4f;
  double f = 6e5, sum = 0;
  struct {
    long g[3];
  } record = {{0, 0, 7000000}};
#pragma omp target firstprivate(record) map(to : section [4:2]) map(from : sum)
  sum = a + b + c + d + (double)e + f + record.g[2] + section[5];
  CHECK(sum == 87654321);
}

static void each_device_has_its_own_globals(void) {
  for (int round = 0; round < 2; round++) {
    for (int device = 0; device < omp_get_num_devices(); device++) {
      int seen;
      linked[1] = device;
#pragma omp target device(device) map(to : linked) map(from : seen)
      seen = counter += linked[0] + linked[1];
      CHECK(seen == 7 + (round + 1) * (1 + device));
    }
  }
  CHECK(counter == 7);
#pragma omp target update from(counter) device(0)
  CHECK(counter == 9);
}

static void teams_share_a_loop(void) {
  static double x[LARGE];
  double sum = 0;
  for (int i = 0; i < LARGE; i++) x[i] = i;
#pragma omp target teams distribute parallel for map(x) reduction(+ : sum)
  for (int i = 0; i < LARGE; i++) sum += x[i] = 2 * x[i] + 1;
  CHECK(sum == (double)LARGE * LARGE && x[LARGE - 1] == 2 * LARGE - 1);
}

static void memory_moves_between_devices(void) {
  const int host = omp_get_initial_device(), last = omp_get_num_devices() - 1;
  int in[N], out[N] = {0};
  for (int i = 0; i < N; i++) in[i] = i;
  int *first = omp_target_alloc(sizeof in, 0), *second = omp_target_alloc(sizeof in, last);
  CHECK(!omp_target_memcpy(first, in, sizeof in, 0, 0, 0, host));
  CHECK(!omp_target_memcpy(second, first, sizeof in - sizeof(int), 0, sizeof(int), last, 0));
#pragma omp target device(last) is_device_ptr(second)
  second[N - 1] = N;
  CHECK(!omp_target_memcpy(out, second, sizeof out, 0, 0, host, last));
  for (int i = 0; i < N; i++) CHECK(out[i] == i + 1);
  omp_target_free(first, 0);
  omp_target_free(second, last);
}

static void both_sides_reach_host_and_shared_memory(void) {
  int *pinned = llvm_omp_target_alloc_host(sizeof(int), 0), *shared = llvm_omp_target_alloc_shared(sizeof(int), 0);
  *pinned = 3, *shared = 4;
#pragma omp target is_device_ptr(pinned, shared)
  *shared *= ++*pinned;
  CHECK(*pinned == 4 && *shared == 16);
  omp_target_free(pinned, 0);
  omp_target_free(shared, 0);
}

enum { ROWS = 6, ROUNDS = 30 };

static void check_rows(int rows[ROWS][N]) {
  for (int r = 0; r < ROWS; r++) {
    for (int i = 0; i < N; i++) CHECK(rows[r][i] == ROUNDS * r * i);
  }
}

static void regions_run_without_waiting(void) {
  static int rows[ROWS][N];
  for (int round = 0; round < ROUNDS; round++) {
    for (int r = 0; r < ROWS; r++) {
      int *row = rows[r];
#pragma omp target map(row[:N]) device(round % omp_get_num_devices()) nowait depend(inout : *row)
      for (int i = 0; i < N; i++) row[i] += r * i;
    }
  }
#pragma omp taskwait
  check_rows(rows);
}

static void many_threads_launch_at_once(void) {
  static int rows[ROWS][N];
#pragma omp parallel for num_threads(ROWS)
  for (int r = 0; r < ROWS; r++) {
    int *row = rows[r];
    for (int round = 0; round < ROUNDS; round++) {
#pragma omp target map(row[:N]) device(round % omp_get_num_devices())
      for (int i = 0; i < N; i++) row[i] += r * i;
    }
  }
  check_rows(rows);
}

// A forked child has none of Go's threads, and would hang if its exit handlers entered Go.
static void a_forked_child_exits(void) {
  fflush(NULL);
  const pid_t child = fork();
  if (!child) exit(42);
  int status;
  CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 42);
}

int main(void) {
  CHECK(omp_get_num_devices() > 0 && __tgt_print_device_info(0));
  a_missing_map_shows();
  if (__clang_major__ == 15) a_forked_child_exits();  // libomp 16 itself hangs there
  CHECK(!omp_target_alloc(1ul << 60, 0));
  arguments_arrive();
  each_device_has_its_own_globals();
  regions_run_without_waiting();  // libomp fails at these once it has run teams
  many_threads_launch_at_once();
  teams_share_a_loop();
  memory_moves_between_devices();
  both_sides_reach_host_and_shared_memory();
}
