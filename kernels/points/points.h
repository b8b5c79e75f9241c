// points.go says what these mean.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { POINT_LANES = 8 };

typedef struct {
  ptrdiff_t dim, comps, nodes, terms;
  ptrdiff_t points, node_stride, point_stride;
  bool transpose;
} PointsCall;

__attribute__((visibility("hidden"))) void ceedgo_apply_at_points(PointsCall call, const double *interp,
                                                                  const double *grad, void *scratch,
                                                                  const double *coordinates, double *nodal,
                                                                  double *values);
