// Commands that wait for a user event: none fails unreported, and any number of them takes a few threads.
#include "harness.h"

static session s;
static cl_mem buffer;
static cl_kernel refused;

// PoCL refuses this launch, which has no local size, but only when it is given it.
static void launch_refused(cl_command_queue queue, cl_event *done) {
  cl_event gate = CREATE(clCreateUserEvent, s.context);
  OK(clEnqueueNDRangeKernel(queue, refused, 1, NULL, XYZ(12, 1, 1), NULL, 1, &gate, done));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clReleaseEvent(gate));
}

static cl_int finish(cl_command_queue queue) { return clFinish(queue); }

static cl_int read_back(cl_command_queue queue) {
  return clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(int), &(int){0}, NO_EVENTS);
}

static cl_int map(cl_command_queue queue) {
  cl_int status;
  void *p = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, sizeof(int), NO_EVENTS, &status);
  if (p) OK(clEnqueueUnmapMemObject(queue, buffer, p, NO_EVENTS));
  EXPECT(0, INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT));
  return status;
}

static cl_int wait_for_marker(cl_command_queue queue) {
  cl_event marker;
  OK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker));
  const cl_int status = clWaitForEvents(1, &marker);
  OK(clReleaseEvent(marker));
  return status;
}

static void the_next_wait_tells_once(cl_int (*wait)(cl_command_queue)) {
  launch_refused(s.queues[0], NULL);
  ASSERT(wait(s.queues[0]) < 0);
  OK(wait(s.queues[0]));
  OK(clFinish(s.queues[0]));
}

static void an_event_tells_only_if_it_is_asked(void) {
  for (int asks = 0; asks < 2; asks++) {
    cl_event done;
    launch_refused(s.queues[0], &done);
    OK(clFinish(s.queues[0]));
    if (asks) ASSERT(status_of(done) < 0);
    OK(clReleaseEvent(done));
    EXPECT(asks, clFinish(s.queues[0]) == CL_SUCCESS);
  }
}

static void a_released_queue_leaves_it_to_its_context(void) {
  cl_command_queue queue = CREATE(clCreateCommandQueue, s.context, s.devices[0], 0);
  launch_refused(queue, NULL);
  OK(clReleaseCommandQueue(queue));
  AWAIT(clFinish(s.queues[0]) != CL_SUCCESS);
}

static void only_a_cancellation_goes_untold(void) {
  for (int cancels = 0; cancels < 2; cancels++) {
    cl_event gate = CREATE(clCreateUserEvent, s.context);
    OK(clEnqueueFillBuffer(s.queues[0], buffer, "x", 1, 0, 1, 1, &gate, NULL));
    if (cancels) OK(clSetUserEventStatus(gate, -1));
    OK(clReleaseEvent(gate));
    EXPECT(cancels ? CL_SUCCESS : CL_INVALID_EVENT, clFinish(s.queues[0]));
  }
}

static void many_queues_share_a_few_threads(void) {
  enum { QUEUES = 1000, MOST_NEW_THREADS = 12 };
  static cl_event filled[QUEUES];
  atomic_int callbacks = 0;
  const long threads = process_status("Threads");
  cl_mem slots = CREATE(clCreateBuffer, s.context, 0, QUEUES * sizeof(int), NULL);
  cl_event gate = CREATE(clCreateUserEvent, s.context);
  for (int i = 0; i < QUEUES; i++) {
    cl_command_queue queue = CREATE(clCreateCommandQueue, s.context, s.devices[0], 0);
    OK(clEnqueueFillBuffer(queue, slots, &i, sizeof i, i * sizeof i, sizeof i, 1, &gate, &filled[i]));
    OK(clSetEventCallback(filled[i], CL_COMPLETE, count_completion, &callbacks));
    OK(clReleaseCommandQueue(queue));
  }
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  AWAIT(callbacks == QUEUES);
  ASSERT(process_status("Threads") - threads <= MOST_NEW_THREADS + sysconf(_SC_NPROCESSORS_ONLN));
  for (int i = 0; i < QUEUES; i++) {
    EXPECT(i, read_int(s.queues[0], slots, i));
    OK(clReleaseEvent(filled[i]));
  }
  OK(clReleaseEvent(gate) | clReleaseMemObject(slots));
}

// Each marker waits for the one before, up to the limit, and a cancellation runs down the whole chain.
static void a_chain_ends_at_the_limit(void) {
  cl_command_queue queue = CREATE(clCreateCommandQueue, s.context, s.devices[0], 0);
  cl_event gate = CREATE(clCreateUserEvent, s.context), last = gate, next;
  OK(clRetainEvent(gate));
  int length = 0;
  cl_int status;
  for (; !(status = clEnqueueMarkerWithWaitList(queue, 1, &last, &next)); length++, last = next) {
    OK(clReleaseEvent(last));
  }
  EXPECT(CL_OUT_OF_RESOURCES, status);
  EXPECT(1 << 20, length);
  OK(clSetUserEventStatus(gate, -1));
  EXPECT(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, status_of(last));
  OK(clFinish(queue));
  OK(clReleaseEvent(gate) | clReleaseEvent(last) | clReleaseCommandQueue(queue));
}

int main(void) {
  s = open_session(0, 1);
  buffer = CREATE(clCreateBuffer, s.context, 0, sizeof(int), NULL);
  refused =
      build_kernel(s.context, "k", "kernel __attribute__((reqd_work_group_size(8, 1, 1))) void k(global int *x) {}");
  OK(clSetKernelArg(refused, 0, sizeof buffer, &buffer));
  if (!clEnqueueNDRangeKernel(s.queues[0], refused, 1, NULL, XYZ(12, 1, 1), NULL, NO_EVENTS)) {
    skip("a driver that refuses a range which the required group does not divide");
  }
  the_next_wait_tells_once(finish);
  the_next_wait_tells_once(read_back);
  the_next_wait_tells_once(map);
  the_next_wait_tells_once(wait_for_marker);
  an_event_tells_only_if_it_is_asked();
  a_released_queue_leaves_it_to_its_context();
  only_a_cancellation_goes_untold();
  many_queues_share_a_few_threads();
  a_chain_ends_at_the_limit();
  OK(clReleaseKernel(refused) | clReleaseMemObject(buffer));
  close_session(s);
}
