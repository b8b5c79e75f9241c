// Gives each export, in each place that takes a handle, NULL, a destroyed handle and handles of all other kinds.
#include <ceed.h>

#include "harness.h"

typedef enum { PLATFORM_ID, DEVICE_ID, CONTEXT, COMMAND_QUEUE, MEM, SAMPLER, PROGRAM, KERNEL, EVENT, NUM_KINDS } kind;
enum { NO_STATUS = 1 };

static const cl_int invalid[NUM_KINDS] = {CL_INVALID_PLATFORM,      CL_INVALID_DEVICE,     CL_INVALID_CONTEXT,
                                          CL_INVALID_COMMAND_QUEUE, CL_INVALID_MEM_OBJECT, CL_INVALID_SAMPLER,
                                          CL_INVALID_PROGRAM,       CL_INVALID_KERNEL,     CL_INVALID_EVENT};

typedef struct {
  const char *name;
  kind kind;
} handle_param;

typedef struct {
  const char *name;
  cl_int (*call)(void);
  handle_param params[6];
} export_call;

static void *live[NUM_KINDS], *bad_handle;
static const char *spoiled = "";

static void *pick(kind k, const char *param) { return strcmp(param, spoiled) ? live[k] : bad_handle; }

#include "every_export.h"

static session create_all(void **handles) {
  const session s = open_session(0, 1);
  handles[PLATFORM_ID] = find_platform("ceedgo");
  handles[DEVICE_ID] = s.devices[0];
  handles[CONTEXT] = s.context;
  handles[COMMAND_QUEUE] = s.queues[0];
  handles[MEM] = CREATE(clCreateBuffer, s.context, 0, 64, NULL);
  handles[SAMPLER] = CREATE(clCreateSampler, s.context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
  handles[KERNEL] = build_kernel(s.context, "nothing", "kernel void nothing(void) {}");
  handles[PROGRAM] = INFO(cl_program, clGetKernelInfo, handles[KERNEL], CL_KERNEL_PROGRAM);
  handles[EVENT] = CREATE(clCreateUserEvent, s.context);
  OK(clSetUserEventStatus(handles[EVENT], CL_COMPLETE));
  return s;
}

static void create_destroyed(void **handles) {
  const session s = create_all(handles);
  OK(clReleaseMemObject(handles[MEM]));
  OK(clReleaseSampler(handles[SAMPLER]));
  OK(clReleaseKernel(handles[KERNEL]));
  OK(clReleaseEvent(handles[EVENT]));
  close_session(s);
  handles[PLATFORM_ID] = handles[DEVICE_ID] = handles[CONTEXT];  // Those two are never destroyed.
}

static bool is_refused_whole(const export_call *e, int position) {
  return strstr(e->name, "GL") || (position > 0 && !strcmp(e->name, "clSetDefaultDeviceCommandQueue"));
}

static bool null_is_default(const export_call *e, kind k) {
  return k == PLATFORM_ID ? !strcmp(e->name, "clGetPlatformInfo") || !strcmp(e->name, "clGetDeviceIDs")
                          : k == DEVICE_ID && strstr(e->name, "GroupInfo");
}

static int num_calls, num_failures;

static void try_handle(const export_call *e, int position, void *handle, const char *description) {
  const handle_param *p = &e->params[position];
  spoiled = p->name;
  bad_handle = handle;
  const cl_int got = e->call();
  const cl_int want = strcmp(p->name, "event_wait_list") ? invalid[p->kind] : CL_INVALID_EVENT_WAIT_LIST;
  const bool any_error = is_refused_whole(e, position) || (!handle && null_is_default(e, p->kind));
  num_calls++;
  if (got == want || got == NO_STATUS || (any_error && got < 0)) return;
  printf("%s with %s as %s gave %d, not %d\n", e->name, description, p->name, got, want);
  num_failures++;
}

int main(void) {
  void *destroyed[NUM_KINDS];
  create_destroyed(destroyed);
  create_all(live);
  Ceed ceed;
  OK(CeedInit("/cpu/self/ref", &ceed));

  for (const export_call *e = exports; e < exports + LENGTH(exports); e++) {
    for (int i = 0; e->params[i].name; i++) {
      try_handle(e, i, NULL, "NULL");
      try_handle(e, i, destroyed[e->params[i].kind], "a destroyed handle");
      try_handle(e, i, ceed, "a Ceed");
      for (kind other = 0; other < NUM_KINDS; other++) {
        if (other != e->params[i].kind) try_handle(e, i, live[other], "another kind");
      }
    }
    // With good handles, it is every other argument that is NULL or 0.
    spoiled = "";
    if (!strstr(e->name, "clRelease")) e->call();
  }
  OK(clFinish(live[COMMAND_QUEUE]));
  printf("%zu exports, %d calls with a bad handle, %d wrong answers\n", LENGTH(exports), num_calls, num_failures);
  return num_failures != 0;
}
