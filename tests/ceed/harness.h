// What the tests of the libCEED interface share. A test file defines cases with TEST, and the harness runs each on a
// new Ceed of the resource in the program's first argument. A second argument picks one case.
#pragma once

#include <ceed.h>
#include <ceed/backend.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

extern __thread Ceed ceed;
extern const char *resource;

void AddTest(const char *name, void (*body)(void));
#define TEST(name)                                                                   \
  static void name(void);                                                            \
  __attribute__((constructor)) static void Add##name(void) { AddTest(#name, name); } \
  static void name(void)

__attribute__((noreturn, format(printf, 3, 4))) void Fail(const char *file, int line, const char *format, ...);
void CheckCode(const char *file, int line, const char *call, int code, int wanted, const char *text);
void CheckValues(const char *file, int line, CeedVector v, const CeedScalar *wanted, CeedSize count);
const char *Message(void);
bool Near(double a, double b);

#define EXPECT(condition) ((condition) ? (void)0 : Fail(__FILE__, __LINE__, "%s", #condition))
#define EXPECT_NEAR(a, b) \
  (Near(a, b) ? (void)0 : Fail(__FILE__, __LINE__, "%s is %.17g, not %.17g", #a, (double)(a), (double)(b)))
#define MUST(call) CheckCode(__FILE__, __LINE__, #call, call, CEED_ERROR_SUCCESS, "")
// The call fails with CEED_ERROR_<code>, and a message that has the text.
#define REFUSED(call, code, text) CheckCode(__FILE__, __LINE__, #call, call, CEED_ERROR_##code, text)
#define VALUES(...) (const CeedScalar[]){__VA_ARGS__}, sizeof((CeedScalar[]){__VA_ARGS__}) / sizeof(CeedScalar)
#define EXPECT_VALUES(v, ...) CheckValues(__FILE__, __LINE__, v, VALUES(__VA_ARGS__))
#define VECTOR(...) VectorOf(VALUES(__VA_ARGS__))

// Start and Finish bracket the work of a thread. Finish destroys the objects that were passed to Keep, and the Ceed.
void Start(void);
void Finish(void);
// Returns the number of objects that gave an error.
int DestroyKept(void);
void *KeepObject(void *object);
#define Keep(object) ((__typeof__(object))KeepObject(object))

bool OnDevice(void);

// The objects that these return are kept.
CeedVector Empty(CeedSize length);
CeedVector Filled(CeedSize length, CeedScalar value);
CeedVector VectorOf(const CeedScalar *values, CeedSize count);
CeedBasis Lagrange(CeedInt dim, CeedInt num_comp, CeedInt P, CeedInt Q, CeedQuadMode mode);
CeedQFunction Gallery(const char *name);
CeedOperator OperatorOf(CeedQFunction qf);
// Element e of a chain joins nodes e and e + 1. With no elements it has no nodes.
CeedElemRestriction Chain(CeedInt num_elem);
// Has the fields "u" and "v", and a context with the field "gain".
CeedQFunction GainFunction(CeedQFunctionUser f, const char *source, double gain);
// With Gain from qfunctions.h, multiplies each node by the gain and by the number of its elements.
CeedOperator GainOperator(CeedElemRestriction rstr, CeedQFunction qf);
CeedOperator ChainGain(CeedInt num_elem, double gain);

CeedScalar At(CeedVector v, CeedSize i);
CeedScalar Sum(CeedVector v);
CeedScalar Dot(CeedVector x, CeedVector y);

#define Apply(op, x, y) CeedOperatorApply(op, x, y, CEED_REQUEST_IMMEDIATE)

#ifdef __cplusplus
}
#endif
