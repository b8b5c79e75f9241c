// The preamble of the Go files. With the Khronos prototypes in sight, the compiler checks every export against them.
#pragma once

#include "names.h"
// The names come first.
#include "../../internal/device/icd/handoff.h"
#include "../../internal/device/icd/khronos.h"
#include "../../internal/hostthread/hostthread.h"
#include "../boundary/boundary.h"

// cgo has no const, and no function types.
typedef const void const_void;
typedef const void *const_address;
typedef const char const_char;
typedef const char *const_string;
typedef const unsigned char *const_binary;
typedef const size_t const_size;
typedef const cl_properties const_properties;
typedef const intptr_t const_intptr;
typedef const cl_device_id const_device;
typedef const cl_event const_event;
typedef const cl_mem const_mem;
typedef const cl_program const_program;
typedef const cl_image_format const_format;
typedef const cl_image_desc const_desc;

typedef void (*error_callback)(const char *, const void *, size_t, void *);
typedef void (*context_callback)(cl_context, void *);
typedef void (*mem_callback)(cl_mem, void *);
typedef void (*program_callback)(cl_program, void *);
typedef void (*event_callback)(cl_event, cl_int, void *);
typedef void (*svm_callback)(cl_command_queue, cl_uint, void **, void *);
typedef void (*native_kernel)(void *);

// The callbacks of contexts, memory objects and programs differ only in the type of the handle.
static inline void call_with_handle(void *callback, void *handle, void *data) {
  CEEDGO_CALL_HOST(callback, handle, data, 0, 0);
}

static inline void call_event(event_callback callback, cl_event event, cl_int status, void *data) {
  CEEDGO_CALL_HOST(callback, event, status, data, 0);
}

static inline void call_svm(svm_callback callback, cl_command_queue queue, cl_uint count, void **pointers, void *data) {
  CEEDGO_CALL_HOST(callback, queue, count, pointers, data);
}

// In extensions.c.
CEEDGO_HIDDEN const void *own_dispatch(void);
CEEDGO_HIDDEN void *own_extension_function(const char *name);
