#include "fortran.h"

#include <string.h>

// Far from the sizes, counts and zeroes that a program might pass for a handle by mistake.
enum { FIRST_HANDLE = 1 << 28 };

void *ceedgo_from_fortran(int handle) {
  static char not_a_handle;
  switch (handle) {
    case FORTRAN_NULL:
      return NULL;
    case FORTRAN_VECTOR_ACTIVE:
      return CEED_VECTOR_ACTIVE;
    case FORTRAN_VECTOR_NONE:
      return CEED_VECTOR_NONE;
    case FORTRAN_ELEMRESTRICTION_NONE:
      return CEED_ELEMRESTRICTION_NONE;
    case FORTRAN_BASIS_NONE:
      return CEED_BASIS_NONE;
    case FORTRAN_QFUNCTION_NONE:
      return CEED_QFUNCTION_NONE;
  }
  ceedgo_slot *slot = handle >= FIRST_HANDLE ? ceedgo_slot_at(handle - FIRST_HANDLE) : NULL;
  return slot && slot->owner ? (void *)slot : &not_a_handle;
}

int ceedgo_to_fortran(const void *handle) { return handle ? FIRST_HANDLE + ceedgo_slot_number(handle) : FORTRAN_NULL; }

char *ceedgo_fortran_string(const char *characters, fortran_length length) {
  size_t used = strnlen(characters, length);
  while (used > 0 && characters[used - 1] == ' ') used--;
  return strndup(characters, used);
}

// A request is complete as soon as it is made.
void ceedrequestwait_(const int *request, int *err) { *err = CEED_ERROR_SUCCESS; }
