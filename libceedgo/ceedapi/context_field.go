package ceedapi

// #include "api.h"
import "C"

import (
	"unsafe"

	"ceedgo/internal/fem"
	"ceedgo/libceedgo/refusal"
)

// The fields of a context, reached through the context or through an operator.

func contextField(label C.CeedContextFieldLabel) *fem.ContextField {
	if label == nil {
		refuse(fem.Unsupported, "The CeedContextFieldLabel is NULL, as it is for a name that no context has")
	}
	return get[member[fem.ContextField]](label).value
}

func putLabel(label *C.CeedContextFieldLabel, f *fem.ContextField) {
	if putAddress(label, nil); f != nil {
		putAddress(label, lendMember(f.Context, f))
	}
}

func register(ctx C.CeedQFunctionContext, t fem.ValueType, name *C.cchar, offset, count C.size_t, description *C.cchar,
) C.int {
	field := fem.ContextField{
		Name: text(name), Description: text(description), Type: t, Offset: int(offset), Count: int(count),
	}
	return call(ctx, func(c *fem.Context) error { return c.Register(field) })
}

//export CeedQFunctionContextGetFieldLabel
func CeedQFunctionContextGetFieldLabel(ctx C.CeedQFunctionContext, name *C.cchar, label *C.CeedContextFieldLabel,
) C.int {
	return query(ctx, func(c *fem.Context) { putLabel(label, c.Field(text(name))) })
}

//export CeedQFunctionContextGetAllFieldLabels
func CeedQFunctionContextGetAllFieldLabels(ctx C.CeedQFunctionContext, labels **C.clabel, n *C.CeedInt) C.int {
	return query(ctx, func(c *fem.Context) {
		put(n, len(c.Fields()))
		putAddress(labels, lendList(c, "labels", c.Fields(), lendMember))
	})
}

//export CeedOperatorGetContextFieldLabel
func CeedOperatorGetContextFieldLabel(op C.CeedOperator, name *C.cchar, label *C.CeedContextFieldLabel) C.int {
	return query(op, func(o fem.Operator) { putLabel(label, refusal.Must(fem.Label(o, text(name)))) })
}

//export CeedContextFieldLabelGetDescription
func CeedContextFieldLabelGetDescription(label C.CeedContextFieldLabel, name **C.cchar, offset, count *C.size_t,
	description **C.cchar, t *C.CeedContextFieldType,
) C.int {
	return query(label, func(f member[fem.ContextField]) {
		putAddress(name, lendString(f.owner, f.value.Name))
		put(offset, f.value.Offset)
		put(count, f.value.Count)
		putAddress(description, lendString(f.owner, f.value.Description))
		put(t, f.value.Type)
	})
}

//export CeedQFunctionContextSetGeneric
func CeedQFunctionContextSetGeneric(ctx C.CeedQFunctionContext, label C.CeedContextFieldLabel,
	t C.CeedContextFieldType, values unsafe.Pointer,
) C.int {
	return call(ctx, func(c *fem.Context) error { return c.SetField(contextField(label), fem.ValueType(t), values) })
}

//export CeedQFunctionContextGetGenericRead
func CeedQFunctionContextGetGenericRead(ctx C.CeedQFunctionContext, label C.CeedContextFieldLabel,
	t C.CeedContextFieldType, count *C.size_t, values unsafe.Pointer,
) C.int {
	return call(ctx, func(c *fem.Context) error {
		return openField(c, contextField(label), fem.ValueType(t), count, slot(values))
	})
}

//export CeedQFunctionContextRestoreGenericRead
func CeedQFunctionContextRestoreGenericRead(ctx C.CeedQFunctionContext, label C.CeedContextFieldLabel,
	t C.CeedContextFieldType, values unsafe.Pointer,
) C.int {
	return call(ctx, func(c *fem.Context) error {
		return closed(slot(values), c.CloseField(contextField(label), fem.ValueType(t)))
	})
}

