// The suite's QFunctions. Host engines call them compiled, and device engines compile this text.
#include <math.h>

enum { MIX_MAX_FIELDS = 8 };

typedef struct {
  CeedScalar gain;
  CeedInt num_inputs, num_outputs, vec_length, unused;
  CeedInt input_size[MIX_MAX_FIELDS], output_size[MIX_MAX_FIELDS];
} MixContext;

// Mix makes each output depend on each input, with weights that tell any two positions apart.
CEED_QFUNCTION(Mix)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const MixContext *mix = (const MixContext *)ctx;
  if (Q % mix->vec_length) return 99;
  for (CeedInt i = 0; i < Q; i++) {
    CeedScalar plain = 0, graded = 0;
    for (CeedInt f = 0, k = 1; f < mix->num_inputs; f++) {
      for (CeedInt c = 0; c < mix->input_size[f]; c++, k++) {
        plain += in[f][c * Q + i];
        graded += in[f][c * Q + i] / k;
      }
    }
    for (CeedInt f = 0, k = 1; f < mix->num_outputs; f++) {
      for (CeedInt c = 0; c < mix->output_size[f]; c++, k++) {
        out[f][c * Q + i] = mix->gain * graded + plain / (1 + k) + sqrt(1 + graded * graded) / k;
      }
    }
  }
  return 0;
}

// Positive doubles its input, and refuses a negative one.
CEED_QFUNCTION(Positive)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  (void)ctx;
  for (CeedInt i = 0; i < Q; i++) {
    if (in[0][i] < 0) return 7;
    out[0][i] = 2 * in[0][i];
  }
  return 0;
}

// Remember scales by ctx[0], and stores any input over 100 in ctx[1].
CEED_QFUNCTION(Remember)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  CeedScalar *values = (CeedScalar *)ctx;
  for (CeedInt i = 0; i < Q; i++) {
    if (in[0][i] > 100) values[1] = in[0][i];
    out[0][i] = values[0] * in[0][i];
  }
  return 0;
}

// Careless skips its output where the input is negative, and clears an input over 100.
CEED_QFUNCTION(Careless)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  (void)ctx;
  for (CeedInt i = 0; i < Q; i++) {
    if (!(in[0][i] < 0)) out[0][i] = in[0][i];
    if (in[0][i] > 100) ((CeedScalar *)in[0])[i] = 0;
  }
  return 0;
}

// Count copies its input, and adds one to ctx[0] for each point.
CEED_QFUNCTION(Count)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt i = 0; i < Q; i++) {
    *(CeedScalar *)ctx += 1;
    out[0][i] = in[0][i];
  }
  return 0;
}

// Advect takes a value and its gradient in 3D to the same, and stores only one of the four results.
CEED_QFUNCTION(Advect)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  (void)ctx;
  for (CeedInt i = 0; i < Q; i++) out[1][Q + i] = in[0][i] * in[1][i];
  return 0;
}
