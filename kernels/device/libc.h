// The macros that a QFunction's source finds in place of C's standard headers. They are for our preprocessor, and no
// device's compiler sees them. ceedgo_builtin_x stands for that compiler's own x.

#define CEED_QFUNCTION(name) static inline __attribute__((always_inline)) int name
#define CEED_QFUNCTION_HELPER static inline
#define CeedPragmaSIMD
#define CEEDGO_CALL(...)                                                                                 \
  static CEEDGO_DEVICE inline int ceedgo_qfunction(void *ceedgo_context, const double *const *ceedgo_in, \
                                                   double *const *ceedgo_out) {                          \
    return __VA_ARGS__(ceedgo_context, CEED_Q_VLA, ceedgo_in, ceedgo_out);                               \
  }

// The language. A condition of #if knows neither true nor false, and C++17 has no register.
#define true (!0)
#define false (!1)
#define register
#define _Noreturn
#ifdef __cplusplus
#define CEEDGO_DEVICE __device__
#define NULL 0
#define restrict __restrict__
#define _Bool bool
#define _Static_assert static_assert
#define _Alignas alignas
#define _Alignof alignof
#define and &&
#define or ||
#define not !
#else
#define CEEDGO_DEVICE
#define NULL ((void *)0)
#define bool _Bool
#define static_assert _Static_assert
#define alignas _Alignas
#define alignof _Alignof
#define typeof __typeof__
#define assert(condition) ((void)0)
#define printf ceedgo_builtin_printf
#endif
#define __bool_true_false_are_defined 1
#define __LP64__ 1
#define __SIZEOF_POINTER__ 8
#define __SIZEOF_LONG__ 8
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__

// <stddef.h> and <stdlib.h>
#ifdef __CUDACC__
#define offsetof(type, member) ((unsigned long)__INTADDR__(&((type *)0)->member))
#else
#define offsetof(type, member) __builtin_offsetof(type, member)
#endif
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

// <limits.h>
#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-INT_MAX - 1)
#define INT_MAX 2147483647
#define UINT_MAX 4294967295U
#define LONG_MIN (-LONG_MAX - 1)
#define LONG_MAX 9223372036854775807L
#define ULONG_MAX 18446744073709551615UL
#define LLONG_MIN (-LLONG_MAX - 1)
#define LLONG_MAX 9223372036854775807LL
#define ULLONG_MAX 18446744073709551615ULL

// <stdint.h> and <inttypes.h>
#define INT8_MIN SCHAR_MIN
#define INT8_MAX SCHAR_MAX
#define UINT8_MAX UCHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN LONG_MIN
#define INT64_MAX LONG_MAX
#define UINT64_MAX ULONG_MAX
#define INTMAX_MIN LONG_MIN
#define INTMAX_MAX LONG_MAX
#define UINTMAX_MAX ULONG_MAX
#define INTPTR_MIN LONG_MIN
#define INTPTR_MAX LONG_MAX
#define UINTPTR_MAX ULONG_MAX
#define PTRDIFF_MIN LONG_MIN
#define PTRDIFF_MAX LONG_MAX
#define SIZE_MAX ULONG_MAX
#define INT32_C(n) n
#define UINT32_C(n) n##U
#define INT64_C(n) n##L
#define UINT64_C(n) n##UL
#define PRId32 "d"
#define PRIu32 "u"
#define PRId64 "ld"
#define PRIu64 "lu"

// <float.h>
#define FLT_RADIX 2
#define FLT_EVAL_METHOD 0
#define FLT_MANT_DIG 24
#define FLT_DIG 6
#define FLT_MIN_EXP (-125)
#define FLT_MAX_EXP 128
#define FLT_MIN_10_EXP (-37)
#define FLT_MAX_10_EXP 38
#define FLT_EPSILON 1.1920929e-7f
#define FLT_MIN 1.17549435e-38f
#define FLT_MAX 3.40282347e38f
#define DBL_MANT_DIG 53
#define DBL_DIG 15
#define DBL_MIN_EXP (-1021)
#define DBL_MAX_EXP 1024
#define DBL_MIN_10_EXP (-307)
#define DBL_MAX_10_EXP 308
#define DBL_EPSILON 2.2204460492503131e-16
#define DBL_TRUE_MIN 4.9406564584124654e-324
#define DBL_MIN 2.2250738585072014e-308
#define DBL_MAX 1.7976931348623157e308

// <math.h>
#if defined(__CUDACC__)
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#else
#define INFINITY __builtin_inff()
#define NAN (0.f / 0.f)
#endif
#define nan(payload) ((double)NAN)
#define nanf(payload) NAN
#define HUGE_VAL ((double)INFINITY)
#define HUGE_VALF INFINITY
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define fpclassify(x) ceedgo_classify(x, sizeof(x) == sizeof(float) ? FLT_MIN : DBL_MIN)
#define isnormal(x) (fpclassify(x) == FP_NORMAL)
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