func openField[P any](c *fem.Context, f *fem.ContextField, t fem.ValueType, count *C.size_t, values *P) error {
	put(count, f.Count)
	return opened(values)(c.OpenField(f, t))
}

func setThroughOperator[V any](op C.CeedOperator, label C.CeedContextFieldLabel, t fem.ValueType, values *V) C.int {
	return call(op, func(o fem.Operator) error {
		return fem.SetContextField(o, contextField(label), t, unsafe.Pointer(values))
	})
}

func openThroughOperator[P any](op C.CeedOperator, label C.CeedContextFieldLabel, t fem.ValueType, count *C.size_t,
	values *P,
) C.int {
	return call(op, func(o fem.Operator) error {
		c, f, err := fem.ContextOf(o, contextField(label))
		if err != nil {
			return err
		}
		return openField(c, f, t, count, values)
	})
}

func closeThroughOperator[P any](op C.CeedOperator, label C.CeedContextFieldLabel, t fem.ValueType, values *P) C.int {
	return call(op, func(o fem.Operator) error {
		c, f, err := fem.ContextOf(o, contextField(label))
		if err != nil {
			return err
		}
		return closed(values, c.CloseField(f, t))
	})
}

//export CeedQFunctionContextRegisterDouble
func CeedQFunctionContextRegisterDouble(ctx C.CeedQFunctionContext, name *C.cchar, offset, count C.size_t,
	description *C.cchar,
) C.int {
	return register(ctx, fem.Double, name, offset, count, description)
}

//export CeedQFunctionContextSetDouble
func CeedQFunctionContextSetDouble(ctx C.CeedQFunctionContext, label C.CeedContextFieldLabel, values *C.double) C.int {
	return CeedQFunctionContextSetGeneric(ctx, label, C.CEED_CONTEXT_FIELD_DOUBLE, unsafe.Pointer(values))
}

//export CeedQFunctionContextGetDoubleRead
func CeedQFunctionContextGetDoubleRead(ctx C.CeedQFunctionContext, label C.CeedContextFieldLabel, count *C.size_t,
	values **C.cscalar,
) C.int {
	return CeedQFunctionContextGetGenericRead(ctx, label, C.CEED_CONTEXT_FIELD_DOUBLE, count, unsafe.Pointer(values))
}

//export CeedQFunctionContextRestoreDoubleRead
func CeedQFunctionContextRestoreDoubleRead(ctx C.CeedQFunctionContext, label C.CeedContextFieldLabel,
	values **C.cscalar,
) C.int {
	return CeedQFunctionContextRestoreGenericRead(ctx, label, C.CEED_CONTEXT_FIELD_DOUBLE, unsafe.Pointer(values))
}

//export CeedOperatorSetContextDouble
func CeedOperatorSetContextDouble(op C.CeedOperator, label C.CeedContextFieldLabel, values *C.double) C.int {
	return setThroughOperator(op, label, fem.Double, values)
}

//export CeedOperatorGetContextDoubleRead
func CeedOperatorGetContextDoubleRead(op C.CeedOperator, label C.CeedContextFieldLabel, count *C.size_t,
	values **C.cscalar,
) C.int {
	return openThroughOperator(op, label, fem.Double, count, values)
}

//export CeedOperatorRestoreContextDoubleRead
func CeedOperatorRestoreContextDoubleRead(op C.CeedOperator, label C.CeedContextFieldLabel, values **C.cscalar) C.int {
	return closeThroughOperator(op, label, fem.Double, values)
}

//export CeedQFunctionContextRegisterInt32
func CeedQFunctionContextRegisterInt32(ctx C.CeedQFunctionContext, name *C.cchar, offset, count C.size_t,
	description *C.cchar,
) C.int {
	return register(ctx, fem.Int32, name, offset, count, description)
}

//export CeedQFunctionContextSetInt32
func CeedQFunctionContextSetInt32(ctx C.CeedQFunctionContext, label C.CeedContextFieldLabel, values *C.int32_t) C.int {
	return CeedQFunctionContextSetGeneric(ctx, label, C.CEED_CONTEXT_FIELD_INT32, unsafe.Pointer(values))
}

