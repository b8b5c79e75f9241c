package ceedapi

// #include "api.h"
import "C"

import (
	"errors"
	"unsafe"

	"ceedgo/internal/fem"
	"ceedgo/internal/memory"
	"ceedgo/libceedgo/refusal"
)

// Both kinds of assembly data are views of an operator, with handles of their own.
type (
	qfunctionData fem.Term
	operatorData  fem.Term
)

//export CeedOperatorGetQFunctionAssemblyData
func CeedOperatorGetQFunctionAssemblyData(op C.CeedOperator, data *C.CeedQFunctionAssemblyData) C.int {
	return query(op, func(o fem.Operator) { putAddress(data, lendMember(o, (*qfunctionData)(term(o)))) })
}

//export CeedQFunctionAssemblyDataIsSetup
func CeedQFunctionAssemblyDataIsSetup(data C.CeedQFunctionAssemblyData, is *C.bool) C.int {
	return query(data, func(d member[qfunctionData]) {
		values, _ := (*fem.Term)(d.value).StoredQFunction()
		*is = values != nil
	})
}

//export CeedQFunctionAssemblyDataIsUpdateNeeded
func CeedQFunctionAssemblyDataIsUpdateNeeded(data C.CeedQFunctionAssemblyData, is *C.bool) C.int {
	return query(data, func(d member[qfunctionData]) { *is = C.bool((*fem.Term)(d.value).IsUpdateNeeded()) })
}

//export CeedQFunctionAssemblyDataGetObjects
func CeedQFunctionAssemblyDataGetObjects(data C.CeedQFunctionAssemblyData, vec *C.CeedVector,
	rstr *C.CeedElemRestriction,
) C.int {
	return call(data, func(d member[qfunctionData]) error {
		v, r := (*fem.Term)(d.value).StoredQFunction()
		if v == nil {
			return fem.Incomplete.Errorf("%v has no assembled QFunction: "+
				"call CeedOperatorLinearAssembleQFunctionBuildOrUpdate", d.owner)
		}
		return errors.Join(replaceReference(vec, fem.Retain(v)), replaceReference(rstr, fem.Retain(r)))
	})
}

//export CeedOperatorGetOperatorAssemblyData
func CeedOperatorGetOperatorAssemblyData(op C.CeedOperator, data *C.CeedOperatorAssemblyData) C.int {
	return call(op, func(o fem.Operator) error {
		_, _, err := linear(o).ActiveSpaces()
		if err == nil {
			putAddress(data, lendMember(o, (*operatorData)(linear(o))))
		}
		return err
	})
}

// A side is the active spaces of an operator's inputs or outputs. Its name keeps the lent arrays of the two apart.
type side struct {
	owner  fem.Counted
	name   string
	spaces []fem.ActiveSpace
}

func withSides(data C.CeedOperatorAssemblyData, body func(in, out side)) C.int {
	return call(data, func(d member[operatorData]) error {
		inputs, outputs, err := (*fem.Term)(d.value).ActiveSpaces()
		if err == nil {
			body(side{d.owner, "active input", inputs}, side{d.owner, "active output", outputs})
		}
		return err
	})
}

// lendArray returns n values that last as long as the operator. The key tells its arrays apart.
func lendArray[T any](s side, key any, n int, value func(i int) T) unsafe.Pointer {
	b := bind(s.owner)
	return b.cached(&b.memory, [2]any{s.name, key}, func() unsafe.Pointer {
		array := refusal.Must(memory.Alloc[T](n))
		for i := range array {
			array[i] = value(i)
		}
		return memory.Address(array)
	})
}

// putEach lends an array with an address for each space, unless the client passed NULL for it.
func putEach[P any](s side, what string, out *P, address func(key any, space fem.ActiveSpace) unsafe.Pointer) {
	if out != nil {
		addressOf := func(_ fem.Counted, space fem.ActiveSpace) unsafe.Pointer {
			return address([2]any{what, space.Field}, space)
		}
		putAddress(out, lendList(s.owner, s.name+" "+what, s.spaces, addressOf))
	}
}

