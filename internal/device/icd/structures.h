// The structures that OpenCL's calls take, for abi.h.
#pragma once

typedef struct _cl_image_format {
  cl_channel_order image_channel_order;
  cl_channel_type image_channel_data_type;
} cl_image_format;

typedef struct _cl_image_desc {
  cl_mem_object_type image_type;
  size_t image_width, image_height, image_depth, image_array_size, image_row_pitch, image_slice_pitch;
  cl_uint num_mip_levels, num_samples;
  union {
    cl_mem buffer, mem_object;
  };
} cl_image_desc;

typedef struct _cl_buffer_region {
  size_t origin, size;
} cl_buffer_region;
