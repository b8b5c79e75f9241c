// Macros for code that passes libCEED's error codes on, and for OpenMP that may be turned off.
#pragma once

#include "ceed.h"

#define CeedCall(...)                   \
  do {                                  \
    const int ceed_code_ = __VA_ARGS__; \
    if (ceed_code_) return ceed_code_;  \
  } while (0)

// Like CeedCall, but a positive code becomes CEED_ERROR_BACKEND.
#define CeedCallBackend(...)                       \
  do {                                             \
    const int ceed_code_ = __VA_ARGS__;            \
    if (ceed_code_ > 0) return CEED_ERROR_BACKEND; \
    if (ceed_code_) return ceed_code_;             \
  } while (0)

#define CeedCheck(condition, ceed, code, ...)                    \
  do {                                                           \
    if (!(condition)) return CeedError(ceed, code, __VA_ARGS__); \
  } while (0)

#ifndef CeedPragmaOMP
#ifdef _OPENMP
#define CeedPragmaOMPHelper(text) _Pragma(#text)
#define CeedPragmaOMP(directive) CeedPragmaOMPHelper(omp directive)
#else
#define CeedPragmaOMP(directive)
#endif
#endif

#ifndef CeedPragmaAtomic
#define CeedPragmaAtomic CeedPragmaOMP(atomic update)
#endif

#ifndef CeedPragmaCritical
#define CeedPragmaCritical(name) CeedPragmaOMP(critical(name))
#endif
