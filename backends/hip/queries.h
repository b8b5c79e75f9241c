// The calls of HIP's runtime that find and describe devices.
#ifndef CEEDGO_HIP_QUERIES_H
#define CEEDGO_HIP_QUERIES_H

#include <stddef.h>

// HIP 5's hipDeviceProp_t, with the fields that we do not read as padding. Later releases changed the
// struct, and kept this layout behind hipGetDevicePropertiesR0000.
typedef struct {
  char name[256];
  size_t totalGlobalMem, sharedMemPerBlock;
  int regsPerBlock, warpSize, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
  char unread_clocks[28];
  int multiProcessorCount;
  char unread_features[56];
  char gcnArchName[256];
  char unread_limits[140];
} hip_properties;

// The prototype test includes the real header first.
#ifndef HIP_VERSION_MAJOR
typedef int hipError_t;
typedef hip_properties hipDeviceProp_t;
#endif

typedef struct {
  const char *(*describe)(hipError_t);
  hipError_t (*count)(int *);
  hipError_t (*selected)(int *);
  hipError_t (*properties)(hipDeviceProp_t *, int);
} hip_queries;

#endif
