#include "formula.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#ifdef __x86_64__
#define EACH_INSTRUCTION_SET __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define EACH_INSTRUCTION_SET
#endif

// So many terms share a pass over the points.
enum { MAX_TERMS = 4 };

INLINE void add_terms(int n, bool products, bool adds, const Term *terms, const double *const *in, ptrdiff_t q,
                      double *restrict to) {
  const double *x[MAX_TERMS], *y[MAX_TERMS];
  for (int t = 0; t < n; t++) {
    x[t] = in[terms[t].x.field] + terms[t].x.index * q;
    y[t] = products ? in[terms[t].y.field] + terms[t].y.index * q : NULL;
  }
  for (ptrdiff_t i = 0; i < q; i++) {
    double total = products ? x[0][i] * y[0][i] : x[0][i];
    for (int t = 1; t < n; t++) total += products ? x[t][i] * y[t][i] : x[t][i];
    to[i] = adds ? to[i] + total : total;
  }
}

// Gives the compiler a constant for each choice.
INLINE void add_some_terms(int n, bool products, bool adds, const Term *terms, const double *const *in, ptrdiff_t q,
                           double *to) {
  _Pragma("GCC unroll 4") for (int count = 1; count <= MAX_TERMS; count++) {
    if (n != count) continue;
    if (products && adds) add_terms(count, true, true, terms, in, q, to);
    if (products && !adds) add_terms(count, true, false, terms, in, q, to);
    if (!products && adds) add_terms(count, false, true, terms, in, q, to);
    if (!products && !adds) add_terms(count, false, false, terms, in, q, to);
  }
}

// Returns the term after the last that it used.
EACH_INSTRUCTION_SET static const Term *run_sums(const Sum *sums, int num_sums, const Term *terms, bool products,
                                                 ptrdiff_t q, const double *const *in, double *const *out) {
  for (const Sum *s = sums; s < sums + num_sums; terms += s++->num_terms) {
    for (int done = 0; done < s->num_terms; done += MAX_TERMS) {
      const int left = s->num_terms - done;
      add_some_terms(left < MAX_TERMS ? left : MAX_TERMS, products, s->adds || done, terms + done, in, q,
                     out[s->to.field] + s->to.index * q);
    }
  }
  return terms;
}

static int linearise(const Closure *c, ptrdiff_t q, const double *const *passive, double *const *out, double *units) {
  const Formula *f = c->formula;
  double *const results = units + f->num_units * q, *outputs[f->num_outputs];
  const double *arguments[f->num_arguments];
  for (int i = 0; i < f->num_arguments; i++) {
    arguments[i] = f->arguments[i] < 0 ? *passive++ : units + f->arguments[i] * q;
  }
  for (int i = 0; i < f->num_outputs; i++) outputs[i] = results + f->outputs[i] * q;

  const Sum *sums = f->sums;
  const Term *terms = f->terms;
  for (const Stage *s = f->stages; s < f->stages + f->num_stages; sums += s++->num_sums) {
    double *const unit = units + s->unit * q;
    for (ptrdiff_t i = 0; i < q; i++) unit[i] = 1;
    if (s > f->stages) memset(results, 0, f->num_results * q * sizeof *results);  // it may leave some unwritten
    const int code = f->linearised(c->context, q, arguments, outputs);
    if (code) return code;
    memset(unit, 0, q * sizeof *unit);
    terms = run_sums(sums, s->num_sums, terms, false, q, (const double *const[]){results}, out);
  }
  return 0;
}

static int evaluate(void *closure, int32_t q, const double *const *in, double *const *out) {
  const Formula *f = ((const Closure *)closure)->formula;
  if (!f->linearised) {
    run_sums(f->sums, f->stages->num_sums, f->terms, f->products, q, in, out);
    return 0;
  }
  // The engine picks q and the threads, and the stack is the host's, so each call brings its own room.
  enum { CACHE_LINE = 64 };
  char *const room = calloc((size_t)(f->num_units + f->num_results) * q * sizeof(double) + CACHE_LINE, 1);
  if (!room) return FORMULA_OUT_OF_MEMORY;
  const int code = linearise(closure, q, in, out, (double *)(room + -(uintptr_t)room % CACHE_LINE));
  free(room);
  return code;
}

QFunction ceedgo_formula_function(void) { return evaluate; }
