package ceedapi

// #include "api.h"
import "C"

import (
	"cmp"
	"errors"
	"math/bits"
	"reflect"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"ceedgo/internal/device"
	"ceedgo/internal/fem"
	"ceedgo/internal/memory"
	"ceedgo/libceedgo/boundary"
	"ceedgo/libceedgo/refusal"
)

type handle interface {
	C.Ceed | C.CeedObject | C.CeedVector | C.CeedElemRestriction | C.CeedBasis | C.CeedQFunction |
		C.CeedQFunctionContext | C.CeedOperator | C.CeedQFunctionField | C.CeedOperatorField | C.CeedContextFieldLabel |
		C.CeedOperatorAssemblyData | C.CeedQFunctionAssemblyData
}

// A counted is a pointer to an object, or nil.
type counted interface {
	comparable
	fem.Counted
}

// typeName is the C name of a handle's type.
func typeName[H handle]() string { return strings.TrimPrefix(reflect.TypeFor[H]().Name(), "_Ctype_") }

// standInName is "" unless the address is one of libCEED's stand-ins for an object of this type.
func standInName[H handle](h H) string {
	switch any(h) {
	case C.CEED_VECTOR_ACTIVE:
		return "CEED_VECTOR_ACTIVE"
	case C.CEED_VECTOR_NONE:
		return "CEED_VECTOR_NONE"
	case C.CEED_ELEMRESTRICTION_NONE:
		return "CEED_ELEMRESTRICTION_NONE"
	case C.CEED_BASIS_NONE:
		return "CEED_BASIS_NONE"
	case C.CEED_QFUNCTION_NONE:
		return "CEED_QFUNCTION_NONE"
	}
	return ""
}

// get returns the object behind a handle, or refuses the call.
func get[T any, H handle](h H) T {
	found, err := boundary.Lookup(unsafe.Pointer(h))
	object, ok := found.(T)
	if ok {
		return object
	}
	if name := standInName(h); name != "" {
		refuse(fem.Incompatible, "A %s is needed here, and %s only stands in for one", typeName[H](), name)
	}
	if other, ok := found.(boundary.Counted); ok {
		refuse(fem.Incompatible, "The %s is really a %s", typeName[H](), other.Kind())
	}
	refuse(fem.Incompatible, "The %s %w", typeName[H](), cmp.Or(err, errors.New("is a handle of another kind")))
	return object
}

// optional is get, except that the stand-in for no object gives nil.
func optional[T any, H handle](h, none H) (object T) {
	if h != none {
		object = get[T](h)
	}
	return object
}

// A binding is an object's handle, with what has been lent to the client until the object is freed.
type binding struct {
	handle unsafe.Pointer
	// clientRefs counts the references that the client may destroy, so that it cannot take an operator's too.
	clientRefs atomic.Int32
	isCeed     bool

	mu sync.Mutex
	// members are the handles of fields and labels, and memory is what was lent from libc's heap.
	members, memory map[any]unsafe.Pointer
}

// bindings guards the making of bindings: two threads may be the first to ask a shared object for one of its own.
var bindings sync.Mutex

// bind returns an object's binding, which is made when the client first sees the object.
func bind(object fem.Counted) *binding {
	bindings.Lock()
	defer bindings.Unlock()
	base := object.Base()
	if base.Binding != nil {
		return base.Binding.(*binding)
	}
	b := &binding{isCeed: base == base.Ceed().Base()}
	if !b.isCeed {
		b.handle = newHandle(object, object)
	} else if b.handle = refusal.Must(boundary.New(object, nil)); !C.ceedgo_start_ceed((*C.ceedgo_slot)(b.handle)) {
		boundary.Free(b.handle)
		refusal.Raise(device.ErrOutOfMemory)
	}
	base.Binding = b
	return b
}

// newHandle returns a handle whose errors go to the Ceed of an object. A Ceed has been bound since CeedInit.
func newHandle(value any, owner fem.Counted) unsafe.Pointer {
	ceed := owner.Base().Ceed().Binding.(*binding).handle
	h := refusal.Must(boundary.New(value, nil))
	(*C.ceedgo_slot)(h).owner = (*C.ceedgo_slot)(ceed)
	return h
}

