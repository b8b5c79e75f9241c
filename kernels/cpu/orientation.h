// Orientations, applied in place. A step's outer loop runs over batches, and its inner loop over components.

INLINE void find_rows(const Orientation *o, const Frame *f, ptrdiff_t batch, int per_node, const int8_t *rows[]) {
  UNROLL for (int l = 0; l < LANES; l++) {
    rows[l] = o->table + element_at(f->program, first_position(f, batch) + l) * o->num_nodes * per_node;
  }
}

INLINE vec column(const int8_t *const rows[], ptrdiff_t i) {
  int32_t __attribute__((vector_size(LANES * sizeof(int32_t)))) entries = {0};
  UNROLL for (int l = 0; l < LANES; l++) entries[l] = rows[l][i];
  return __builtin_convertvector(entries, vec);
}

KERNEL int flip(const Step *s, const Frame *f) {
  const Orientation *o = s->data;
  const int8_t *rows[LANES];
  FOR_EACH_TURN(s, f) {
    find_rows(o, f, outer.count - rows_left, 1, rows);
    for (ptrdiff_t n = 0; n < o->num_nodes; n++) out[o->slots[n]] *= 1 - 2 * column(rows, n);
  }
  return 0;
}

INLINE int tridiagonal(const Step *s, const Frame *f, bool transpose) {
  const Orientation *o = s->data;
  const ptrdiff_t reach = transpose ? 2 : 1;  // from T[n][n] to the entries that multiply its neighbours
  const int8_t *rows[LANES];
  FOR_EACH_TURN(s, f) {
    find_rows(o, f, outer.count - rows_left, 3, rows);
    vec previous = {0};
    for (ptrdiff_t n = 0, diagonal = 1; n < o->num_nodes; n++, diagonal += 3) {
      const vec current = out[o->slots[n]];
      vec sum = column(rows, diagonal) * current;
      if (n > 0) sum += column(rows, diagonal - reach) * previous;
      if (n + 1 < o->num_nodes) sum += column(rows, diagonal + reach) * out[o->slots[n + 1]];
      out[o->slots[n]] = sum, previous = current;
    }
  }
  return 0;
}

KERNEL int tridiagonal_forward(const Step *s, const Frame *f) { return tridiagonal(s, f, false); }
KERNEL int tridiagonal_transpose(const Step *s, const Frame *f) { return tridiagonal(s, f, true); }
