package fused

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"ceedgo/backends/opencl"
	"ceedgo/internal/device"
	"ceedgo/internal/engine/enginetest"
	"ceedgo/internal/engine/fused/kernelgen"
	"ceedgo/internal/engine/reference"
	"ceedgo/internal/plan"
)

// A slowDevice has a serial compiler, each call of which lasts until the deadline.
type slowDevice struct {
	device.Device
	deadline time.Time
	calls    atomic.Int64
}

func (d *slowDevice) Compiler() (device.Compiler, error) { return d, nil }
func (*slowDevice) Identity() string                     { return "slow" }
func (*slowDevice) IsSerial() bool                       { return true }

func (d *slowDevice) Compile(string, []string) ([]byte, error) {
	d.calls.Add(1)
	time.Sleep(time.Until(d.deadline) + time.Millisecond)
	return []byte{0}, nil
}

func TestNoCompilationQueuesUpPastTheDeadline(t *testing.T) {
	d := &slowDevice{Device: open(t, opencl.Backend)}
	e := newEngine(t, d, Options{})
	analysed, err := kernelgen.Analyse(enginetest.Hexahedra(reference.New(), plan.EvalInterp, 1, 2, 2).Plan, e.target)
	require.NoError(t, err)
	v, _ := analysed.Default()
	o := &kernelOperator{resources: resources{engine: e}, Operator: analysed}
	d.deadline = time.Now().Add(200 * time.Millisecond)
	o.compileAll(analysed, []kernelgen.Variant{v, v, v, v}, d.deadline)
	require.LessOrEqual(t, d.calls.Load(), int64(1))
}
