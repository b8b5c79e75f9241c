// Relaxes the 1-D heat equation with its data resident on the device. Nothing here is particular to libceedgo:
//
//   clang-15 -O2 -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu heat.c -o heat -lm
//   ceedgo run -- ./heat
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { POINTS = 1001, STEPS = 200 };
static const double ratio = 0.25;  // dt / dx^2

static void step(double *next, const double *u) {
#pragma omp target teams distribute parallel for
  for (int i = 1; i < POINTS - 1; i++) next[i] = u[i] + ratio * (u[i - 1] - 2 * u[i] + u[i + 1]);
}

int main(void) {
  static double u[POINTS], v[POINTS];
  const double angle = 10 * M_PI / (POINTS - 1);
  for (int i = 1; i < POINTS - 1; i++) u[i] = sin(angle * i);

#pragma omp target data map(tofrom : u) map(to : v)
  for (int n = 0; n < STEPS; n += 2) {
    step(v, u);
    step(u, v);
  }

  // A sine is an eigenvector of the step.
  const double decay = pow(1 - 2 * ratio * (1 - cos(angle)), STEPS);
  double error = 0;
  for (int i = 0; i < POINTS; i++) error += fabs(u[i] - decay * sin(angle * i));
  printf("amplitude %.6f after %d steps, error %.1e\n", decay, STEPS, error);
  return error < 1e-9 ? EXIT_SUCCESS : EXIT_FAILURE;
}
