// Images of every type, written on one vendor's device and used on the other's.
#include "harness.h"

enum { WIDTH = 8, PIXELS = WIDTH * 4 * 2 };
static const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
static const size_t *const zero = (const size_t[3]){0};

static session s;
static cl_uint pattern[PIXELS];

static void pass_between_vendors(cl_image_desc desc, const size_t *extent, int first) {
  cl_command_queue here = s.queues[first], there = s.queues[1 - first];
  const size_t count = extent[0] * extent[1] * extent[2];
  desc.image_width = WIDTH;
  cl_mem image = CREATE(clCreateImage, s.context, 0, &format, &desc, NULL);
  EXPECT(4 * count, INFO(size_t, clGetMemObjectInfo, image, CL_MEM_SIZE));
  OK(clEnqueueWriteImage(here, image, CL_TRUE, zero, extent, 0, 0, pattern, NO_EVENTS));

  // The other vendor changes the last pixel alone, by way of a mapping that is made while its command is held.
  const size_t *const last = XYZ(extent[0] - 1, extent[1] - 1, extent[2] - 1);
  cl_event gate = CREATE(clCreateUserEvent, s.context);
  size_t row, slice;
  cl_uint *pixel =
      CREATE(clEnqueueMapImage, there, image, CL_FALSE, CL_MAP_WRITE, last, XYZ(1, 1, 1), &row, &slice, 1, &gate, NULL);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clFinish(there));
  EXPECT(pattern[count - 1], *pixel);
  *pixel = 77;
  OK(clEnqueueUnmapMemObject(there, image, pixel, NO_EVENTS));
  OK(clEnqueueCopyImage(there, image, image, last, XYZ(1, 0, 0), XYZ(1, 1, 1), NO_EVENTS));
  OK(clFinish(there));
  OK(clEnqueueFillImage(here, image, (cl_uint[]){9, 0, 0, 0}, zero, XYZ(1, 1, 1), NO_EVENTS));

  cl_uint got[PIXELS];
  OK(clEnqueueReadImage(here, image, CL_TRUE, zero, extent, 0, 0, got, NO_EVENTS));
  for (size_t i = 0; i < count; i++) EXPECT(i == 0 ? 9 : i == 1 || i == count - 1 ? 77 : pattern[i], got[i]);

  EXPECT(CL_INVALID_VALUE, clEnqueueReadImage(here, image, CL_TRUE, last, XYZ(2, 1, 1), 0, 0, got, NO_EVENTS));
  EXPECT(CL_INVALID_VALUE,
         clEnqueueReadImage(here, image, CL_TRUE, XYZ(0, 0, SIZE_MAX), XYZ(1, 1, 2), 0, 0, got, NO_EVENTS));
  EXPECT(CL_INVALID_VALUE, clEnqueueReadImage(here, image, CL_TRUE, zero, extent, 4, 0, got, NO_EVENTS));
  EXPECT(CL_MEM_COPY_OVERLAP, clEnqueueCopyImage(here, image, image, zero, XYZ(1, 0, 0), XYZ(2, 1, 1), NO_EVENTS));
  EXPECT(CL_INVALID_MEM_OBJECT, clEnqueueReadBuffer(here, image, CL_TRUE, 0, 4, got, NO_EVENTS));
  OK(clReleaseEvent(gate));
  OK(clReleaseMemObject(image));
}

static void an_image_shares_the_bytes_of_its_buffer(void) {
  cl_mem buffer = CREATE(clCreateBuffer, s.context, 0, 4 * WIDTH, NULL);
  const cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = WIDTH, .buffer = buffer};
  cl_mem image = CREATE(clCreateImage, s.context, 0, &format, &desc, NULL);
  OK(clEnqueueWriteBuffer(s.queues[1], buffer, CL_TRUE, 0, 4 * WIDTH, pattern, NO_EVENTS));
  OK(clEnqueueWriteImage(s.queues[0], image, CL_TRUE, XYZ(2, 0, 0), XYZ(1, 1, 1), 0, 0, &(cl_uint){77}, NO_EVENTS));
  EXPECT(77, read_int(s.queues[1], buffer, 2));
  EXPECT(pattern[3], read_int(s.queues[1], buffer, 3));

  // Mesa 22 does not tie such an image to its buffer, and must be refused it.
  cl_uint got = 0;
  const cl_int status =
      clEnqueueReadImage(s.queues[1], image, CL_TRUE, XYZ(2, 0, 0), XYZ(1, 1, 1), 0, 0, &got, NO_EVENTS);
  ASSERT(status == CL_INVALID_OPERATION || got == 77);
  OK(clReleaseMemObject(buffer) | clReleaseMemObject(image));
}

