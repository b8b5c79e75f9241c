// What the generated wrappers need. They act as a loader does: a vendor's handle goes to that vendor's table.
#pragma once

#include "../../internal/device/icd/calls.h"
#include "../boundary/boundary.h"

extern CEEDGO_HIDDEN const cl_icd_dispatch ceedgo_cl_dispatch;

cl_int goRefuseGraphics(const char *function, void *handle);

static inline bool is_vendors(const void *handle) { return handle && !ceedgo_is_slot(handle); }

static inline void restore_fp_traps(const unsigned *host) { ceedgo_restore_fp_traps(*host); }
#define MASK_FP_TRAPS \
  const unsigned fp_traps __attribute__((cleanup(restore_fp_traps), unused)) = ceedgo_mask_fp_traps()

// The table's slots for Direct3D. No context is made from a Direct3D device.
static inline cl_int no_direct3d(void) { return CL_INVALID_CONTEXT; }

static inline cl_mem no_direct3d_buffer(cl_context context, cl_mem_flags flags, void *resource, cl_int *errcode_ret) {
  return fail_with(CL_INVALID_CONTEXT, errcode_ret);
}

static inline cl_mem no_direct3d_texture(cl_context context, cl_mem_flags flags, void *resource, cl_uint subresource,
                                         cl_int *errcode_ret) {
  return fail_with(CL_INVALID_CONTEXT, errcode_ret);
}

static inline cl_mem no_direct3d_surface(cl_context context, cl_mem_flags flags, cl_uint adapter, void *surface,
                                         cl_uint plane, cl_int *errcode_ret) {
  return fail_with(CL_INVALID_CONTEXT, errcode_ret);
}
