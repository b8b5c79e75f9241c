// What AMD's device runtimes ask of a plugin through well-known variables: a zeroed state, and a hostcall buffer.
#include <stdint.h>

#include "check.h"

#pragma omp declare target
char *omptarget_nvptx_device_State;
uint64_t omptarget_nvptx_device_State_size = 1001;
int needs_hostcall_buffer = 1;

static int nonzero_bytes(uint64_t from) {
  return from == omptarget_nvptx_device_State_size ? 0 : !!omptarget_nvptx_device_State[from] + nonzero_bytes(from + 1);
}
#pragma omp end declare target

// The plugin finds this only if the program exports it.
uint64_t hostrpc_assign_buffer(uint64_t agent, void *queue, uint32_t device) {
  return agent && queue && device == 0 ? 0xb0f : 0;
}

int main(void) {
  int count = -1;
#pragma omp target map(count)
  count = nonzero_bytes(0);
  CHECK(count == 0);
}
