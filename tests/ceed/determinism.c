#include "harness.h"
#include "qfunctions.h"

TEST(HeavySharingRepeatsBitForBit) {
  enum { ELEMS = 200000, NODES = 97 };
  CeedInt *nodes = malloc(2 * ELEMS * sizeof *nodes);
  CeedScalar values[NODES], first[NODES];
  CeedElemRestriction r;
  bool claimed;
  MUST(CeedIsDeterministic(ceed, &claimed));
  EXPECT(claimed);
  for (int i = 0; i < 2 * ELEMS; i++) nodes[i] = rand() % NODES;
  for (int i = 0; i < NODES; i++) values[i] = exp(9 * sin(i));
  MUST(CeedElemRestrictionCreate(ceed, ELEMS, 2, 1, 1, NODES, CEED_MEM_HOST, CEED_OWN_POINTER, nodes, &r));
  CeedOperator op = GainOperator(Keep(r), GainFunction(Gain, Gain_loc, 0.1));
  CeedVector x = VectorOf(values, NODES), y = Empty(NODES);
  for (int run = 0; run < 10; run++) {
    MUST(Apply(op, x, y));
    for (int i = 0; i < NODES; i++) {
      if (run == 0) first[i] = At(y, i);
      EXPECT(At(y, i) == first[i]);
    }
  }
}
