// The contraction for a batch of one element, whose lanes lie within that element. Its positions count values, and its
// matrix is stored as [column][rows, padded to whole vectors].

enum { TILE_ROWS = 8 };

// c[m][n] = Σ a[m][k] b[k][n]. The values along n are adjacent, and fill the lanes.
typedef struct {
  ptrdiff_t m, n, k;
  ptrdiff_t a_m, a_k, b_k, c_m;
} Product;

INLINE void multiply_tile(Product p, int rows, int used, const double *a, const double *b, double *c, bool add) {
  vec sums[TILE_ROWS];
  UNROLL for (int m = 0; m < rows; m++) sums[m] = add ? load_first(c + m * p.c_m, used) : (vec){0};
  for (ptrdiff_t k = 0; k < p.k; k++, a += p.a_k, b += p.b_k) {
    const vec line = load_first(b, used);
    UNROLL for (int m = 0; m < rows; m++) sums[m] += a[m * p.a_m] * line;
  }
  UNROLL for (int m = 0; m < rows; m++) store_first(c + m * p.c_m, sums[m], used);
}

INLINE void multiply_rows(Product p, int rows, const double *a, const double *b, double *c, bool add) {
  ptrdiff_t n = 0;
  for (; n + LANES <= p.n; n += LANES) multiply_tile(p, rows, LANES, a, b + n, c + n, add);
  if (n < p.n) multiply_tile(p, rows, p.n - n, a, b + n, c + n, add);
}

INLINE void multiply(Product p, const double *a, const double *b, double *c, bool add) {
  ptrdiff_t m = 0;
  for (; m + TILE_ROWS <= p.m; m += TILE_ROWS) multiply_rows(p, TILE_ROWS, a + m * p.a_m, b, c + m * p.c_m, add);
  UNROLL for (int rest = 1; rest < TILE_ROWS; rest++) {
    if (p.m - m == rest) multiply_rows(p, rest, a + m * p.a_m, b, c + m * p.c_m, add);
  }
}

// Along x the lanes take a line's results. Along y and z they take the inner loop's lines, which lie side by side.
KERNEL int within(const Step *s, const Frame *f, bool add) {
  const double *matrix = s->data, *in = (double *)f->scratch + s->in;
  double *out = (double *)f->scratch + s->out;
  const ptrdiff_t height = roundup(s->rows, LANES);
  for (ptrdiff_t turn = 0; turn < s->outer.count; turn++, in += s->outer.in, out += s->outer.out) {
    if (s->in_stride == 1 && s->out_stride == 1) {
      multiply((Product){s->inner.count, s->rows, s->cols, s->inner.in, 1, height, s->inner.out}, in, matrix, out, add);
    } else {
      multiply((Product){s->rows, s->inner.count, s->cols, 1, height, s->in_stride, s->out_stride}, matrix, in, out,
               add);
    }
  }
  return 0;
}

KERNEL int within_store(const Step *s, const Frame *f) { return within(s, f, false); }
KERNEL int within_add(const Step *s, const Frame *f) { return within(s, f, true); }
