package hostthread

/*
#include "hostthread.h"

static int call_qfunction(void *function, void *context, int num_points, uintptr_t *fields, int num_inputs) {
  return CEEDGO_CALL_HOST(function, context, num_points, fields, fields + num_inputs);
}

static int call_function(void *function, void *argument) { return ceedgo_run_as_host(function, argument); }
*/
import "C"

import "unsafe"

// Call runs the host's int function(void *argument), such as a context's destructor.
func Call(function, argument unsafe.Pointer) int { return int(C.call_function(function, argument)) }

// CallQFunction runs a CeedQFunctionUser. The outputs' addresses follow the inputs' in fields.
func CallQFunction(function, context unsafe.Pointer, numPoints int, fields []uintptr, numInputs int) int {
	addresses := (*C.uintptr_t)(unsafe.Pointer(unsafe.SliceData(fields)))
	return int(C.call_qfunction(function, context, C.int(numPoints), addresses, C.int(numInputs)))
}
