// Several offloading libraries come and go in one process.
#include <dirent.h>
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

static int count_descriptors_and_mappings(void) {
  int count = 0;
  DIR *descriptors = opendir("/proc/self/fd");
  FILE *mappings = fopen("/proc/self/maps", "r");
  while (readdir(descriptors)) count++;
  for (int c; (c = getc(mappings)) != EOF;) count += c == '\n';
  CHECK(!closedir(descriptors) && !fclose(mappings));
  return count;
}

// Each load starts afresh, mostly at the last one's address, and leaves nothing behind.
static void reload(const char *path) {
  enum { ROUNDS = 50 };
  int first = 0;
  for (int round = 0; round <= ROUNDS; round++) {
    void *library = dlopen(path, RTLD_NOW);
    CHECK(next(library, "next_a") == 101);
    for (int i = 0; i < round; i++) CHECK(next(library, "next_a") == 102 + i);
    CHECK(!dlclose(library));
    if (round == 0) first = count_descriptors_and_mappings();
  }
  CHECK(count_descriptors_and_mappings() < first + ROUNDS / 2);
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
  reload(argv[1]);
}
