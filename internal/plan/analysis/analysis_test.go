package analysis_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"ceedgo/internal/fem/quadrature"
	"ceedgo/internal/plan"
	"ceedgo/internal/plan/analysis"
)

func lagrange(p int, points []float64) *plan.Basis {
	nodes, _ := quadrature.Lobatto(p)
	interp, grad := quadrature.Lagrange(nodes, points)
	return plan.NewTensor(3, 1, p, interp, grad)
}

func TestLagrangeBasesHaveTheirStructure(t *testing.T) {
	for p := 2; p <= 17; p++ {
		for q := p; q <= p+3; q++ {
			points, _ := quadrature.Gauss(q)
			b := lagrange(p, points)
			require.Equal(t, analysis.Even, analysis.Factor(b, plan.EvalInterp).Parity)
			require.Equal(t, analysis.Odd, analysis.Factor(b, plan.EvalGrad).Parity)
			d := analysis.CollocatedDerivative(b)
			require.NotNil(t, d, "P = %d, Q = %d", p, q)
			require.Equal(t, analysis.Odd, d.Parity, "P = %d, Q = %d", p, q)
			require.Same(t, d, analysis.CollocatedDerivative(b), "it is found once")
		}
		nodes, _ := quadrature.Lobatto(p)
		require.True(t, analysis.Factor(lagrange(p, nodes), plan.EvalInterp).IsIdentity)
	}
}

func TestNoStructureIsAssumed(t *testing.T) {
	require.Equal(t, analysis.Neither, analysis.Factor(lagrange(3, []float64{-0.5, 0.1, 0.9}), plan.EvalInterp).Parity)
	require.Nil(t, analysis.CollocatedDerivative(lagrange(3, []float64{-0.5, 0.5})), "too few points")
	require.Nil(t, analysis.CollocatedDerivative(lagrange(3, []float64{0, 1e-4, 2e-4})), "points too close")
}

func TestOffsets(t *testing.T) {
	of := func(offsets ...int32) *plan.Restriction {
		return &plan.Restriction{NumElem: 2, ElemSize: 3, NumComp: 1, LSize: 9, Offsets: offsets}
	}
	require.True(t, analysis.IsStructured(of(0, 1, 4, 2, 3, 6)))
	require.Equal(t, []int{0, 0, 2}, analysis.Anchors(of(0, 1, 4, 2, 3, 8)))
	require.Equal(t, []int{0, 1, 0}, analysis.Anchors(of(0, 4, 1, 2, 8, 3)))
	require.False(t, analysis.IsStructured(of(0, 4, 1, 2, 8, 3)))
	require.False(t, analysis.HasRepeats(of(0, 1, 2, 2, 3, 0)))
	require.True(t, analysis.HasRepeats(of(0, 1, 2, 2, 3, 2)))
}

func TestStrides(t *testing.T) {
	with := func(node, comp, elem int) *plan.Restriction {
		return plan.Strided(2, 3, 2, plan.Strides{Node: node, Comp: comp, Elem: elem})
	}
	require.Equal(t, 12, analysis.TiledLength(with(4, 2, 1)))
	require.True(t, analysis.IsOneToOne(with(1, 3, 7)))
	require.Zero(t, analysis.TiledLength(with(1, 3, 7)), "there is a gap")
	require.False(t, analysis.IsOneToOne(with(1, 3, 5)))
	require.True(t, analysis.HasRepeats(with(1, 2, 6)))
}
