package fem

import (
	"errors"

	"ceedgo/internal/engine"
	"ceedgo/internal/fem/assembly"
	"ceedgo/internal/plan"
)

// FDMInverse returns the operator that applies an approximate inverse of each element matrix, by fast diagonalisation.
func (o *Operator) FDMInverse() (inverse *Operator, err error) {
	r, b, err := o.activeSpace()
	if err != nil {
		return nil, err
	}
	if !b.spec.IsTensor || o.atPoints {
		return nil, Backend.Errorf("FDMElementInverse only supported for tensor bases at their own points, which %v lacks", o)
	}
	a := o.runner.assembler
	if err := a.checkLinear(); err != nil {
		return nil, err
	}
	fdm, err := assembly.NewFDM(a.In.Spaces[0])
	if err != nil {
		return nil, Incompatible.Errorf("Cannot diagonalise the basis of %v, with %d nodes and %d points in each direction: %w", o, b.plan.P1D, b.plan.Q1D, err)
	}

	modal := Field{Restriction: r, Vector: Active}
	var scale Field
	defer func() { err = errors.Join(err, releaseAll(modal.Basis), scale.release()) }()
	spec := b.spec
	spec.NumPoints = spec.NumNodes
	if modal.Basis, err = o.ceed.NewBasis(spec, func(m BasisMatrices) { copy(m.Interp, fdm.Modes) }); err != nil {
		return nil, err
	}
	s := &r.spec
	scale.Restriction, err = o.ceed.NewRestriction(RestrictionSpec{
		Type: Strided, NumElem: s.NumElem, ElemSize: s.ElemSize, NumComp: s.NumComp, BlockSize: 1,
		LSize: s.NumElem * s.NumComp * s.ElemSize, Strides: plan.Strides{Node: 1, Comp: s.ElemSize, Elem: s.NumComp * s.ElemSize},
	})
	if err != nil {
		return nil, err
	}
	if scale.Vector, err = o.ceed.NewVector(scale.Restriction.spec.LSize); err != nil {
		return nil, err
	}
	if err := a.setScales(fdm, scale.Vector); err != nil {
		return nil, a.blame(err)
	}
	return o.ceed.newScaling(modal, scale, modal)
}

func (a *assembler) setScales(fdm *assembly.FDM, scales *Vector) error {
	const cause = "the coefficients of a fast diagonalisation, which the host finds"
	values, err := a.linearised()
	if err != nil {
		return err
	}
	d, err := values.read(Host, cause)
	if err != nil {
		return err
	}
	return scales.write(Host, overwrite, cause, func(array engine.Array) error {
		fdm.SetScales(array.Floats(), d.Floats(), a.leaf.linear.layout.plan)
		return nil
	})
}
