#include "harness.h"

#define COPIED CEED_MEM_HOST, CEED_COPY_VALUES

// Three elements of two nodes, on four nodes.
static const CeedInt offsets[] = {0, 1, 1, 2, 3, 2};

static CeedVector Gathered(CeedElemRestriction r, CeedVector l) {
  CeedVector e;
  MUST(CeedElemRestrictionCreateVector(r, NULL, &e));
  MUST(CeedElemRestrictionApply(r, CEED_NOTRANSPOSE, l, Keep(e), CEED_REQUEST_IMMEDIATE));
  return e;
}

// Holds the transpose to the forward map: (E x, y) = (x, Eᵀ y).
static void CheckTranspose(CeedElemRestriction r, CeedVector x, CeedVector y) {
  CeedSize length;
  MUST(CeedVectorGetLength(x, &length));
  CeedVector scattered = Filled(length, 1);
  MUST(CeedElemRestrictionApply(r, CEED_TRANSPOSE, y, scattered, CEED_REQUEST_IMMEDIATE));
  EXPECT_NEAR(Dot(x, scattered) - Sum(x), Dot(Gathered(r, x), y));
}

TEST(Offsets) {
  CeedElemRestriction r;
  CeedInt layout[3];
  MUST(CeedElemRestrictionCreate(ceed, 3, 2, 2, 4, 8, COPIED, offsets, &r));
  MUST(CeedElemRestrictionGetELayout(Keep(r), layout));
  CeedVector x = VECTOR(0, 1, 2, 3, 4, 5, 6, 7), e = Gathered(r, x), counts = Empty(8);
  for (int i = 0; i < 12; i++) {
    const int node = i % 2, comp = i / 2 % 2, elem = i / 4;
    EXPECT(At(e, node * layout[0] + comp * layout[1] + elem * layout[2]) == offsets[2 * elem + node] + 4 * comp);
  }
  CheckTranspose(r, x, VECTOR(3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8));
  MUST(CeedElemRestrictionGetMultiplicity(r, counts));
  EXPECT_VALUES(counts, 1, 2, 2, 1, 1, 2, 2, 1);
}

TEST(Strides) {
  CeedElemRestriction r;
  CeedVector x = VECTOR(0, 1, 2, 3, 4, 5), one = Empty(2);
  MUST(CeedElemRestrictionCreateStrided(ceed, 3, 2, 1, 6, (CeedInt[]){3, 1, 1}, &r));
  EXPECT_VALUES(Gathered(Keep(r), x), 0, 3, 1, 4, 2, 5);
  CheckTranspose(r, x, VECTOR(3, 1, 4, 1, 5, 9));
  MUST(CeedElemRestrictionApplyBlock(r, 2, CEED_NOTRANSPOSE, x, one, CEED_REQUEST_IMMEDIATE));
  EXPECT_VALUES(one, 2, 5);

  CeedInt layout[3];
  MUST(CeedElemRestrictionCreateStrided(ceed, 3, 2, 1, 6, CEED_STRIDES_BACKEND, &r));
  MUST(CeedElemRestrictionGetLLayout(Keep(r), layout));
  CeedVector e = Gathered(r, x);
  for (int i = 0; i < 6; i++) EXPECT(At(e, i) == i % 2 * layout[0] + i / 2 * layout[2]);
}

TEST(Orientations) {
  CeedElemRestriction r, copy;
  CeedVector x = VECTOR(1, 2, 3, 4), y = VECTOR(3, 1, 4, 1, 5, 9);
  MUST(CeedElemRestrictionCreateOriented(ceed, 3, 2, 1, 1, 4, COPIED, offsets, (bool[]){0, 1, 0, 0, 1, 1}, &r));
  EXPECT_VALUES(Gathered(Keep(r), x), 1, -2, 2, 3, -4, -3);
  CheckTranspose(r, x, y);
  MUST(CeedElemRestrictionCreateUnsignedCopy(r, &copy));
  EXPECT_VALUES(Gathered(Keep(copy), x), 1, 2, 2, 3, 4, 3);

  const CeedInt8 matrices[] = {0, 1, 0, 0, 1, 0, 0, 0, -1, 1, 0, 0, 0, 1, 2, -1, -1, 0};
  MUST(CeedElemRestrictionCreateCurlOriented(ceed, 3, 2, 1, 1, 4, COPIED, offsets, matrices, &r));
  EXPECT_VALUES(Gathered(Keep(r), x), 1, 2, -3, 2, 10, -7);
  CheckTranspose(r, x, y);
  MUST(CeedElemRestrictionCreateUnsignedCopy(r, &copy));
  EXPECT_VALUES(Gathered(Keep(copy), x), 1, 2, 3, 2, 10, 7);
  MUST(CeedElemRestrictionCreateUnorientedCopy(r, &copy));
  EXPECT_VALUES(Gathered(Keep(copy), x), 1, 2, 2, 3, 4, 3);
}

