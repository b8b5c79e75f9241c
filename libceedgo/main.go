// Libceedgo is the shared library. CMake builds it with -buildmode=c-shared.
package main

import (
	_ "ceedgo/libceedgo/ceedapi"
	_ "ceedgo/libceedgo/clapi"
	_ "ceedgo/libceedgo/ompapi"
)

func main() {}
