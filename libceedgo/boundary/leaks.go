package boundary

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"unsafe"

	"ceedgo/internal/env"
)

// A Counted is an object that its client has to release. CEEDGO_CHECK=1 lists those that are alive at exit.
type Counted interface {
	// Kind is the name of the handle's C type, or "" for an object that is never released.
	Kind() string
}

// ReportLeaks lists the objects that are alive, if CEEDGO_CHECK asks for that.
func ReportLeaks() {
	if !env.Checking() {
		return
	}
	alive := census()
	for _, kind := range slices.Sorted(maps.Keys(alive)) {
		fmt.Fprintf(os.Stderr, "ceedgo: still alive at exit: %d %s\n", alive[kind], kind)
	}
}

func census() map[string]int {
	alive := map[string]int{}
	for chunk := range chunks {
		for i := range chunk {
			object, _ := Lookup(unsafe.Pointer(&chunk[i]))
			if counted, ok := object.(Counted); ok && counted.Kind() != "" {
				alive[counted.Kind()]++
			}
		}
	}
	return alive
}
