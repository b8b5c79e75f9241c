// Says who serves its two interfaces.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <ceed.h>
#include <stdio.h>

int main(void) {
  Ceed ceed;
  cl_platform_id platform;
  char name[256] = "none";
  if (!clGetPlatformIDs(1, &platform, NULL)) clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
  printf("libCEED: %s, OpenCL: %s\n", CeedInit("/cpu/self", &ceed) ? "other" : "ceedgo", name);
}
