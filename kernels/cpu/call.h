// The call of the client's function. It sees each point of the mesh once and no others, since it may count them or add
// them up, and its outputs start as zeros, since it may leave some unwritten.

INLINE ptrdiff_t row_vectors(const Call *call) { return (ptrdiff_t)call->batches * call->points; }

INLINE void find_fields(const Call *call, const Frame *f, double *fields[]) {
  for (int i = 0; i < call->num_arguments; i++) fields[i] = address_of(&call->arguments[i], f);
}

INLINE void zero_vectors(vec *to, ptrdiff_t count) {
  _Pragma("GCC unroll 4") for (ptrdiff_t i = 0; i < count; i++) * (volatile vec *)(to + i) = (vec){0};  // not memset
}

INLINE int invoke(const Call *call, const Frame *f, ptrdiff_t num_points, double *const fields[]) {
  void *closure[] = {call->data, f->context};
  return call->function(call->data ? closure : f->context, num_points, (const double *const *)fields,
                        fields + call->num_inputs);
}

// Copies a row to its dense form, which lacks the lanes of elements past the end, or back.
INLINE void move_row(const Call *call, ptrdiff_t num_elem, vec *row, double *dense, bool to_dense) {
  for (int batch = 0; batch < call->batches; batch++, num_elem -= LANES) {
    for (int point = 0; point < call->points; point++, row++) {
      if (num_elem > 0 && to_dense) store(dense, *row);
      if (!to_dense) *row = num_elem > 0 ? load(dense) : (vec){0};
      dense += MAX(MIN(num_elem, LANES), 0);
    }
  }
}

// For the last block, if it has only num_elem elements.
KERNEL int call_without_spare_lanes(const Call *call, const Frame *f, ptrdiff_t num_elem, double *const fields[]) {
  const ptrdiff_t num_points = num_elem * call->points, q = roundup(num_points, call->multiple);
  double *dense[call->num_arguments + 1], *end = (double *)scratch_at(f, call->room);
  for (int i = 0; i < call->num_inputs; i++) {
    dense[i] = end;
    for (int row = 0; row < call->sizes[i]; row++, end += q) {
      move_row(call, num_elem, (vec *)fields[i] + row * row_vectors(call), end, true);
      for (ptrdiff_t k = num_points; k < q; k++) end[k] = end[k - 1];
    }
  }
  double *const outputs = end;
  for (int i = call->num_inputs; i < call->num_arguments; end += call->sizes[i++] * q) dense[i] = end;
  memset(outputs, 0, (end - outputs + LANES) * sizeof *end);

  const int error = invoke(call, f, q, dense);
  for (int i = call->num_inputs; i < call->num_arguments; i++) {
    for (int row = 0; row < call->sizes[i]; row++) {
      move_row(call, num_elem, (vec *)fields[i] + row * row_vectors(call), dense[i] + row * q, false);
    }
  }
  return error;
}

INLINE int call_client_on_all_lanes(const Call *call, const Frame *f, double *const fields[]) {
  for (int i = call->num_inputs; i < call->num_arguments; i++) {
    zero_vectors((vec *)fields[i], call->sizes[i] * row_vectors(call));
  }
  return invoke(call, f, row_vectors(call) * LANES, fields);
}

INLINE int call_client(const Call *call, const Frame *f, double *const fields[]) {
  const int64_t num_elem = f->program->num_elem - first_position(f, 0);
  if (num_elem < f->program->block_size) return call_without_spare_lanes(call, f, num_elem, fields);
  return call_client_on_all_lanes(call, f, fields);
}

KERNEL int call(const Step *s, const Frame *f) {
  const Call *call = s->data;
  double *fields[call->num_arguments + 1];
  find_fields(call, f, fields);
  Prefetcher ahead = prefetcher(s, f);
  prefetch_burst(&ahead);
  return call_client(call, f, fields);
}