func (s side) putModes(numSpaces *C.CeedInt, numModes **C.CeedInt, modes ***C.cmode, offsets ***C.CeedSize) {
	put(numSpaces, len(s.spaces))
	putAddress(numModes, lendArray(s, "counts", len(s.spaces), func(i int) C.CeedInt {
		return C.CeedInt(len(s.spaces[i].Parts()))
	}))
	putEach(s, "modes", modes, func(key any, space fem.ActiveSpace) unsafe.Pointer {
		parts := space.Parts()
		return lendArray(s, key, len(parts), func(i int) C.CeedEvalMode { return C.CeedEvalMode(parts[i].Mode) })
	})
	putEach(s, "offsets", offsets, func(key any, space fem.ActiveSpace) unsafe.Pointer {
		parts := space.Parts()
		return lendArray(s, key, len(parts), func(i int) C.CeedSize { return C.CeedSize(parts[i].Row) })
	})
}

//export CeedOperatorAssemblyDataGetEvalModes
func CeedOperatorAssemblyDataGetEvalModes(data C.CeedOperatorAssemblyData,
	numIn *C.CeedInt, numModesIn **C.CeedInt, modesIn ***C.cmode, offsetsIn ***C.CeedSize,
	numOut *C.CeedInt, numModesOut **C.CeedInt, modesOut ***C.cmode, offsetsOut ***C.CeedSize, outputSize *C.CeedSize,
) C.int {
	return withSides(data, func(in, out side) {
		in.putModes(numIn, numModesIn, modesIn, offsetsIn)
		out.putModes(numOut, numModesOut, modesOut, offsetsOut)
		size := 0
		for _, space := range out.spaces {
			size += len(space.Parts()) * space.Restriction.NumComp
		}
		put(outputSize, size)
	})
}

func (s side) putBases(numSpaces *C.CeedInt, bases **C.CeedBasis, matrices ***C.cscalar) {
	put(numSpaces, len(s.spaces))
	putEach(s, "bases", bases, func(_ any, space fem.ActiveSpace) unsafe.Pointer {
		if space.Field.Basis == nil {
			return unsafe.Pointer(C.CEED_BASIS_NONE)
		}
		return bind(space.Field.Basis).handle
	})
	putEach(s, "matrices", matrices, func(key any, space fem.ActiveSpace) unsafe.Pointer {
		parts, nodes := space.Parts(), space.Restriction.ElemSize
		return lendArray(s, key, space.NumPoints()*len(parts)*nodes, func(i int) float64 {
			return space.Shape(parts[i/nodes%len(parts)], i/nodes/len(parts), i%nodes)
		})
	})
}

//export CeedOperatorAssemblyDataGetBases
func CeedOperatorAssemblyDataGetBases(data C.CeedOperatorAssemblyData, numIn *C.CeedInt, basesIn **C.CeedBasis,
	matricesIn ***C.cscalar, numOut *C.CeedInt, basesOut **C.CeedBasis, matricesOut ***C.cscalar,
) C.int {
	return withSides(data, func(in, out side) {
		in.putBases(numIn, basesIn, matricesIn)
		out.putBases(numOut, basesOut, matricesOut)
	})
}

func (s side) putRestrictions(numSpaces *C.CeedInt, restrictions **C.CeedElemRestriction) {
	put(numSpaces, len(s.spaces))
	putEach(s, "restrictions", restrictions, func(_ any, space fem.ActiveSpace) unsafe.Pointer {
		return bind(space.Field.Restriction).handle
	})
}

//export CeedOperatorAssemblyDataGetElemRestrictions
func CeedOperatorAssemblyDataGetElemRestrictions(data C.CeedOperatorAssemblyData, numIn *C.CeedInt,
	in **C.CeedElemRestriction, numOut *C.CeedInt, out **C.CeedElemRestriction,
) C.int {
	return withSides(data, func(inputs, outputs side) {
		inputs.putRestrictions(numIn, in)
		outputs.putRestrictions(numOut, out)
	})
}