static void a_sampler_serves_both_vendors(void) {
  cl_kernel kernel = build_kernel(s.context, "sample",
                                  "kernel void sample(read_only image2d_t image, sampler_t s, global int *out) {"
                                  "  *out = read_imageui(image, s, (int2)(100, 1)).x;"
                                  "}");
  cl_mem image = CREATE(clCreateImage2D, s.context, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, &format, WIDTH / 2, 4,
                        4 * WIDTH, pattern);
  cl_sampler sampler = CREATE(clCreateSampler, s.context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST);
  for (int i = 0; i < 2; i++) {
    cl_mem out = CREATE(clCreateBuffer, s.context, 0, sizeof(cl_int), NULL);
    EXPECT(CL_INVALID_MEM_OBJECT, clSetKernelArg(kernel, 0, sizeof out, &out));
    EXPECT(CL_INVALID_SAMPLER, clSetKernelArg(kernel, 1, sizeof out, &out));
    OK(clSetKernelArg(kernel, 0, sizeof image, &image));
    OK(clSetKernelArg(kernel, 1, sizeof sampler, &sampler));
    OK(clSetKernelArg(kernel, 2, sizeof out, &out));
    OK(clEnqueueTask(s.queues[i], kernel, NO_EVENTS));
    EXPECT(pattern[WIDTH + WIDTH / 2 - 1], read_int(s.queues[i], out, 0));
    OK(clReleaseMemObject(out));

    size_t row;
    void *p = CREATE(clEnqueueMapImage, s.queues[i], image, CL_TRUE, CL_MAP_READ, XYZ(1, 2, 0), XYZ(2, 2, 1), &row,
                     NULL, NO_EVENTS);
    ASSERT(p == &pattern[2 * WIDTH + 1] && row == 4 * WIDTH);
    OK(clEnqueueUnmapMemObject(s.queues[i], image, p, NO_EVENTS));
    OK(clFinish(s.queues[i]));
  }
  OK(clReleaseSampler(sampler) | clReleaseMemObject(image) | clReleaseKernel(kernel));
}

static void descriptions_are_checked(void) {
  const cl_image_format no_format = {CL_RGBA, CL_UNORM_SHORT_565};
  EXPECT(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, STATUS(clCreateImage2D, s.context, 0, &no_format, 4, 4, 0, NULL));
  EXPECT(CL_INVALID_IMAGE_SIZE, STATUS(clCreateImage2D, s.context, 0, &format, 1 << 20, 1, 0, NULL));
  EXPECT(CL_INVALID_IMAGE_SIZE, STATUS(clCreateImage3D, s.context, 0, &format, 1ul << 32, 1ul << 32, 2, 0, 0, NULL));
  const cl_image_desc pitched = {
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 4, .image_row_pitch = 64};
  EXPECT(CL_INVALID_IMAGE_DESCRIPTOR, STATUS(clCreateImage, s.context, 0, &format, &pitched, NULL));
}

int main(void) {
  s = open_session(0, 2);
  for (cl_uint i = 0; i < PIXELS; i++) pattern[i] = 100 + i;
  const struct {
    cl_image_desc desc;
    size_t extent[3];
  } shapes[] = {
      {{.image_type = CL_MEM_OBJECT_IMAGE1D}, {WIDTH, 1, 1}},
      {{.image_type = CL_MEM_OBJECT_IMAGE1D_ARRAY, .image_array_size = 4}, {WIDTH, 4, 1}},
      {{.image_type = CL_MEM_OBJECT_IMAGE2D, .image_height = 4}, {WIDTH, 4, 1}},
      {{.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY, .image_height = 4, .image_array_size = 2}, {WIDTH, 4, 2}},
      {{.image_type = CL_MEM_OBJECT_IMAGE3D, .image_height = 4, .image_depth = 2}, {WIDTH, 4, 2}},
  };
  for (size_t i = 0; i < 2 * LENGTH(shapes); i++) {
    pass_between_vendors(shapes[i / 2].desc, shapes[i / 2].extent, i % 2);
  }
  an_image_shares_the_bytes_of_its_buffer();
  a_sampler_serves_both_vendors();
  descriptions_are_checked();
  close_session(s);
}
