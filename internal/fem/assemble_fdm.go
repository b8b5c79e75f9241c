package fem

import (
	"errors"

	"ceedgo/internal/engine"
	"ceedgo/internal/fem/assembly"
	"ceedgo/internal/plan"
)

// FDMInverse returns the operator that applies an approximate inverse of each element matrix, by fast diagonalisation.
func (t *Term) FDMInverse() (inverse Operator, err error) {
	r, b, err := t.activeSpace()
	if err != nil {
		return nil, err
	}
	if !b.spec.IsTensor || t.runner.plan.Points != nil {
		return nil, Backend.Errorf("Fast diagonalisation needs a tensor-product basis at its own points, "+
			"which %v lacks", t)
	}
	a := t.runner.assembler
	if err := a.checkLinear(); err != nil {
		return nil, err
	}
	fdm, err := assembly.NewFDM(a.In.Spaces[0])
	if err != nil {
		return nil, Incompatible.Errorf("Cannot diagonalise the basis of %v, with %d nodes and %d points "+
			"in each direction: %w", t, b.plan.P1D, b.plan.Q1D, err)
	}

	modal := Field{Restriction: r, Vector: Active}
	var scale Field
	defer func() { err = errors.Join(err, releaseAll(modal.Basis), scale.release()) }()
	spec, s := b.spec, &r.spec
	spec.NumPoints = spec.NumNodes
	if modal.Basis, err = t.ceed.NewBasis(spec, func(m BasisMatrices) { copy(m.Interp, fdm.Modes) }); err != nil {
		return nil, err
	}
	scale.Restriction, err = t.ceed.newStrided(s.NumElem, s.ElemSize, s.NumComp, plan.Packed(s.ElemSize, s.NumComp))
	if err != nil {
		return nil, err
	}
	if scale.Vector, err = t.ceed.NewVector(scale.Restriction.spec.LSize); err != nil {
		return nil, err
	}
	if err := a.setScales(fdm, scale.Vector); err != nil {
		return nil, a.blame(err)
	}
	return t.ceed.newScaling(modal, scale, modal)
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
		fdm.SetScales(array.Floats(), d.Floats(), a.layout.plan)
		return nil
	})
}
