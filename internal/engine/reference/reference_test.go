package reference_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"ceedgo/internal/engine"
	"ceedgo/internal/engine/enginetest"
	"ceedgo/internal/engine/reference"
	"ceedgo/internal/plan"
)

func TestCheckedEnginePassesTheSuite(t *testing.T) {
	enginetest.Run(t, reference.NewChecked(), enginetest.Options{
		RefusesUnwrittenOutputs: true, RandomPlans: 100, Degrees: []int{1, 2},
	})
}

func TestAlgebraByHand(t *testing.T) {
	e := reference.New()
	x, y := enginetest.Upload(t, e, []float64{3, 0, -4}), enginetest.Upload(t, e, []float64{1, 2, 3})
	for kind, want := range map[engine.NormKind]float64{engine.Norm1: 7, engine.Norm2: 5, engine.NormMax: 4} {
		got, err := e.Norm(x, kind)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
	expect := func(err error, want ...float64) {
		t.Helper()
		require.NoError(t, err)
		require.Equal(t, want, y.Floats())
	}
	expect(e.AXPBY(y, 2, -1, x), 5, -2, -11)
	expect(e.Filter(y, 2), 5, 0, -11)
	expect(e.Reciprocal(y, 5), 5, 0, -1.0/11)
	expect(e.Fill(y, 1, 7), 7, 7, 7)
	expect(e.Copy(y, x, 2), 3, 7, -4)
	expect(e.Multiply(y, x, y), 9, 0, 16)
	expect(e.Scale(y, 0.5), 4.5, 0, 8)
}

// entry is one element of B, straight from its definition.
func entry(f plan.Field, part, point, node int) float64 {
	b := f.Basis
	switch {
	case b == nil && point == node:
		return 1
	case b == nil:
		return 0
	case !b.IsTensor():
		return b.Matrix(f.Mode)[(part*b.NumPoints+point)*b.NumNodes+node]
	}
	product := 1.0
	for d := range b.Dim {
		product *= b.Factor(f.Mode, part, d)[point%b.Q1D*b.P1D+node%b.P1D]
		point, node = point/b.Q1D, node/b.P1D
	}
	return product
}

// restricted is one element of E l, straight from its definition.
func restricted(r *plan.Restriction, l []float64, elem, comp, node int) (value float64) {
	at := elem*r.ElemSize + node
	switch {
	case r.Tridiagonal != nil:
		for n := max(node-1, 0); n < min(node+2, r.ElemSize); n++ {
			value += float64(r.Tridiagonal[3*at+1+n-node]) * l[r.Index(elem, comp, n)]
		}
		return value
	case r.Flips != nil && r.Flips[at]:
		return -l[r.Index(elem, comp, node)]
	}
	return l[r.Index(elem, comp, node)]
}

func TestFieldsMatchTheirDefinitionAndTheirTranspose(t *testing.T) {
	e := reference.New()
	for seed := range 200 {
		op := enginetest.RandomProblem(seed).Plan
		f := op.Outputs[0]
		r, strides := f.Restriction, e.Strides(op.NumElem, op.NumPoints, f.Size)
		points := enginetest.Field(plan.EvalNone, plan.Strided(op.NumElem, op.NumPoints, f.Size, strides), nil, 0)
		apply := func(from, to plan.Field) (x, y []float64) {
			in := enginetest.Prepare(t, e, enginetest.NewIdentity(op.NumPoints, from, to))
			in.Outputs[0].Overwrite = true
			return in.Inputs[0].Floats(), in.Results(t)[:to.Restriction.LSize]
		}

		u, bu := apply(f, points)
		want := make([]float64, len(bu))
		for i := range want {
			elem, row, point := i/strides.Elem, i%strides.Elem/strides.Comp, i%strides.Comp
			for node := range r.ElemSize {
				want[i] += entry(f, row/r.NumComp, point, node) * restricted(r, u, elem, row%r.NumComp, node)
			}
		}
		enginetest.RequireClose(t, want, bu, "seed %d", seed)

		w, btw := apply(points, f)
		require.InDelta(t, floats.Dot(w, bu), floats.Dot(btw, u), 1e-9, "seed %d", seed)
	}
}

func TestCheckedEngineNamesTheMisusedField(t *testing.T) {
	e := reference.NewChecked()
	p := enginetest.Pointwise(enginetest.Careless, 3, 2)
	p.Plan.Inputs[0].Name, p.Plan.Outputs[0].Name = "u", "v"
	in := enginetest.Prepare(t, e, p)
	apply := func(last float64) error {
		enginetest.Store(t, e, in.Inputs[0].Array, append(slices.Repeat([]float64{1}, 5), last))
		return in.Apply()
	}
	require.ErrorContains(t, apply(-1), `left its output "v" unwritten, at entry 0 of point 1 in element 2`)
	require.ErrorContains(t, apply(101), `wrote to its input "u"`)
	require.NoError(t, apply(math.NaN()), "a NaN that the QFunction wrote is not an unwritten output")
}
