// Applies a built-in QFunction, and prints the file that did it. This is both C and C++.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <ceed.h>
#include <dlfcn.h>
#include <stdio.h>

int main(void) {
  Ceed ceed;
  CeedQFunction mass;
  CeedVector inputs[2], output;
  CeedScalar norm;
  CeedInit("/cpu/self", &ceed);
  CeedQFunctionCreateInteriorByName(ceed, "MassApply", &mass);
  for (int i = 0; i < 2; i++) {
    CeedVectorCreate(ceed, 4, &inputs[i]);
    CeedVectorSetValue(inputs[i], 2 + i);
  }
  CeedVectorCreate(ceed, 4, &output);
  CeedQFunctionApply(mass, 4, inputs, &output);
  CeedVectorNorm(output, CEED_NORM_1, &norm);

  Dl_info library;
  if (norm != 24 || !dladdr(dlsym(RTLD_DEFAULT, "CeedInit"), &library)) return 1;
  puts(library.dli_fname);
  return 0;
}
