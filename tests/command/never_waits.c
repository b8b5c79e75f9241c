// Launches a kernel and exits, as a program does that waits for its device by the vendor's own calls.
#include <ceed.h>

int main(void) {
  Ceed ceed;
  CeedVector x;
  return CeedInit("/gpu/cuda", &ceed) || CeedVectorCreate(ceed, 10, &x) || CeedVectorSetValue(x, 1);
}
