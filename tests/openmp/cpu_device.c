// What holds in a region on a CPU device.
#define _GNU_SOURCE
#include <fenv.h>
#include <omp.h>
#include <signal.h>
#include <stdint.h>
#include <unistd.h>

#include "check.h"

static void each_device_knows_its_number(void) {
  for (int device = 0; device < omp_get_num_devices(); device++) {
    int number = -1;
#pragma omp target device(device) map(from : number)
    number = omp_get_device_num();
    CHECK(number == device);
  }
}

static void mapped_variables_keep_their_alignment(void) {
  static struct { _Alignas(1024) char byte; } blocks[8];
  for (int n = 1; n <= 8; n++) {
    volatile uintptr_t address = 1;
#pragma omp target map(blocks[:n]) map(from : address)
    address = (uintptr_t)&blocks[0];
    CHECK(address % 1024 == 0);
  }
}

static double reciprocal(double x) {
#pragma omp target map(x)
  x = 1 / x;
  return x;
}

static void regions_round_as_the_host_does(void) {
  fesetround(FE_UPWARD);
  const double above = reciprocal(3);
  fesetround(FE_DOWNWARD);
  CHECK(reciprocal(3) < above);
  fesetround(FE_TONEAREST);
}

static volatile sig_atomic_t expects_trap;

static void trapped(int number) { _exit(number == SIGFPE && expects_trap ? EXIT_SUCCESS : EXIT_FAILURE); }

static void regions_raise_flags_and_trap(void) {
  signal(SIGFPE, trapped);
  feenableexcept(FE_INVALID | FE_OVERFLOW);
  CHECK(reciprocal(2) == 0.5 && !fetestexcept(FE_DIVBYZERO));
  CHECK(reciprocal(0) > 0 && fetestexcept(FE_DIVBYZERO));
  feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(FE_DIVBYZERO);
  expects_trap = 1;
  reciprocal(0);
}

int main(void) {
  each_device_knows_its_number();
  mapped_variables_keep_their_alignment();
  regions_round_as_the_host_does();
  regions_raise_flags_and_trap();
  return EXIT_FAILURE;  // the trap ends the program
}
