// The macros of package graph's code, for one point. It is read as a client's source is.

#define REAL double
#define CONDITION int
#define NUMBER(x) (x)
#define TRUTH(x) (x)
#define IN(field, row) in[field][row * CEED_Q_VLA]
#define OUT(field, row, x) out[field][row * CEED_Q_VLA] = x
#define WORD(type, offset) (double)*(const type *)((const char *)context + offset)
#define LOOKUP(type, offset) WORD(type, (int)offset)
#define CALL1(f, x) f(x)
#define CALL2(f, x, y) f(x, y)
#define CALL3(f, x, y, z) f(x, y, z)
#define CALL_ONCE1 CALL1
#define CALL_ONCE2 CALL2
#define CALL_ONCE3 CALL3
#define SELECT(c, x, y) c ? x : y
#define NOT(c) !c
#define QUOTIENT quotient
#define QUOTIENT_BY_POSITIVE quotient
#define single(x) (double)(float)(x)

// Between 2^-256 and 2^256, by integer arithmetic, which leaves the floating-point units to the physics.
CEED_QFUNCTION_HELPER int is_moderate(double x) {
  union {
    double real;
    unsigned long bits;
  } word;
  word.real = x;
  return 2 * (unsigned)(word.bits >> 32) - (767u << 21) < 512u << 21;
}

CEED_QFUNCTION_HELPER double quotient(double a, double b, double reciprocal) {
  const double estimate = a * reciprocal;
  double result = fma(fma(-b, estimate, a), reciprocal, estimate);
  if (!(is_moderate(estimate) & is_moderate(reciprocal))) result = a / b;
  return result;
}
