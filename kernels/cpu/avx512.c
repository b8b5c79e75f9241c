// The kernels for AVX-512.
#include "cpu.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx512f,avx512dq,avx512vl,fma")))
#define EACH_PAIR(a, b, i) a[i], b[i], a[2 + i], b[2 + i], a[4 + i], b[4 + i], a[6 + i], b[6 + i]
#define WIDEN _mm512_cvtps_pd
enum { LANES = 8, REGISTERS = 32 };

typedef double pair __attribute__((vector_size(16)));
typedef double vec __attribute__((vector_size(64)));
typedef double coefficient;  // a multiplication broadcasts it from memory for free

static inline TARGET vec join(const pair p[]) {
  const vec low = _mm512_insertf64x2(_mm512_castpd128_pd512(p[0]), p[1], 1);
  return _mm512_insertf64x2(_mm512_insertf64x2(low, p[2], 2), p[3], 3);
}

static inline TARGET void split(vec v, pair p[]) {
  p[0] = _mm512_castpd512_pd128(v), p[1] = _mm512_extractf64x2_pd(v, 1);
  p[2] = _mm512_extractf64x2_pd(v, 2), p[3] = _mm512_extractf64x2_pd(v, 3);
}

static inline TARGET vec load_first(const double *from, int n) { return _mm512_maskz_loadu_pd((1 << n) - 1, from); }
static inline TARGET void store_first(double *to, vec v, int n) { _mm512_mask_storeu_pd(to, (1 << n) - 1, v); }

static inline TARGET vec load_halves(const double *low, const double *high) {
  return _mm512_insertf64x4(_mm512_castpd256_pd512(_mm256_loadu_pd(low)), _mm256_loadu_pd(high), 1);
}

static inline TARGET void add_half(double *to, __m256d half) { _mm256_storeu_pd(to, _mm256_loadu_pd(to) + half); }

static inline TARGET void load_fours(double *const at[], vec v[]) {
  const vec a = load_halves(at[0], at[2]), b = load_halves(at[1], at[3]);
  const vec c = load_halves(at[4], at[6]), d = load_halves(at[5], at[7]);
  const vec ab_even = _mm512_unpacklo_pd(a, b), ab_odd = _mm512_unpackhi_pd(a, b);
  const vec cd_even = _mm512_unpacklo_pd(c, d), cd_odd = _mm512_unpackhi_pd(c, d);
  v[0] = _mm512_shuffle_f64x2(ab_even, cd_even, 0x88), v[2] = _mm512_shuffle_f64x2(ab_even, cd_even, 0xdd);
  v[1] = _mm512_shuffle_f64x2(ab_odd, cd_odd, 0x88), v[3] = _mm512_shuffle_f64x2(ab_odd, cd_odd, 0xdd);
}

static inline TARGET void add_fours(double *const at[], const vec v[]) {
  const __m512i low = {0, 1, 8, 9, 2, 3, 10, 11}, high = {4, 5, 12, 13, 6, 7, 14, 15};
#pragma GCC unroll 2
  for (int l = 0; l < LANES; l += 4) {
    const vec even = _mm512_permutex2var_pd(v[0], l ? high : low, v[2]);
    const vec odd = _mm512_permutex2var_pd(v[1], l ? high : low, v[3]);
    const vec a = _mm512_unpacklo_pd(even, odd), b = _mm512_unpackhi_pd(even, odd);
    add_half(at[l], _mm512_castpd512_pd256(a)), add_half(at[l + 1], _mm512_castpd512_pd256(b));
    add_half(at[l + 2], _mm512_extractf64x4_pd(a, 1)), add_half(at[l + 3], _mm512_extractf64x4_pd(b, 1));
  }
}

#include "set.h"

const KernelSet *cpu_avx512(void) {
  __builtin_cpu_init();
  const bool supported =
      __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  return supported ? &set : NULL;
}
#else
const KernelSet *cpu_avx512(void) { return NULL; }
#endif
