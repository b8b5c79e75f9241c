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

#include "set.h"

const KernelSet *cpu_avx512(void) {
  __builtin_cpu_init();
  const bool supported =
      __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  return supported ? &set : NULL;
}

bool cpu_is_ice_lake(void) {
  __builtin_cpu_init();
  return __builtin_cpu_is("icelake-server");
}
#else
const KernelSet *cpu_avx512(void) { return NULL; }
bool cpu_is_ice_lake(void) { return false; }
#endif
