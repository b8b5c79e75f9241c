#include "harness.h"

TEST(Algebra) {
  CeedVector x = VECTOR(1, -2, 0, 4), y = Filled(4, 1), w = Empty(3);
  MUST(CeedVectorAXPY(y, 2, x));
  EXPECT_VALUES(y, 3, -3, 1, 9);
  MUST(CeedVectorAXPBY(y, 1, -1, x));
  EXPECT_VALUES(y, -2, 1, -1, -5);
  MUST(CeedVectorScale(y, 2));
  MUST(CeedVectorPointwiseMult(w, x, y));
  EXPECT_VALUES(w, -4, -4, 0);
  MUST(CeedVectorPointwiseMult(y, y, y));
  MUST(CeedVectorFilter(y, 4));
  EXPECT_VALUES(y, 16, 0, 0, 100);
  MUST(CeedVectorReciprocal(x));
  EXPECT_VALUES(x, 1, -0.5, 0, 0.25);
}

TEST(Norms) {
  const CeedScalar wanted[] = {[CEED_NORM_1] = 7, [CEED_NORM_2] = 5, [CEED_NORM_MAX] = 4};
  for (CeedNormType type = CEED_NORM_1; type <= CEED_NORM_MAX; type++) {
    CeedScalar norm;
    MUST(CeedVectorNorm(VECTOR(3, 0, -4), type, &norm));
    EXPECT_NEAR(norm, wanted[type]);
    MUST(CeedVectorNorm(Empty(0), type, &norm));
    EXPECT(norm == 0);
    MUST(CeedVectorNorm(VECTOR(1, NAN, 2), type, &norm));
    EXPECT(isnan(norm));
  }
}

TEST(Strided) {
  CeedVector x = Empty(5), y = Filled(6, 9);
  MUST(CeedVectorSetValueStrided(x, 1, -1, 2, 7));
  EXPECT_VALUES(x, 0, 7, 0, 7, 0);
  MUST(CeedVectorCopyStrided(x, 0, 4, 3, y));
  EXPECT_VALUES(y, 0, 9, 9, 7, 9, 9);
  REFUSED(CeedVectorCopyStrided(x, 0, 6, 1, y), ACCESS, "length 5");
  REFUSED(CeedVectorSetValueStrided(x, 0, 5, 0, 1), ACCESS, "step 0");
}

// A rank that has no nodes still sets each component.
TEST(AStridedFillMayStartPastItsStop) {
  CeedVector x = VECTOR(1, 2);
  MUST(CeedVectorSetValueStrided(Empty(0), 2, -1, 3, 7));
  MUST(CeedVectorSetValueStrided(x, 1, 0, 1, 7));
  EXPECT_VALUES(x, 1, 2);
}

TEST(ANullArrayLetsGoOfTheOldOne) {
  CeedScalar mine[] = {1, 2};
  CeedVector v = Empty(2);
  MUST(CeedVectorSetArray(v, CEED_MEM_HOST, CEED_USE_POINTER, mine));
  MUST(CeedVectorSetArray(v, CEED_MEM_HOST, CEED_USE_POINTER, NULL));
  REFUSED(CeedVectorScale(v, 2), BACKEND, "has no values");
  MUST(CeedVectorSetValue(v, 3));
  EXPECT(At(v, 0) == 3 && mine[0] == 1);
}

TEST(Ownership) {
  CeedScalar mine[] = {1, 2}, other[] = {5, 6}, *taken, *heap = calloc(2, sizeof *heap);
  CeedVector v = Empty(2);
  bool is;
  REFUSED(CeedVectorScale(v, 2), BACKEND, "has no values");

  MUST(CeedVectorSetArray(v, CEED_MEM_HOST, CEED_USE_POINTER, mine));
  MUST(CeedVectorScale(v, 3));
  MUST(CeedVectorSyncArray(v, CEED_MEM_HOST));
  EXPECT(mine[1] == 6);
  MUST(CeedVectorSetArray(v, CEED_MEM_HOST, CEED_COPY_VALUES, other));
  MUST(CeedVectorHasBorrowedArrayOfType(v, CEED_MEM_HOST, &is));
  MUST(CeedVectorTakeArray(v, CEED_MEM_HOST, &taken));
  EXPECT(is && taken == mine && mine[0] == 5);
  MUST(CeedVectorHasValidArray(v, &is));
  EXPECT(!is);

  MUST(CeedVectorSetArray(v, CEED_MEM_HOST, CEED_OWN_POINTER, heap));
  REFUSED(CeedVectorTakeArray(v, CEED_MEM_HOST, &taken), BACKEND, "no borrowed host array");
  // Handing the vector its own array must not free it.
  MUST(CeedVectorSetArray(v, CEED_MEM_HOST, CEED_USE_POINTER, heap));
  EXPECT_VALUES(v, 0, 0);
}

