package fused

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"ceedgo/internal/device"
	"ceedgo/internal/engine/enginetest"
	"ceedgo/internal/jit"
	"ceedgo/internal/plan"
)

// withContext takes x to r at each point, with a writable context c of two doubles.
func withContext(body string) *enginetest.Problem {
	p := withSource(plan.Source{Name: "F", Text: fmt.Sprintf(`
		CEED_QFUNCTION(F)(void *ctx, const int Q, const double *const *in, double *const *out) {
			double *c = (double *)ctx, x = in[0][0], r = 0;
			%s
			out[0][0] = r;
			return 0;
		}`, body)})
	p.Plan.QFunction.ContextSize, p.Plan.QFunction.ContextWritable, p.Context = 16, true, []float64{0, 0}
	return p
}

func TestASpecialisedKernelFollowsItsContext(t *testing.T) {
	onEachDevice(t, func(t *testing.T, d device.Device) {
		e := newEngine(t, d, Options{})
		e.policy = jit.Always
		in := enginetest.Prepare(t, e, withContext("r = c[0] * x + c[1];"))
		enginetest.Store(t, e, in.Inputs[0].Array, []float64{3})
		in.Outputs[0].Overwrite = true
		kernels := map[*kernel]bool{}
		for time := range 4 {
			enginetest.Store(t, e, in.Context, []float64{5, float64(time)})
			in.ContextVersion++
			require.Equal(t, float64(15+time), in.Results(t)[0])
			specialised := in.Operator.(*kernelOperator).specialised
			require.NoError(t, specialised.why)
			kernels[specialised.kernel] = true
		}
		require.Len(t, kernels, 2, "one for the first context, and one in which the time varies")
	})
}

func TestUpdatesOfAContextAreRefused(t *testing.T) {
	onEachDevice(t, func(t *testing.T, d device.Device) {
		e := newEngine(t, d, Options{})
		for _, body := range []string{"c[0] += x;", "if (x > c[1]) c[1] = x;"} {
			_, err := e.Prepare(withContext(body).Plan)
			require.ErrorContains(t, err, "updates its context from one point to the next")
		}

		const untraceable = "goto on; on: "
		for _, body := range []string{"c[0] += 1;", "if (x * x > c[1]) c[1] = x * x;"} {
			in := enginetest.Prepare(t, e, withContext(untraceable+body))
			require.ErrorContains(t, in.Apply(), "updates its context at every apply")
			require.Equal(t, []float64{0, 0}, enginetest.Download(t, e, in.Context))
		}

		store := enginetest.Prepare(t, e, withContext(untraceable+"c[0] = 0.7;"))
		require.NoError(t, store.Apply())
		require.Equal(t, []float64{0.7, 0}, enginetest.Download(t, e, store.Context))
	})
}
