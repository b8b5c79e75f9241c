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

// The same kernel for a program that has no image for CUDA. Its first thread does the work.
static char ptx[] =
    ".version 6.0\n.target sm_50\n.address_size 64\n"
    ".visible .entry increment(.param .u64 n, .param .u64 x) {\n"
    "  .reg .u64 left, p, value; .reg .u32 thread; .reg .pred done;\n"
    "  ld.param.u64 left, [n]; ld.param.u64 p, [x];\n"
    "  mov.u32 thread, %tid.x; setp.ne.u32 done, thread, 0; @done ret;\n"
    "next:\n"
    "  setp.eq.u64 done, left, 0; @done ret;\n"
    "  ld.u64 value, [p]; add.u64 value, value, 1; st.u64 [p], value;\n"
    "  add.u64 p, p, 8; sub.u64 left, left, 1; bra next;\n"
    "}\n";
static tgt_entry ptx_entries[] = {{.address = ptx, .name = "increment"}};
static tgt_image ptx_image = {ptx, ptx + sizeof ptx - 1, {ptx_entries, ptx_entries + 1}};

static tgt_image *own_image(void) {
  for (int i = 0; i < library->num_images; i++) {
    if (__tgt_rtl_is_valid_binary(&library->images[i])) return &library->images[i];
  }
  return &ptx_image;
}

static tgt_status launch(int device, void *kernel, long n, long *x, tgt_async *async) {
  uintptr_t args[] = {n, (uintptr_t)(x + 1)};
  ptrdiff_t offsets[] = {0, -(ptrdiff_t)sizeof *x};
  return __tgt_rtl_launch_kernel(device, kernel, args, offsets, &(tgt_kernel_args){.num_args = 2, .num_teams = {1}},
                                 async);
}