TEST(Locks) {
  CeedVector v = Filled(2, 1), same = NULL;
  const CeedScalar *first, *second;
  CeedScalar *writable;
  uint64_t before, after;
  MUST(CeedVectorGetArrayRead(v, CEED_MEM_HOST, &first));
  MUST(CeedVectorGetArrayRead(v, CEED_MEM_HOST, &second));
  MUST(CeedVectorRestoreArrayRead(v, &second));
  REFUSED(CeedVectorSetValue(v, 0), ACCESS, "a process has read access");
  MUST(CeedVectorRestoreArrayRead(v, &first));
  EXPECT(!first);
  REFUSED(CeedVectorRestoreArrayRead(v, &first), ACCESS, "access was not granted");

  MUST(CeedVectorGetState(v, &before));
  MUST(CeedVectorGetArray(v, CEED_MEM_HOST, &writable));
  writable[1] = 4;
  REFUSED(CeedVectorGetArrayRead(v, CEED_MEM_HOST, &first), ACCESS, "already in use");
  same = v;
  REFUSED(CeedVectorDestroy(&same), ACCESS, "the writable access lock is in use");
  EXPECT(same == v);
  MUST(CeedVectorRestoreArray(v, &writable));
  MUST(CeedVectorGetState(v, &after));
  EXPECT(after > before);
  MUST(CeedVectorScale(v, 2));
  EXPECT_VALUES(v, 2, 8);
}

TEST(DeviceArrays) {
  CeedVector owner = VECTOR(1, 2), borrower = Empty(2);
  CeedScalar *device;
  if (!OnDevice()) {
    REFUSED(CeedVectorGetArray(owner, CEED_MEM_DEVICE, &device), BACKEND, "Can only provide HOST memory");
    return;
  }
  MUST(CeedVectorGetArray(owner, CEED_MEM_DEVICE, &device));
  MUST(CeedVectorSetArray(borrower, CEED_MEM_DEVICE, CEED_USE_POINTER, device));
  MUST(CeedVectorScale(borrower, 10));
  MUST(CeedVectorTakeArray(borrower, CEED_MEM_DEVICE, NULL));
  MUST(CeedVectorSetArray(borrower, CEED_MEM_DEVICE, CEED_COPY_VALUES, device));
  MUST(CeedVectorRestoreArray(owner, &device));
  MUST(CeedVectorScale(borrower, 2));
  EXPECT_VALUES(owner, 10, 20);
  EXPECT_VALUES(borrower, 20, 40);
}

TEST(CopyBetweenResources) {
  Ceed other;
  CeedVector away, back = Empty(2);
  MUST(CeedInit("/cpu/self/ref", &other));
  MUST(CeedVectorCreate(Keep(other), 2, &away));
  MUST(CeedVectorCopy(Filled(2, 3), Keep(away)));
  MUST(CeedVectorCopy(away, back));
  EXPECT_VALUES(back, 3, 3);
}

TEST(EmptyVector) {
  CeedVector v = Empty(0);
  CeedScalar *array;
  MUST(CeedVectorSetArray(v, CEED_MEM_HOST, CEED_USE_POINTER, NULL));
  MUST(CeedVectorAXPY(v, 1, Empty(0)));
  MUST(CeedVectorGetArray(v, CEED_MEM_HOST, &array));
  MUST(CeedVectorRestoreArray(v, &array));
  MUST(CeedVectorTakeArray(v, CEED_MEM_HOST, &array));
  EXPECT(!array);
}

TEST(WorkVectors) {
  CeedVector a, b, first, foreign = Empty(1);
  CeedScalar megabytes;
  MUST(CeedGetWorkVector(ceed, 100, &a));
  MUST(CeedGetWorkVector(ceed, 25, &b));
  first = a;
  MUST(CeedRestoreWorkVector(ceed, &a));
  MUST(CeedGetWorkVector(ceed, 50, &a));
  EXPECT(a == first && b != first);
  MUST(CeedGetWorkVectorMemoryUsage(ceed, &megabytes));
  EXPECT_NEAR(megabytes, 1e-3);
  REFUSED(CeedRestoreWorkVector(ceed, &foreign), MAJOR, "CeedGetWorkVector");
  MUST(CeedRestoreWorkVector(ceed, &a));
  MUST(CeedRestoreWorkVector(ceed, &b));
  MUST(CeedClearWorkVectors(ceed, 26));
  MUST(CeedGetWorkVectorMemoryUsage(ceed, &megabytes));
  EXPECT_NEAR(megabytes, 8e-4);
}
