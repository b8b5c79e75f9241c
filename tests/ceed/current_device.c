// A Ceed without a device_id is on the device that its thread has selected, as MFEM and PETSc expect on a node with
// several. The driver is the stand-in, in which the context of device N is N + 1.
#include "harness.h"

int cuCtxSetCurrent(uintptr_t context);
int cuDevicePrimaryCtxReset_v2(int device);

static CeedVector VectorOn(const char *name) {
  Ceed other;
  CeedVector v;
  MUST(CeedInit(name, &other));
  MUST(CeedVectorCreate(Keep(other), 0, &v));
  return Keep(v);
}

// Vectors can be added only if they share a device.
static int DeviceOf(const char *name) {
  return CeedVectorAXPY(VectorOn(name), 1, VectorOn("/gpu/cuda:device_id=0")) == CEED_ERROR_SUCCESS ? 0 : 1;
}

TEST(TheDefaultIsTheThreadsDevice) {
  EXPECT(DeviceOf("/gpu/cuda") == 0 && DeviceOf("/gpu/cuda:device_id=1") == 1);
  EXPECT(!cuCtxSetCurrent(2));
  EXPECT(DeviceOf("/gpu/cuda") == 1 && DeviceOf("/gpu/cuda:device_id=-1") == 1);
  EXPECT(DeviceOf("/gpu/cuda:device_id=0") == 0);
}

// CUDA 11's cudaSetDevice leaves such a context current, and so does cudaDeviceReset.
TEST(AContextThatHasNotStartedStillNamesItsDevice) {
  EXPECT(!cuDevicePrimaryCtxReset_v2(0) && !cuDevicePrimaryCtxReset_v2(1) && !cuCtxSetCurrent(2));
  EXPECT(DeviceOf("/gpu/cuda") == 1);
}
