package simd

import (
	"testing"

	"ceedgo/internal/engine/enginetest"
	"ceedgo/kernels/cpu"
)

// eachSet runs a test on every instruction set that the machine has.
func eachSet(t *testing.T, test func(*testing.T, *hostEngine)) {
	for _, set := range cpu.Sets() {
		t.Run(set.Name, func(t *testing.T) { test(t, &hostEngine{set: set, threads: 1, cores: 1}) })
	}
}

func TestSuite(t *testing.T) {
	eachSet(t, func(t *testing.T, e *hostEngine) {
		enginetest.Run(t, e, enginetest.Options{RandomPlans: 300, Degrees: []int{1, 2, 3, 4, 7}})
	})
}
