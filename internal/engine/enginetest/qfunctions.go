package enginetest

/*
#cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
#cgo LDFLAGS: -lm
typedef double CeedScalar;
typedef int CeedInt;
#define CEED_QFUNCTION(name) static int name
#include "qfunctions.h"

static void *mix_address(void) { return (void *)Mix; }
static void *positive_address(void) { return (void *)Positive; }
static void *remember_address(void) { return (void *)Remember; }
static void *careless_address(void) { return (void *)Careless; }
static void *count_address(void) { return (void *)Count; }
static void *advect_address(void) { return (void *)Advect; }
*/
import "C"

import (
	_ "embed"
	"unsafe"

	"ceedgo/internal/plan"
)

//go:embed qfunctions.h
var source string

// The QFunctions of qfunctions.h that take one scalar input and give one scalar output.
var (
	Positive = qfunction("Positive", C.positive_address())
	Remember = qfunction("Remember", C.remember_address())
	Careless = qfunction("Careless", C.careless_address())
	Count    = qfunction("Count", C.count_address())
)

var advect = qfunction("Advect", C.advect_address())

func qfunction(name string, address unsafe.Pointer) plan.QFunction {
	return plan.QFunction{Func: address, VecLength: 1, Source: plan.Source{
		Name: name, Path: "qfunctions.h", Text: "#include <ceed/types.h>\n" + source,
	}}
}

// mix returns the QFunction that takes any fields, and its context.
func mix(inputs, outputs []plan.Field, vecLength int) (plan.QFunction, []float64) {
	context := make([]float64, C.sizeof_MixContext/8)
	c := (*C.MixContext)(unsafe.Pointer(&context[0]))
	c.gain, c.vec_length = 0.75, C.CeedInt(vecLength)
	c.num_inputs, c.num_outputs = C.CeedInt(len(inputs)), C.CeedInt(len(outputs))
	for i, f := range inputs {
		c.input_size[i] = C.CeedInt(f.Size)
	}
	for i, f := range outputs {
		c.output_size[i] = C.CeedInt(f.Size)
	}
	qf := qfunction("Mix", C.mix_address())
	qf.VecLength, qf.ContextSize = vecLength, C.sizeof_MixContext
	return qf, context
}
