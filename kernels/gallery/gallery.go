// Package gallery holds the QFunctions that clients ask for by name, both compiled and as text.
package gallery

/*
#cgo CFLAGS: -O3 -I${SRCDIR}/../../include -Wall -Wextra -Werror -Wno-unused-parameter
void *ceedgo_gallery_function(const char *name);
*/
import "C"

import (
	_ "embed"
	"unsafe"

	_ "ceedgo/include" // rebuilds this package when a header changes
)

// Source is the text for devices.
//
//go:embed gallery.h
var Source string

// Function returns the host's version of a function in Source, or nil.
func Function(name string) unsafe.Pointer {
	return C.ceedgo_gallery_function((*C.char)(unsafe.Pointer(unsafe.StringData(name + "\x00"))))
}
