#include <ceed/types.h>

#ifndef CEED_RUNNING_JIT_PASS
#pragma GCC diagnostic ignored "-Wunused-function"
#endif

typedef struct {
  CeedScalar gain;
  // The sizes of the fields that Mix couples, with zeros after the last.
  CeedInt in[4], out[4];
} MixContext;

// Has no symmetry, so that a transposed or misplaced entry shows.
CEED_QFUNCTION_HELPER CeedScalar MixEntry(CeedScalar coefficient, CeedInt from, CeedInt to) {
  return coefficient / (1 + from + 2 * to) + (from * from + 3 * to) % 7;
}

// Multiplies the inputs after the first by a full matrix that depends on the first.
CEED_QFUNCTION(Mix)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const MixContext *c = (const MixContext *)ctx;
  for (CeedInt i = 0; i < Q; i++) {
    if (in[0][i] < -100) return 9;
    for (CeedInt g = 0, to = 0; c->out[g]; g++) {
      for (CeedInt row = 0; row < c->out[g]; row++, to++) {
        CeedScalar sum = 0;
        for (CeedInt f = 0, from = 0; c->in[f]; f++) {
          for (CeedInt k = 0; k < c->in[f]; k++) sum += MixEntry(in[0][i], from++, to) * in[1 + f][k * Q + i];
        }
        out[g][row * Q + i] = c->gain * sum;
      }
    }
  }
  return 0;
}
