// Several offloading libraries come and go in one process.
#include <dlfcn.h>

#include "check.h"

static int next(void *library, const char *name) {
  CHECK(library);
  return ((int (*)(void))dlsym(library, name))();
}

static int own_region(int x) {
#pragma omp target map(x)
  x++;
  return x;
}

int main(int argc, char **argv) {
  CHECK(argc == 4 && own_region(1) == 2);
  void *a = dlopen(argv[1], RTLD_NOW);
  CHECK(next(a, "next_a") == 101);
  void *b = dlopen(argv[2], RTLD_NOW);
  CHECK(next(b, "next_b") == 201 && next(a, "next_a") == 102);

  // This shuts the plugin down, as far as libomptarget is concerned, and unmaps an image that it offers again.
  CHECK(!dlclose(a) && !dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD));
  CHECK(next(b, "next_b") == 202 && own_region(2) == 3);
  CHECK(next(dlopen(argv[3], RTLD_NOW), "next_c") == 301 && next(b, "next_b") == 203);
}
