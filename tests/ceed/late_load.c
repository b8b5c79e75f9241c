// Opens the library under two of its names, as a Python process might, closes it and opens it again.
#include <ceed.h>
#include <dlfcn.h>
#include <signal.h>

#define CALL(library, function, ...) ((__typeof__(function) *)dlsym(library, #function))(__VA_ARGS__)

static void Ignore(int number) { (void)number; }

int main(int argc, char **argv) {
  signal(SIGSEGV, Ignore);
  for (int round = 0; round < 2; round++) {
    void *first = argc == 3 ? dlopen(argv[1], RTLD_NOW) : NULL, *second = first ? dlopen(argv[2], RTLD_NOW) : NULL;
    Ceed ceed;
    if (!second || CALL(first, CeedInit, "/cpu/self", &ceed) || CALL(second, CeedDestroy, &ceed)) return 1;
    if (dlclose(first) || dlclose(second)) return 2;
  }
  return signal(SIGSEGV, SIG_DFL) == Ignore ? 0 : 3;
}
