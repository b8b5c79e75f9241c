// Each block's share of a norm. The order of the additions is fixed, so the result repeats bit for bit.
enum { NORM_1, NORM_2, NORM_MAX };

// Unlike fmax, this keeps a NaN.
FUNCTION double combine(const long kind, const double a, const double b) {
  return kind != NORM_MAX ? a + b : a > b || a != a ? a : b;
}

KERNEL(THREADS, 1)
ceedgo_norm(const long count, const long kind, const GLOBAL double *__restrict x, GLOBAL double *__restrict shares) {
  SHARED_ARRAY double totals[THREADS];
  double total = 0;
  _Pragma("unroll 4") for (long i = BLOCK * THREADS + THREAD; i < count; i += BLOCKS * THREADS) {
    total = combine(kind, total, kind == NORM_2 ? x[i] * x[i] : fabs(x[i]));
  }
  totals[THREAD] = total;
  BARRIER;
  if (THREAD < 16) {
    for (int i = THREAD + 16; i < THREADS; i += 16) total = combine(kind, total, totals[i]);
    totals[THREAD] = total;
  }
  BARRIER;
  if (THREAD == 0) {
    for (int i = 1; i < 16; i++) total = combine(kind, total, totals[i]);
    shares[BLOCK] = total;
  }
}
