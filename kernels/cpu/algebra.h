// Vector algebra. The arrays may be the same, but do not otherwise overlap.

typedef int64_t bits __attribute__((vector_size(sizeof(vec))));

INLINE vec magnitude(vec x) { return (vec)((bits)x & INT64_MAX); }
INLINE vec choose(bits where, vec yes, vec no) { return (vec)((where & (bits)yes) | (~where & (bits)no)); }

INLINE vec load_some(const double *from, ptrdiff_t count) {
  vec v = {0};
  for (int l = 0; l < LANES && l < count; l++) v[l] = from[l];
  return v;
}

INLINE vec pointwise(Operation op, vec x, vec y, double alpha, double beta) {
  const vec zero = {0};
  switch (op) {
    case FILL:
      return alpha - zero;
    case SCALE:
      return alpha * x;
    case AXPBY:
      return alpha * x + beta * y;
    case MULTIPLY:
      return x * y;
    case RECIPROCAL: {
      // The lanes that are left alone divide by one, since the host may trap a division by zero.
      const bits large = magnitude(x) > alpha;
      return choose(large, 1 / choose(large, x, zero + 1), x);
    }
    default:
      return choose(magnitude(x) <= alpha, zero, x);
  }
}

INLINE double map(Operation op, ptrdiff_t n, double *w, const double *x, const double *y, double alpha, double beta) {
  ptrdiff_t i = 0;
  _Pragma("GCC unroll 2") for (; i + LANES <= n; i += LANES) {
    store(w + i, pointwise(op, load(x + i), load(y + i), alpha, beta));
  }
  for (; i < n; i++) w[i] = pointwise(op, x[i] - (vec){0}, y[i] - (vec){0}, alpha, beta)[0];
  return 0;
}

// The bits of magnitudes sort as integers do, with NaN above all, so the larger keeps a NaN.
INLINE vec combine(Operation op, vec a, vec b) { return op == MAX_ABS ? choose((bits)a > (bits)b, a, b) : a + b; }

INLINE vec include(Operation op, vec total, vec x) {
  return combine(op, total, op == SUM_SQUARES ? x * x : magnitude(x));
}

// Four stretches are read side by side, which hides the latency of the sums and of memory.
INLINE double reduce(Operation op, ptrdiff_t n, const double *x) {
  enum { STRETCHES = 4 };
  const ptrdiff_t length = n / (STRETCHES * LANES) * LANES;
  vec totals[STRETCHES] = {{0}}, total = {0}, result = {0};
  for (ptrdiff_t i = 0; i < length; i += LANES) {
    UNROLL for (int k = 0; k < STRETCHES; k++) totals[k] = include(op, totals[k], load(x + k * length + i));
  }
  for (ptrdiff_t i = STRETCHES * length; i < n; i += LANES) total = include(op, total, load_some(x + i, n - i));
  UNROLL for (int k = 0; k < STRETCHES; k++) total = combine(op, total, totals[k]);
  UNROLL for (int l = 0; l < LANES; l++) result = combine(op, result, total[l] - (vec){0});
  return result[0];
}

#define EACH_OPERATION(X) \
  X(FILL) X(SCALE) X(AXPBY) X(MULTIPLY) X(RECIPROCAL) X(FILTER) X(SUM_ABS) X(SUM_SQUARES) X(MAX_ABS)

#define DEFINE_OPERATION(OP)                                                                                        \
  KERNEL double algebra_##OP(ptrdiff_t n, double *w, const double *x, const double *y, double alpha, double beta) { \
    return OP < SUM_ABS ? map(OP, n, w, x, y, alpha, beta) : reduce(OP, n, x);                                      \
  }
EACH_OPERATION(DEFINE_OPERATION)
