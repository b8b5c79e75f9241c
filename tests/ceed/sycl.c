// /gpu/sycl runs in an OpenCL context of its own, so a SYCL program has to keep its arrays on the host.
#include "harness.h"

TEST(OnlyHostMemoryPasses) {
  CeedMemType preferred;
  CeedScalar foreign[3], *array;
  MUST(CeedGetPreferredMemType(ceed, &preferred));
  EXPECT(preferred == CEED_MEM_HOST);
  MUST(CeedSetStream(ceed, foreign));  // as PETSc's programs pass their sycl::queue

  CeedVector u = VECTOR(1, 2, 3), v = Empty(3);
  REFUSED(CeedVectorSetArray(u, CEED_MEM_DEVICE, CEED_USE_POINTER, foreign), BACKEND, "a context of its own");
  REFUSED(CeedVectorGetArray(u, CEED_MEM_DEVICE, &array), BACKEND, "Can only provide HOST memory");
  MUST(Apply(ChainGain(2, 3), u, v));
  EXPECT_VALUES(v, 3, 12, 9);
}
