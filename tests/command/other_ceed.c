// The little of another libCEED that existing.c links against.
#include <ceed.h>

int CeedInit(const char *resource, Ceed *ceed) {
  (void)resource, (void)ceed;
  return CEED_ERROR_UNSUPPORTED;
}
