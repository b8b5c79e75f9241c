// What a program may do to CUDA's driver around a Ceed: capture its work into a graph, and reset its device. The driver
// is the real one or the stand-in, which runs none of our kernels.
#include <dlfcn.h>
#include <stdio.h>

#include "harness.h"
#include "qfunctions.h"

static void *Symbol(const char *name) { return dlsym(dlopen("libcuda.so.1", RTLD_NOW), name); }
#define DRIVER(name, ...) EXPECT(!((int (*)())Symbol(#name))(__VA_ARGS__))

static bool RunsKernels(void) { return !Symbol("standin_fail_call"); }

static void SwitchTo(const char *name) {
  void *context;
  Finish();
  if (CeedInit(name, &ceed)) puts("skipped: there is no CUDA device"), exit(77);
  DRIVER(cuDevicePrimaryCtxRetain, &context, 0);
  DRIVER(cuCtxSetCurrent, context);
}

static void *stream, *graph;

static void SwitchToStream(const char *name) {
  SwitchTo(name);
  DRIVER(cuStreamCreate, &stream, 0);
  MUST(CeedSetStream(ceed, &stream));
}

static void BeginCapture(void) { DRIVER(cuStreamBeginCapture_v2, stream, 0); }

static void EndCapture(void) {
  void *captured;
  DRIVER(cuStreamEndCapture, stream, &captured);
  DRIVER(cuGraphInstantiateWithFlags, &graph, captured, 0ULL);
}

static void Replay(void) { DRIVER(cuGraphLaunch, graph, stream); }

static CeedVector OnTheDevice(CeedVector v) {
  MUST(CeedVectorSyncArray(v, CEED_MEM_DEVICE));
  return v;
}

static void Set(CeedVector v, CeedScalar value) {
  MUST(CeedVectorSetArray(v, CEED_MEM_HOST, CEED_COPY_VALUES, (CeedScalar[]){value, value, value, value}));
}

TEST(WhatAGraphCannotHoldIsRefusedAndTheCaptureGoesOn) {
  SwitchToStream("/gpu/cuda/gen");
  CeedVector u = OnTheDevice(VECTOR(1, 2, 3)), v = OnTheDevice(VECTOR(0, 0, 0)), on_host = VECTOR(4, 5, 6);
  CeedOperator op = ChainGain(2, 3);
  const CeedScalar *array;
  BeginCapture();
  MUST(CeedVectorCopy(u, v));
  REFUSED(CeedVectorGetArrayRead(v, CEED_MEM_HOST, &array), BACKEND, "while the stream is being captured");
  REFUSED(CeedVectorSyncArray(on_host, CEED_MEM_DEVICE), BACKEND, "while the stream is being captured");
  REFUSED(Apply(op, u, v), BACKEND, "cannot apply an operator for the first time");
  EndCapture();

  // The host sees each replay's result, and each replay the host's changes.
  for (int i = 1; i <= 3; i++) {
    Set(u, i);
    Replay();
    EXPECT_VALUES(v, i, i, i);
  }
}

TEST(AnApplyReplays) {
  const char *names[] = {"/gpu/cuda/gen", "/gpu/cuda/shared", "/gpu/cuda/gen:passive=f32"};
  for (int n = 0; n < 3; n++) {
    SwitchToStream(names[n]);
    const CeedInt strides[] = {1, 4, 2};
    CeedElemRestriction chain = Chain(2), points;
    MUST(CeedElemRestrictionCreateStrided(ceed, 2, 2, 1, 4, strides, &points));
    CeedBasis basis = Lagrange(1, 1, 2, 2, CEED_GAUSS_LOBATTO);
    CeedOperator op = OperatorOf(Gallery("MassApply"));
    CeedVector u = VECTOR(1, 2, 3), v = Empty(3), weights = VECTOR(1, 1, 1, 1);
    MUST(CeedOperatorSetField(op, "u", chain, basis, CEED_VECTOR_ACTIVE));
    MUST(CeedOperatorSetField(op, "qdata", Keep(points), CEED_BASIS_NONE, weights));
    MUST(CeedOperatorSetField(op, "v", chain, basis, CEED_VECTOR_ACTIVE));
    MUST(Apply(op, u, v));
    BeginCapture();
    MUST(Apply(op, u, v));
    EndCapture();
    for (int i = 2; i <= 4 && RunsKernels(); i++) {
      Set(weights, i);
      Replay();
      EXPECT_VALUES(v, i, 4 * i, 3 * i);
    }
  }
}

TEST(EachReplayReportsItsOwnFailure) {
  SwitchToStream("/gpu/cuda/gen");
  CeedOperator op = GainOperator(Chain(2), GainFunction(PositiveGain, PositiveGain_loc, 3));
  CeedVector u = VECTOR(1, 1, 1), v = Empty(3);
  CeedScalar norm;
  MUST(Apply(op, u, v));
  BeginCapture();
  MUST(Apply(op, u, v));
  EndCapture();
  for (int i = 0; i < 2 && RunsKernels(); i++) {
    Set(u, -1);
    Replay();
    REFUSED(CeedVectorNorm(v, CEED_NORM_1, &norm), BACKEND, "returned error 7");
    Set(u, 1);
    Replay();
    EXPECT_VALUES(v, 3, 6, 3);
  }
}

TEST(AResetDeviceStartsAgain) {
  SwitchTo("/gpu/cuda/gen");
  OnTheDevice(VECTOR(1, 2, 3));
  Finish();
  DRIVER(cuDevicePrimaryCtxReset_v2, 0);
  MUST(CeedInit("/gpu/cuda/gen", &ceed));
  CeedVector v = Empty(3);
  MUST(CeedVectorCopy(OnTheDevice(VECTOR(1, 2, 3)), v));
  EXPECT_VALUES(v, 1, 2, 3);
}
