// Package enginetest is the suite that every engine passes, and the means to write more tests like it.
package enginetest

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"ceedgo/internal/engine"
	"ceedgo/internal/engine/reference"
	"ceedgo/internal/plan"
)

// Options size the suite, since a device engine compiles a kernel for each plan.
type Options struct {
	// RandomPlans is the number of random operators.
	RandomPlans int
	// Degrees are those at which the mass and diffusion operators on hexahedra are tried.
	Degrees []int
	// RefusesUnwrittenOutputs is for an engine that checks QFunctions.
	RefusesUnwrittenOutputs bool
}

// Run tests an engine against the reference.
func Run(t *testing.T, e engine.Engine, options Options) {
	t.Run("algebra", func(t *testing.T) { testAlgebra(t, e) })
	t.Run("stages", func(t *testing.T) { testStages(t, e) })
	t.Run("context", func(t *testing.T) { testContext(t, e) })
	if !options.RefusesUnwrittenOutputs {
		t.Run("unwritten outputs", func(t *testing.T) { testUnwrittenOutputs(t, e) })
	}
	t.Run("error", func(t *testing.T) { testQFunctionError(t, e) })
	t.Run("vector length", func(t *testing.T) { testVecLength(t, e) })
	t.Run("threads", func(t *testing.T) { testThreads(t, e) })
	for _, degree := range options.Degrees {
		for name, p := range map[string]*Problem{
			"mass":       Hexahedra(e, plan.EvalInterp, 1, degree+1, degree+2),
			"diffusion":  Hexahedra(e, plan.EvalGrad, 3, degree+1, degree+2),
			"collocated": Hexahedra(e, plan.EvalGrad, 1, degree+1, degree+1),
		} {
			t.Run(fmt.Sprintf("hexahedra/%s%d", name, degree), func(t *testing.T) { Check(t, e, p) })
		}
	}
	for seed := range options.RandomPlans {
		t.Run(fmt.Sprint("random/", seed), func(t *testing.T) { Check(t, e, RandomProblem(seed)) })
	}
}

// Hexahedra returns an operator of the usual shape, on a box of 3×3×3 elements with stored data at the points.
func Hexahedra(e engine.Engine, mode plan.EvalMode, numComp, p, q int) *Problem {
	const n = 3
	factors, numData, side := Lagrange, 1, n*(p-1)+1
	if p == q {
		factors = Collocated
	}
	if mode == plan.EvalGrad {
		numData = 6
	}
	b := NewGenerator(0).TensorBasis(3, numComp, p, q, factors)
	r := &plan.Restriction{NumElem: n * n * n, ElemSize: b.NumNodes, NumComp: numComp, CompStride: 1, LSize: numComp * side * side * side}
	for i := range r.NumElem * r.ElemSize {
		elem, node := i/r.ElemSize, i%r.ElemSize
		x, y, z := elem%n*(p-1)+node%p, elem/n%n*(p-1)+node/p%p, elem/n/n*(p-1)+node/p/p
		r.Offsets = append(r.Offsets, int32(numComp*(x+side*(y+side*z))))
	}
	data := Field(plan.EvalNone, plan.Strided(r.NumElem, b.NumPoints, numData, e.Strides(r.NumElem, b.NumPoints, numData)), nil, 1)
	data.Passive = true
	return NewProblem(r.NumElem, b.NumPoints, []plan.Field{Field(mode, r, b, 0), data}, []plan.Field{Field(mode, r, b, 0)})
}

