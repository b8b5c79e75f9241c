package fem

import (
	"cmp"
	"fmt"
	"math"
	"sync/atomic"
	"unsafe"

	"ceedgo/internal/device"
	"ceedgo/internal/engine"
	"ceedgo/internal/memory"
)

const scalarSize = 8

var vectorKind = &storageKind{"CeedVector", "Array", "array", "CeedVectorSetValue or CeedVectorSetArray", Access}

var serials atomic.Uint64

// A Vector is an array of scalars, on the host, on the device or on both.
type Vector struct {
	storage
	length int
	// A vector is pooled while it is out as a work vector. A sink takes an output that the client has no use for.
	pooled, isSink bool
}

// NewVector returns a vector that has no values, and no memory until it gets some.
func (c *Ceed) NewVector(length int) (*Vector, error) {
	if length < 0 {
		return nil, Unsupported.Errorf("A CeedVector cannot have %d values", length)
	}
	if length > math.MaxInt/scalarSize {
		return nil, fmt.Errorf("%w: a CeedVector of length %d does not fit in the address space",
			device.ErrOutOfMemory, length)
	}
	v := &Vector{length: length}
	v.serial = serials.Add(1)
	v.kind, v.buffer = vectorKind, memory.NewBuffer(length*scalarSize, c.spaces)
	v.start(c)
	return v, nil
}

func (v *Vector) String() string {
	if v == nil {
		return "CEED_VECTOR_NONE"
	}
	return fmt.Sprintf("CeedVector of length %d", v.length)
}

// Len is the number of scalars.
func (v *Vector) Len() int { return v.length }

// SetArray replaces the values. Copying from nil only allocates, and zeroes a vector that has no values. Any other nil
// leaves it with none.
func (v *Vector) SetArray(at memory.Location, mode CopyMode, data unsafe.Pointer) error {
	if err := cmp.Or(v.checkWrite(), v.ceed.checkLocation(at, "set"), mode.check()); err != nil {
		return err
	}
	if data == nil && v.length > 0 && mode == CopyValues {
		if err := v.zeroIfInvalid(); err != nil {
			return err
		}
		return v.Sync(at)
	}
	v.state.Add(2)
	return mode.handOver(v.buffer, at, data)
}

// Sync brings the copy at a location up to date.
func (v *Vector) Sync(at memory.Location) error {
	if v.hasWriter() {
		return Access.Errorf("Cannot sync CeedVector, the access lock is already in use")
	}
	_, err := v.grant(at, v.checkValid())
	return err
}

// OpenWrite is Open for a client that sets every value, so it fetches none.
func (v *Vector) OpenWrite(at memory.Location) (unsafe.Pointer, error) {
	if err := cmp.Or(v.checkWrite(), v.ceed.checkLocation(at, "provide")); err != nil {
		return nil, err
	}
	data, err := v.buffer.Reserve(at)
	if err != nil {
		return nil, err
	}
	if v.ceed.Checked {
		values := v.array(data).Floats()
		for i := range values {
			values[i] = math.NaN()
		}
	}
	v.lock(at)
	return data, nil
}

func (v *Vector) array(data unsafe.Pointer) engine.Array {
	return engine.Array{Data: data, Len: v.length}
}

// reserve returns the copy at a location, whatever it holds.
func (v *Vector) reserve(at memory.Location) (engine.Array, error) {
	data, err := v.buffer.Reserve(at)
	return v.array(data), err
}

// read returns the values at a location, for use before the vector next changes.
func (v *Vector) read(at memory.Location, cause string) (engine.Array, error) {
	if err := v.checkRead(); err != nil {
		return engine.Array{}, err
	}
	data, err := v.fetch(at, cause)
	return v.array(data), err
}

// A writeMode says what becomes of a vector's present values.
type writeMode int

const (
	update    writeMode = iota // the writer reads them, so they have to exist
	overwrite                  // the writer sets them all
	patch                      // the writer sets some. The rest stay, and are zero if there were none
)

// beginWrite returns the copy at a location, for a write that the caller has checked, and that ends with finish.
func (v *Vector) beginWrite(at memory.Location, mode writeMode, cause string) (engine.Array, error) {
	if mode == overwrite {
		return v.reserve(at)
	}
	if err := v.zeroIfInvalid(); err != nil {
		return engine.Array{}, err
	}
	data, err := v.fetch(at, cause)
	return v.array(data), err
}

// write runs a change on the copy at a location. It skips an empty vector.
func (v *Vector) write(at memory.Location, mode writeMode, cause string, change func(engine.Array) error) error {
	err := v.checkWrite()
	if err == nil && mode == update {
		err = v.checkValid()
	}
	if err != nil || v.length == 0 {
		return err
	}
	array, err := v.beginWrite(at, mode, cause)
	if err != nil {
		return err
	}
	if mode == update && v.isShared(at) {
		claims.claim(array, true)
		defer claims.release(array)
	}
	return v.finish(at, change(array))
}

// prefixMode is the mode of a writer that sets the first n values.
func (v *Vector) prefixMode(n int) writeMode {
	if n == v.length {
		return overwrite
	}
	return patch
}

func (v *Vector) zeroIfInvalid() error {
	if v.IsValid() {
		return nil
	}
	return v.SetValue(0)
}

func (v *Vector) free() error {
	if v.pooled {
		v.ceed.pool.forget(v)
	}
	return v.release()
}
