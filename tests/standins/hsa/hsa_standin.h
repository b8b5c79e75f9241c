// A stand-in for the HSA runtime, built against the real headers as libhsa-runtime64.so.1.
//
// It has two GPUs. It loads real AMDGPU code objects, holds every packet, argument and copy to the metadata and to
// the runtime's documented rules, and aborts on a breach. For a kernel's results it runs the kernel's twin: the
// function of the same name in the program's x86-64 image. Queues and copies run on threads of their own, so a
// missing dependency is a wrong result.
//
//   HSA_STANDIN_TARGET  the GPUs' target ID
//   HSA_STANDIN_LOG     if set, each dispatch prints a line
//   HSA_STANDIN_TRAP    if set, the first dispatch ends its queue
#pragma once

#include <hsa/hsa_ext_amd.h>
#include <pthread.h>
#include <string.h>

#include "../standin.h"

// Starts each function that can fail.
#define MAY_FAIL() \
  if (fails_now(__func__)) return HSA_STATUS_ERROR_OUT_OF_RESOURCES

enum { HOST = 1, FIRST_GPU, NUM_GPUS = 2, GROUP_SIZE = 64 << 10, QUEUE_MAX_SIZE = 64 };
enum { POOL_FINE = 1, POOL_KERNARG, POOL_COARSE, POOL_GROUP, POOLS_PER_AGENT = 8 };

#pragma GCC visibility push(hidden)

static inline bool is_gpu(hsa_agent_t agent) { return agent.handle - FIRST_GPU < NUM_GPUS; }

// runtime.c
const char *gpu_target(void);

// signal.c. An engine holds the signals of its command, which may then be neither rearmed nor destroyed.
void hold_signal(hsa_signal_t signal, int change);
void await_signal(hsa_signal_t signal);
void complete_signal(hsa_signal_t signal, hsa_signal_value_t value);

// memory.c
void add_range(void *base, size_t size, hsa_agent_t owner, int pool);
void remove_range(void *base);
bool is_kernarg_for(hsa_agent_t agent, const void *p, size_t size);

// metadata.c. A node is a position in a MessagePack document, or NULL.
typedef const unsigned char *node;
node node_field(node map, const char *key);
node node_item(node array, size_t index);
uint64_t node_number(node n);
void node_text(node n, char text[256]);

// loader.c
typedef struct {
  node metadata;
  void *twin;
  bool calls_host;
} loaded_kernel;
loaded_kernel kernel_at(hsa_agent_t agent, uint64_t descriptor);

#pragma GCC visibility pop
