// The contraction for a batch of one element, whose lanes lie within that element. Its positions count values, and its
// matrix is stored as [column][rows, padded to whole vectors].
//
// It is the product c[m][n] = Σ a[m][k] b[k][n], where the values along n are adjacent and fill the lanes. Along x, a
// is the lines and b the matrix. Along y and z the lines lie side by side, so they are b, and a is the matrix.

enum { TILE_ROWS = 8 };

typedef struct {
  ptrdiff_t n, k, a_m, a_k, b_k, c_m;
} Product;

INLINE void multiply_tile(Product p, int rows, int used, const double *a, const double *b, double *c, bool add) {
  vec sums[TILE_ROWS];
  UNROLL for (int m = 0; m < rows; m++) sums[m] = add ? load_first(c + m * p.c_m, used) : (vec){0};
  const double *const end = a + p.k * p.a_k;
  do {
    const vec line = load_first(b, used);
    UNROLL for (int m = 0; m < rows; m++) sums[m] += a[m * p.a_m] * line;
    a += p.a_k, b += p.b_k;
  } while (a != end);
  UNROLL for (int m = 0; m < rows; m++, c += p.c_m) store_first(c, sums[m], used);
}

// Takes so many rows of c from `first` on, at every turn of the outer loop.
INLINE void multiply_rows(const Step *s, double *scratch, ptrdiff_t first, int rows, bool along_x, bool add) {
  const ptrdiff_t height = roundup(s->rows, LANES);
  const Product p = along_x ? (Product){s->rows, s->cols, s->inner.in, 1, height, s->inner.out}
                            : (Product){s->inner.count, s->cols, 1, height, s->in_stride, s->out_stride};
  const double *matrix = s->data, *in = scratch + s->in;
  double *c = scratch + s->out + first * p.c_m;
  for (ptrdiff_t left = s->outer.count; left; left--, in += s->outer.in, c += s->outer.out) {
    const double *a = (along_x ? in : matrix) + first * p.a_m, *b = along_x ? matrix : in;
    for (ptrdiff_t n = 0; n < p.n; n += LANES) multiply_tile(p, rows, MIN(p.n - n, LANES), a, b + n, c + n, add);
  }
}

// Each is a function of its own, since together they would spill their pointers.
#define ROWS_KERNEL(name, rows, along_x, add)                                  \
  KERNEL void name##_##rows(const Step *s, double *scratch, ptrdiff_t first) { \
    multiply_rows(s, scratch, first, rows, along_x, add);                      \
  }
#define DEFINE_ROWS(rows)                    \
  ROWS_KERNEL(across, rows, false, false)    \
  ROWS_KERNEL(across_add, rows, false, true) \
  ROWS_KERNEL(along, rows, true, false) ROWS_KERNEL(along_add, rows, true, true)
#define LIST_ROWS(rows) [rows] = {{across_##rows, across_add_##rows}, {along_##rows, along_add_##rows}},
#define EACH_TILE(X) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8)

EACH_TILE(DEFINE_ROWS)
static void (*const rows_kernels[TILE_ROWS + 1][2][2])(const Step *, double *, ptrdiff_t) = {EACH_TILE(LIST_ROWS)};

INLINE int within(const Step *s, const Frame *f, bool add) {
  const bool along_x = s->in_stride == 1 && s->out_stride == 1;
  const ptrdiff_t rows = along_x ? s->inner.count : s->rows;
  for (ptrdiff_t first = 0; first < rows; first += TILE_ROWS) {
    rows_kernels[MIN(rows - first, TILE_ROWS)][along_x][add](s, f->scratch, first);
  }
  return 0;
}

KERNEL int within_store(const Step *s, const Frame *f) { return within(s, f, false); }
KERNEL int within_add(const Step *s, const Frame *f) { return within(s, f, true); }
