// One contraction of an operator that runs in stages, for any sizes:
//
//   out[elem][outer][row][inner] = Σ matrix[column][row] in[elem][outer][column][inner], added to out if `adds`
//
// Elements may be further apart than their size, so that in and out can be one part of a Q-vector.
KERNEL(THREADS, 1)
ceedgo_contract(const long count, const long outers, const long rows, const long columns, const long inners,
                const GLOBAL double *__restrict matrix, const GLOBAL double *__restrict in, const long in_stride,
                GLOBAL double *__restrict out, const long out_stride, const long adds) {
  const long size = outers * rows * inners;
  for (long n = BLOCK * THREADS + THREAD; n < count; n += BLOCKS * THREADS) {
    const long elem = n / size, at = n % size, inner = at % inners, row = at / inners % rows,
               outer = at / inners / rows;
    const GLOBAL double *line = in + elem * in_stride + outer * columns * inners + inner;
    double sum = adds ? out[elem * out_stride + at] : 0;
    for (long column = 0; column < columns; column++) sum += matrix[column * rows + row] * line[column * inners];
    out[elem * out_stride + at] = sum;
  }
}