TEST(Blocks) {
  CeedElemRestriction r;
  CeedVector x = VECTOR(1, 2, 3, 4), block = Empty(4), sum = Filled(4, 0);
  MUST(CeedElemRestrictionCreateBlockedOriented(ceed, 3, 2, 2, 1, 1, 4, COPIED, offsets, (bool[]){0, 0, 0, 0, 1, 0},
                                                &r));
  EXPECT_VALUES(Gathered(Keep(r), x), 1, 2, 2, 3, -4, -4, 3, 3);
  // The padding is not scattered.
  MUST(CeedElemRestrictionApply(r, CEED_TRANSPOSE, Filled(8, 1), sum, CEED_REQUEST_IMMEDIATE));
  EXPECT_VALUES(sum, 1, 2, 2, -1);
  MUST(CeedElemRestrictionApplyBlock(r, 1, CEED_NOTRANSPOSE, x, block, CEED_REQUEST_IMMEDIATE));
  EXPECT_VALUES(block, -4, -4, 3, 3);
  MUST(CeedElemRestrictionApplyBlock(r, 1, CEED_TRANSPOSE, block, sum, CEED_REQUEST_IMMEDIATE));
  EXPECT_VALUES(sum, 1, 2, 5, 3);
  REFUSED(CeedElemRestrictionApplyBlock(r, 2, CEED_NOTRANSPOSE, x, block, NULL), DIMENSION, "no block 2");
}

TEST(OffsetsAreLentOnEachSide) {
  CeedElemRestriction r, second, same;
  const CeedInt *lent;
  const CeedMemType type = OnDevice() ? CEED_MEM_DEVICE : CEED_MEM_HOST;
  MUST(CeedElemRestrictionCreate(ceed, 3, 2, 1, 1, 4, COPIED, offsets, &r));
  MUST(CeedElemRestrictionGetOffsets(same = Keep(r), type, &lent));
  REFUSED(CeedElemRestrictionDestroy(&same), ACCESS, "read access to the offset data");
  MUST(CeedElemRestrictionCreate(ceed, 3, 2, 1, 1, 4, type, CEED_COPY_VALUES, lent, &second));
  MUST(CeedElemRestrictionRestoreOffsets(r, &lent));
  EXPECT_VALUES(Gathered(Keep(second), VECTOR(1, 2, 3, 4)), 1, 2, 2, 3, 4, 3);
}

TEST(ALongerOutputKeepsItsTail) {
  CeedVector e = Filled(3, 9);
  MUST(CeedElemRestrictionApply(Chain(1), CEED_NOTRANSPOSE, VECTOR(1, 2), e, CEED_REQUEST_IMMEDIATE));
  EXPECT_VALUES(e, 1, 2, 9);
}

TEST(AnyEVectorHasTheBackendsStrides) {
  CeedElemRestriction nodes, stored;
  MUST(CeedElemRestrictionCreate(ceed, 3, 2, 2, 4, 8, COPIED, offsets, &nodes));
  MUST(CeedElemRestrictionCreateStrided(ceed, 3, 2, 2, 12, CEED_STRIDES_BACKEND, &stored));
  CeedVector e = Gathered(Keep(nodes), VECTOR(1, 2, 3, 4, 5, 6, 7, 8)), again = Gathered(Keep(stored), e);
  for (int i = 0; i < 12; i++) EXPECT(At(again, i) == At(e, i));
}

TEST(BlockedTablesAreInterleavedAndPadded) {
  const CeedInt8 matrices[] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, *curl;
  const CeedInt *lent;
  CeedElemRestriction r;
  MUST(CeedElemRestrictionCreateBlocked(ceed, 3, 2, 2, 1, 1, 4, COPIED, (CeedInt[]){0, 1, 3, 2, 2, 3}, &r));
  MUST(CeedElemRestrictionGetOffsets(Keep(r), CEED_MEM_HOST, &lent));
  EXPECT(!memcmp(lent, (CeedInt[]){0, 3, 1, 2, 2, 2, 3, 3}, 8 * sizeof *lent));
  MUST(CeedElemRestrictionRestoreOffsets(r, &lent));
  MUST(CeedElemRestrictionCreateBlockedCurlOriented(ceed, 3, 1, 2, 1, 1, 4, COPIED, offsets, matrices, &r));
  MUST(CeedElemRestrictionGetCurlOrientations(Keep(r), CEED_MEM_HOST, &curl));
  EXPECT(!memcmp(curl, (CeedInt8[]){1, 4, 2, 5, 3, 6, 7, 7, 8, 8, 9, 9}, 12));
  MUST(CeedElemRestrictionRestoreCurlOrientations(r, &curl));
}
