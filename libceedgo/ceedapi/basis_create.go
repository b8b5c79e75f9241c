package ceedapi

// #include "api.h"
import "C"

import (
	"ceedgo/internal/fem"
	"ceedgo/internal/fem/quadrature"
	"ceedgo/libceedgo/refusal"
)

func fillRule(rule fem.Rule, n C.CeedInt, points, weights *C.CeedScalar) C.int {
	return run(func() error {
		if err := fem.CheckRuleSize(int(n)); err != nil {
			return err
		}
		x, w := rule(int(n))
		copy(scalars(points, len(x)), x)
		copy(scalars(weights, len(w)), w)
		return nil
	})
}

//export CeedGaussQuadrature
func CeedGaussQuadrature(n C.CeedInt, points, weights *C.CeedScalar) C.int {
	return fillRule(quadrature.Gauss, n, points, weights)
}

//export CeedLobattoQuadrature
func CeedLobattoQuadrature(n C.CeedInt, points, weights *C.CeedScalar) C.int {
	return fillRule(quadrature.Lobatto, n, points, weights)
}

//export CeedBasisCreateTensorH1Lagrange
func CeedBasisCreateTensorH1Lagrange(ceed C.Ceed, dim, numComp, p, q C.CeedInt, mode C.CeedQuadMode, basis *C.CeedBasis,
) C.int {
	return call(ceed, func(c *fem.Ceed) error {
		if mode > C.CEED_GAUSS_LOBATTO {
			return fem.Incompatible.Errorf("%d is not a CeedQuadMode", mode)
		}
		rule := [...]fem.Rule{C.CEED_GAUSS: quadrature.Gauss, C.CEED_GAUSS_LOBATTO: quadrature.Lobatto}[mode]
		return created(basis)(c.NewLagrangeBasis(int(dim), int(numComp), int(p), int(q), rule))
	})
}

// fromClient copies the client's matrices into a new basis. One that is NULL stays zero.
func fromClient(interp, derivative, points, weights *C.cscalar) func(fem.BasisMatrices) {
	return func(m fem.BasisMatrices) {
		copy(m.Interp, scalars(interp, len(m.Interp)))
		copy(m.Derivative, scalars(derivative, len(m.Derivative)))
		copy(m.Points, scalars(points, len(m.Points)))
		copy(m.Weights, scalars(weights, len(m.Weights)))
	}
}

//export CeedBasisCreateTensorH1
func CeedBasisCreateTensorH1(ceed C.Ceed, dim, numComp, p, q C.CeedInt, interp, grad, points, weights *C.cscalar,
	basis *C.CeedBasis,
) C.int {
	return call(ceed, func(c *fem.Ceed) error {
		spec := refusal.Must(fem.TensorSpec(int(dim), int(numComp), int(p), int(q)))
		return created(basis)(c.NewBasis(spec, fromClient(interp, grad, points, weights)))
	})
}

func createBasis(ceed C.Ceed, space fem.Space, topology C.CeedElemTopology, numComp, numNodes, numPoints C.CeedInt,
	fill func(fem.BasisMatrices), basis *C.CeedBasis,
) C.int {
	spec := fem.BasisSpec{Space: space, Topology: fem.Topology(topology), NumComp: int(numComp),
		NumNodes: int(numNodes), NumPoints: int(numPoints)}
	return call(ceed, func(c *fem.Ceed) error { return created(basis)(c.NewBasis(spec, fill)) })
}

//export CeedBasisCreateH1
func CeedBasisCreateH1(ceed C.Ceed, topology C.CeedElemTopology, numComp, numNodes, numPoints C.CeedInt,
	interp, grad, points, weights *C.cscalar, basis *C.CeedBasis,
) C.int {
	return createBasis(ceed, fem.H1, topology, numComp, numNodes, numPoints, fromClient(interp, grad, points, weights),
		basis)
}

//export CeedBasisCreateHdiv
func CeedBasisCreateHdiv(ceed C.Ceed, topology C.CeedElemTopology, numComp, numNodes, numPoints C.CeedInt,
	interp, div, points, weights *C.cscalar, basis *C.CeedBasis,
) C.int {
	return createBasis(ceed, fem.Hdiv, topology, numComp, numNodes, numPoints,
		fromClient(interp, div, points, weights), basis)
}

//export CeedBasisCreateHcurl
func CeedBasisCreateHcurl(ceed C.Ceed, topology C.CeedElemTopology, numComp, numNodes, numPoints C.CeedInt,
	interp, curl, points, weights *C.cscalar, basis *C.CeedBasis,
) C.int {
	return createBasis(ceed, fem.Hcurl, topology, numComp, numNodes, numPoints,
		fromClient(interp, curl, points, weights), basis)
}

//export CeedBasisCreateProjection
func CeedBasisCreateProjection(from, to C.CeedBasis, projection *C.CeedBasis) C.int {
	return call(from, func(b *fem.Basis) error { return created(projection)(b.ProjectedOnto(get[*fem.Basis](to))) })
}
