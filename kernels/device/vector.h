// Vector algebra. The operations share a kernel, so that a program compiles one and not eight.
enum { FILL, COPY, SCALE, AXPBY, MULTIPLY, RECIPROCAL, FILTER, NARROW };

KERNEL(THREADS, 1)
ceedgo_elementwise(const long count, const long operation, const long step, GLOBAL double *w, const GLOBAL double *x,
                   const GLOBAL double *y, const double alpha, const double beta) {
  for (long n = BLOCK * THREADS + THREAD; n < count; n += BLOCKS * THREADS) {
    const long i = n * step;
    switch (operation) {
      case FILL:
        w[i] = alpha;
        break;
      case COPY:
        w[i] = x[i];
        break;
      case SCALE:
        w[i] *= alpha;
        break;
      case AXPBY:
        w[i] = alpha * x[i] + beta * w[i];
        break;
      case MULTIPLY:
        w[i] = x[i] * y[i];
        break;
      case RECIPROCAL:
        if (fabs(w[i]) > alpha) w[i] = 1 / w[i];
        break;
      case FILTER:
        if (fabs(w[i]) <= alpha) w[i] = 0;
        break;
      case NARROW:
        ((GLOBAL float *)w)[i] = (float)x[i];
        break;
    }
  }
}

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
