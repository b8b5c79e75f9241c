// The kernels for AVX2 with FMA.
#include "cpu.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx2,fma")))
#define EACH_PAIR(a, b, i) a[i], b[i], a[2 + i], b[2 + i]
#define WIDEN _mm256_cvtps_pd
enum { LANES = 4, REGISTERS = 16 };

typedef double pair __attribute__((vector_size(16)));
typedef double vec __attribute__((vector_size(32)));
typedef vec coefficient;  // stored broadcast, so that a multiplication can take it from memory

static inline TARGET vec join(const pair p[]) { return _mm256_insertf128_pd(_mm256_castpd128_pd256(p[0]), p[1], 1); }
static inline TARGET void split(vec v, pair p[]) {
  p[0] = _mm256_castpd256_pd128(v), p[1] = _mm256_extractf128_pd(v, 1);
}

static inline TARGET __m256i first_lanes(int n) { return (__m256i){0, 1, 2, 3} < n; }

static inline TARGET vec load_first(const double *from, int n) {
  return n == LANES ? _mm256_loadu_pd(from) : _mm256_maskload_pd(from, first_lanes(n));
}

// A masked store is slow on AMD's processors.
static inline TARGET void store_first(double *to, vec v, int n) {
  if (n == LANES) _mm256_storeu_pd(to, v);
  if (n == 2 || n == 3) _mm_storeu_pd(to, _mm256_castpd256_pd128(v));
  if (n == 1) to[0] = v[0];
  if (n == 3) to[2] = v[2];
}

#include "set.h"

const KernelSet *cpu_avx2(void) {
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? &set : NULL;
}
#else
const KernelSet *cpu_avx2(void) { return NULL; }
#endif
