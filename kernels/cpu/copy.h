// Copies of `inner.count` vectors within the scratch area, and to and from the stream, where positions count bytes.

typedef float single __attribute__((vector_size(LANES * sizeof(float))));

KERNEL int copy(const Step *s, const Frame *f) {
  memcpy(scratch_at(f, s->out), address_of(s->data, f), s->inner.count * sizeof(vec));
  return 0;
}

KERNEL int pack_double(const Step *s, const Frame *f) {
  memcpy(f->stream + s->out, scratch_at(f, s->in), s->inner.count * sizeof(vec));
  return 0;
}

KERNEL int pack_single(const Step *s, const Frame *f) {
  const vec *in = scratch_at(f, s->in);
  single *out = (single *)(f->stream + s->out);
  for (ptrdiff_t i = 0, n = s->inner.count; i < n; i++) out[i] = __builtin_convertvector(in[i], single);
  return 0;
}

KERNEL int widen(const Step *s, const Frame *f) {
  const single *in = (const single *)(f->stream + s->in);
  vec *out = scratch_at(f, s->out);
  _Pragma("GCC unroll 4") for (ptrdiff_t i = 0, n = s->inner.count; i < n; i++) out[i] = WIDEN(in[i]);
  return 0;
}
