// clEnqueueNDRangeKernel. Go decides everything, but mostly leaves the driver's call until it has returned. A driver
// goes so deep that the processor mispredicts every return above it, and Go's twenty would double our cost.
#include "../../backends/opencl/calls.h"
#include "_cgo_export.h"

cl_int go_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                                 const size_t *global, const size_t *local, cl_uint num_waits, const cl_event *waits,
                                 cl_event *event) {
  handoff h;
  cl_event ours = NULL;
  h.queue = NULL, h.num_waits = 0;
  cl_int status =
      goLaunch(&h, queue, kernel, dimensions, offset, global, local, num_waits, waits, event ? &ours : NULL);
  if (!status && h.queue) {
    status = vendor_clEnqueueNDRangeKernel(h.queue, h.kernel, dimensions, offset, global, local, h.num_waits,
                                           h.num_waits ? h.waits : NULL, (cl_event *)h.event);
    if (status) return goLaunchRefused(queue, ours, status);
    __atomic_add_fetch((uint64_t *)h.num_issued, 1, __ATOMIC_SEQ_CST);
  }
  if (!status && event) *event = ours;
  return status;
}
