// Package pool runs the tasks of a cpu.Job on several threads.
package pool

/*
#cgo CFLAGS: -O2 -fvisibility=hidden -Wall -Wextra -Werror -Wno-unused-parameter
#cgo LDFLAGS: -lm
#include "pool.h"
*/
import "C"

import (
	"time"
	"unsafe"

	"ceedgo/kernels/cpu"
)

// A Runner runs one job, with helpers for as long as they make it faster.
type Runner struct{ saved savings }

// Run returns zero, or the code of a QFunction that failed.
func (r *Runner) Run(job *cpu.Job, context unsafe.Pointer) int {
	if !job.IsThreaded() {
		return job.RunAlone(context)
	}
	start := time.Now()
	if !r.saved.wantsHelp() {
		code := job.RunAlone(context)
		r.saved.ranAlone(time.Since(start))
		return code
	}
	outcome := C.pool_run((*C.Job)(job.Address()), context)
	r.saved.ranWithHelp(time.Since(start), time.Duration(outcome.alone_ns))
	return int(outcome.error)
}
