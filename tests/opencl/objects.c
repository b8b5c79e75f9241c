// Lifetimes, callbacks, messages, and the features that the platform lacks.
#include "harness.h"

static char heard[512];

static void listen(const char *text, const void *private_info, size_t size, void *data) {
  (void)private_info, (void)size;
  EXPECT(1, data);  // Go must not take a small integer for a pointer.
  snprintf(heard, sizeof heard, "%s", text);
}

static void a_refusal_says_which_argument_broke_which_rule(cl_device_id device) {
  cl_context context = CREATE(clCreateContext, NULL, 1, &device, listen, (void *)1);
  cl_command_queue queue = CREATE(clCreateCommandQueue, context, device, 0);
  cl_mem buffer = CREATE(clCreateBuffer, context, 0, 100, NULL);
  EXPECT(CL_INVALID_VALUE, clEnqueueReadBuffer(queue, buffer, CL_TRUE, SIZE_MAX, 8, heard, NO_EVENTS));
  OK(strcmp(
      heard,
      "clEnqueueReadBuffer: CL_INVALID_VALUE: offset 18446744073709551615 + size 8 is past the 100 bytes of buffer"));
  OK(clReleaseMemObject(buffer));
  EXPECT(CL_INVALID_MEM_OBJECT, clEnqueueCopyBuffer(queue, buffer, buffer, 0, 8, 8, NO_EVENTS));
  ASSERT(strstr(heard, "clEnqueueCopyBuffer: CL_INVALID_MEM_OBJECT: src_buffer 0x") && strstr(heard, "was destroyed"));
  OK(clReleaseCommandQueue(queue));
  OK(clReleaseContext(context));
}

static atomic_int order;

static void note_mem(cl_mem mem, void *digit) {
  (void)mem;
  order = 10 * order + (int)(intptr_t)digit;
}

static void a_held_command_keeps_its_objects_and_its_arguments(session s) {
  int host[64] = {0};
  cl_kernel kernel =
      build_kernel(s.context, "add", "kernel void add(global int *x, int a) { x[get_global_id(0)] += a; }");
  cl_mem buffer = CREATE(clCreateBuffer, s.context, CL_MEM_USE_HOST_PTR, sizeof host, host);
  cl_event gate = CREATE(clCreateUserEvent, s.context);
  OK(clSetMemObjectDestructorCallback(buffer, note_mem, (void *)1));
  OK(clSetMemObjectDestructorCallback(buffer, note_mem, (void *)2));
  OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  for (cl_int a = 1; a <= 100; a *= 10) {
    OK(clSetKernelArg(kernel, 1, sizeof a, &a));
    OK(clEnqueueNDRangeKernel(s.queues[0], kernel, 1, NULL, XYZ(64, 1, 1), NULL, 1, &gate, NULL));
  }
  cl_int got = 0;
  OK(clEnqueueReadBuffer(s.queues[0], buffer, CL_FALSE, 0, sizeof got, &got, NO_EVENTS));
  OK(clReleaseKernel(kernel));
  OK(clReleaseMemObject(buffer));
  EXPECT(CL_INVALID_MEM_OBJECT, clReleaseMemObject(buffer));
  EXPECT(0, order);

  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT(CL_INVALID_OPERATION, clSetUserEventStatus(gate, CL_COMPLETE));
  AWAIT(order > 10);
  EXPECT(21, order);
  EXPECT(111, got);
  OK(clReleaseEvent(gate));
}

static void note_event(cl_event event, cl_int status, void *data) {
  (void)data;
  ASSERT(status_of(event) <= status);
  order = 10 * order + 1 + status;
}

