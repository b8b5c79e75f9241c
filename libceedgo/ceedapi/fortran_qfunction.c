// Fortran QFunctions, which take each of 16 inputs and 16 outputs as an argument of its own.
#include <ffi.h>

#include "fortran.h"
#include "wrapper.h"

#define FOUR(f, a, b, c, d) f(a), f(b), f(c), f(d)
#define EACH_FIELD(f) FOUR(f, 0, 1, 2, 3), FOUR(f, 4, 5, 6, 7), FOUR(f, 8, 9, 10, 11), FOUR(f, 12, 13, 14, 15)
_Static_assert(CEED_FIELD_MAX == 16, "EACH_FIELD lists every field");

#define INPUT_TYPE(i) const CeedScalar *
#define OUTPUT_TYPE(i) CeedScalar *
typedef void (*fortran_qfunction)(void *ctx, const CeedInt *Q, EACH_FIELD(INPUT_TYPE), EACH_FIELD(OUTPUT_TYPE),
                                  int *err);

// An adapter is a CeedQFunctionUser that calls one subroutine. So engines know nothing of Fortran, and the context is
// the client's own, on a device too.
typedef struct {
  ffi_closure closure;
  ffi_cif signature;
  fortran_qfunction subroutine;
  CeedInt num_inputs, num_outputs;
} adapter;

static void call_subroutine(ffi_cif *signature, void *result, void **args, void *data) {
  const adapter *a = data;
  const CeedScalar *const *in = *(void **)args[2];
  CeedScalar *const *out = *(void **)args[3];
  int err = CEED_ERROR_SUCCESS;
#define INPUT(i) i < a->num_inputs ? in[i] : NULL
#define OUTPUT(i) i < a->num_outputs ? out[i] : NULL
  a->subroutine(*(void **)args[0], args[1], EACH_FIELD(INPUT), EACH_FIELD(OUTPUT), &err);
  *(ffi_sarg *)result = err;
}

static adapter *new_adapter(fortran_qfunction subroutine, void **entry) {
  static ffi_type *parameters[] = {&ffi_type_pointer, &ffi_type_sint32, &ffi_type_pointer, &ffi_type_pointer};
  adapter *a = ffi_closure_alloc(sizeof *a, entry);
  if (!a) return NULL;
  a->subroutine = subroutine;
  a->num_inputs = a->num_outputs = 0;
  if (ffi_prep_cif(&a->signature, FFI_DEFAULT_ABI, sizeof parameters / sizeof *parameters, &ffi_type_sint,
                   parameters) == FFI_OK &&
      ffi_prep_closure_loc(&a->closure, &a->signature, call_subroutine, a, *entry) == FFI_OK) {
    return a;
  }
  ffi_closure_free(a);
  return NULL;
}

// The slot of a QFunction owns its adapter.
void ceedgo_free_adapter(ceedgo_slot *slot) {
  ffi_closure_free(slot->data);
  slot->data = NULL;
}

static int create_qfunction(Ceed ceed, CeedInt vec_length, fortran_qfunction subroutine, const char *source, int *qf) {
  const void *const handles[] = {ceed};
  void *entry;
  adapter *a = new_adapter(subroutine, &entry);
  if (!a) return RAISE(CEED_ERROR_MAJOR, "No executable memory is to be had for calling the Fortran QFunction");
  CeedQFunction created;
  const int code = CeedQFunctionCreateInterior(ceed, vec_length, (CeedQFunctionUser)entry, source, &created);
  if (code) {
    ffi_closure_free(a);
    return code;
  }
  ((ceedgo_slot *)created)->data = a;
  *qf = ceedgo_to_fortran(created);
  return CEED_ERROR_SUCCESS;
}

void ceedqfunctioncreateinterior_(const int *ceed, const int *vec_length, fortran_qfunction f, const char *source,
                                  int *qf, int *err, fortran_length source_length) {
  FORTRAN_STRING(c_source, source, source_length);
  *err = create_qfunction(ceedgo_from_fortran(*ceed), *vec_length, f, c_source, qf);
}

static int add_field(int (*add)(CeedQFunction, const char *, CeedInt, CeedEvalMode), CeedQFunction qf, const char *name,
                     fortran_length name_length, CeedInt size, CeedEvalMode eval_mode) {
  FORTRAN_STRING(c_name, name, name_length);
  CeedCall(add(qf, c_name, size, eval_mode));
  adapter *a = ((ceedgo_slot *)qf)->data;
  return a ? CeedQFunctionGetNumArgs(qf, &a->num_inputs, &a->num_outputs) : CEED_ERROR_SUCCESS;
}

void ceedqfunctionaddinput_(const int *qf, const char *name, const int *size, const int *eval_mode, int *err,
                            fortran_length name_length) {
  *err = add_field(CeedQFunctionAddInput, ceedgo_from_fortran(*qf), name, name_length, *size, *eval_mode);
}

void ceedqfunctionaddoutput_(const int *qf, const char *name, const int *size, const int *eval_mode, int *err,
                             fortran_length name_length) {
  *err = add_field(CeedQFunctionAddOutput, ceedgo_from_fortran(*qf), name, name_length, *size, *eval_mode);
}

#define U_PARAMETER(i) const int *u##i
#define V_PARAMETER(i) const int *v##i
#define U(i) ceedgo_from_fortran(*u##i)
#define V(i) ceedgo_from_fortran(*v##i)
void ceedqfunctionapply_(const int *qf, const int *Q, EACH_FIELD(U_PARAMETER), EACH_FIELD(V_PARAMETER), int *err) {
  CeedVector u[] = {EACH_FIELD(U)}, v[] = {EACH_FIELD(V)};
  *err = CeedQFunctionApply(ceedgo_from_fortran(*qf), *Q, u, v);
}
