// Stands in for libomptarget, so that a test can call the plugin itself with this program's real images.
#pragma once

#include <stdbool.h>
#include <string.h>

#include "../../libceedgo/ompapi/plugin.h"
#include "check.h"

#define OK(call) CHECK((call) == TGT_SUCCESS)

static tgt_library *library;
void __tgt_register_lib(tgt_library *registered) { library = registered; }
void __tgt_unregister_lib(tgt_library *registered) { (void)registered; }
void __tgt_register_requires(int64_t flags) { (void)flags; }

// The images' one kernel, which is launched with (n, x).
void increment(long n, long *x) {
#pragma omp target firstprivate(n) is_device_ptr(x)
  for (long i = 0; i < n; i++) x[i]++;
}

static tgt_image *own_image(void) {
  for (int i = 0; i < library->num_images; i++) {
    if (__tgt_rtl_is_valid_binary(&library->images[i])) return &library->images[i];
  }
  return NULL;
}

static tgt_status launch(int device, void *kernel, long n, long *x, tgt_async *async) {
  uintptr_t args[] = {n, (uintptr_t)(x + 1)};
  ptrdiff_t offsets[] = {0, -(ptrdiff_t)sizeof *x};
  return __tgt_rtl_launch_kernel(device, kernel, args, offsets, &(tgt_kernel_args){.num_args = 2, .num_teams = {1}},
                                 async);
}
