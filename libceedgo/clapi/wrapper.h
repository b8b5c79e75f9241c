// What the generated wrappers need. They act as a loader does: a vendor's handle goes to that vendor's table.
#pragma once

#include <stdio.h>

#include "../../internal/device/icd/calls.h"
#include "../boundary/boundary.h"
#include "../guest/guest.h"

extern CEEDGO_HIDDEN const cl_icd_dispatch ceedgo_cl_dispatch;

cl_int goRefuseGraphics(const char *function, void *handle);

static inline bool is_vendors(const void *handle) { return handle && !ceedgo_is_slot(handle); }

// Opens a call into Go, or else runs `fail`. A status cannot say why, so that is printed.
#define ENTER(fail)                                \
  CEEDGO_ENTER(call);                              \
  if (call.refusal) {                              \
    fprintf(stderr, "ceedgo: %s\n", call.refusal); \
    fail;                                          \
  }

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
