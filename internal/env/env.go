// Package env reads the host program's environment. The os package holds a copy from load time, and so
// misses the host's setenv calls.
package env

// #include <stdlib.h>
import "C"

import "unsafe"

// Lookup returns a variable's value and whether it is set.
func Lookup(name string) (string, bool) {
	key := append([]byte(name), 0)
	value := C.getenv((*C.char)(unsafe.Pointer(&key[0])))
	return C.GoString(value), value != nil
}

// Get returns a variable's value, or "".
func Get(name string) string {
	value, _ := Lookup(name)
	return value
}

// Checking reports whether CEEDGO_CHECK asks to refuse all that the specifications forbid.
func Checking() bool { return Get("CEEDGO_CHECK") == "1" }