//export CeedQFunctionContextGetInt32Read
func CeedQFunctionContextGetInt32Read(ctx C.CeedQFunctionContext, label C.CeedContextFieldLabel, count *C.size_t,
	values **C.cint,
) C.int {
	return CeedQFunctionContextGetGenericRead(ctx, label, C.CEED_CONTEXT_FIELD_INT32, count, unsafe.Pointer(values))
}

//export CeedQFunctionContextRestoreInt32Read
func CeedQFunctionContextRestoreInt32Read(ctx C.CeedQFunctionContext, label C.CeedContextFieldLabel, values **C.cint,
) C.int {
	return CeedQFunctionContextRestoreGenericRead(ctx, label, C.CEED_CONTEXT_FIELD_INT32, unsafe.Pointer(values))
}

//export CeedOperatorSetContextInt32
func CeedOperatorSetContextInt32(op C.CeedOperator, label C.CeedContextFieldLabel, values *C.int32_t) C.int {
	return setThroughOperator(op, label, fem.Int32, values)
}

//export CeedOperatorGetContextInt32Read
func CeedOperatorGetContextInt32Read(op C.CeedOperator, label C.CeedContextFieldLabel, count *C.size_t, values **C.cint,
) C.int {
	return openThroughOperator(op, label, fem.Int32, count, values)
}

//export CeedOperatorRestoreContextInt32Read
func CeedOperatorRestoreContextInt32Read(op C.CeedOperator, label C.CeedContextFieldLabel, values **C.cint) C.int {
	return closeThroughOperator(op, label, fem.Int32, values)
}

//export CeedQFunctionContextRegisterBoolean
func CeedQFunctionContextRegisterBoolean(ctx C.CeedQFunctionContext, name *C.cchar, offset, count C.size_t,
	description *C.cchar,
) C.int {
	return register(ctx, fem.Bool, name, offset, count, description)
}

//export CeedQFunctionContextSetBoolean
func CeedQFunctionContextSetBoolean(ctx C.CeedQFunctionContext, label C.CeedContextFieldLabel, values *C.bool) C.int {
	return CeedQFunctionContextSetGeneric(ctx, label, C.CEED_CONTEXT_FIELD_BOOL, unsafe.Pointer(values))
}

//export CeedQFunctionContextGetBooleanRead
func CeedQFunctionContextGetBooleanRead(ctx C.CeedQFunctionContext, label C.CeedContextFieldLabel, count *C.size_t,
	values **C.cbool,
) C.int {
	return CeedQFunctionContextGetGenericRead(ctx, label, C.CEED_CONTEXT_FIELD_BOOL, count, unsafe.Pointer(values))
}

//export CeedQFunctionContextRestoreBooleanRead
func CeedQFunctionContextRestoreBooleanRead(ctx C.CeedQFunctionContext, label C.CeedContextFieldLabel, values **C.cbool,
) C.int {
	return CeedQFunctionContextRestoreGenericRead(ctx, label, C.CEED_CONTEXT_FIELD_BOOL, unsafe.Pointer(values))
}

//export CeedOperatorSetContextBoolean
func CeedOperatorSetContextBoolean(op C.CeedOperator, label C.CeedContextFieldLabel, values *C.bool) C.int {
	return setThroughOperator(op, label, fem.Bool, values)
}

//export CeedOperatorGetContextBooleanRead
func CeedOperatorGetContextBooleanRead(op C.CeedOperator, label C.CeedContextFieldLabel, count *C.size_t,
	values **C.cbool,
) C.int {
	return openThroughOperator(op, label, fem.Bool, count, values)
}

//export CeedOperatorRestoreContextBooleanRead
func CeedOperatorRestoreContextBooleanRead(op C.CeedOperator, label C.CeedContextFieldLabel, values **C.cbool) C.int {
	return closeThroughOperator(op, label, fem.Bool, values)
}
