// Edge cases of buffer transfers on the device whose index is the argument. Run it with CEEDGO_CHECK=1.
// The expectations are those of the OpenCL API specification 3.0.19, sections 5.2 and 5.5.
#include "harness.h"

enum { N = 16384, BAD_DATA = 1 };
#define ORIGIN XYZ(0, 0, 0)

static session s;
static cl_command_queue queue;
static cl_mem a, b;  // Each case has new ones, with the bytes of initial.
static unsigned char initial[N], host[N];

static cl_mem made[8];
static size_t num_made;

static cl_mem keep(cl_mem m) { return made[num_made++] = m; }

static cl_mem buffer(cl_mem_flags flags) {
  return keep(CREATE(clCreateBuffer, s.context, flags | CL_MEM_COPY_HOST_PTR, N, initial));
}

static cl_mem foreign_buffer(void) {
  cl_context other = CREATE(clCreateContext, NULL, 1, s.devices, NULL, NULL);
  cl_mem m = keep(CREATE(clCreateBuffer, other, 0, N, NULL));
  OK(clReleaseContext(other));
  return m;
}

static cl_int sub_buffer_status(cl_mem parent, cl_mem_flags flags, size_t origin, size_t size) {
  const cl_buffer_region region = {origin, size};
  return STATUS(clCreateSubBuffer, parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

static cl_int read_bytes(cl_mem m, size_t offset, size_t size) {
  return clEnqueueReadBuffer(queue, m, CL_TRUE, offset, size, host, NO_EVENTS);
}

static cl_int write_bytes(cl_mem m, size_t offset, size_t size) {
  return clEnqueueWriteBuffer(queue, m, CL_TRUE, offset, size, host, NO_EVENTS);
}

static cl_int copy_bytes(cl_mem src, cl_mem dst, size_t from, size_t to, size_t size) {
  return clEnqueueCopyBuffer(queue, src, dst, from, to, size, NO_EVENTS);
}

static cl_int fill(cl_mem m, size_t pattern_size, size_t offset, size_t size) {
  return clEnqueueFillBuffer(queue, m, initial, pattern_size, offset, size, NO_EVENTS);
}

static cl_int read_box(const size_t *origin, const size_t *region, size_t row, size_t slice) {
  return clEnqueueReadBufferRect(queue, a, CL_TRUE, origin, ORIGIN, region, row, slice, 0, 0, host, NO_EVENTS);
}

static cl_int copy_box(cl_mem src, cl_mem dst, const size_t *from, const size_t *to, const size_t *region, size_t row,
                       size_t slice) {
  return clEnqueueCopyBufferRect(queue, src, dst, from, to, region, row, slice, row, slice, NO_EVENTS);
}

static cl_int map(cl_mem m, cl_map_flags flags, size_t offset, size_t size) {
  return STATUS(clEnqueueMapBuffer, queue, m, CL_TRUE, flags, offset, size, NO_EVENTS);
}

static cl_int map_overlapping(cl_map_flags flags) {
  OK(map(a, flags, 0, 64));
  return map(a, flags, 32, 64);
}

static cl_int unmap_twice(void) {
  void *p = CREATE(clEnqueueMapBuffer, queue, a, CL_TRUE, CL_MAP_READ, 0, 64, NO_EVENTS);
  OK(clEnqueueUnmapMemObject(queue, a, p, NO_EVENTS));
  OK(clFinish(queue));
  return clEnqueueUnmapMemObject(queue, a, p, NO_EVENTS);
}

static cl_int after_failed_event(void) {
  cl_event failed = CREATE(clCreateUserEvent, s.context);
  OK(clSetUserEventStatus(failed, -1));
  const cl_int status = clEnqueueReadBuffer(queue, a, CL_TRUE, 0, 4, host, 1, &failed, NULL);
  OK(clReleaseEvent(failed));
  return status;
}

// Passes on a command's error, or else compares all of a with want.
static cl_int holds(cl_int status, const unsigned char *want) {
  if (status) return status;
  OK(read_bytes(a, 0, N));
  return memcmp(host, want, N) ? BAD_DATA : CL_SUCCESS;
}

static cl_int fill_sub(void) {
  const cl_buffer_region region = {INFO(cl_uint, clGetDeviceInfo, s.devices[0], CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8,
                                   512};
  unsigned char want[N];
  memcpy(want, initial, N);
  for (size_t i = 0; i < 256; i++) want[region.origin + 128 + i] = initial[i % 128];
  return holds(fill(keep(CREATE(clCreateSubBuffer, a, 0, CL_BUFFER_CREATE_TYPE_REGION, &region)), 128, 128, 256), want);
}

// A copy within a whose two sides interleave but share no byte.
static cl_int copy_disjoint_boxes(const size_t *from, const size_t *to, const size_t *region, size_t row,
                                  size_t slice) {
  unsigned char want[N];
  memcpy(want, initial, N);
  for (size_t z = 0; z < region[2]; z++) {
    for (size_t y = 0; y < region[1]; y++) {
      memcpy(want + (to[2] + z) * slice + (to[1] + y) * row + to[0],
             initial + (from[2] + z) * slice + (from[1] + y) * row + from[0], region[0]);
    }
  }
  return holds(copy_box(a, a, from, to, region, row, slice), want);
}

static int num_cases, num_matches;

static void judge(const char *name, cl_int want, cl_int got) {
  OK(clFinish(queue));
  while (num_made) OK(clReleaseMemObject(made[--num_made]));
  num_cases++;
  num_matches += want == got;
  if (want != got) printf("%s gave %d, not %d\n", name, got, want);
}

#define CASE(name, want, call) (a = buffer(0), b = buffer(0), judge(#name, want, call))

int main(int argc, char **argv) {
  s = open_session(argc > 1 ? atoi(argv[1]) : 0, 1);
  queue = s.queues[0];
  for (int i = 0; i < N; i++) initial[i] = i % 251;

  CASE(read_last_byte, CL_SUCCESS, read_bytes(a, N - 1, 1));
  CASE(read_past_end, CL_INVALID_VALUE, read_bytes(a, N - 1, 2));
  CASE(read_size_zero, CL_SUCCESS, read_bytes(a, 0, 0));
  CASE(read_offset_wraps, CL_INVALID_VALUE, read_bytes(a, SIZE_MAX - 3, 8));
  CASE(read_null_ptr, CL_INVALID_VALUE, clEnqueueReadBuffer(queue, a, CL_TRUE, 0, 4, NULL, NO_EVENTS));
  CASE(read_host_write_only, CL_INVALID_OPERATION, read_bytes(buffer(CL_MEM_HOST_WRITE_ONLY), 0, 4));
  CASE(read_other_context, CL_INVALID_CONTEXT, read_bytes(foreign_buffer(), 0, 4));
  CASE(read_null_wait_list, CL_INVALID_EVENT_WAIT_LIST,
       clEnqueueReadBuffer(queue, a, CL_TRUE, 0, 4, host, 1, NULL, NULL));
  CASE(read_after_failed_event, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, after_failed_event());
  CASE(write_size_zero, CL_SUCCESS, holds(write_bytes(a, 0, 0), initial));
  CASE(write_host_read_only, CL_INVALID_OPERATION, write_bytes(buffer(CL_MEM_HOST_READ_ONLY), 0, 4));
  CASE(sub_misaligned, CL_MISALIGNED_SUB_BUFFER_OFFSET, sub_buffer_status(a, 0, 1, 4));
  CASE(sub_size_zero, CL_INVALID_BUFFER_SIZE, sub_buffer_status(a, 0, 0, 0));
  CASE(sub_widens_host_access, CL_INVALID_VALUE,
       sub_buffer_status(buffer(CL_MEM_HOST_NO_ACCESS), CL_MEM_HOST_READ_ONLY, 0, 4));
  CASE(copy_adjacent, CL_SUCCESS, copy_bytes(a, a, 0, 64, 64));
  CASE(copy_overlap_one_byte, CL_MEM_COPY_OVERLAP, copy_bytes(a, a, 0, 63, 64));
  CASE(copy_size_zero, CL_SUCCESS, copy_bytes(a, b, 0, 0, 0));
  CASE(rect_region_zero, CL_INVALID_VALUE, read_box(ORIGIN, XYZ(4, 0, 1), 0, 0));
  CASE(rect_row_pitch_small, CL_INVALID_VALUE, read_box(ORIGIN, XYZ(8, 2, 1), 7, 0));
  CASE(rect_slice_pitch_small, CL_INVALID_VALUE, read_box(ORIGIN, XYZ(8, 4, 2), 8, 20));
  CASE(rect_last_row_unpadded, CL_SUCCESS, read_box(XYZ(N - 72, 0, 0), XYZ(8, 2, 1), 64, 0));
  CASE(rect_one_past_end, CL_INVALID_VALUE, read_box(XYZ(N - 71, 0, 0), XYZ(8, 2, 1), 64, 0));
  CASE(rect_origin_wraps, CL_INVALID_VALUE, read_box(XYZ(0, SIZE_MAX / 64 + 1, 0), XYZ(8, 1, 1), 64, 0));
  CASE(copyrect_overlap, CL_MEM_COPY_OVERLAP, copy_box(a, a, ORIGIN, XYZ(7, 1, 0), XYZ(8, 2, 1), 16, 64));
  CASE(copyrect_overlap_x_beyond_pitch, CL_MEM_COPY_OVERLAP,
       copy_box(a, a, XYZ(0, 1, 0), XYZ(16, 0, 0), XYZ(8, 2, 1), 16, 64));
  CASE(copyrect_interleaved, CL_SUCCESS, copy_disjoint_boxes(ORIGIN, XYZ(8, 0, 0), XYZ(8, 4, 2), 16, 64));
  CASE(copyrect_interleaved_x_beyond_pitch, CL_SUCCESS,
       copy_disjoint_boxes(ORIGIN, XYZ(24, 0, 0), XYZ(8, 4, 1), 16, 128));
  CASE(fill_pattern_3, CL_INVALID_VALUE, fill(a, 3, 0, 12));
  CASE(fill_pattern_256, CL_INVALID_VALUE, fill(a, 256, 0, 256));
  CASE(fill_size_zero, CL_SUCCESS, holds(fill(a, 4, 0, 0), initial));
  CASE(fill_sub_pattern_128, CL_SUCCESS, fill_sub());
  CASE(map_size_zero, CL_INVALID_VALUE, map(a, CL_MAP_READ, 0, 0));
  CASE(map_unknown_flag, CL_INVALID_VALUE, map(a, 1 << 20, 0, 4));
  CASE(map_read_and_invalidate, CL_INVALID_VALUE, map(a, CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 0, 4));
  CASE(map_overlapping_reads, CL_SUCCESS, map_overlapping(CL_MAP_READ));
  CASE(map_overlapping_writes, CL_INVALID_OPERATION, map_overlapping(CL_MAP_WRITE));
  CASE(unmap_twice, CL_INVALID_VALUE, unmap_twice());
  CASE(migrate_no_objects, CL_INVALID_VALUE, clEnqueueMigrateMemObjects(queue, 0, &a, 0, NO_EVENTS));
  CASE(migrate_unknown_flag, CL_INVALID_VALUE, clEnqueueMigrateMemObjects(queue, 1, &a, 1 << 20, NO_EVENTS));
  CASE(migrate_to_host_keeps_data, CL_SUCCESS,
       holds(clEnqueueMigrateMemObjects(queue, 1, &a, CL_MIGRATE_MEM_OBJECT_HOST, NO_EVENTS), initial));

  close_session(s);
  printf("%d/%d match\n", num_matches, num_cases);
  return num_matches != num_cases;
}
