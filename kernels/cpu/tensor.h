// Contractions with a matrix whose size is known at compile time, and which is even or odd:
//
//   M[R-1-r][C-1-c] = ±M[r][c]
//
// Such a matrix maps the even and the odd part of a line separately, which halves the multiplications. It is stored
// folded, as its first ⌈R/2⌉ rows, each with ⌈C/2⌉ entries for the even part and then ⌊C/2⌋ for the odd part.

#ifndef LONGEST_LINE
#define LONGEST_LINE MAX_ORDER
#endif

typedef struct {
  int rows, cols;
  bool odd;
  const coefficient *entries;
  int num_held;  // the first entries stay in the registers that a line leaves free
  vec held[REGISTERS];
} Folded;

INLINE void hold_matrix(Folded *m, const Step *s, int rows, int cols, bool odd) {
  const int size = (rows + 1) / 2 * cols, spare = REGISTERS - rows - 3;
  m->rows = rows, m->cols = cols, m->odd = odd, m->entries = s->data, m->num_held = size < spare ? size : spare;
  _Pragma("GCC unroll 32") for (int i = 0; i < m->num_held; i++) m->held[i] = m->entries[i] - (vec){0};
}

// Adds x times one column of the folded matrix to the first `count` sums.
INLINE void accumulate(const Folded *m, int col, bool first, int count, vec x, vec *sums) {
  UNROLL for (int r = 0; r < count; r++) {
    const int i = r * m->cols + col;
    const vec term = i < m->num_held ? m->held[i] * x : m->entries[i] * x;
    sums[r] = first ? term : sums[r] + term;
  }
}

// A cursor walks along a line. A stride that is known only at run time is added step by step, which costs one
// register, where the compiler would otherwise keep every multiple of it.
INLINE vec *advance(vec **cursor, ptrdiff_t stride) {
  vec *at = *cursor;
  *cursor += stride;
  if (!__builtin_constant_p(stride)) __asm__("" : "+r"(*cursor));
  return at;
}

// A small plane is unrolled, and stays in registers from one direction to the next.
INLINE bool is_small(const Folded *m) { return m->rows * m->cols <= 16; }

// Loads bound the larger kernels, and the compiler would repeat one to save a register.
INLINE vec load_entry(const Folded *m, const vec *from) { return is_small(m) ? *from : *(const volatile vec *)from; }

INLINE void put(vec *to, vec value, bool add) { *to = add ? *to + value : value; }

INLINE void contract_line(Folded *m, vec *in, ptrdiff_t in_stride, vec *out, ptrdiff_t out_stride, bool add) {
  __asm__ volatile("" : "+r"(m->entries));  // or the compiler hoists every entry, and so copies them to the stack
  const int rows = m->rows, cols = m->cols;
  // A middle row takes only the even part if the matrix is even, and only the odd part if it is odd.
  const int even_rows = (rows + !m->odd) / 2, odd_rows = (rows + m->odd) / 2;
  vec even[(LONGEST_LINE + 1) / 2], odd[(LONGEST_LINE + 1) / 2];

  vec *in_back = in + (cols - 1) * in_stride, *out_back = out + (rows - 1) * out_stride;
  UNROLL for (int c = 0; c < cols / 2; c++) {
    const vec front = load_entry(m, advance(&in, in_stride)), back = load_entry(m, advance(&in_back, -in_stride));
    accumulate(m, c, c == 0, even_rows, front + back, even);
    accumulate(m, (cols + 1) / 2 + c, c == 0, odd_rows, front - back, odd);
  }
  if (cols % 2) accumulate(m, cols / 2, false, even_rows, load_entry(m, in), even);

  UNROLL for (int r = 0; r < rows / 2; r++) {
    put(advance(&out, out_stride), even[r] + odd[r], add);
    put(advance(&out_back, -out_stride), m->odd ? odd[r] - even[r] : even[r] - odd[r], add);
  }
  if (rows % 2) put(out, m->odd ? odd[rows / 2] : even[rows / 2], add);
}

// Contracts `count` lines of a plane, which start `in_step` and `out_step` apart.
INLINE void contract_lines(Folded *m, int count, vec *in, int in_stride, int in_step, vec *out, int out_stride,
                           int out_step, bool add, Prefetcher *ahead) {
  if (is_small(m)) {
    UNROLL for (int i = 0; i < count; i++) {
      contract_line(m, in + i * in_step, in_stride, out + i * out_step, out_stride, add);
    }
  } else {
    if (burst_interval(m->rows, m->cols, m->odd) == EVERY_HALF) prefetch_burst(ahead);
    _Pragma("GCC unroll 1") for (int i = 0; i < count; i++) {
      if (burst_interval(m->rows, m->cols, m->odd) == EVERY_LINE) prefetch_burst(ahead);
      contract_line(m, in + i * in_step, in_stride, out + i * out_step, out_stride, add);
    }
  }
}

// out = M in, along any direction.
INLINE int sweep(const Step *s, const Frame *f, int rows, int cols, bool odd, bool add) {
  Folded m;
  hold_matrix(&m, s, rows, cols, odd);
  Prefetcher ahead = prefetcher(s, f);
  const ptrdiff_t in_stride = s->in_stride, out_stride = s->out_stride;
  FOR_EACH_TURN(s, f) {
    if (burst_interval(rows, cols, odd) == EVERY_LINE || left % LINES_PER_BURST == 1) prefetch_burst(&ahead);
    contract_line(&m, in, in_stride, out, out_stride, add);
  }
  return 0;
}

// out = (M ⊗ M) in, for each plane.
INLINE int plane(const Step *s, const Frame *f, int rows, int cols) {
  Folded m;
  hold_matrix(&m, s, rows, cols, false);
  Prefetcher ahead = prefetcher(s, f);
  FOR_EACH_TURN(s, f) {
    vec half_done[LONGEST_LINE * LONGEST_LINE];
    if (burst_interval(m.rows, m.cols, m.odd) == EVERY_PLANE) prefetch_burst(&ahead);
    contract_lines(&m, cols, in, 1, cols, half_done, 1, rows, false, &ahead);
    contract_lines(&m, rows, half_done, rows, 1, out, rows, 1, false, &ahead);
  }
  return 0;
}

// out = (I ⊗ D) in and (D ⊗ I) in, for each plane.
INLINE int gradient(const Step *s, const Frame *f, int n) {
  Folded m;
  hold_matrix(&m, s, n, n, true);
  Prefetcher ahead = prefetcher(s, f);
  const ptrdiff_t to_y = s->out_stride;
  FOR_EACH_TURN(s, f) {
    if (burst_interval(m.rows, m.cols, m.odd) == EVERY_PLANE) prefetch_burst(&ahead);
    contract_lines(&m, n, in, 1, n, out, 1, n, false, &ahead);
    contract_lines(&m, n, in, n, 1, out + to_y, n, 1, false, &ahead);
  }
  return 0;
}

// out = (I ⊗ D) in_x + (D ⊗ I) in_y, for each plane.
INLINE int gradient_transpose(const Step *s, const Frame *f, int n, bool add) {
  Folded m;
  hold_matrix(&m, s, n, n, true);
  Prefetcher ahead = prefetcher(s, f);
  const ptrdiff_t to_y = s->in_stride;
  FOR_EACH_TURN(s, f) {
    if (burst_interval(m.rows, m.cols, m.odd) == EVERY_PLANE) prefetch_burst(&ahead);
    contract_lines(&m, n, in, 1, n, out, 1, n, add, &ahead);
    contract_lines(&m, n, in + to_y, n, 1, out, n, 1, true, &ahead);
  }
  return 0;
}
