// Package background does optional work on an idle core, beyond the call that asked for it.
package background

/*
#cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
#cgo LDFLAGS: -ldl
#include "background.h"
*/
import "C"

import (
	"runtime"

	"ceedgo/internal/diag"
)

// Try starts work if the process has a core to spare for it. The process does not exit while it runs.
//
// The work may start late, so a caller that needs the result must be ready to do the work itself.
func Try(work func()) {
	if !C.background_enter(C.int(runtime.GOMAXPROCS(0) - 1)) {
		return
	}
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer C.background_leave()
		defer func() {
			if cause := recover(); cause != nil {
				diag.Log.Error("internal error in background work", "cause", cause)
			}
		}()
		C.background_await_loader()
		work()
	}()
}
