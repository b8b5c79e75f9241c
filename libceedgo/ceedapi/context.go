package ceedapi

// #include "api.h"
import "C"

import (
	"unsafe"

	"ceedgo/internal/fem"
)

//export CeedQFunctionContextCreate
func CeedQFunctionContextCreate(ceed C.Ceed, ctx *C.CeedQFunctionContext) C.int {
	return query(ceed, func(c *fem.Ceed) { give(ctx, c.NewContext()) })
}

//export CeedQFunctionContextSetData
func CeedQFunctionContextSetData(ctx C.CeedQFunctionContext, memType C.CeedMemType, mode C.CeedCopyMode, size C.size_t,
	data unsafe.Pointer,
) C.int {
	return call(ctx, func(c *fem.Context) error {
		return c.SetData(location(memType), fem.CopyMode(mode), int(size), data)
	})
}

//export CeedQFunctionContextTakeData
func CeedQFunctionContextTakeData(ctx C.CeedQFunctionContext, memType C.CeedMemType, data unsafe.Pointer) C.int {
	return call(ctx, func(c *fem.Context) error { return opened(slot(data))(c.Take(location(memType))) })
}

//export CeedQFunctionContextGetData
func CeedQFunctionContextGetData(ctx C.CeedQFunctionContext, memType C.CeedMemType, data unsafe.Pointer) C.int {
	return call(ctx, func(c *fem.Context) error { return opened(slot(data))(c.Open(location(memType))) })
}

//export CeedQFunctionContextGetDataRead
func CeedQFunctionContextGetDataRead(ctx C.CeedQFunctionContext, memType C.CeedMemType, data unsafe.Pointer) C.int {
	return call(ctx, func(c *fem.Context) error { return opened(slot(data))(c.OpenRead(location(memType))) })
}

//export CeedQFunctionContextRestoreData
func CeedQFunctionContextRestoreData(ctx C.CeedQFunctionContext, data unsafe.Pointer) C.int {
	return call(ctx, func(c *fem.Context) error { return closed(slot(data), c.Close()) })
}

//export CeedQFunctionContextRestoreDataRead
func CeedQFunctionContextRestoreDataRead(ctx C.CeedQFunctionContext, data unsafe.Pointer) C.int {
	return call(ctx, func(c *fem.Context) error { return closed(slot(data), c.CloseRead()) })
}

//export CeedQFunctionContextGetContextSize
func CeedQFunctionContextGetContextSize(ctx C.CeedQFunctionContext, size *C.size_t) C.int {
	return query(ctx, func(c *fem.Context) { put(size, c.Size()) })
}

//export CeedQFunctionContextGetState
func CeedQFunctionContextGetState(ctx C.CeedQFunctionContext, state *C.uint64_t) C.int {
	return query(ctx, func(c *fem.Context) { put(state, c.State()) })
}

//export CeedQFunctionContextHasValidData
func CeedQFunctionContextHasValidData(ctx C.CeedQFunctionContext, has *C.bool) C.int {
	return query(ctx, func(c *fem.Context) { *has = C.bool(c.IsValid()) })
}

//export CeedQFunctionContextHasBorrowedDataOfType
func CeedQFunctionContextHasBorrowedDataOfType(ctx C.CeedQFunctionContext, memType C.CeedMemType, has *C.bool) C.int {
	return query(ctx, func(c *fem.Context) { *has = C.bool(c.IsBorrowed(location(memType))) })
}

//export CeedQFunctionContextSetDataDestroy
func CeedQFunctionContextSetDataDestroy(ctx C.CeedQFunctionContext, memType C.CeedMemType,
	f C.CeedQFunctionContextDataDestroyUser,
) C.int {
	return call(ctx, func(c *fem.Context) error {
		return c.SetDestructor(fem.Destructor{At: location(memType), Func: unsafe.Pointer(f)})
	})
}

//export CeedQFunctionContextGetDataDestroy
func CeedQFunctionContextGetDataDestroy(ctx C.CeedQFunctionContext, memType *C.CeedMemType,
	f *C.CeedQFunctionContextDataDestroyUser,
) C.int {
	return query(ctx, func(c *fem.Context) {
		put(memType, c.Destructor().At)
		putAddress(f, c.Destructor().Func)
	})
}

//export CeedQFunctionContextSetBackendData
func CeedQFunctionContextSetBackendData(ctx C.CeedQFunctionContext, data unsafe.Pointer) C.int {
	return query(ctx, func(c *fem.Context) { c.BackendData = uintptr(data) })
}

//export CeedQFunctionContextGetBackendData
func CeedQFunctionContextGetBackendData(ctx C.CeedQFunctionContext, data unsafe.Pointer) C.int {
	return query(ctx, func(c *fem.Context) { *(*uintptr)(data) = c.BackendData })
}
