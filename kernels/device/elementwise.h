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
