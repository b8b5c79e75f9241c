// Copies of `inner.count` vectors between the scratch area and an Argument, and the clearing of an output.

typedef float single __attribute__((vector_size(LANES * sizeof(float))));

KERNEL int copy(const Step *s, const Frame *f) {
  memcpy(scratch_at(f, s->out), address_of(s->data, f), s->inner.count * sizeof(vec));
  return 0;
}

KERNEL int widen(const Step *s, const Frame *f) {
  const single *in = (const single *)address_of(s->data, f);
  vec *out = scratch_at(f, s->out);
  Prefetcher ahead = prefetcher(s, f);
  prefetch_burst(&ahead);
  _Pragma("GCC unroll 8") for (ptrdiff_t i = 0, n = s->inner.count; i < n; i++) out[i] = WIDEN(in[i]);
  return 0;
}

KERNEL int pack_double(const Step *s, const Frame *f) {
  memcpy(address_of(s->data, f), scratch_at(f, s->in), s->inner.count * sizeof(vec));
  return 0;
}

KERNEL int pack_single(const Step *s, const Frame *f) {
  const vec *in = scratch_at(f, s->in);
  single *out = (single *)address_of(s->data, f);
  for (ptrdiff_t i = 0, n = s->inner.count; i < n; i++) out[i] = __builtin_convertvector(in[i], single);
  return 0;
}

// Zeroes the lines that this block is the first to add to, which saves the output a trip through memory.
KERNEL int clear(const Step *s, const Frame *f) {
  enum { LINE = CACHE_LINE / sizeof(double) };
  const Footprint *footprint = s->data;
  const Vector vector = f->vectors[footprint->vector];
  if (!vector.overwrite) return 0;
  const int32_t *lines = footprint->lines + footprint->starts[f->block];
  for (ptrdiff_t i = 0, n = footprint->num_fresh[f->block]; i < n; i++) {
    double *line = vector.data + (ptrdiff_t)lines[i] * LINE;
    UNROLL for (int k = 0; k < LINE; k += LANES) store(line + k, (vec){0});
  }
  return 0;
}
