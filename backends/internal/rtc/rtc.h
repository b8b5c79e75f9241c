// The calls that NVRTC and hiprtc have in common, under neutral names.
#ifndef CEEDGO_RTC_H
#define CEEDGO_RTC_H

#include <stddef.h>
#include <stdint.h>

// The prototype tests define these as the vendor's types.
#ifndef RTC_VENDOR_TYPES
typedef int rtc_status;
typedef uintptr_t rtc_program;
typedef char **rtc_strings;
#endif

typedef struct {
  rtc_status (*version)(int *, int *);
  const char *(*describe)(rtc_status);
  rtc_status (*create)(rtc_program *, const char *, const char *, int, rtc_strings, rtc_strings);
  rtc_status (*compile)(rtc_program, int, rtc_strings);
  rtc_status (*log_size)(rtc_program, size_t *);
  rtc_status (*log)(rtc_program, char *);
  rtc_status (*image_size)(rtc_program, size_t *);
  rtc_status (*image)(rtc_program, char *);
  rtc_status (*destroy)(rtc_program *);
} rtc_api;

#endif
