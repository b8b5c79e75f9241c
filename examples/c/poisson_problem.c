#include "poisson_problem.h"

#include <stdlib.h>

#include "poisson_qfunctions.h"

static CeedInt NodesPerSide(Slab slab) { return slab.n * slab.degree + 1; }

static CeedInt *ElementNodes(Slab slab) {
  const CeedInt P = slab.degree + 1, side = NodesPerSide(slab), num_elem = slab.n * slab.n * slab.num_layers;
  CeedInt *nodes = malloc(sizeof *nodes * num_elem * P * P * P), *next = nodes;
  for (CeedInt e = 0; nodes && e < num_elem; e++) {
    const CeedInt corner = slab.degree * (e % slab.n + side * (e / slab.n % slab.n + side * (e / slab.n / slab.n)));
    for (CeedInt i = 0; i < P * P * P; i++) *next++ = corner + i % P + side * (i / P % P + side * (i / P / P));
  }
  return nodes;
}

// Returns the coordinates as [node][3], and fills in the nodal data. The mesh bends inside the cube only.
static CeedVector PlaceNodes(Ceed ceed, Slab slab, Problem *problem) {
  const CeedInt side = NodesPerSide(slab);
  CeedScalar lobatto[slab.degree + 1], *x, *exact, *interior;
  CeedVector coordinates;
  CeedLobattoQuadrature(slab.degree + 1, lobatto, NULL);
  CeedVectorCreate(ceed, 3 * problem->num_nodes, &coordinates);
  CeedVectorCreate(ceed, problem->num_nodes, &problem->exact);
  CeedVectorCreate(ceed, problem->num_nodes, &problem->interior);
  CeedVectorGetArrayWrite(coordinates, CEED_MEM_HOST, &x);
  CeedVectorGetArrayWrite(problem->exact, CEED_MEM_HOST, &exact);
  CeedVectorGetArrayWrite(problem->interior, CEED_MEM_HOST, &interior);
  for (CeedSize node = 0; node < problem->num_nodes; node++) {
    const CeedInt index[3] = {node % side, node / side % side, node / side / side + slab.first_layer * slab.degree};
    CeedScalar *position = &x[3 * node];
    interior[node] = 1;
    for (int d = 0; d < 3; d++) {
      position[d] = (index[d] / slab.degree + (lobatto[index[d] % slab.degree] + 1) / 2) / slab.n;
      if (index[d] == 0 || index[d] == side - 1) interior[node] = 0;
    }
    const CeedScalar bend = Solution(position[0], position[1], position[2]);
    for (int d = 0; d < 3; d++) position[d] += 0.04 * (d + 1) * bend;
    exact[node] = Solution(position[0], position[1], position[2]);
  }
  CeedVectorRestoreArray(coordinates, &x);
  CeedVectorRestoreArray(problem->exact, &exact);
  CeedVectorRestoreArray(problem->interior, &interior);
  return coordinates;
}

// How the coordinates, the solution and the stored geometry reach the quadrature points.
typedef struct {
  CeedElemRestriction x_nodes, u_nodes, stored;
  CeedBasis x_basis, u_basis;
} Spaces;

static CeedOperator NewOperator(Ceed ceed, CeedQFunction *qf) {
  CeedOperator op;
  CeedOperatorCreate(ceed, *qf, CEED_QFUNCTION_NONE, CEED_QFUNCTION_NONE, &op);
  CeedQFunctionDestroy(qf);
  return op;
}