func (b *binding) Close() {
	for _, member := range b.members {
		boundary.Free(member)
	}
	for _, p := range b.memory {
		C.free(p)
	}
	if slot := (*C.ceedgo_slot)(b.handle); b.isCeed {
		C.ceedgo_end_ceed(slot)
	} else if slot.data != nil {
		C.ceedgo_free_adapter(slot)
	}
	boundary.Free(b.handle)
}

// give hands the caller's reference to the client.
func give[H handle](out *H, object fem.Counted) {
	var b *binding
	defer func() {
		if b == nil {
			_ = fem.Release(object)
		}
	}()
	b = bind(object)
	b.clientRefs.Add(1)
	putAddress(out, b.handle)
}

// created gives the client a new object, unless making it failed.
func created[H handle](out *H) func(fem.Counted, error) error {
	return func(object fem.Counted, err error) error {
		if err == nil {
			give(out, object)
		}
		return err
	}
}

// share gives the client a reference of its own, or none for nil. It does nothing if the client passed NULL for it.
func share[T counted, H handle](out *H, object T, none H) {
	switch {
	case out == nil:
	case object == *new(T):
		putAddress(out, unsafe.Pointer(none))
	case any(object) == fem.Active:
		putAddress(out, unsafe.Pointer(C.CEED_VECTOR_ACTIVE))
	default:
		give(out, fem.Retain(object))
	}
}

// takeBack is the reverse of give: the client's reference becomes the caller's.
func takeBack(object fem.Counted) {
	if refs := &bind(object).clientRefs; refs.Add(-1) < 0 {
		refs.Add(1)
		refuse(fem.Incompatible, "The %s was destroyed already, or was only lent. Other objects still use it",
			object.Kind())
	}
}

// cached returns the address for a key in one of a binding's tables, which build makes the first time.
func (b *binding) cached(table *map[any]unsafe.Pointer, key any, build func() unsafe.Pointer) unsafe.Pointer {
	b.mu.Lock()
	defer b.mu.Unlock()
	if *table == nil {
		*table = map[any]unsafe.Pointer{}
	}
	if (*table)[key] == nil {
		(*table)[key] = build()
	}
	return (*table)[key]
}

// A member is a field or a label, whose handle lasts as long as its owner.
type member[T any] struct {
	owner fem.Counted
	value *T
}

func lendMember[T any](owner fem.Counted, value *T) unsafe.Pointer {
	if value == nil {
		return nil
	}
	b := bind(owner)
	return b.cached(&b.members, value, func() unsafe.Pointer { return newHandle(member[T]{owner, value}, owner) })
}

func lendString(owner fem.Counted, s string) unsafe.Pointer {
	b := bind(owner)
	return b.cached(&b.memory, s, func() unsafe.Pointer { return cString(s) })
}

// cString is C.CString, which ends the process when memory runs out, with an error instead.
func cString(s string) unsafe.Pointer {
	bytes := refusal.Must(memory.Alloc[byte](len(s) + 1))
	copy(bytes, s)
	return memory.Address(bytes)
}

// A list is an array of addresses that has been lent, and has room for more.
type list struct {
	name     string
	capacity int
}

// lendList returns an array with an address for each item. The name tells the owner's lists apart. A list only ever
// grows, and an array that it outgrows stays lent.
func lendList[T any](owner fem.Counted, name string, items []T, addressOf func(fem.Counted, T) unsafe.Pointer,
) unsafe.Pointer {
	b, capacity := bind(owner), 1<<bits.Len(uint(len(items)))
	array := b.cached(&b.memory, list{name, capacity}, func() unsafe.Pointer {
		return memory.Address(refusal.Must(memory.Alloc[uintptr](capacity)))
	})
	addresses := unsafe.Slice((*uintptr)(array), len(items))
	known := sort.Search(len(items), func(i int) bool { return atomic.LoadUintptr(&addresses[i]) == 0 })
	for i := known; i < len(items); i++ {
		atomic.StoreUintptr(&addresses[i], uintptr(addressOf(owner, items[i])))
	}
	return array
}
