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

static inline TARGET void transpose(const vec in[], vec out[]) {
  const vec a = _mm256_unpacklo_pd(in[0], in[1]), b = _mm256_unpackhi_pd(in[0], in[1]);
  const vec c = _mm256_unpacklo_pd(in[2], in[3]), d = _mm256_unpackhi_pd(in[2], in[3]);
  out[0] = _mm256_permute2f128_pd(a, c, 0x20), out[2] = _mm256_permute2f128_pd(a, c, 0x31);
  out[1] = _mm256_permute2f128_pd(b, d, 0x20), out[3] = _mm256_permute2f128_pd(b, d, 0x31);
}

static inline TARGET void load_fours(double *const at[], vec v[]) {
  transpose((vec[]){_mm256_loadu_pd(at[0]), _mm256_loadu_pd(at[1]), _mm256_loadu_pd(at[2]), _mm256_loadu_pd(at[3])}, v);
}

static inline TARGET void add_fours(double *const at[], const vec v[]) {
  vec fours[LANES];
  transpose(v, fours);
#pragma GCC unroll 4
  for (int l = 0; l < LANES; l++) _mm256_storeu_pd(at[l], _mm256_loadu_pd(at[l]) + fours[l]);
}

#include "set.h"

const KernelSet *cpu_avx2(void) {
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? &set : NULL;
}
#else
const KernelSet *cpu_avx2(void) { return NULL; }
#endif
