// Resident memory stays flat over a million commands: with events and without, held, and with callbacks.
#include "harness.h"

enum { BATCH = 1000, BATCHES = 1000, WARM_UP = 400, SLACK_KB = 4096 };

static long resident_kb(void) {
  long pages;
  FILE *statm = fopen("/proc/self/statm", "r");
  EXPECT(1, fscanf(statm, "%*d %ld", &pages));
  fclose(statm);
  return pages * (getpagesize() / 1024);
}

static atomic_int callbacks;

static void count(cl_event event, cl_int status, void *data) {
  (void)event, (void)data;
  callbacks += status == CL_COMPLETE;
}

static void run_batch(session s, cl_kernel kernel, cl_mem counter) {
  cl_command_queue queue = s.queues[0];
  cl_event gate = CREATE(clCreateUserEvent, s.context), done;
  for (int i = 0; i < BATCH; i += 2) {
    const bool held = i >= BATCH - 20;
    OK(clEnqueueTask(queue, kernel, held, held ? &gate : NULL, NULL));
    OK(clEnqueueCopyBuffer(queue, counter, counter, 0, 4, 4, 0, NULL, &done));
    if (i % 100 == 90) OK(clSetEventCallback(done, CL_COMPLETE, count, NULL));
    OK(clReleaseEvent(done));
  }
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clReleaseEvent(gate));
  OK(clFinish(queue));
}

int main(void) {
  const session s = open_session(0, 1);
  cl_kernel kernel = build_kernel(s.context, "count", "kernel void count(global int *n) { ++*n; }");
  cl_mem counter = CREATE(clCreateBuffer, s.context, CL_MEM_COPY_HOST_PTR, 8, (cl_int[2]){0});
  OK(clSetKernelArg(kernel, 0, sizeof counter, &counter));
  long warm = 0;
  for (int batch = 0; batch < BATCHES; batch++) {
    if (batch == WARM_UP) warm = resident_kb();
    run_batch(s, kernel, counter);
  }
  const long end = resident_kb();
  printf("resident: %ld KB after %d commands, %ld KB after %d\n", warm, WARM_UP * BATCH, end, BATCHES * BATCH);
  ASSERT(end - warm < SLACK_KB);
  EXPECT(BATCHES * BATCH / 2, read_int(s.queues[0], counter, 1));
  AWAIT(callbacks == BATCHES * BATCH / 100);
  OK(clReleaseMemObject(counter) | clReleaseKernel(kernel));
  close_session(s);
}
