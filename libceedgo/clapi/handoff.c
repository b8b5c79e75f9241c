// The frequent enqueues. Go decides everything, but mostly leaves the driver's call until it has returned. A driver
// goes so deep that the processor mispredicts every return above it, and Go's twenty would double our cost.
#include "../../internal/device/icd/calls.h"
#include "_cgo_export.h"

// The body of an export whose last parameters are num_waits, waits and event. The first list is Go's arguments before
// those, and the second the driver's, which may use the handoff h.
#define UNPACK(...) , ##__VA_ARGS__
#define ENQUEUE(name, ours, drivers)                                                                              \
  handoff h;                                                                                                      \
  cl_event made = NULL;                                                                                           \
  h.queue = NULL, h.num_waits = 0;                                                                                \
  cl_int status = go##name(&h, queue UNPACK ours, num_waits, waits, event ? &made : NULL);                        \
  if (!status && h.queue) {                                                                                       \
    status = vendor_cl##name(h.queue UNPACK drivers, h.num_waits, h.num_waits ? h.waits : NULL, (void *)h.event); \
    if (status) return goHandoffRefused("cl" #name, queue, made, status);                                         \
    __atomic_add_fetch((uint64_t *)h.num_issued, 1, __ATOMIC_SEQ_CST);                                            \
  }                                                                                                               \
  if (!status && event) *event = made;                                                                            \
  return status

cl_int go_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                                 const size_t *global, const size_t *local, cl_uint num_waits, const cl_event *waits,
                                 cl_event *event) {
  ENQUEUE(EnqueueNDRangeKernel, (kernel, dimensions, offset, global, local),
          (h.kernel, dimensions, offset, global, local));
}

cl_int go_clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                              void *host, cl_uint num_waits, const cl_event *waits, cl_event *event) {
  ENQUEUE(EnqueueReadBuffer, (buffer, blocking, offset, size, host),
          (h.buffers[0], CL_FALSE, h.offsets[0], size, host));
}

cl_int go_clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                               const void *host, cl_uint num_waits, const cl_event *waits, cl_event *event) {
  ENQUEUE(EnqueueWriteBuffer, (buffer, blocking, offset, size, host),
          (h.buffers[0], CL_FALSE, h.offsets[0], size, host));
}

cl_int go_clEnqueueCopyBuffer(cl_command_queue queue, cl_mem src, cl_mem dst, size_t src_offset, size_t dst_offset,
                              size_t size, cl_uint num_waits, const cl_event *waits, cl_event *event) {
  ENQUEUE(EnqueueCopyBuffer, (src, dst, src_offset, dst_offset, size),
          (h.buffers[0], h.buffers[1], h.offsets[0], h.offsets[1], size));
}

cl_int go_clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                              size_t offset, size_t size, cl_uint num_waits, const cl_event *waits, cl_event *event) {
  ENQUEUE(EnqueueFillBuffer, (buffer, pattern, pattern_size, offset, size),
          (h.buffers[0], pattern, pattern_size, h.offsets[0], size));
}

cl_int go_clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint num_waits, const cl_event *waits,
                                      cl_event *event) {
  ENQUEUE(EnqueueMarkerWithWaitList, (), ());
}

cl_int go_clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint num_waits, const cl_event *waits,
                                       cl_event *event) {
  ENQUEUE(EnqueueBarrierWithWaitList, (), ());
}
