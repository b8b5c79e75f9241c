// A stand-in for the CUDA driver, as libcuda.so.1, for failing each call in turn where there is no card.
//
// It has two devices whose memory is the host's, runs commands at once, and aborts unless a context is current.
// It compiles nothing: a kernel of the fused engine does nothing, and any other is increment(n, x) of
// tests/openmp/direct.h. It holds one graph, in which only copies do anything.
#include <stdint.h>
#include <string.h>

#include "standin.h"

enum { SUCCESS = 0, OUT_OF_MEMORY = 2, DEINITIALIZED = 4, NOT_FOUND = 500, DESTROYED = 709, UNKNOWN = 999 };
enum { NUM_DEVICES = 2, DOES_NOTHING = 0x100 };

static _Thread_local uintptr_t context, below;

// The real driver stops in an exit handler, before the destructors of shared objects run.
static bool stopped;
static void stop(void) { stopped = true; }

#define MAY_FAIL() \
  if (stopped || fails_now(__func__)) return stopped ? DEINITIALIZED : UNKNOWN

// A device's primary context is active from a retain until a reset, and has a new ID after that.
static bool is_active[NUM_DEVICES];
static unsigned num_resets;

#define IN_CONTEXT() \
  MAY_FAIL();        \
  REQUIRE(context);  \
  if (!is_active[context - 1]) return DESTROYED

typedef struct {
  void *dst;
  const void *src;
  size_t size;
} graph_copy;

static void *captured_stream;
static graph_copy graph[8];
static int graph_size;

// What would spoil a capture.
#define OUTSIDE_CAPTURE() \
  IN_CONTEXT();           \
  REQUIRE(!captured_stream)

static int create(void **object, size_t size) {
  if (!(*object = malloc(size))) return OUT_OF_MEMORY;
  live_objects++;
  return SUCCESS;
}

static int destroy(void *object) {
  free(object);
  live_objects--;
  return SUCCESS;
}

static int copy(void *dst, const void *src, size_t size) {
  memcpy(dst, src, size);
  return SUCCESS;
}

static int copy_on_stream(void *dst, const void *src, size_t size, void *stream) {
  if (!stream || stream != captured_stream) return copy(dst, src, size);
  REQUIRE(graph_size < 8);
  graph[graph_size++] = (graph_copy){dst, src, size};
  return SUCCESS;
}

#define ANSWER(place, value) return *(place) = (value), SUCCESS

#pragma GCC diagnostic ignored "-Wunused-parameter"
// clang-format off
int cuGetErrorName(int status, const char **text) { ANSWER(text, "CUDA_ERROR_UNKNOWN"); }
int cuGetErrorString(int status, const char **text) { ANSWER(text, "unknown error"); }
int cuInit(unsigned flags) { MAY_FAIL(); return atexit(stop); }
int cuDriverGetVersion(int *version) { MAY_FAIL(); ANSWER(version, 12000); }
int cuDeviceGetCount(int *count) { MAY_FAIL(); ANSWER(count, NUM_DEVICES); }
int cuDeviceGet(int *device, int index) { MAY_FAIL(); ANSWER(device, index); }
int cuDeviceGetName(char *name, int size, int device) { MAY_FAIL(); strncpy(name, "CUDA stand-in", size); return SUCCESS; }
int cuDeviceTotalMem_v2(size_t *size, int device) { MAY_FAIL(); ANSWER(size, 1ul << 30); }
int cuDevicePrimaryCtxRetain(uintptr_t *primary, int device) { MAY_FAIL(); is_active[device] = true; ANSWER(primary, device + 1); }
int cuDevicePrimaryCtxRelease_v2(int device) { ANSWER(&is_active[device], false); }
int cuDevicePrimaryCtxReset_v2(int device) { num_resets++; ANSWER(&is_active[device], false); }
int cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *active) { MAY_FAIL(); ANSWER(active, is_active[device]); }
int cuCtxGetId(uintptr_t of, unsigned long long *id) { MAY_FAIL(); ANSWER(id, num_resets); }
int cuCtxGetCurrent(uintptr_t *current) { MAY_FAIL(); ANSWER(current, context); }
int cuCtxGetDevice(int *device) { IN_CONTEXT(); ANSWER(device, context - 1); }
int cuCtxPushCurrent_v2(uintptr_t next) { below = context; ANSWER(&context, next); }
int cuCtxPopCurrent_v2(uintptr_t *popped) { *popped = context; ANSWER(&context, below); }
int cuCtxSetLimit(int limit, size_t value) { IN_CONTEXT(); return SUCCESS; }

