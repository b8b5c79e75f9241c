// Says where one region ran. Variants of it test the choice of device and the "requires" directive.
#include <omp.h>

#include "check.h"

#ifdef UNIFIED
#pragma omp requires unified_shared_memory
#endif

int step = 1;
#pragma omp declare target(step)

int main(void) {
  int on_host = 1, *value = malloc(sizeof *value);
  *value = 10;
  step = 2;
#ifdef UNIFIED
#pragma omp target map(from : on_host)
#else
#pragma omp target map(from : on_host) map(value[:1]) map(always, to : step)
#endif
  {
    on_host = omp_is_initial_device();
    *value += step;
  }
  CHECK(*value == 12);
  printf("ran on %s, of %d devices\n", on_host ? "the host" : "a device", omp_get_num_devices());
  free(value);
}
