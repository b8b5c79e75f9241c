// Uses each macro that the headers offer to clients. The types come first, alone, as in a QFunction's source.
#include <ceed/types.h>

CEED_QFUNCTION_HELPER CeedScalar Twice(CeedScalar x) { return 2 * x; }

CEED_QFUNCTION(Scale)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  (void)ctx;
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) out[0][i] = Twice(in[0][i]) + CEED_EPSILON;
  return CEED_ERROR_SUCCESS;
}

#include <ceed.h>
#include <ceed/backend.h>

// MFEM chooses names and rules of ownership by these.
#if !CEED_VERSION_GE(1, 0, 0) || CEED_VERSION_GE(1, 0, 1) || !defined(CEED_SCALAR_IS_FP64)
#error "The headers are not those of libCEED 1.0.0 in double precision"
#endif

int main(void) {
  Ceed ceed;
  CeedQFunction qf;
  CeedOperator op;
  CeedInt parts;
  CeedCall(CeedInit("/cpu/self", &ceed));
  CeedCallBackend(CeedQFunctionCreateInterior(ceed, CeedIntPow(2, 3), Scale, Scale_loc, &qf));
  CeedPragmaCritical(client) CeedOperatorCreateComposite(ceed, &op);
  CeedCall(CeedOperatorCompositeGetNumSub(op, &parts));
  CeedCheck(parts == 0, ceed, CEED_ERROR_MINOR, "%" CeedInt_FMT " parts in %s", parts, CeedMemTypes[CEED_MEM_HOST]);
  return CeedOperatorDestroy(&op) || CeedQFunctionDestroy(&qf) || CeedDestroy(&ceed);
}