int cuMemAlloc_v2(void **p, size_t size) { OUTSIDE_CAPTURE(); return create(p, size); }
int cuMemHostAlloc(void **p, size_t size, unsigned flags) { IN_CONTEXT(); return create(p, size); }
int cuMemAllocManaged(void **p, size_t size, unsigned flags) { IN_CONTEXT(); return create(p, size); }
int cuMemFree_v2(void *p) { OUTSIDE_CAPTURE(); return destroy(p); }
int cuMemFreeHost(void *p) { IN_CONTEXT(); return destroy(p); }
int cuMemHostRegister_v2(void *p, size_t size, unsigned flags) { IN_CONTEXT(); live_objects++; return SUCCESS; }
int cuMemHostGetDevicePointer_v2(void **address, void *p, unsigned flags) { IN_CONTEXT(); ANSWER(address, p); }
int cuMemHostUnregister(void *p) { IN_CONTEXT(); return destroy(NULL); }
int cuMemcpyHtoDAsync_v2(void *dst, const void *src, size_t size, void *stream) { OUTSIDE_CAPTURE(); return copy(dst, src, size); }
int cuMemcpyDtoHAsync_v2(void *dst, const void *src, size_t size, void *stream) { OUTSIDE_CAPTURE(); return copy(dst, src, size); }
int cuMemcpyDtoDAsync_v2(void *dst, const void *src, size_t size, void *stream) { IN_CONTEXT(); return copy_on_stream(dst, src, size, stream); }
int cuMemsetD8Async(void *dst, unsigned char value, size_t size, void *stream) { IN_CONTEXT(); memset(dst, value, size); return SUCCESS; }

int cuStreamCreate(void **stream, unsigned flags) { IN_CONTEXT(); return create(stream, 1); }
int cuStreamWaitEvent(void *stream, void *event, unsigned flags) { IN_CONTEXT(); return SUCCESS; }
int cuStreamQuery(void *stream) { IN_CONTEXT(); return SUCCESS; }
int cuStreamSynchronize(void *stream) { OUTSIDE_CAPTURE(); return SUCCESS; }
int cuStreamDestroy_v2(void *stream) { IN_CONTEXT(); return destroy(stream); }
int cuStreamIsCapturing(void *stream, int *status) { IN_CONTEXT(); ANSWER(status, stream == captured_stream); }
int cuStreamBeginCapture_v2(void *stream, int mode) { graph_size = 0; ANSWER(&captured_stream, stream); }
int cuStreamEndCapture(void *stream, void **made) { captured_stream = NULL; ANSWER(made, graph); }
int cuGraphInstantiateWithFlags(void **ready, void *made, unsigned long long flags) { ANSWER(ready, made); }
int cuGraphLaunch(void *ready, void *stream) { for (int i = 0; i < graph_size; i++) copy(graph[i].dst, graph[i].src, graph[i].size); return SUCCESS; }
int cuEventCreate(void **event, unsigned flags) { IN_CONTEXT(); return create(event, 1); }
int cuEventRecord(void *event, void *stream) { IN_CONTEXT(); return SUCCESS; }
int cuEventSynchronize(void *event) { IN_CONTEXT(); return SUCCESS; }
int cuEventElapsedTime(float *milliseconds, void *from, void *to) { OUTSIDE_CAPTURE(); ANSWER(milliseconds, 0); }
int cuEventDestroy_v2(void *event) { IN_CONTEXT(); return destroy(event); }

int cuModuleLoadDataEx(void **module, const char *image, unsigned count, int *options, void **values) { IN_CONTEXT(); return create(module, 1); }
int cuModuleGetFunction(uintptr_t *function, void *module, const char *name) { IN_CONTEXT(); ANSWER(function, context | (strncmp(name, "ceedgo_", 7) ? 0 : DOES_NOTHING)); }
int cuModuleGetGlobal_v2(void **p, size_t *size, void *module, const char *name) { IN_CONTEXT(); return NOT_FOUND; }
int cuModuleUnload(void *module) { IN_CONTEXT(); return destroy(module); }
int cuFuncGetAttribute(int *value, int attribute, uintptr_t function) { IN_CONTEXT(); ANSWER(value, 1024); }
int cuFuncSetAttribute(uintptr_t function, int attribute, int value) { IN_CONTEXT(); return SUCCESS; }
// clang-format on

// Putting the caller's context back has no one to report to, so only taking ours fails.
int cuCtxSetCurrent(uintptr_t next) {
  if (next) MAY_FAIL();
  ANSWER(&context, next);
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
  MAY_FAIL();
  // Threads per block, blocks, shared memory, warp size, multiprocessors, the major compute capability, and the
  // shared memory that a kernel may ask for.
  static const int values[128] = {
      [1] = 1024, [5] = INT32_MAX, [8] = 48 << 10, [10] = 32, [16] = 4, [75] = 9, [97] = 48 << 10};
  ANSWER(value, values[attribute]);
}

int cuLaunchKernel(uintptr_t function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                   unsigned block_y, unsigned block_z, unsigned shared, void *stream, void **args, void **extra) {
  IN_CONTEXT();
  REQUIRE((function & ~DOES_NOTHING) == context);
  if (function & DOES_NOTHING) return SUCCESS;
  for (long i = 0; args[0] && i < *(long *)args[0]; i++) (*(long **)args[1])[i]++;
  return SUCCESS;
}
