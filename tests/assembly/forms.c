// Each kind of operator, assembled and held to its dense matrix. These also run on devices, where every plan is a
// kernel to compile, so the rest of the shapes are in shapes.c.
#include "problem.h"

TEST(Hexahedra) {
  ExpectAssembly(ValuesAndGradient(RestrictionOf((Mesh){.nodes = 8}), Lagrange(3, 1, 2, 3, CEED_GAUSS)),
                 MATRIX | DIAGONAL);
}

TEST(VectorsOnTriangles) {
  CeedElemRestriction r = RestrictionOf((Mesh){.nodes = 3, .num_comp = 2});
  CeedOperator op = ValuesAndGradient(r, NoisyBasis(CEED_FE_SPACE_H1, CEED_TOPOLOGY_TRIANGLE, 2, 3, 4));
  MUST(CeedOperatorSetQFunctionAssemblyReuse(op, true));
  ExpectAssembly(op, MATRIX | POINT_BLOCKS);
}

TEST(CurlOrientedAndPeriodic) {
  CeedElemRestriction r = RestrictionOf((Mesh){.nodes = 6, .period = 5, .orientation = CURL_ORIENTED});
  CeedBasis b = NoisyBasis(CEED_FE_SPACE_HCURL, CEED_TOPOLOGY_TET, 1, 6, 4);
  ExpectAssembly(MixOperator((Problem){.in = {INTERP(r, b)}, .out = {DERIVATIVE(r, b, CURL)}, .vec_length = 2}),
                 MATRIX | DIAGONAL);
}

TEST(AtPoints) {
  // The third element has no points, and the others have up to three.
  const CeedInt lists[] = {10, 13, 14, 14, 16, 17, 18, 20, 21, 22, 7, 0, 11, 3, 5, 1, 10, 2, 9, 4, 8, 6};
  CeedElemRestriction points, stored, r = RestrictionOf((Mesh){.nodes = 9, .num_comp = 2, .orientation = FLIPPED});
  CeedBasis b = Lagrange(2, 2, 3, 4, CEED_GAUSS);
  MUST(CeedElemRestrictionCreateAtPoints(ceed, NUM_ELEM, 12, 2, 24, CEED_MEM_HOST, CEED_COPY_VALUES, lists, &points));
  MUST(CeedElemRestrictionCreateAtPoints(ceed, NUM_ELEM, 12, 1, 12, CEED_MEM_HOST, CEED_COPY_VALUES, lists, &stored));
  ExpectAssembly(MixOperator((Problem){.in = {INTERP(r, b), DERIVATIVE(r, b, GRAD)},
                                       .out = {DERIVATIVE(r, b, GRAD)},
                                       .coefficient = {.rstr = Keep(stored), .passive = Noise(12)},
                                       .points = Keep(points),
                                       .coordinates = Noise(24)}),
                 EVERYTHING);
}
