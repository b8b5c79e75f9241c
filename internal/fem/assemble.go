package fem

import (
	"errors"

	"ceedgo/internal/fem/assembly"
	"ceedgo/internal/trace"
)

// MaxActiveValues bounds an operator's active inputs at one point, and its outputs, so that a CeedInt can count the
// entries of their matrix.
const MaxActiveValues = 1 << 15

// An assembler is a term seen as a linear map, with the programs that assemble it. Each is prepared on its first use
// and kept, since solvers assemble at every step.
type assembler struct {
	*assembly.Operator
	term *Term
	// layout is the restriction of the assembled QFunction, or nil until there is one.
	layout *Restriction

	lineariser *program
	diagonals  map[DiagonalKind]*diagonalAssembler
	blocks     map[assembly.Block]*assembly.Rows
}

// assembler readies a term.
func (t *Term) assembler() (*assembler, error) {
	if err := t.CheckReady(); err != nil {
		return nil, err
	}
	if err := t.updateRunner(); err != nil {
		return nil, err
	}
	r := t.runner
	if r.assembler != nil {
		return r.assembler, nil
	}
	linear := assembly.New(r.plan)
	if max(linear.In.Size, linear.Out.Size) > MaxActiveValues {
		return nil, Dimension.Errorf("Assembly is limited to %d active values at a point, and %v takes %d to %d",
			MaxActiveValues, t, linear.In.Size, linear.Out.Size)
	}
	r.assembler = &assembler{
		Operator: linear, term: t,
		diagonals: map[DiagonalKind]*diagonalAssembler{}, blocks: map[assembly.Block]*assembly.Rows{},
	}
	return r.assembler, nil
}

func (a *assembler) close() error {
	if a == nil {
		return nil
	}
	err := a.lineariser.close()
	for _, d := range a.diagonals {
		err = errors.Join(err, d.close())
	}
	for _, rows := range a.blocks {
		err = errors.Join(err, rows.Close())
	}
	return errors.Join(err, releaseAll(a.layout))
}

// linearParts readies an operator, and returns the assemblers of its terms. A composite may have some that add nothing
// to its matrix, such as a forcing term, and they are left out.
func linearParts(o Operator) (parts []*assembler, err error) {
	if err := o.CheckReady(); err != nil {
		return nil, err
	}
	for _, t := range o.terms() {
		a, err := t.assembler()
		if err != nil {
			return nil, err
		}
		if err := a.checkLinear(); err == nil {
			parts = append(parts, a)
		} else if t.kind == o {
			return nil, err
		}
	}
	return parts, nil
}

func (a *assembler) checkLinear() error {
	if a.Size() == 0 {
		return Backend.Errorf("%v has no matrix, since it lacks an active input or an active output", a.term)
	}
	return nil
}

// blame names the term in an error.
func (a *assembler) blame(err error) error {
	if err == nil {
		return nil
	}
	return CodeOf(err).Errorf("%w, in the assembly of %v", err, a.term)
}

// linearising returns the operands of a program that calls the term's QFunction.
func (a *assembler) linearising(out target) *operands {
	r := a.term.runner
	o := &operands{outputs: []target{out}, context: a.term.qfunction.context, coordinates: r.coordinates}
	for _, vector := range a.PassiveVectors {
		o.inputs = append(o.inputs, r.inputs[vector])
	}
	return o
}

func traceAssembly(o Operator, what string) trace.Span {
	return trace.Begin(trace.Apply, what+" of "+o.Name())
}

// An ActiveSpace is the active fields on one side of an operator that have the same nodal values.
type ActiveSpace struct {
	assembly.Space
	// Field is the first of them.
	Field *Field
}

// ActiveSpaces are in the order in which assembly takes them, with the bases as the client gave them.
func (t *Term) ActiveSpaces() (inputs, outputs []ActiveSpace, err error) {
	a, err := t.assembler()
	if err != nil {
		return nil, nil, err
	}
	list := func(side assembly.Side, fields []*Field) (spaces []ActiveSpace) {
		for _, s := range side.Spaces {
			active := ActiveSpace{*s, fields[s.Fields[0].Position]}
			if b := active.Field.Basis; b != nil {
				active.Basis = &b.plan
			}
			spaces = append(spaces, active)
		}
		return spaces
	}
	return list(a.In, t.inputs), list(a.Out, t.outputs), nil
}

// StripAssembly frees all that assembly has kept, and forgets whether to reuse it.
func StripAssembly(o Operator) (err error) {
	o.eachTerm(func(t *Term) {
		if t.runner != nil {
			err = errors.Join(err, t.runner.assembler.close())
			t.runner.assembler = nil
		}
		err = errors.Join(err, t.linear.release())
		t.linear = nil
	})
	return err
}
