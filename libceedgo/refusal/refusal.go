// Package refusal ends an export from a helper that has met a bad argument, which spares each export a check per
// argument. The helper panics, and the export's deferred function turns that, or any other panic, into its error.
package refusal

import (
	"fmt"
	"runtime/debug"

	"ceedgo/internal/diag"
)

type refused struct{ error }

// Raise refuses the call.
func Raise(err error) { panic(refused{err}) }

// Must refuses the call if there is an error.
func Must[T any](value T, err error) T {
	if err != nil {
		Raise(err)
	}
	return value
}

// Recovered is the error for a result of recover that is not nil.
func Recovered(cause any) error {
	if r, ok := cause.(refused); ok {
		return r.error
	}
	diag.Log.Error("internal error", "panic", cause, "stack", string(debug.Stack()))
	return fmt.Errorf("internal error in libceedgo: %v", cause)
}
