// A QFunction called Check gives the line of its first CHECK that fails, or 0. Its input is 3, which no compiler folds.
#include <ceed.h>

#define CHECK(...) \
  if (!(__VA_ARGS__) && !out[0][0]) out[0][0] = __LINE__
#define CHECKS CEED_QFUNCTION(Check)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out)
#define START out[0][0] = 0
#define THREE in[0][0]
