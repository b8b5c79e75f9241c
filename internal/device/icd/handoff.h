// A command that is ready for the driver, which C enqueues once Go has returned.
#pragma once

#include <stdint.h>

#include "khronos.h"

enum { HANDOFF_MAX_WAITS = 8 };

typedef struct {
  cl_command_queue queue;  // NULL if there is nothing to do
  cl_kernel kernel;
  cl_mem buffers[2];
  size_t offsets[2];
  cl_uint num_waits;
  cl_event waits[HANDOFF_MAX_WAITS];
  // Where the driver's event goes, if anywhere, and the queue's count of commands. Both are on Go's heap, which does
  // not move, in objects that the client's handles keep alive.
  uintptr_t event, num_issued;
} handoff;
