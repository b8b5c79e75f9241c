// C that C++ or OpenCL C would refuse, or read otherwise. It has to hold on every device, and on the host.
#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

// Names that the kernels, OpenCL C, CUDA or C++ have.
#define THREAD 0
#define elem 1
#ifndef min
#define min(a, b) ((a) < (b) ? (a) : (b))
#endif
typedef struct {
  double a[2];
} quad, double3;
enum { BLOCK = 5, CLK_LOCAL_MEM_FENCE = 7, M_PI_F };
static double dot(const double *restrict a, const double *__restrict__ b) { return a[THREAD] * b[elem]; }
CEED_QFUNCTION_HELPER double max(double a, double b) { return a + b; }
CEED_QFUNCTION_HELPER double sign(double x) { return x + 1; }
CEED_QFUNCTION_HELPER double barrier(double half) { return half / 2; }
double get_local_id() { return 9; }
inline double Inline(void) { return 4; }
extern double Inline(void);

// Constants.
typedef double Vector[3];
typedef struct {
  double scale, row[2];
} Material;
extern const double later;
static const int size = 2;
const double gravity = 9.5, later = 2 * 1.5;
static const double table[] = {1, 2, 3}, matrix[][2] = {{1, 2}, {3, 4}, {5, 6}};
static const Vector axis __attribute__((aligned(32))) = {0, 7, 0};
static const Material steel = {2, {3, 4}}, materials[] = {{1, {1, 1}}, {5, {6, 7}}};
static const struct Pair { int first, second; } pair = {1, 2};
static const char *const names[] __attribute__((unused)) = {"unused", NULL};
CEED_QFUNCTION_HELPER double Second(const double *x) { return x[1]; }
CEED_QFUNCTION_HELPER double Scale(const Material *m) { return m->scale; }
CEED_QFUNCTION_HELPER double Shadows(const double *table, double gravity) { return Second(table) + gravity; }
CEED_QFUNCTION_HELPER const double *Lasting(void) {
  static const double table[2] = {10, 20};
  return table;
}

// Layouts.
typedef struct {
  bool a, b;
  CeedInt n;
  long long wide;
  unsigned long int long wider;
} Context;
typedef struct __attribute__((packed)) {
  char c;
  double x;
} Packed;
#pragma pack(push, 4)
typedef struct {
  char c;
  double x;
} Tight;
#pragma pack(pop)
static_assert(sizeof(CeedScalar) == 8, "double");

#define LANES 2
#define YES true

CHECKS {
  START;
  const double g = THREE, local = 1, global = 2, kernel = 3, constant = 4, uniform = 5, new = 6, class = 7;
  const quad q = {{1, 2}};
  CHECK(local + global + kernel + constant + uniform + new + class == 28 && BLOCK + M_PI_F == 13);
  CHECK(dot(&g, q.a) == 6 && max(g, 1.) == 4 && min(g, 4) == 3 && sign(g) == 4 && barrier(g) == 1.5);
  CHECK(get_local_id() == 9 && Inline() == 4 && sizeof(double3) == 16);

  const int two = (int)g - 1;
  const double *row = matrix[two];
  double sized[size];
  CHECK(gravity == 9.5 && later == 3 && *&gravity == 9.5 && sizeof sized == 16 && pair.second == 2);
  CHECK(table[two] == 3 && Second(table) == 2 && sizeof table == 24 && Second(&table[1]) == 3 && Second(axis) == 7);
  CHECK(matrix[two][1] == 6 && row[0] == 5 && Second(matrix[1]) == 4 && sizeof matrix / sizeof *matrix == 3);
  CHECK(Scale(&steel) == 2 && Second(steel.row) == 4 && Scale(materials + 1) == 5 && Second(materials[1].row) == 7);
  CHECK(Shadows(q.a, 1) == 3 && Lasting()[two - 1] == 20);
  {
    static const CeedScalar table[2] = {4, 5}, one = 1;
    static double unchanged[] = {8, 9};
    CHECK(unchanged[two - 1] == 9 && sizeof __func__ == sizeof "Check" && isnan(nan("")));
    CHECK(table[two - 1] == 5 && Second(table) + one == 6);
  }

  CHECK(sizeof(Context) == 24 && offsetof(Context, wider) == 16 && sizeof(Packed) == 9 && sizeof(Tight) == 12);
  CHECK(sizeof(1LL) == 8 && 0x8000000000000000ULL * (unsigned)two == 0 && -1LL / 2LLU == LLONG_MAX);
  CHECK(((int64_t)1 << (31 + two)) == 8589934592 && SIZE_MAX == UINT64_MAX && sizeof(uintptr_t) == 8);
  CHECK((g ? 1 : 2) == 1 && (g - 3 ? 1 : 2) == 2 && !(g - 3) && (g && 0.5) && g * 0.5L == 1.5 && (bool)0.25);

  int exponent;
  double whole, copy[2] = {1, 1};
  CHECK(sqrt(9) == 3 && pow(2, two) == 4 && fmax(g, 4) == 4 && fma(g, 1, 1) == 4 && fdim(g, 1) == 2 && rint(3) == 3);
  CHECK(fabsf(-1.5f) == 1.5f && floorf(2.5f) == 2 && lround(g + 0.5) == 4 && nearbyint(g - 0.5) == 2);
  CHECK(frexp(g, &exponent) == 0.75 && ldexp(1, exponent) == 4 && scalbn(g, 1) == 6);
  CHECK(modf(g + 0.5, &whole) == 0.5 && whole == 3 && abs(-two) == 2 && labs(-8589934592L) == 8589934592);
  CHECK(isnan(NAN * g) && isinf(HUGE_VAL * g) && isfinite(g) && signbit(-g) && isnormal(g) && isless(two, g));
  CHECK(fpclassify(g - 3) == FP_ZERO && 1 + DBL_EPSILON * (g - 2) > 1 && fabs(sin(M_PI / 2 / g) - 0.5) < 1e-15);
  memset(copy, 0, sizeof copy);
  memcpy(copy, &g, sizeof g);
  CHECK(copy[0] == 3 && copy[1] == 0 && memcmp(copy, &g, sizeof g) == 0 && ctx == NULL);

  const CeedScalar(*u)[CEED_Q_VLA] = (const CeedScalar(*)[CEED_Q_VLA])in[0];
  register double sum = 0;
#pragma GCC diagnostic push
#pragma unroll LANES
  for (int i = 0; i < LANES; i++) sum += u[0][0];
#pragma GCC diagnostic pop
  CeedPragmaSIMD for (size_t i = 0; i < 1; i++) assert(Q > 0);
  if (g < 0) printf("%g %lld %" CeedSize_FMT "\n", g, 1LL, (CeedSize)1);
#if YES
  sum++;
#endif
  CHECK(sum == 7);
  return CEED_ERROR_SUCCESS;
}
