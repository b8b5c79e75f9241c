// The problem that the Poisson examples solve: -Δu = f in the unit cube with u = 0 on its boundary, on a mesh of
// n × n × n curved hexahedra. No call's result is checked, because libCEED's default error handler ends the program.
#pragma once

#include <ceed.h>

// Some layers of elements along z. Nodes are numbered with x fastest, so a slab shares its first and its last plane
// of nodes with its neighbours.
typedef struct {
  CeedInt degree, n;
  CeedInt first_layer, num_layers;
} Slab;

typedef struct {
  CeedSize num_nodes;
  // The stiffness operator and the load are the slab's own sums, with no boundary condition.
  CeedOperator stiffness;
  CeedVector load;
  // At each node: the exact solution, and 0 on the cube's boundary or 1 inside it.
  CeedVector exact, interior;
} Problem;

Problem CreateProblem(Ceed ceed, Slab slab);
void DestroyProblem(Problem *problem);
