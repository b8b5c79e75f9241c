package fem

import (
	"cmp"
	"errors"
	"unsafe"

	"ceedgo/internal/fem/hostcall"
	"ceedgo/internal/memory"
)

var contextKind = &storageKind{"CeedQFunctionContext", "Context", "data", "CeedQFunctionContextSetData", Minor}

// A Context is the bytes that a QFunction gets as its first argument.
type Context struct {
	storage
	fields     []*ContextField
	destructor Destructor
	// BackendData is kept for the client.
	BackendData uintptr
}

// A Destructor is the client's function to run on a context's data before they are replaced or freed.
type Destructor struct {
	At memory.Location
	// Func is a C function of type CeedQFunctionContextDataDestroyUser.
	Func unsafe.Pointer
}

// NewContext returns a context that has no data.
func (c *Ceed) NewContext() *Context {
	ctx := &Context{}
	ctx.kind, ctx.buffer, ctx.unset = contextKind, memory.NewBuffer(0, c.spaces), true
	ctx.serial = serials.Add(1)
	ctx.start(c)
	return ctx
}

// Size is in bytes.
func (c *Context) Size() int { return c.buffer.All().Len() }

// SetData replaces the data, and their size. Handing over nil leaves the context with no values.
func (c *Context) SetData(at memory.Location, mode CopyMode, size int, data unsafe.Pointer) error {
	if err := cmp.Or(c.checkWrite(), c.ceed.checkLocation(at, "set"), mode.check()); err != nil {
		return err
	}
	if size < 0 || data == nil && size > 0 && mode == CopyValues {
		return Incompatible.Errorf("Cannot set %d bytes at %p as a CeedQFunctionContext's data", uint(size), data)
	}
	// The new data may be a copy of the old, so they come first.
	buffer := memory.NewBuffer(size, c.ceed.spaces)
	if err := min(mode, UsePointer).handOver(buffer, at, data); err != nil {
		return errors.Join(err, buffer.Release())
	}
	var seen []byte
	if mode == UsePointer && at == Host && c.ceed.Location() == Device && data != nil {
		var err error
		if seen, err = memory.Alloc[byte](size); err != nil {
			return errors.Join(err, buffer.Release())
		}
		copy(seen, memory.Bytes(data, size))
	}
	if err := c.runDestructor(); err != nil {
		memory.Free(seen)
		return errors.Join(err, buffer.Release())
	}
	memory.Free(c.seen)
	c.seen = seen
	// Memory that the context owned stays its own when the client hands it back.
	if mode != CopyValues && c.buffer.Disown(at, data) || mode == OwnPointer {
		buffer.Own(at)
	}
	old := c.buffer
	c.buffer, c.unset = buffer, false
	c.state.Add(2)
	return old.Release()
}

// Destructor has a nil function if the context has none.
func (c *Context) Destructor() Destructor { return c.destructor }

// SetDestructor sets the function to run on the data before they are replaced or freed.
func (c *Context) SetDestructor(d Destructor) error {
	if d.Func == nil {
		return Minor.Errorf("The function that destroys a CeedQFunctionContext's data is NULL")
	}
	if err := c.ceed.checkLocation(d.At, "provide"); err != nil {
		return err
	}
	c.destructor = d
	return nil
}

func (c *Context) runDestructor() error {
	if c.destructor.Func == nil || !c.IsValid() {
		return nil
	}
	data, err := c.fetch(c.destructor.At, "a context's destructor")
	if err != nil {
		return err
	}
	if code := hostcall.Destructor(c.destructor.Func, data); code != 0 {
		return Code(code).Errorf("The function that destroys a CeedQFunctionContext's data returned error %d", code)
	}
	return nil
}

func (c *Context) free() error { return errors.Join(c.runDestructor(), c.release()) }
