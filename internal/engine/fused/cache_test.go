package fused

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"ceedgo/internal/device"
	"ceedgo/internal/engine/enginetest"
	"ceedgo/internal/engine/reference"
	"ceedgo/internal/plan"
)

func TestTheCacheIsKeyedByTheSourceAndNotByTheMesh(t *testing.T) {
	onEachDevice(t, func(t *testing.T, real device.Device) {
		sources, d := t.TempDir(), &watched{Device: real}
		t.Setenv("CEEDGO_CACHE", t.TempDir())
		setGain := func(text string) {
			require.NoError(t, os.WriteFile(filepath.Join(sources, "gain.h"), []byte("#define GAIN "+text), 0o600))
		}
		qf := plan.QFunction{Source: plan.Source{Name: "Gain", Roots: []string{sources}, Text: `#include <gain.h>
CEED_QFUNCTION(Gain)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  out[0][0] = GAIN;
  return 0;
}`}}
		b := enginetest.NewGenerator(0).TensorBasis(1, 2, 2, 3, enginetest.Lagrange)
		// Each run has a new engine, as a new process would.
		run := func(numElem int) (gain float64, compilations int64) {
			r := enginetest.NewGenerator(0).Restriction(numElem, 2, 2, enginetest.Permuted)
			p := enginetest.NewIdentity(3, enginetest.Field(plan.EvalInterp, r, b, 0), enginetest.Field(plan.EvalNone, packed(numElem, 3, 1), nil, 0))
			p.Plan.QFunction = qf
			in := enginetest.Prepare(t, newEngine(t, d, Options{}), p)
			in.Outputs[0].Overwrite = true
			return in.Results(t)[0], d.compilations.Swap(0)
		}
		expect := func(numElem int, wantGain float64, wantCompilations int64, what string) {
			gain, compilations := run(numElem)
			require.Equal(t, wantGain, gain, what)
			require.Equal(t, wantCompilations, compilations, what)
		}
		setGain("2")
		expect(5, 2, 1, "cold")
		expect(300, 2, 0, "another mesh")
		setGain("3")
		expect(5, 3, 1, "an edited header")

		entries, err := filepath.Glob(filepath.Join(os.Getenv("CEEDGO_CACHE"), "*"))
		require.NoError(t, err)
		for _, entry := range entries {
			require.NoError(t, os.Truncate(entry, 100))
		}
		expect(5, 3, 1, "a damaged entry")
		expect(5, 3, 0, "a mended entry")
	})
}

func TestAHotOperatorIsTunedOnce(t *testing.T) {
	onEachDevice(t, func(t *testing.T, real device.Device) {
		t.Setenv("CEEDGO_CACHE", t.TempDir())
		d := &watched{Device: real}
		e := newEngine(t, d, Options{})
		p := valuesAndGradients(enginetest.NewGenerator(0).TensorBasis(1, 2, 2, 3, enginetest.Lagrange), enginetest.Chained)
		got, want := enginetest.Prepare(t, e, p), enginetest.Prepare(t, reference.New(), p)
		op := got.Operator.(*kernelOperator)
		require.Zero(t, op.tuning.countdown, "so small an operator is never hot")

		op.tuning.countdown = 2
		held := d.allocations.Load()
		for apply, compiles := range []bool{false, true, false} {
			d.compilations.Store(0)
			enginetest.RequireClose(t, want.Results(t), got.Results(t), "apply %d, which adds", apply)
			require.Equal(t, compiles, d.compilations.Load() > 0, "apply %d", apply)
		}
		require.Equal(t, held, d.allocations.Load())
		require.LessOrEqual(t, d.modules.Load(), int64(2), "the losers are still loaded")

		later := enginetest.Prepare(t, newEngine(t, d, Options{}), p).Operator.(*kernelOperator)
		require.Zero(t, d.compilations.Load())
		require.Equal(t, op.kernel.items, later.kernel.items)

		// Which variant wins is up to the clock, so plant one to see that it is the one that a later run takes.
		e.library.Disk.Put(op.tuning.key, []byte(`{"Elems": 5, "Stack": 1}`))
		require.Equal(t, 5, enginetest.Prepare(t, e, p).Operator.(*kernelOperator).kernel.items)
		ordered := enginetest.Prepare(t, newEngine(t, d, Options{Deterministic: true}), p).Operator.(*orderedOperator)
		require.Zero(t, ordered.inner.(*kernelOperator).tuning.key)
	})
}

func TestAnAnticipatedKernelIsCompiledOnce(t *testing.T) {
	if runtime.GOMAXPROCS(0) == 1 {
		t.Skip("skipped: there is no second core")
	}
	onEachDevice(t, func(t *testing.T, real device.Device) {
		t.Setenv("CEEDGO_CACHE", "off")
		d := &watched{Device: real}
		e := newEngine(t, d, Options{})
		p := valuesAndGradients(enginetest.NewGenerator(0).TensorBasis(1, 2, 2, 3, enginetest.Lagrange), enginetest.Chained)
		e.Anticipate(p.Plan)
		e.Anticipate(p.Plan)
		require.Eventually(t, func() bool { return d.compilations.Load() > 0 }, time.Minute, time.Millisecond)
		require.Zero(t, d.modules.Load(), "only the caller's thread may load a module")

		got := enginetest.Prepare(t, e, p)
		e.Anticipate(p.Plan)
		require.EqualValues(t, 1, d.compilations.Load())
		enginetest.RequireClose(t, enginetest.Prepare(t, reference.New(), p).Results(t), got.Results(t), "the result")
	})
}
