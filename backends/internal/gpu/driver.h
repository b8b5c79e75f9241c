// The calls that CUDA's driver API and HIP's runtime have in common, under neutral names.
#ifndef CEEDGO_GPU_DRIVER_H
#define CEEDGO_GPU_DRIVER_H

#include <stddef.h>
#include <stdint.h>

// The prototype tests define these as the vendor's types. Handles are integers here because some are
// small constants, which Go does not tolerate in a pointer.
#ifndef GPU_VENDOR_TYPES
typedef int gpu_status, gpu_attribute, gpu_jit_option, gpu_limit, gpu_capture;
typedef uintptr_t gpu_context, gpu_stream, gpu_event, gpu_module, gpu_function;
typedef void *gpu_address, *gpu_source;
#endif

typedef struct {
  // CUDA binds a thread to a context, and HIP to a device number. A driver has one of the two pairs.
  gpu_status (*get_context)(gpu_context *);
  gpu_status (*set_context)(gpu_context);
  gpu_status (*get_device)(int *);
  gpu_status (*set_device)(int);

  gpu_status (*alloc)(gpu_address *, size_t);
  gpu_status (*alloc_pinned)(void **, size_t, unsigned);
  gpu_status (*alloc_managed)(gpu_address *, size_t, unsigned);
  gpu_status (*free)(gpu_address);
  gpu_status (*free_pinned)(void *);
  gpu_status (*pin)(void *, size_t, unsigned);
  gpu_status (*pinned_address)(gpu_address *, void *, unsigned);
  gpu_status (*unpin)(void *);

  gpu_status (*copy_to_device)(gpu_address, gpu_source, size_t, gpu_stream);
  gpu_status (*copy_to_host)(void *, gpu_address, size_t, gpu_stream);
  gpu_status (*copy_on_device)(gpu_address, gpu_address, size_t, gpu_stream);
  gpu_status (*fill)(gpu_address, unsigned char, size_t, gpu_stream);

  gpu_status (*stream_create)(gpu_stream *, unsigned);
  gpu_status (*stream_await)(gpu_stream, gpu_event, unsigned);
  gpu_status (*stream_query)(gpu_stream);
  gpu_status (*stream_capturing)(gpu_stream, gpu_capture *);
  gpu_status (*stream_synchronize)(gpu_stream);
  gpu_status (*stream_destroy)(gpu_stream);

  gpu_status (*event_create)(gpu_event *, unsigned);
  gpu_status (*event_record)(gpu_event, gpu_stream);
  gpu_status (*event_synchronize)(gpu_event);
  gpu_status (*event_elapsed)(float *, gpu_event, gpu_event);
  gpu_status (*event_destroy)(gpu_event);

  gpu_status (*module_load)(gpu_module *, const void *, unsigned, gpu_jit_option *, void **);
  gpu_status (*module_function)(gpu_function *, gpu_module, const char *);
  gpu_status (*module_global)(gpu_address *, size_t *, gpu_module, const char *);
  gpu_status (*module_unload)(gpu_module);

  gpu_status (*function_get)(int *, gpu_attribute, gpu_function);
  gpu_status (*launch)(gpu_function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, gpu_stream,
                       void **, void **);

  // CUDA alone has these.
  gpu_status (*function_set)(gpu_function, gpu_attribute, int);
  gpu_status (*set_limit)(gpu_limit, size_t);
} gpu_driver;

// The two vendors agree on these values.
enum {
  GPU_OUT_OF_MEMORY = 2,
  GPU_SHUT_DOWN = 4,
  GPU_NOT_FOUND = 500,
  GPU_NOT_READY = 600,
  GPU_HOST_PORTABLE = 1,
  GPU_HOST_MAPPED = 2,
  GPU_ATTACH_GLOBAL = 1,
  GPU_EVENT_UNTIMED = 2,
  GPU_JIT_ERROR_LOG = 5,
  GPU_JIT_ERROR_LOG_SIZE = 6,
  GPU_FUNCTION_MAX_THREADS = 0,
  GPU_FUNCTION_MAX_DYNAMIC_SHARED = 8,
  GPU_LIMIT_STACK = 0,
  GPU_LIMIT_HEAP = 2,
};

#endif
