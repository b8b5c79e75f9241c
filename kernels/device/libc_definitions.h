// The types and functions of C's library. A QFunction's source gets those that it names and does not define itself,
// so none may refer to another. ceedgo_builtin_x stands for the device's own x.

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;
typedef signed char int_least8_t;
typedef unsigned char uint_least8_t;
typedef short int_least16_t;
typedef unsigned short uint_least16_t;
typedef int int_least32_t;
typedef unsigned uint_least32_t;
typedef long int_least64_t;
typedef unsigned long uint_least64_t;
typedef signed char int_fast8_t;
typedef unsigned char uint_fast8_t;
typedef long int_fast16_t;
typedef unsigned long uint_fast16_t;
typedef long int_fast32_t;
typedef unsigned long uint_fast32_t;
typedef long int_fast64_t;
typedef unsigned long uint_fast64_t;
typedef long intmax_t;
typedef unsigned long uintmax_t;
typedef long intptr_t;
typedef unsigned long uintptr_t;
typedef long ptrdiff_t;
typedef unsigned long size_t;
typedef long ssize_t;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;
typedef float float_t;
typedef double double_t;

// clang-format off

// The devices overload these by type. With one prototype each, an integer argument is converted as C has it.
#ifdef __cplusplus
#define FOR_EACH_TYPE(define, name) define(double, name, ceedgo_builtin_##name)
#else
#define FOR_EACH_TYPE(define, name) \
  define(double, name, ceedgo_builtin_##name) define(float, name##f, ceedgo_builtin_##name)
#endif
#define OF_X(T, name, builtin) static inline T name(T x) { return builtin(x); }
#define OF_X_Y(T, name, builtin) static inline T name(T x, T y) { return builtin(x, y); }
#define OF_X_Y_Z(T, name, builtin) static inline T name(T x, T y, T z) { return builtin(x, y, z); }
#define OF_X_N(T, name, builtin) static inline T name(T x, int n) { return builtin(x, n); }
#define UNARY(name) FOR_EACH_TYPE(OF_X, name)
#define BINARY(name) FOR_EACH_TYPE(OF_X_Y, name)

UNARY(sqrt) UNARY(cbrt) UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1)
UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(logb)
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan)
UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh)
UNARY(erf) UNARY(erfc) UNARY(tgamma) UNARY(lgamma)
UNARY(fabs) UNARY(floor) UNARY(ceil) UNARY(round) UNARY(trunc) UNARY(rint)
BINARY(pow) BINARY(atan2) BINARY(hypot) BINARY(fmin) BINARY(fmax) BINARY(fdim)
BINARY(fmod) BINARY(remainder) BINARY(copysign)
FOR_EACH_TYPE(OF_X_Y_Z, fma)
FOR_EACH_TYPE(OF_X_N, ldexp)

static inline int ceedgo_classify(double x, double least_normal) {
  const double size = ceedgo_builtin_fabs(x);
  return x != x ? 0 : size > 1.7976931348623157e308 ? 1 : size == 0 ? 2 : size < least_normal ? 3 : 4;
}
static inline int isgreater(double x, double y) { return x > y; }
static inline int isgreaterequal(double x, double y) { return x >= y; }
static inline int isless(double x, double y) { return x < y; }
static inline int islessequal(double x, double y) { return x <= y; }
static inline int islessgreater(double x, double y) { return x < y || x > y; }
static inline int isunordered(double x, double y) { return x != x || y != y; }

static inline void *memmove(void *to, const void *from, unsigned long size) {
  for (unsigned long n = 0; n < size; n++) {
    const unsigned long i = (unsigned long)to < (unsigned long)from ? n : size - 1 - n;
    ((char *)to)[i] = ((const char *)from)[i];
  }
  return to;
}

static inline int memcmp(const void *a, const void *b, unsigned long size) {
  int difference = 0;
  for (unsigned long i = 0; i < size && !difference; i++)
    difference = ((const unsigned char *)a)[i] - ((const unsigned char *)b)[i];
  return difference;
}

// CUDA and HIP have the rest as C has it.
#ifndef __cplusplus

#define ROUNDED(T, name, builtin) static inline long name(T x) { return (long)builtin(x); }
#define EXPONENT(T, name, builtin) static inline int name(T x) { return builtin(x); }
#define WITH_EXPONENT(T, name, builtin) static inline T name(T x, int *n) { return builtin(x, n); }
#define WITH_WHOLE(T, name, builtin) static inline T name(T x, T *whole) { return builtin(x, whole); }
#define WITH_QUOTIENT(T, name, builtin) static inline T name(T x, T y, int *n) { return builtin(x, y, n); }
#define ALIAS(define, name, builtin) \
  define(double, name, ceedgo_builtin_##builtin) define(float, name##f, ceedgo_builtin_##builtin)
#define CLASS(name) static inline int name(double x) { return ceedgo_builtin_##name(x); }

BINARY(nextafter)
FOR_EACH_TYPE(EXPONENT, ilogb)
FOR_EACH_TYPE(WITH_EXPONENT, frexp)
FOR_EACH_TYPE(WITH_WHOLE, modf)
FOR_EACH_TYPE(WITH_QUOTIENT, remquo)
ALIAS(OF_X, nearbyint, rint) ALIAS(OF_X_N, scalbn, ldexp)
ALIAS(ROUNDED, lround, round) ALIAS(ROUNDED, llround, round) ALIAS(ROUNDED, lrint, rint) ALIAS(ROUNDED, llrint, rint)
CLASS(isnan) CLASS(isinf) CLASS(isfinite) CLASS(signbit)

static inline void sincos(double x, double *sine, double *cosine) { *sine = ceedgo_builtin_sincos(x, cosine); }
static inline int abs(int n) { return n < 0 ? -n : n; }
static inline long labs(long n) { return n < 0 ? -n : n; }
static inline long llabs(long n) { return n < 0 ? -n : n; }

static inline void *memcpy(void *to, const void *from, unsigned long size) {
  for (unsigned long i = 0; i < size; i++) ((char *)to)[i] = ((const char *)from)[i];
  return to;
}

static inline void *memset(void *to, int value, unsigned long size) {
  for (unsigned long i = 0; i < size; i++) ((char *)to)[i] = (char)value;
  return to;
}

#endif
