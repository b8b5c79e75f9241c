#include "points.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#ifdef __x86_64__
#define EACH_INSTRUCTION_SET __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define EACH_INSTRUCTION_SET
#endif

// One value for each of a few points.
typedef double Lanes __attribute__((vector_size(POINT_LANES * sizeof(double))));

// shapes[node] = Σ T_k(x) series[k][node], with T_k+1 = 2 x T_k - T_k-1 and T_-1 = T_1.
INLINE void sum_series(const PointsCall *c, const double *series, const Lanes *x, Lanes *restrict shapes) {
  Lanes t = (Lanes){0} + 1, previous = *x;
  memset(shapes, 0, c->nodes * sizeof *shapes);
  for (ptrdiff_t k = 0; k < c->terms; k++) {
    for (ptrdiff_t node = 0; node < c->nodes; node++) shapes[node] += t * series[k * c->nodes + node];
    const Lanes next = 2 * *x * t - previous;
    previous = t, t = next;
  }
}

// The shape functions along each direction. One that the element lacks has the single function 1.
typedef struct {
  const Lanes *shapes[3];
  ptrdiff_t count[3];
} Factors;

INLINE void evaluate(const Factors *f, const double *nodal, double *values, ptrdiff_t used) {
  Lanes total = {0};
  for (ptrdiff_t k = 0; k < f->count[2]; k++) {
    for (ptrdiff_t j = 0; j < f->count[1]; j++) {
      Lanes line = {0};
      for (ptrdiff_t i = 0; i < f->count[0]; i++) line += f->shapes[0][i] * *nodal++;
      total += f->shapes[2][k] * f->shapes[1][j] * line;
    }
  }
  for (ptrdiff_t lane = 0; lane < used; lane++) values[lane] = total[lane];
}

INLINE void integrate(const Factors *f, double *nodal, const double *values, ptrdiff_t used) {
  Lanes value = {0};
  for (ptrdiff_t lane = 0; lane < used; lane++) value[lane] = values[lane];
  for (ptrdiff_t k = 0; k < f->count[2]; k++) {
    for (ptrdiff_t j = 0; j < f->count[1]; j++) {
      const Lanes line = value * f->shapes[2][k] * f->shapes[1][j];
      for (ptrdiff_t i = 0; i < f->count[0]; i++) {
        const Lanes s = line * f->shapes[0][i];
        *nodal++ += ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
      }
    }
  }
}

EACH_INSTRUCTION_SET static void apply(const PointsCall *c, const double *interp, const double *grad, Lanes *scratch,
                                       const double *coordinates, double *nodal, double *values) {
  const Lanes one = (Lanes){0} + 1;
  Lanes *const shapes = scratch, *const slopes = scratch + c->dim * c->nodes;
  for (ptrdiff_t first = 0; first < c->points; first += POINT_LANES) {
    const ptrdiff_t used = c->points - first < POINT_LANES ? c->points - first : POINT_LANES;
    for (ptrdiff_t d = 0; d < c->dim; d++) {
      Lanes x = {0};
      for (ptrdiff_t lane = 0; lane < used; lane++) x[lane] = coordinates[d * c->point_stride + first + lane];
      sum_series(c, interp, &x, shapes + d * c->nodes);
      if (grad) sum_series(c, grad, &x, slopes + d * c->nodes);
    }
    for (ptrdiff_t part = 0; part < (grad ? c->dim : 1); part++) {
      Factors f = {{&one, &one, &one}, {1, 1, 1}};
      for (ptrdiff_t d = 0; d < c->dim; d++) {
        f.shapes[d] = (grad && d == part ? slopes : shapes) + d * c->nodes;
        f.count[d] = c->nodes;
      }
      for (ptrdiff_t comp = 0; comp < c->comps; comp++) {
        double *const row = values + (part * c->comps + comp) * c->point_stride + first;
        if (c->transpose) {
          integrate(&f, nodal + comp * c->node_stride, row, used);
        } else {
          evaluate(&f, nodal + comp * c->node_stride, row, used);
        }
      }
    }
  }
}

void ceedgo_apply_at_points(PointsCall call, const double *interp, const double *grad, void *scratch,
                            const double *coordinates, double *nodal, double *values) {
  apply(&call, interp, grad, scratch, coordinates, nodal, values);
}