static CeedOperator Stiffness(Ceed ceed, const Spaces *s, CeedVector coordinates) {
  CeedQFunction qf;
  CeedVector geometry;
  CeedElemRestrictionCreateVector(s->stored, &geometry, NULL);
  CeedQFunctionCreateInteriorByName(ceed, "Poisson3DBuild", &qf);
  CeedOperator build = NewOperator(ceed, &qf);
  CeedOperatorSetField(build, "dx", s->x_nodes, s->x_basis, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(build, "weights", CEED_ELEMRESTRICTION_NONE, s->x_basis, CEED_VECTOR_NONE);
  CeedOperatorSetField(build, "qdata", s->stored, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedOperatorApply(build, coordinates, geometry, CEED_REQUEST_IMMEDIATE);
  CeedOperatorDestroy(&build);

  CeedQFunctionCreateInteriorByName(ceed, "Poisson3DApply", &qf);
  CeedOperator stiffness = NewOperator(ceed, &qf);
  CeedOperatorSetField(stiffness, "du", s->u_nodes, s->u_basis, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(stiffness, "qdata", s->stored, CEED_BASIS_NONE, geometry);
  CeedOperatorSetField(stiffness, "dv", s->u_nodes, s->u_basis, CEED_VECTOR_ACTIVE);
  CeedVectorDestroy(&geometry);
  return stiffness;
}

static CeedVector LoadVector(Ceed ceed, const Spaces *s, CeedVector coordinates) {
  CeedQFunction qf;
  CeedQFunctionCreateInterior(ceed, 1, Load, Load_loc, &qf);
  CeedQFunctionAddInput(qf, "x", 3, CEED_EVAL_INTERP);
  CeedQFunctionAddInput(qf, "dx", 9, CEED_EVAL_GRAD);
  CeedQFunctionAddInput(qf, "weights", 1, CEED_EVAL_WEIGHT);
  CeedQFunctionAddOutput(qf, "v", 1, CEED_EVAL_INTERP);
  CeedOperator op = NewOperator(ceed, &qf);
  CeedOperatorSetField(op, "x", s->x_nodes, s->x_basis, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "dx", s->x_nodes, s->x_basis, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "weights", CEED_ELEMRESTRICTION_NONE, s->x_basis, CEED_VECTOR_NONE);
  CeedOperatorSetField(op, "v", s->u_nodes, s->u_basis, CEED_VECTOR_ACTIVE);

  CeedVector load;
  CeedElemRestrictionCreateVector(s->u_nodes, &load, NULL);
  CeedOperatorApply(op, coordinates, load, CEED_REQUEST_IMMEDIATE);
  CeedOperatorDestroy(&op);
  return load;
}

Problem CreateProblem(Ceed ceed, Slab slab) {
  const CeedInt P = slab.degree + 1, Q = P + 1, side = NodesPerSide(slab), num_elem = slab.n * slab.n * slab.num_layers;
  Problem problem = {.num_nodes = (CeedSize)side * side * (slab.num_layers * slab.degree + 1)};
  Spaces s;
  CeedInt *nodes = ElementNodes(slab);
  CeedElemRestrictionCreate(ceed, num_elem, P * P * P, 1, 1, problem.num_nodes, CEED_MEM_HOST, CEED_COPY_VALUES, nodes,
                            &s.u_nodes);
  for (CeedSize i = 0; i < (CeedSize)num_elem * P * P * P; i++) nodes[i] *= 3;
  CeedElemRestrictionCreate(ceed, num_elem, P * P * P, 3, 1, 3 * problem.num_nodes, CEED_MEM_HOST, CEED_OWN_POINTER,
                            nodes, &s.x_nodes);
  CeedElemRestrictionCreateStrided(ceed, num_elem, Q * Q * Q, 6, (CeedSize)num_elem * Q * Q * Q * 6,
                                   CEED_STRIDES_BACKEND, &s.stored);
  CeedBasisCreateTensorH1Lagrange(ceed, 3, 3, P, Q, CEED_GAUSS, &s.x_basis);
  CeedBasisCreateTensorH1Lagrange(ceed, 3, 1, P, Q, CEED_GAUSS, &s.u_basis);

  CeedVector coordinates = PlaceNodes(ceed, slab, &problem);
  problem.stiffness = Stiffness(ceed, &s, coordinates);
  problem.load = LoadVector(ceed, &s, coordinates);

  CeedVectorDestroy(&coordinates);
  CeedElemRestrictionDestroy(&s.x_nodes);
  CeedElemRestrictionDestroy(&s.u_nodes);
  CeedElemRestrictionDestroy(&s.stored);
  CeedBasisDestroy(&s.x_basis);
  CeedBasisDestroy(&s.u_basis);
  return problem;
}

void DestroyProblem(Problem *problem) {
  CeedOperatorDestroy(&problem->stiffness);
  CeedVectorDestroy(&problem->load);
  CeedVectorDestroy(&problem->exact);
  CeedVectorDestroy(&problem->interior);
}
