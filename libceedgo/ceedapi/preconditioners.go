package ceedapi

// #include "api.h"
import "C"

import (
	"errors"
	"unsafe"

	"ceedgo/internal/fem"
	"ceedgo/libceedgo/refusal"
)

//export CeedOperatorCompositeGetMultiplicity
func CeedOperatorCompositeGetMultiplicity(op C.CeedOperator, numSkipped C.CeedInt, skipped *C.CeedInt,
	multiplicity C.CeedVector,
) C.int {
	return call(op, func(o fem.Operator) error {
		if numSkipped < 0 || numSkipped > 0 && skipped == nil {
			return fem.Incompatible.Errorf("Cannot skip %d parts that are listed at %p", numSkipped, skipped)
		}
		return composite(o).Multiplicity(unsafe.Slice((*int32)(skipped), numSkipped), vector(multiplicity))
	})
}

// A level is the arguments that the three ways to make a multigrid level share.
type level struct {
	multiplicity              C.CeedVector
	rstr                      C.CeedElemRestriction
	basis                     C.CeedBasis
	coarse, prolong, restrict *C.CeedOperator
}

// An interpolator makes the basis that evaluates a coarse space at the nodes of a fine one.
type interpolator func(r *fem.Restriction, coarse, fine *fem.Basis) (*fem.Basis, error)

func (l level) create(op C.CeedOperator, interpolate interpolator) C.int {
	return call(op, func(o fem.Operator) error {
		fine := linear(o)
		r, b := get[*fem.Restriction](l.rstr), get[*fem.Basis](l.basis)
		if l.prolong == nil && l.restrict == nil {
			return created(l.coarse)(fine.Coarsened(r, b))
		}
		if l.multiplicity == nil {
			return fem.Incompatible.Errorf("Transfers are weighted by the fine multiplicity, which is NULL")
		}
		multiplicity := vector(l.multiplicity)
		interpolation := refusal.Must(interpolate(r, b, refusal.Must(fine.ActiveBasis())))
		prolong, restrict, err := fine.Transfers(multiplicity, r, interpolation)
		if err := errors.Join(err, fem.Release(interpolation)); err != nil {
			return err
		}
		if err = created(l.coarse)(fine.Coarsened(r, b)); err == nil {
			share(l.prolong, prolong, nil)
			share(l.restrict, restrict, nil)
		}
		return errors.Join(err, fem.Release(prolong), fem.Release(restrict))
	})
}

func givenInterpolation(matrix *C.cscalar, isTensor bool) interpolator {
	return func(r *fem.Restriction, _, fine *fem.Basis) (*fem.Basis, error) {
		if matrix == nil {
			return nil, fem.Incompatible.Errorf("Transfers apply the interpolation matrix, which is NULL")
		}
		return fem.NewInterpolation(r, fine, isTensor, func(interp []float64) {
			copy(interp, scalars(matrix, len(interp)))
		})
	}
}

//export CeedOperatorMultigridLevelCreate
func CeedOperatorMultigridLevelCreate(op C.CeedOperator, multiplicity C.CeedVector, rstr C.CeedElemRestriction,
	basis C.CeedBasis, coarse, prolong, restriction *C.CeedOperator,
) C.int {
	project := func(_ *fem.Restriction, coarse, fine *fem.Basis) (*fem.Basis, error) {
		return coarse.ProjectedOnto(fine)
	}
	return level{multiplicity, rstr, basis, coarse, prolong, restriction}.create(op, project)
}

//export CeedOperatorMultigridLevelCreateTensorH1
func CeedOperatorMultigridLevelCreateTensorH1(op C.CeedOperator, multiplicity C.CeedVector, rstr C.CeedElemRestriction,
	basis C.CeedBasis, interp *C.cscalar, coarse, prolong, restriction *C.CeedOperator,
) C.int {
	return level{multiplicity, rstr, basis, coarse, prolong, restriction}.create(op, givenInterpolation(interp, true))
}

//export CeedOperatorMultigridLevelCreateH1
func CeedOperatorMultigridLevelCreateH1(op C.CeedOperator, multiplicity C.CeedVector, rstr C.CeedElemRestriction,
	basis C.CeedBasis, interp *C.cscalar, coarse, prolong, restriction *C.CeedOperator,
) C.int {
	return level{multiplicity, rstr, basis, coarse, prolong, restriction}.create(op, givenInterpolation(interp, false))
}

//export CeedOperatorCreateFDMElementInverse
func CeedOperatorCreateFDMElementInverse(op C.CeedOperator, inverse *C.CeedOperator, _ *C.CeedRequest) C.int {
	return call(op, func(o fem.Operator) error { return created(inverse)(linear(o).FDMInverse()) })
}
