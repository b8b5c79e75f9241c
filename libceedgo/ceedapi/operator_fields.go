package ceedapi

// #include "api.h"
import "C"

import (
	"slices"

	"ceedgo/internal/fem"
	"ceedgo/libceedgo/refusal"
)

func fields(o fem.Operator) (inputs, outputs []*fem.Field) {
	inputs, outputs, err := term(o).Fields()
	return inputs, refusal.Must(outputs, err)
}

//export CeedOperatorGetFields
func CeedOperatorGetFields(op C.CeedOperator, numInputs *C.CeedInt, inputs **C.CeedOperatorField,
	numOutputs *C.CeedInt, outputs **C.CeedOperatorField,
) C.int {
	return query(op, func(o fem.Operator) {
		in, out := fields(o)
		putMembers(o, "inputs", in, numInputs, inputs)
		putMembers(o, "outputs", out, numOutputs, outputs)
	})
}

//export CeedOperatorGetFieldByName
func CeedOperatorGetFieldByName(op C.CeedOperator, name *C.cchar, field *C.CeedOperatorField) C.int {
	return query(op, func(o fem.Operator) {
		putAddress(field, nil)
		for _, f := range slices.Concat(fields(o)) {
			if f.Name == text(name) {
				putAddress(field, lendMember(o, f))
			}
		}
	})
}

//export CeedOperatorHasTensorBases
func CeedOperatorHasTensorBases(op C.CeedOperator, has *C.bool) C.int {
	notTensor := func(f *fem.Field) bool { return f.Basis != nil && !f.Basis.Spec().IsTensor }
	return query(op, func(o fem.Operator) { *has = C.bool(!slices.ContainsFunc(slices.Concat(fields(o)), notTensor)) })
}

//export CeedOperatorFieldGetData
func CeedOperatorFieldGetData(field C.CeedOperatorField, name **C.cchar, rstr *C.CeedElemRestriction,
	basis *C.CeedBasis, vec *C.CeedVector,
) C.int {
	return query(field, func(f member[fem.Field]) {
		putAddress(name, lendString(f.owner, f.value.Name))
		share(rstr, f.value.Restriction, C.CEED_ELEMRESTRICTION_NONE)
		share(basis, f.value.Basis, C.CEED_BASIS_NONE)
		share(vec, f.value.Vector, C.CEED_VECTOR_NONE)
	})
}

//export CeedOperatorFieldGetName
func CeedOperatorFieldGetName(field C.CeedOperatorField, name **C.cchar) C.int {
	return CeedOperatorFieldGetData(field, name, nil, nil, nil)
}

//export CeedOperatorFieldGetElemRestriction
func CeedOperatorFieldGetElemRestriction(field C.CeedOperatorField, rstr *C.CeedElemRestriction) C.int {
	return CeedOperatorFieldGetData(field, nil, rstr, nil, nil)
}

//export CeedOperatorFieldGetBasis
func CeedOperatorFieldGetBasis(field C.CeedOperatorField, basis *C.CeedBasis) C.int {
	return CeedOperatorFieldGetData(field, nil, nil, basis, nil)
}

//export CeedOperatorFieldGetVector
func CeedOperatorFieldGetVector(field C.CeedOperatorField, vec *C.CeedVector) C.int {
	return CeedOperatorFieldGetData(field, nil, nil, nil, vec)
}

// shareActive gives the client what the active inputs have in common, and the same for the outputs.
func shareActive[T counted, H handle](op C.CeedOperator, of func(*fem.Field) T, none H, input, output *H) C.int {
	return query(op, func(o fem.Operator) {
		if isA[*fem.Composite](o) {
			putAddress(input, nil)
			putAddress(output, nil)
			return
		}
		var in, out T
		inputs, outputs := fields(o)
		if input != nil {
			in = refusal.Must(fem.Shared(inputs, "input "+typeName[H](), of))
		}
		if output != nil {
			out = refusal.Must(fem.Shared(outputs, "output "+typeName[H](), of))
		}
		share(input, in, none)
		share(output, out, none)
	})
}

//export CeedOperatorGetActiveBases
func CeedOperatorGetActiveBases(op C.CeedOperator, input, output *C.CeedBasis) C.int {
	return shareActive(op, func(f *fem.Field) *fem.Basis { return f.Basis }, C.CEED_BASIS_NONE, input, output)
}

//export CeedOperatorGetActiveBasis
func CeedOperatorGetActiveBasis(op C.CeedOperator, basis *C.CeedBasis) C.int {
	return CeedOperatorGetActiveBases(op, basis, nil)
}

//export CeedOperatorGetActiveElemRestrictions
func CeedOperatorGetActiveElemRestrictions(op C.CeedOperator, input, output *C.CeedElemRestriction) C.int {
	restrictionOf := func(f *fem.Field) *fem.Restriction { return f.Restriction }
	return shareActive(op, restrictionOf, C.CEED_ELEMRESTRICTION_NONE, input, output)
}

//export CeedOperatorGetActiveElemRestriction
func CeedOperatorGetActiveElemRestriction(op C.CeedOperator, rstr *C.CeedElemRestriction) C.int {
	return CeedOperatorGetActiveElemRestrictions(op, rstr, nil)
}
