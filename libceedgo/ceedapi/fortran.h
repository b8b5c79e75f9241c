// What the Fortran subroutines share. Each converts its arguments and calls the C function, which does the checking.
#pragma once

#include <ceed/backend.h>
#include <stdlib.h>

#include "../boundary/boundary.h"

// The stand-ins of ceed/fortran.h.
enum {
  FORTRAN_NULL = -3,
  FORTRAN_STRIDES_BACKEND = -4,
  FORTRAN_VECTOR_ACTIVE = -5,
  FORTRAN_VECTOR_NONE = -6,
  FORTRAN_ELEMRESTRICTION_NONE = -7,
  FORTRAN_BASIS_NONE = -8,
  FORTRAN_QFUNCTION_NONE = -9,
};

// A Fortran handle is the number of the C handle's slot, so there is no table to lock or to go stale. An integer that
// is no handle gives an address that is none either.
CEEDGO_HIDDEN void *ceedgo_from_fortran(int handle);
CEEDGO_HIDDEN int ceedgo_to_fortran(const void *handle);

// Frees what lets engines call a Fortran QFunction, which is the data of its slot.
CEEDGO_HIDDEN void ceedgo_free_adapter(ceedgo_slot *slot);

// The hidden length of a string. Older compilers pass 32 bits and newer ones 64, and the low half serves for both.
typedef unsigned fortran_length;

// Declares a C string: the characters before any NUL, less the blanks that pad a Fortran variable.
#define FORTRAN_STRING(name, characters, length) \
  __attribute__((cleanup(ceedgo_free_string))) char *name = ceedgo_fortran_string(characters, length)
CEEDGO_HIDDEN char *ceedgo_fortran_string(const char *characters, fortran_length length);
static inline void ceedgo_free_string(char **string) { free(*string); }

// Fortran 77 has no pointers, so an address is an offset from some array of the caller's: base(offset + 1).
static inline CeedScalar *ceedgo_address_at(const CeedScalar *base, int64_t offset) {
  return (CeedScalar *)((uintptr_t)base + (uintptr_t)offset * sizeof *base);
}

static inline int64_t ceedgo_offset_of(const CeedScalar *base, const CeedScalar *address) {
  return (intptr_t)((uintptr_t)address - (uintptr_t)base) / (intptr_t)sizeof *base;
}
