// What a QFunction's source finds in place of C's standard headers. It comes after the operator's kernel, so that
// neither the user's macros nor the user's names can disturb that.

#define CEED_QFUNCTION(name) static inline __attribute__((always_inline)) int name
#define CEED_QFUNCTION_HELPER static inline
#define CeedPragmaSIMD

#undef KERNEL
#undef FUNCTION
#undef GLOBAL
#undef SHARED
#undef SHARED_ARRAY
#undef SHARED_PARAMETER
#undef SHARED_MEMORY
#undef THREAD
#undef BLOCK
#undef BLOCKS
#undef BARRIER
#undef UNROLL
#undef ROLLED
#undef ATOMIC_ADD
#undef LOAD_ONCE
#undef LOAD_ONCE_SINGLE
#undef PREFETCH
#undef UNQUALIFIED

// These are macros because some compilers have the types already, under other spellings.
#define int8_t ceedgo_int8
#define uint8_t ceedgo_uint8
#define int16_t ceedgo_int16
#define uint16_t ceedgo_uint16
#define int32_t ceedgo_int32
#define uint32_t ceedgo_uint32
#define int64_t ceedgo_int64
#define uint64_t ceedgo_uint64
#define ptrdiff_t ceedgo_int64
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;

#ifndef NULL
#define NULL 0
#endif
#ifndef assert
#define assert(condition) ((void)0)
#endif
#ifndef INT_MAX
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#endif
#ifndef DBL_EPSILON
#define DBL_EPSILON 2.2204460492503131e-16
#define DBL_MAX 1.7976931348623157e308
#define DBL_MIN 2.2250738585072014e-308
#endif
#ifndef FLT_EPSILON
#define FLT_EPSILON 1.1920929e-7f
#define FLT_MAX 3.40282347e38f
#define FLT_MIN 1.17549435e-38f
#endif
#ifndef INFINITY
#define INFINITY __int_as_float(0x7f800000)
#endif
#ifndef NAN
#define NAN __int_as_float(0x7fc00000)
#endif
#ifndef HUGE_VAL
#define HUGE_VAL ((double)INFINITY)
#endif
#ifndef M_PI
#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#endif

#ifdef __cplusplus
#define restrict __restrict__
#define _Bool bool
#define _Static_assert static_assert
#endif
