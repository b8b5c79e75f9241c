#include <pthread.h>

#include "harness.h"
#include "qfunctions.h"

TEST(AnUnwrittenOutputIsAnError) {
  CeedOperator op = GainOperator(Chain(4), GainFunction(ForgetfulGain, ForgetfulGain_loc, 3));
  MUST(Apply(op, Filled(5, 7), Empty(5)));
  REFUSED(Apply(op, Filled(5, -1), Empty(5)), BACKEND, "left its output \"v\" unwritten");
}

TEST(AStoreIntoAReadOnlyContextIsAnError) {
  CeedQFunction qf = GainFunction(Stamp, Stamp_loc, 0);
  MUST(CeedQFunctionSetContextWritable(qf, false));
  REFUSED(Apply(GainOperator(Chain(1), qf), Filled(2, 1), Empty(2)), BACKEND, "Context data changed");
}

TEST(AStoreThroughReadAccessIsAnError) {
  CeedVector v = Filled(2, 1);
  const CeedScalar *array;
  MUST(CeedVectorGetArrayRead(v, CEED_MEM_HOST, &array));
  *(CeedScalar *)array = 2;
  REFUSED(CeedVectorRestoreArrayRead(v, &array), BACKEND, "changed while accessed in read-only mode");
}

static void *ReadOften(void *v) {
  for (int i = 0; i < 50000; i++) EXPECT(At(v, 0) == 1);
  return NULL;
}

TEST(ReadersOnOtherThreadsAreNotAStore) {
  CeedVector v = Filled(2, 1);
  pthread_t other;
  EXPECT(!pthread_create(&other, NULL, ReadOften, v));
  ReadOften(v);
  pthread_join(other, NULL);
}

TEST(WriteAccessStartsAsNaN) {
  CeedVector v = Filled(2, 1);
  CeedScalar *array;
  MUST(CeedVectorGetArrayWrite(v, CEED_MEM_HOST, &array));
  EXPECT(isnan(array[0]) && isnan(array[1]));
  MUST(CeedVectorRestoreArray(v, &array));
}