static void events_call_back_in_order_and_have_times(session s) {
  cl_command_queue queue = CREATE(clCreateCommandQueue, s.context, s.devices[0], CL_QUEUE_PROFILING_ENABLE);
  cl_mem buffer = CREATE(clCreateBuffer, s.context, 0, 1 << 20, NULL);
  cl_event gate = CREATE(clCreateUserEvent, s.context), filled;
  OK(clEnqueueFillBuffer(queue, buffer, "x", 1, 0, 1 << 20, 1, &gate, &filled));
  order = 0;
  for (cl_int trigger = CL_COMPLETE; trigger <= CL_SUBMITTED; trigger++)
    OK(clSetEventCallback(filled, trigger, note_event, NULL));
  EXPECT(CL_QUEUED, status_of(filled));
  EXPECT(CL_PROFILING_INFO_NOT_AVAILABLE, clGetEventProfilingInfo(filled, CL_PROFILING_COMMAND_END, 0, NULL, NULL));
  OK(clReleaseCommandQueue(queue));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  AWAIT(order > 100);
  EXPECT(321, order);
  EXPECT(CL_COMMAND_FILL_BUFFER, INFO(cl_command_type, clGetEventInfo, filled, CL_EVENT_COMMAND_TYPE));
  const cl_ulong start = INFO(cl_ulong, clGetEventProfilingInfo, filled, CL_PROFILING_COMMAND_START);
  ASSERT(start > 0 && start < INFO(cl_ulong, clGetEventProfilingInfo, filled, CL_PROFILING_COMMAND_END));
  OK(clReleaseEvent(filled));
  OK(clReleaseEvent(gate));
  OK(clReleaseMemObject(buffer));
}

// PoCL ends the process for the first two.
static void what_is_not_advertised_is_refused(session s) {
  const cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES,
                                           CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
  EXPECT(CL_INVALID_QUEUE_PROPERTIES, STATUS(clCreateCommandQueueWithProperties, s.context, s.devices[0], on_device));
  EXPECT(CL_INVALID_CONTEXT, STATUS(clCreateFromGLBuffer, s.context, 0, 1));
  const cl_context_properties with_gl[] = {CL_GL_CONTEXT_KHR, 1, 0};
  EXPECT(CL_INVALID_PROPERTY, STATUS(clCreateContext, with_gl, 1, s.devices, NULL, NULL));
  EXPECT(CL_FALSE, INFO(cl_bool, clGetDeviceInfo, s.devices[0], CL_DEVICE_PIPE_SUPPORT));
  EXPECT(CL_INVALID_OPERATION, STATUS(clCreatePipe, s.context, 0, 4, 4, NULL));
  char extensions[4096];
  OK(clGetDeviceInfo(s.devices[0], CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL));
  ASSERT(strstr(extensions, "cl_khr_global_int32_base_atomics") && !strstr(extensions, "cl_khr_command_buffer"));
}

static void finish_waits_for_what_was_flushed(cl_device_id device) {
  static char bytes[32 << 20];
  cl_context context = CREATE(clCreateContext, NULL, 1, &device, NULL, NULL);
  cl_command_queue queue = CREATE(clCreateCommandQueue, context, device, 0);
  cl_mem buffer = CREATE(clCreateBuffer, context, 0, sizeof bytes, NULL);
  cl_event written;
  OK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, sizeof bytes, bytes, 0, NULL, &written));
  OK(clFlush(queue));
  OK(clFinish(queue));
  EXPECT(CL_COMPLETE, INFO(cl_int, clGetEventInfo, written, CL_EVENT_COMMAND_EXECUTION_STATUS));
  OK(clReleaseEvent(written) | clReleaseMemObject(buffer) | clReleaseCommandQueue(queue) | clReleaseContext(context));
}

int main(void) {
  const session s = open_session(0, 1);
  a_refusal_says_which_argument_broke_which_rule(s.devices[0]);
  a_held_command_keeps_its_objects_and_its_arguments(s);
  events_call_back_in_order_and_have_times(s);
  what_is_not_advertised_is_refused(s);

  cl_device_id all[16];
  cl_uint count;
  OK(clGetDeviceIDs(find_platform("ceedgo"), CL_DEVICE_TYPE_ALL, LENGTH(all), all, &count));
  for (cl_uint i = 0; i < count && i < LENGTH(all); i++) finish_waits_for_what_was_flushed(all[i]);
  close_session(s);
}
