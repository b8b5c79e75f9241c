// Buffers that OpenCL, libCEED and OpenMP regions all work on, with no copy. See docs/sharing.md.
//
// These calls return OpenCL's error codes, and explain a refusal as OpenCL calls do: to the context's callback, and
// with CEEDGO_LOG=warn. The queues and buffers must be those of the platform "ceedgo".
#ifndef CEEDGO_H
#define CEEDGO_H

#include <CL/cl.h>
#include <ceed.h>

#ifdef __cplusplus
extern "C" {
#endif

// Creates a buffer in the queue's context that the queue's device shares with the device of ceed. Its contents are
// unspecified, and it starts as OpenCL's. The memory lives until it is released, and no CeedVector borrows it.
// If the two devices cannot share, the error is CL_INVALID_OPERATION.
cl_mem CeedgoCreateSharedBuffer(cl_command_queue queue, Ceed ceed, size_t size, cl_int *errcode_ret);

// Gives the arguments for CeedVectorSetArray with CEED_USE_POINTER; the pointer also suits OpenMP's is_device_ptr.
// It is the same for as long as the buffer lives. mem_type may be NULL.
cl_int CeedgoGetSharedPointer(cl_mem buffer, CeedMemType *mem_type, void **pointer);

// Waits for the queue and for every other that has used the buffers, and then lets libCEED and OpenMP use their
// pointers. Until the buffers are taken back, OpenCL commands on them fail with CL_INVALID_OPERATION. So does this
// call, while a command on them in another queue waits for a user event.
cl_int CeedgoHandOver(cl_command_queue queue, cl_uint num_buffers, const cl_mem *buffers);

// Waits for all that libCEED and OpenMP have launched on the device, and then gives the buffers back to OpenCL.
cl_int CeedgoTakeBack(cl_command_queue queue, cl_uint num_buffers, const cl_mem *buffers);

#ifdef __cplusplus
}
#endif

#endif