func testAlgebra(t *testing.T, e engine.Engine) {
	type arrays [3]engine.Array
	operations := map[string]func(engine.Engine, arrays) error{
		"fill":             func(e engine.Engine, v arrays) error { return e.Fill(v[0], 1, 2.5) },
		"fill with zero":   func(e engine.Engine, v arrays) error { return e.Fill(v[0], 1, 0) },
		"fill by steps":    func(e engine.Engine, v arrays) error { return e.Fill(v[0], 3, 0) },
		"copy":             func(e engine.Engine, v arrays) error { return e.Copy(v[0], v[1], 1) },
		"copy to itself":   func(e engine.Engine, v arrays) error { return e.Copy(v[0], v[0], 1) },
		"copy by steps":    func(e engine.Engine, v arrays) error { return e.Copy(v[0], v[1], 4) },
		"scale":            func(e engine.Engine, v arrays) error { return e.Scale(v[0], -3) },
		"axpby":            func(e engine.Engine, v arrays) error { return e.AXPBY(v[0], 2, -0.5, v[1]) },
		"axpby on itself":  func(e engine.Engine, v arrays) error { return e.AXPBY(v[0], 2, 3, v[0]) },
		"multiply":         func(e engine.Engine, v arrays) error { return e.Multiply(v[0], v[1], v[2]) },
		"square in place":  func(e engine.Engine, v arrays) error { return e.Multiply(v[0], v[0], v[0]) },
		"reciprocal":       func(e engine.Engine, v arrays) error { return e.Reciprocal(v[0], 0.25) },
		"filter the small": func(e engine.Engine, v arrays) error { return e.Filter(v[0], 0.25) },
	}
	for _, n := range []int{1, 13, 1000, 70001} {
		g := NewGenerator(n)
		values := [3][]float64{g.Values(n), g.Values(n), g.Values(n)}
		values[0][n/2] = -0.25 // on the thresholds
		for name, operation := range operations {
			run := func(e engine.Engine) []float64 {
				v := arrays{Upload(t, e, values[0]), Upload(t, e, values[1]), Upload(t, e, values[2])}
				require.NoError(t, operation(e, v))
				return slices.Concat(Download(t, e, v[0]), Download(t, e, v[1]), Download(t, e, v[2]))
			}
			RequireClose(t, run(reference.New()), run(e), "%s on %d values", name, n)
		}
		for _, kind := range []engine.NormKind{engine.Norm1, engine.Norm2, engine.NormMax} {
			norm := func(e engine.Engine, values []float64) float64 {
				result, err := e.Norm(Upload(t, e, values), kind)
				require.NoError(t, err)
				return result
			}
			require.InEpsilon(t, norm(reference.New(), values[1]), norm(e, values[1]), 1e-12, "norm %d of %d values", kind, n)
			for _, at := range []int{0, n / 2, n - 1} {
				spoilt := slices.Clone(values[1])
				spoilt[at] = math.NaN()
				require.True(t, math.IsNaN(norm(e, spoilt)), "norm %d misses a NaN at %d of %d", kind, at, n)
			}
		}
	}
}

// testStages tries the plans that stand for a restriction or a basis on its own, and for their transposes.
func testStages(t *testing.T, e engine.Engine) {
	const numElem = 11
	g := NewGenerator(0)
	stored := func(numPoints, size int) plan.Field {
		return Field(plan.EvalNone, plan.Strided(numElem, numPoints, size, e.Strides(numElem, numPoints, size)), nil, 0)
	}
	bothWays := func(name string, f plan.Field, numPoints int) {
		t.Run(name, func(t *testing.T) {
			Check(t, e, NewIdentity(numPoints, f, stored(numPoints, f.Size)))
			Check(t, e, NewIdentity(numPoints, stored(numPoints, f.Size), f))
		})
	}
	for _, numbering := range []Numbering{Scattered, Flipped, Tridiagonal, Broadcast} {
		bothWays(fmt.Sprint("restriction", numbering), Field(plan.EvalNone, g.Restriction(numElem, 6, 2, numbering), nil, 0), 6)
	}
	tensor, dense := g.TensorBasis(2, 2, 5, 3, Lagrange), g.DenseBasis(3, 1, 6, 4, true)
	bothWays("gradient", Field(plan.EvalGrad, g.Restriction(numElem, tensor.NumNodes, 2, NodeFastest), tensor, 0), tensor.NumPoints)
	bothWays("curl", Field(plan.EvalCurl, g.Restriction(numElem, dense.NumNodes, 1, NodeFastest), dense, 0), dense.NumPoints)
	t.Run("weights", func(t *testing.T) {
		Check(t, e, NewIdentity(tensor.NumPoints, Field(plan.EvalWeight, nil, tensor, 0), stored(tensor.NumPoints, 1)))
	})
}

