// Package jit compiles code while the program runs, for the processor and for devices alike.
//
//	library.go   compiled modules: shared, cached on disk, and made in the background
//	formula.go   the source of assembly's QFunctions
//	physics.go   a QFunction's source as a graph, and the context that the graph is specialised to
//	origin.go    whether that source is the one that the program was built from
//	source/      C's preprocessor, and C in each device's language
//	symbolic/    from C to a graph
//	graph/       from a graph to straight-line code
//	hostcc/      the processor's compiler
//	cache/       the files on disk
package jit

import (
	"fmt"

	"ceedgo/internal/env"
)

// A Policy says when optional code is compiled: any for the processor, and a device's that is specialised to a context.
type Policy string

// The values of CEEDGO_COMPILE.
const (
	Auto   Policy = "auto" // once an operator has run long enough to repay it
	Always Policy = "always"
	Never  Policy = "never"
)

// PolicyFromEnvironment is Auto unless CEEDGO_COMPILE says otherwise.
func PolicyFromEnvironment() (Policy, error) {
	switch policy := Policy(env.Get("CEEDGO_COMPILE")); policy {
	case "":
		return Auto, nil
	case Auto, Always, Never:
		return policy, nil
	default:
		return "", fmt.Errorf("CEEDGO_COMPILE is %q, but must be auto, always or never", string(policy))
	}
}
