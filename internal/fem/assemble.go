package fem

import (
	"errors"
	"slices"

	"ceedgo/internal/fem/assembly"
	"ceedgo/internal/fem/scattered"
	"ceedgo/internal/plan"
	"ceedgo/internal/trace"
)

// An assembler is a leaf operator seen as a linear map, with the programs that assemble it. Each is prepared on its
// first use and kept, since solvers assemble at every step.
type assembler struct {
	*assembly.Operator
	leaf *Operator
	// inputs and outputs are the leaf's, except that one which is stored at points has each point as an element.
	inputs, outputs []*Field

	lineariser *program
	diagonals  map[DiagonalKind]*diagonalAssembler
	blocks     map[assembly.Block]*blockAssembler
}

// assembler readies a leaf.
func (o *Operator) assembler() (*assembler, error) {
	if o.IsComposite() {
		return nil, Unsupported.Errorf("Not defined for composite %v: ask each of its parts", o)
	}
	if err := o.CheckReady(); err != nil {
		return nil, err
	}
	if err := o.updateRunner(); err != nil {
		return nil, err
	}
	r := o.runner
	if r.assembler == nil {
		a := &assembler{
			leaf: o, inputs: o.inputs, outputs: o.outputs,
			diagonals: map[DiagonalKind]*diagonalAssembler{}, blocks: map[assembly.Block]*blockAssembler{},
		}
		if o.atPoints {
			a.inputs, a.outputs = withStagedStorage(o.inputs, r.stages.inputs), withStagedStorage(o.outputs, r.stages.outputs)
		}
		inputs, _ := planFields(a.inputs)
		outputs, _ := planFields(a.outputs)
		a.Operator, r.assembler = assembly.New(r.plan, inputs, outputs), a
	}
	return r.assembler, nil
}

func withStagedStorage(fields, staged []*Field) []*Field {
	fields = slices.Clone(fields)
	for i, f := range fields {
		if f.Basis == nil {
			fields[i] = staged[i]
		}
	}
	return fields
}

func (a *assembler) close() error {
	if a == nil {
		return nil
	}
	err := a.lineariser.close()
	for _, d := range a.diagonals {
		err = errors.Join(err, d.close())
	}
	for _, b := range a.blocks {
		err = errors.Join(err, b.close())
	}
	return err
}

// linearParts readies an operator, and returns the assemblers of its leaves. A composite may have parts that add
// nothing to its matrix, such as a forcing term, and they are left out.
func (o *Operator) linearParts() (parts []*assembler, err error) {
	if err := o.CheckReady(); err != nil {
		return nil, err
	}
	for _, leaf := range o.leaves {
		a, err := leaf.assembler()
		if err != nil {
			return nil, err
		}
		if err := a.checkLinear(); err == nil {
			parts = append(parts, a)
		} else if leaf == o {
			return nil, err
		}
	}
	return parts, nil
}

func (a *assembler) checkLinear() error {
	if a.Size() == 0 {
		return Backend.Errorf("Cannot assemble %v without active inputs and outputs", a.leaf)
	}
	return nil
}

// blame names the leaf in an error.
func (a *assembler) blame(err error) error {
	if err == nil {
		return nil
	}
	return CodeOf(err).Errorf("%w, in the assembly of %v", err, a.leaf)
}

// prepare fills a slot with the program of a derived plan, unless it has one.
func (a *assembler) prepare(slot **program, derive func() *plan.Operator) (err error) {
	if *slot != nil {
		return nil
	}
	derived := derive()
	p := newProgram(a.leaf.ceed, derived)
	if derived.NumElem > 0 {
		if p.prepared, err = a.leaf.ceed.Engine.Prepare(derived); err != nil {
			return err
		}
	}
	*slot = p
	return nil
}

// runLinearising runs a program that calls the leaf's QFunction.
func (a *assembler) runLinearising(p *program, out target) error {
	if a.leaf.atPoints {
		if err := a.leaf.evaluateAtPoints(Active); err != nil {
			return err
		}
	}
	passive := make([]*Vector, len(a.PassiveVectors))
	for i, vector := range a.PassiveVectors {
		if passive[i] = a.leaf.runner.inputs[vector]; passive[i] == nil {
			return missingInput(p.inputs[i].field)
		}
	}
	return p.run(passive, []target{out}, a.leaf.qfunction.context)
}

func (o *Operator) traceAssembly(what string) trace.Span {
	return trace.Begin(trace.Apply, what+" of "+o.Name())
}

const forAssemblyAtPoints = "assembly at arbitrary points, which runs on the host"

// cloud brings an operator at points to the host, with its assembled QFunction d.
func (a *assembler) cloud(d *Vector) (*assembly.Cloud, error) {
	o := a.leaf
	x := o.runner.stages.coordinates
	if err := o.points.Apply(false, o.coordinates, x); err != nil {
		return nil, inField("point coordinates", err)
	}
	coordinates, err := x.read(Host, forAssemblyAtPoints)
	if err != nil {
		return nil, err
	}
	values, err := d.read(Host, forAssemblyAtPoints)
	if err != nil {
		return nil, err
	}
	c := &assembly.Cloud{Operator: a.Operator, Chebyshev: map[*plan.Basis][]float64{}, D: values.Floats()}
	c.Element = func(elem int) (scattered.Element, []int32) {
		points := o.points.points.in(elem)
		rows := scattered.Rows{Start: o.points.points.before(elem) * o.points.spec.NumComp, Stride: len(points)}
		return scattered.Element{NumPoints: len(points), Coordinates: rows.Of(coordinates.Floats())}, points
	}
	for _, f := range o.setFields() {
		if f.IsActive() && f.Basis != nil {
			if c.Chebyshev[&f.Basis.plan], err = f.Basis.ChebyshevInterp(); err != nil {
				return nil, err
			}
		}
	}
	return c, nil
}

// An ActiveSpace is the active fields on one side of an operator that have the same nodal values.
type ActiveSpace struct {
	*assembly.Space
	// Field is the first of them.
	Field *Field
}

// ActiveSpaces are in the order in which assembly takes them.
func (o *Operator) ActiveSpaces() (inputs, outputs []ActiveSpace, err error) {
	a, err := o.assembler()
	if err != nil {
		return nil, nil, err
	}
	describe := func(side assembly.Side, fields []*Field) (spaces []ActiveSpace) {
		for _, s := range side.Spaces {
			spaces = append(spaces, ActiveSpace{s, fields[s.Fields[0].Position]})
		}
		return spaces
	}
	return describe(a.In, o.inputs), describe(a.Out, o.outputs), nil
}

// StripAssembly frees all that assembly has kept, and forgets whether to reuse it.
func (o *Operator) StripAssembly() (err error) {
	for _, part := range o.parts {
		err = errors.Join(err, part.StripAssembly())
	}
	if o.runner != nil {
		err = errors.Join(err, o.runner.assembler.close())
		o.runner.assembler = nil
	}
	err = errors.Join(err, o.linear.release())
	o.linear = nil
	return err
}
