// Package guest keeps Go's runtime from showing in the host's process. The runtime starts at the first call, and leaves
// the host its signals, descriptors and limits. docs/host-process.md says what that means for a program.
//
// The C here wraps, at link time, the functions through which the runtime reaches the C library. What has no such
// function is replaced in ../_runtime.
package guest

/*
#cgo CFLAGS: -D_GNU_SOURCE -fvisibility=hidden -Wall -Wextra -Werror -Wno-unused-parameter
#cgo LDFLAGS: -ldl -Wl,--wrap=pthread_create -Wl,--wrap=x_cgo_sys_thread_create
#cgo LDFLAGS: -Wl,--wrap=x_cgo_getstackbound -Wl,--wrap=x_cgo_mmap

void ceedgo_collect_trace_at_exit(void);
*/
import "C"

import (
	_ "embed"

	_ "ceedgo/internal/hostthread" // for its C
	"ceedgo/internal/trace"
	"ceedgo/libceedgo/boundary"
	"ceedgo/libceedgo/guest/stack"
)

// Header is here for Go's build cache: editing guest.h then rebuilds the packages that import this one.
//
//go:embed guest.h
var Header string

//export goAttachThread
func goAttachThread(stackBytes int) { stack.Grow(stackBytes) }

func init() { trace.AddExitHandler = func() { C.ceedgo_collect_trace_at_exit() } }

//export goCollectTrace
func goCollectTrace() { trace.CollectAll() }

//export goBeforeExit
func goBeforeExit() {
	trace.Close()
	boundary.ReportLeaks()
}
