// The wrappers of ceedgo.h.
#include "wrapper.h"
// That has chosen the version of OpenCL.
#include <ceedgo.h>

__typeof__(CeedgoCreateSharedBuffer) goCeedgoCreateSharedBuffer;
__typeof__(CeedgoHandOver) goCeedgoHandOver, goCeedgoTakeBack;
cl_int goCeedgoGetSharedPointer(cl_mem buffer, bool *on_device, void **pointer);

cl_mem CeedgoCreateSharedBuffer(cl_command_queue queue, Ceed ceed, size_t size, cl_int *errcode_ret) {
  ENTER(return fail_with(CL_OUT_OF_RESOURCES, errcode_ret));
  return goCeedgoCreateSharedBuffer(queue, ceed, size, errcode_ret);
}

cl_int CeedgoGetSharedPointer(cl_mem buffer, CeedMemType *mem_type, void **pointer) {
  ENTER(return CL_OUT_OF_RESOURCES);
  bool on_device;
  const cl_int status = goCeedgoGetSharedPointer(buffer, &on_device, pointer);
  if (status == CL_SUCCESS && mem_type) *mem_type = on_device ? CEED_MEM_DEVICE : CEED_MEM_HOST;
  return status;
}

cl_int CeedgoHandOver(cl_command_queue queue, cl_uint num_buffers, const cl_mem *buffers) {
  ENTER(return CL_OUT_OF_RESOURCES);
  return goCeedgoHandOver(queue, num_buffers, buffers);
}

cl_int CeedgoTakeBack(cl_command_queue queue, cl_uint num_buffers, const cl_mem *buffers) {
  ENTER(return CL_OUT_OF_RESOURCES);
  return goCeedgoTakeBack(queue, num_buffers, buffers);
}
