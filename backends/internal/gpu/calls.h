// One trampoline per driver call. Each makes the device current, calls, and puts back what the thread
// had: other libraries change it between our calls, and expect to find theirs afterwards. The three
// steps share one call from Go, since a goroutine may change threads between two.
#ifndef CEEDGO_GPU_CALLS_H
#define CEEDGO_GPU_CALLS_H

#include "driver.h"

typedef struct {
  const gpu_driver *driver;
  gpu_context context;
} gpu_device;

static inline gpu_status gpu_get_current(const gpu_driver *driver, gpu_context *context) {
  if (driver->get_context) return driver->get_context(context);
  int number = 0;
  const gpu_status status = driver->get_device(&number);
  *context = number;
  return status;
}

static inline gpu_status gpu_set_current(const gpu_driver *driver, gpu_context context) {
  return driver->set_context ? driver->set_context(context) : driver->set_device((int)context);
}

#define GPU_RETURN(d, call)                                                         \
  gpu_context theirs;                                                               \
  gpu_status status = gpu_get_current(d->driver, &theirs);                          \
  if (status) return status;                                                        \
  if (theirs == d->context) return d->driver->call;                                 \
  if (!(status = gpu_set_current(d->driver, d->context))) status = d->driver->call; \
  gpu_set_current(d->driver, theirs);                                               \
  return status

#define GPU_CALL(name, arguments, ...) \
  static inline gpu_status gpu_##name(const gpu_device *d, __VA_ARGS__) { GPU_RETURN(d, name arguments); }

// clang-format off
GPU_CALL(alloc, (p, size), gpu_address *p, size_t size)
GPU_CALL(alloc_pinned, (p, size, GPU_HOST_PORTABLE | GPU_HOST_MAPPED), void **p, size_t size)
GPU_CALL(alloc_managed, (p, size, GPU_ATTACH_GLOBAL), gpu_address *p, size_t size)
GPU_CALL(free, (p), gpu_address p)
GPU_CALL(free_pinned, (p), void *p)
GPU_CALL(pin, (p, size, GPU_HOST_PORTABLE | GPU_HOST_MAPPED), void *p, size_t size)
GPU_CALL(pinned_address, (address, p, 0), gpu_address *address, void *p)
GPU_CALL(unpin, (p), void *p)
GPU_CALL(copy_to_device, (dst, src, size, s), void *dst, void *src, size_t size, gpu_stream s)
GPU_CALL(copy_to_host, (dst, src, size, s), void *dst, void *src, size_t size, gpu_stream s)
GPU_CALL(copy_on_device, (dst, src, size, s), void *dst, void *src, size_t size, gpu_stream s)
GPU_CALL(fill, (dst, 0, size, s), void *dst, size_t size, gpu_stream s)
GPU_CALL(stream_create, (s, 0), gpu_stream *s)
GPU_CALL(stream_await, (s, e, 0), gpu_stream s, gpu_event e)
GPU_CALL(stream_query, (s), gpu_stream s)
GPU_CALL(stream_capturing, (s, capture), gpu_stream s, gpu_capture *capture)
GPU_CALL(stream_synchronize, (s), gpu_stream s)
GPU_CALL(stream_destroy, (s), gpu_stream s)
GPU_CALL(event_create, (e, GPU_EVENT_UNTIMED), gpu_event *e)
GPU_CALL(event_record, (e, s), gpu_event e, gpu_stream s)
GPU_CALL(event_synchronize, (e), gpu_event e)
GPU_CALL(event_elapsed, (milliseconds, from, to), float *milliseconds, gpu_event from, gpu_event to)
GPU_CALL(event_destroy, (e), gpu_event e)
GPU_CALL(module_function, (f, m, name), gpu_function *f, gpu_module m, const void *name)
GPU_CALL(module_global, (p, size, m, name), gpu_address *p, size_t *size, gpu_module m, const void *name)
GPU_CALL(module_unload, (m), gpu_module m)
GPU_CALL(function_get, (value, attribute, f), int *value, gpu_attribute attribute, gpu_function f)
GPU_CALL(function_set, (f, attribute, value), gpu_function f, gpu_attribute attribute, int value)
GPU_CALL(set_limit, (limit, value), gpu_limit limit, size_t value)
// clang-format on

// Both vendors' value for a stream that is not being captured is 0. If this call fails, so will the next.
static inline int gpu_is_capturing(const gpu_device *d, gpu_stream s) {
  gpu_capture capture = 0;
  return !gpu_stream_capturing(d, s, &capture) && capture;
}

static inline gpu_status gpu_timed_event_create(const gpu_device *d, gpu_event *e) {
  GPU_RETURN(d, event_create(e, 0));
}

static inline gpu_status gpu_module_load(const gpu_device *d, gpu_module *m, const void *image, char *log,
                                         size_t log_size) {
  gpu_jit_option options[] = {GPU_JIT_ERROR_LOG, GPU_JIT_ERROR_LOG_SIZE};
  void *values[] = {log, (void *)log_size};
  GPU_RETURN(d, module_load(m, image, 2, options, values));
}

// These two have the layouts of device.Geometry and device.Arg, so that a launch copies nothing.
typedef struct {
  int64_t grid[3], block[3], shared_bytes;
} gpu_geometry;

typedef struct {
  uint64_t bits;
  uint8_t is_pointer;
} gpu_arg;

static inline gpu_status gpu_launch(const gpu_device *d, gpu_function f, const gpu_geometry *g, gpu_arg *args,
                                    size_t count, gpu_stream s) {
  void *values[count + 1];
  for (size_t i = 0; i < count; i++) values[i] = &args[i].bits;
  values[count] = NULL;
  GPU_RETURN(d, launch(f, g->grid[0], g->grid[1], g->grid[2], g->block[0], g->block[1], g->block[2], g->shared_bytes, s,
                       values, NULL));
}

#endif
