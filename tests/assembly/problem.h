// Small operators with arbitrary entries, and the dense matrices that assembly is held to.
#pragma once

#include "harness.h"

// More than a batch of the widest vectors, and not a multiple of it.
enum { NUM_ELEM = 9 };

typedef enum { PLAIN, FLIPPED, CURL_ORIENTED } Orientation;

// A chain of elements in which neighbours share a node. Its unknowns start at first, in an L-vector of the given
// length, or else one that just holds them.
typedef struct {
  CeedInt nodes, num_comp, first, length;
  bool by_component;
  // With a period, node i of an element has the unknowns of node i % period, if the element is odd.
  CeedInt period;
  Orientation orientation;
} Mesh;

typedef struct {
  CeedElemRestriction rstr;
  CeedBasis basis;
  CeedEvalMode mode;
  CeedVector passive;
} Field;

#define INTERP(rstr, basis) ((Field){rstr, basis, CEED_EVAL_INTERP, NULL})
#define DERIVATIVE(rstr, basis, mode) ((Field){rstr, basis, CEED_EVAL_##mode, NULL})
#define STORED(rstr) ((Field){rstr, NULL, CEED_EVAL_NONE, NULL})

// The lists end with an empty field. The coefficient is stored at the points unless it is given.
typedef struct {
  Field in[4], out[4], coefficient;
  CeedInt vec_length;
  CeedElemRestriction points;
  CeedVector coordinates;
} Problem;

typedef struct {
  CeedSize rows, columns;
  CeedScalar *entries;
} Dense;

// The objects that these return are kept.
CeedVector Noise(CeedSize length);
CeedElemRestriction RestrictionOf(Mesh mesh);
// A basis that is no tensor product, with arbitrary matrices.
CeedBasis NoisyBasis(CeedFESpace space, CeedElemTopology topology, CeedInt num_comp, CeedInt nodes, CeedInt points);
CeedOperator MixOperator(Problem problem);
// Couples the values and the gradient of one space.
CeedOperator ValuesAndGradient(CeedElemRestriction rstr, CeedBasis basis);
CeedOperator SumOf(CeedOperator first, CeedOperator second);

// Applies the operator to each unit vector.
Dense DenseOf(CeedOperator op);
#define ENTRY(dense, row, column) (dense).entries[(row) * (dense).columns + (column)]
void ExpectSame(const char *what, const CeedScalar *values, const CeedScalar *wanted, CeedSize count);
void ExpectVector(const char *what, CeedVector v, const CeedScalar *wanted, CeedSize count);

enum { MATRIX = 1, DIAGONAL = 2, POINT_BLOCKS = 4, EVERYTHING = 7 };
// Holds those forms of an operator to its dense matrix.
void ExpectAssembly(CeedOperator op, int forms);

#define Diagonal(op, v) CeedOperatorLinearAssembleDiagonal(op, v, CEED_REQUEST_IMMEDIATE)
#define PointBlocks(op, v) CeedOperatorLinearAssemblePointBlockDiagonal(op, v, CEED_REQUEST_IMMEDIATE)