// Pointwise returns the problem that applies a scalar QFunction to each of numElem × numPoints values.
func Pointwise(qf plan.QFunction, numElem, numPoints int) *Problem {
	f := Field(plan.EvalNone, NewGenerator(0).Restriction(numElem, numPoints, 1, NodeFastest), nil, 0)
	p := NewIdentity(numPoints, f, f)
	p.Plan.QFunction = qf
	return p
}

func testContext(t *testing.T, e engine.Engine) {
	p := Pointwise(Remember, 100, 3)
	p.Context = []float64{2, -1}
	p.Plan.QFunction.ContextSize, p.Plan.QFunction.ContextWritable = 16, true
	in, ones := Prepare(t, e, p), slices.Repeat([]float64{1}, 300)
	in.Inputs[0].Version, in.Outputs[0].Overwrite = 0, true

	Store(t, e, in.Inputs[0].Array, ones)
	require.Equal(t, slices.Repeat([]float64{2}, 300), in.Results(t)[:300])
	require.Equal(t, []float64{2, -1}, Download(t, e, in.Context))

	Store(t, e, in.Context, []float64{3, -1})
	Store(t, e, in.Inputs[0].Slice(151, 152), []float64{101})
	require.Equal(t, []float64{3, 303, 3}, in.Results(t)[150:153], "a new context was not seen")
	require.Equal(t, []float64{3, 101}, Download(t, e, in.Context), "one point's store was lost")
}

// testUnwrittenOutputs has a partial last block, and outputs whose place an engine may use again on the way back.
func testUnwrittenOutputs(t *testing.T, e engine.Engine) {
	box := Hexahedra(e, plan.EvalInterp, 1, 3, 4).Plan
	u := box.Inputs[0]
	fields := []plan.Field{u, Field(plan.EvalGrad, u.Restriction, u.Basis, 0)}
	p := NewProblem(box.NumElem, box.NumPoints, fields, fields)
	p.Plan.QFunction, p.Context = advect, nil
	Check(t, e, p)
}

func testQFunctionError(t *testing.T, e engine.Engine) {
	// The sizes are prime, so that an engine has idle lanes, which must not fail either.
	const numElem, numPoints = 53, 5
	in := Prepare(t, e, Pointwise(Positive, numElem, numPoints))
	in.Inputs[0].Version, in.Outputs[0].Overwrite = 0, true
	for _, at := range []int{0, numElem*numPoints - 1} {
		values := slices.Repeat([]float64{1}, numElem*numPoints)
		values[at] = -1
		Store(t, e, in.Inputs[0].Array, values)
		var failure *engine.QFunctionError
		require.ErrorAs(t, in.Apply(), &failure)
		require.Equal(t, engine.QFunctionError{Name: "Positive", Code: 7}, *failure)
		require.NoError(t, in.Pending.Wait(), "the error is reported once")

		values[at] = 1
		Store(t, e, in.Inputs[0].Array, values)
		require.Equal(t, slices.Repeat([]float64{2}, len(values)), in.Results(t)[:len(values)])
	}
}

func testVecLength(t *testing.T, e engine.Engine) {
	g := NewGenerator(0)
	b := g.TensorBasis(1, 2, 3, 5, Lagrange)
	fields := []plan.Field{Field(plan.EvalInterp, g.Restriction(7, 3, 2, Chained), b, 0)}
	p := NewProblem(7, 5, fields, fields)
	p.Plan.QFunction, p.Context = mix(fields, fields, 3)
	Check(t, e, p)
}

// testThreads prepares and applies operators that share a restriction and a basis, all at once.
func testThreads(t *testing.T, e engine.Engine) {
	p := Hexahedra(e, plan.EvalInterp, 1, 3, 4)
	for i := range 4 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			Check(t, e, p)
		})
	}
}
