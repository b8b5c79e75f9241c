// The transpose of a restriction without atomics: each entry of the L-vector adds up its nodal values in a fixed order.
//
// Row r is the entry targets[r], and its nodes are sources[starts[r]] up to sources[starts[r + 1]], each numbered
// elem * elem_size + node. The E-vector is [elem][comp][node], with elem_stride between elements.
KERNEL(THREADS, 1)
ceedgo_sum(const long count, const long rows, const GLOBAL long *__restrict targets,
           const GLOBAL unsigned *__restrict starts, const GLOBAL unsigned *__restrict sources, const long weighted,
           const GLOBAL short *__restrict weights, const long elem_size, const long elem_stride,
           const GLOBAL double *__restrict e, GLOBAL double *__restrict l, const long comp_stride) {
  for (long n = BLOCK * THREADS + THREAD; n < count; n += BLOCKS * THREADS) {
    const long row = n % rows, comp = n / rows;
    double sum = 0;
    for (unsigned i = starts[row]; i < starts[row + 1]; i++) {
      const unsigned elem = sources[i] / (unsigned)elem_size, node = sources[i] % (unsigned)elem_size;
      const double value = e[elem * elem_stride + comp * elem_size + node];
      sum += weighted ? weights[i] * value : value;
    }
    l[targets[row] + comp * comp_stride] += sum;
  }
}
