// A formula as tables, and the QFunction that interprets them. plan.Formula says what the parts mean.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// CEED_ERROR_MAJOR, which is also the library's code for a lack of memory.
enum { FORMULA_OUT_OF_MEMORY = -1 };

typedef int (*QFunction)(void *context, int32_t q, const double *const *in, double *const *out);

typedef struct {
  int32_t field, index;
} Row;

typedef struct {
  Row x, y;
} Term;

// Each sum takes the next terms, and each stage the next sums.
typedef struct {
  Row to;
  int32_t num_terms;
  bool adds;
} Sum;

typedef struct {
  int32_t unit, num_sums;
} Stage;

typedef struct {
  const Stage *stages;
  const Sum *sums;
  const Term *terms;
  int32_t num_stages;
  bool products;

  QFunction linearised;  // or NULL
  // The first row of each argument among the units, or -1 if it is passive, and of each output among the results.
  const int32_t *arguments, *outputs;
  int32_t num_arguments, num_outputs, num_units, num_results;
} Formula;

typedef struct {
  const Formula *formula;
  void *context;  // of the linearised function
} Closure;

// The first argument of the function is a Closure.
__attribute__((visibility("hidden"))) QFunction ceedgo_formula_function(void);
