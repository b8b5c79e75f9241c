package kernelgen

import (
	"cmp"
	"fmt"
	"slices"

	"ceedgo/internal/dense"
	"ceedgo/internal/device"
	"ceedgo/internal/jit"
	"ceedgo/internal/jit/source"
	"ceedgo/internal/plan"
	"ceedgo/internal/plan/analysis"
)

// An Operator is a plan, analysed. All its variants take the same parameters.
type Operator struct {
	Plan   *plan.Operator
	Target Target
	// Parameters follow the five that every kernel starts with: the range of items that the launch covers, where to
	// record a QFunction's failure, the number that stands for the QFunction there, and its context.
	Parameters []Parameter
	// QFunctionText is the user's source with all that it includes, and Lanes the Q that it is called with.
	QFunctionText string
	Lanes         int

	inputs, outputs []*space
	// dim and Side are the shape of the points in the first tensor-product basis. Without one they are zero.
	dim, Side int
}

// A Parameter is one argument of a kernel. Whatever depends on the size of the mesh is one.
type Parameter struct {
	Kind ParameterKind
	// Number is the value of an Integer, or the index of a vector.
	Number      int
	Restriction *plan.Restriction
	Values      []float64
	Declaration string
	name        string
}

// A ParameterKind says where an argument comes from.
type ParameterKind int

// The kinds of parameter.
const (
	Integer     ParameterKind = iota
	Input                     // an input vector
	SingleInput               // its copy in single precision
	Output                    // an output vector
	Overwrite                 // whether to store to that output, which has one writer for each entry, and not add
	Offsets                   // the Restriction's arrays
	Pattern                   // for structured Offsets: the first element's, and each element's shift from them
	Flips
	Tridiagonal
	Table // the Values
)

var parameterTypes = map[ParameterKind]struct{ name, cType string }{
	Integer:     {"stride", "const long"},
	Input:       {"u", "const GLOBAL double *__restrict"},
	SingleInput: {"u", "const GLOBAL float *__restrict"},
	Output:      {"v", "GLOBAL double *__restrict"},
	Overwrite:   {"overwrite", "const long"},
	Offsets:     {"offsets", "const GLOBAL unsigned *__restrict"},
	Pattern:     {"pattern", "const GLOBAL unsigned *__restrict"},
	Flips:       {"flips", "const GLOBAL char *__restrict"},
	Tridiagonal: {"tridiagonal", "const GLOBAL signed char *__restrict"},
	Table:       {"table", "const GLOBAL double *__restrict"},
}

// A space is a vector seen through one restriction and one basis. Its fields share a gather, or a scatter.
type space struct {
	plan.Field // the first of them
	name       string
	comps      int
	access     access
	parts      []part
	// matrix names the Table of a basis that is no tensor product.
	matrix string
}

// A part is one value for each component and point: the interpolant, or one direction of the gradient.
type part struct {
	mode  plan.EvalMode
	index int
	uses  []use
}

// A use is the place of a part's first component among a QFunction's arguments.
type use struct{ Field, Row int }

// An access holds the C expressions by which restriction.tmpl reaches an L-vector. Those that do not apply are "".
type access struct {
	Vector, Offsets, Flips, Tridiagonal, Overwrite string
	ElemSize, NodeStride, CompStride, ElemStride   string
	// Kept names the registers that hold the offsets already.
	Kept string
	// Once marks data that the kernel streams through, and Single data in single precision.
	Once, Single bool
	// Regular says that Offsets is a Pattern.
	Regular bool
}

// Analyse reads a plan and its QFunction's source.
func Analyse(op *plan.Operator, target Target) (*Operator, error) {
	o := &Operator{Plan: op, Target: target, Lanes: 1}
	if !op.QFunction.Identity {
		text, err := jit.SourceOf(op.QFunction)
		if err != nil {
			return nil, err
		}
		o.Lanes = max(1, op.QFunction.VecLength)
		if o.QFunctionText, err = source.ForDevice(text, device.Info(target), o.Lanes); err != nil {
			return nil, err
		}
	}
	o.inputs, o.outputs = groupFields("in", op.Inputs), groupFields("out", op.Outputs)
	if i := slices.IndexFunc(o.spaces(), (*space).isTensor); i >= 0 {
		o.dim, o.Side = o.spaces()[i].Basis.Dim, o.spaces()[i].Basis.Q1D
	}
	if o.IsPointwise() {
		o.parameter(Parameter{Kind: Integer, Number: op.NumPoints, name: "num_points"})
	}
	for _, s := range o.inputs {
		o.bindInput(s)
	}
	for _, s := range o.outputs {
		o.bindOutput(s)
	}
	return o, nil
}

func (o *Operator) spaces() []*space { return slices.Concat(o.inputs, o.outputs) }

func (s *space) hasBasis() bool { return s.Mode != plan.EvalNone && s.Mode != plan.EvalWeight }
func (s *space) isTensor() bool { return s.hasBasis() && s.Basis.IsTensor() }
func (s *space) isDense() bool  { return s.hasBasis() && !s.Basis.IsTensor() }

// IsPointwise reports whether no field has a basis to apply. The kernel's items are then points, and not elements.
func (o *Operator) IsPointwise() bool { return !slices.ContainsFunc(o.spaces(), (*space).hasBasis) }

// Traffic is roughly the bytes that one apply moves.
func (o *Operator) Traffic() (bytes int) {
	for _, s := range o.spaces() {
		if r := s.Restriction; r != nil {
			bytes += 8 * r.NumElem * r.ElemSize * r.NumComp
		}
	}
	return bytes
}

func groupFields(prefix string, fields []plan.Field) []*space {
	var spaces []*space
	for i, f := range fields {
		at := slices.IndexFunc(spaces, func(s *space) bool { return analysis.SameSpace(s.Field, f) })
		if at < 0 {
			at, spaces = len(spaces), append(spaces, &space{Field: f, name: fmt.Sprint(prefix, len(spaces)), comps: 1})
			if f.Restriction != nil {
				spaces[at].comps = f.Restriction.NumComp
			}
		}
		s := spaces[at]
		for index := range f.Size / s.comps {
			known := slices.IndexFunc(s.parts, func(p part) bool { return p.mode == f.Mode && p.index == index })
			if known < 0 {
				known, s.parts = len(s.parts), append(s.parts, part{mode: f.Mode, index: index})
			}
			s.parts[known].uses = append(s.parts[known].uses, use{Field: i, Row: index * s.comps})
		}
	}
	return spaces
}

// parameter adds a parameter, unless it is an array that the kernel has already, and returns its name.
func (o *Operator) parameter(p Parameter) string {
	for _, known := range o.Parameters {
		if p.Kind != Integer && p.Kind != Table && known.Kind == p.Kind && known.Number == p.Number &&
			known.Restriction == p.Restriction {
			return known.name
		}
	}
	p.name = cmp.Or(p.name, fmt.Sprint(parameterTypes[p.Kind].name, len(o.Parameters)))
	p.Declaration = parameterTypes[p.Kind].cType + " " + p.name
	o.Parameters = append(o.Parameters, p)
	return p.name
}

func (o *Operator) bindInput(s *space) {
	if s.Mode == plan.EvalWeight {
		table := o.parameter(Parameter{Kind: Table, Values: analysis.Weights(s.Basis)})
		s.access = access{Vector: table, NodeStride: "1", CompStride: "0", ElemStride: "0"}
		return
	}
	s.access = o.bindRestriction(s.Restriction)
	s.access.Once = s.Mode == plan.EvalNone && analysis.IsOneToOne(s.Restriction) &&
		s.Restriction.Strides.Node == 1 && s.Restriction.Tridiagonal == nil
	vector := Parameter{Kind: Input, Number: s.Vector}
	if o.Plan.SinglePrecisionPassive && s.Passive && s.Mode == plan.EvalNone {
		vector.Kind, vector.Restriction, s.access.Single = SingleInput, s.Restriction, true
	}
	s.access.Vector = o.parameter(vector)
	if s.isDense() {
		byNode := dense.Transpose(s.stackedMatrix(), len(s.parts)*s.Basis.NumPoints)
		s.matrix = o.parameter(Parameter{Kind: Table, Values: byNode})
	}
}

func (o *Operator) bindOutput(s *space) {
	s.access = o.bindRestriction(s.Restriction)
	s.access.Vector = o.parameter(Parameter{Kind: Output, Number: s.Vector})
	if analysis.HasOneWriter(o.Plan, s.Field) {
		s.access.Overwrite = o.parameter(Parameter{Kind: Overwrite, Number: s.Vector, Restriction: s.Restriction})
	}
	if s.isDense() {
		s.matrix = o.parameter(Parameter{Kind: Table, Values: s.stackedMatrix()})
	}
}

// bindRestriction writes into the source the strides that no mesh changes, and passes the others.
func (o *Operator) bindRestriction(r *plan.Restriction) access {
	a := access{ElemSize: fmt.Sprint(r.ElemSize)}
	if o.IsPointwise() {
		a.ElemSize = "num_points"
	}
	stride := func(value int) string { return o.parameter(Parameter{Kind: Integer, Number: value}) }
	array := func(kind ParameterKind) string { return o.parameter(Parameter{Kind: kind, Restriction: r}) }
	switch {
	case !r.IsStrided():
		// Offsets are up to an eighth of an apply's traffic.
		kind := Offsets
		if r.NumElem > 1 && r.ElemSize > 1 && analysis.IsStructured(r) {
			kind = Pattern
		}
		a.Offsets, a.Regular, a.CompStride = array(kind), kind == Pattern, "1"
		if r.NumComp > 1 && r.CompStride != 1 {
			a.CompStride = stride(r.CompStride)
		}
	case isPacked(r) && !o.IsPointwise():
		a.NodeStride, a.CompStride, a.ElemStride = "1", fmt.Sprint(r.ElemSize), fmt.Sprint(r.NumComp*r.ElemSize)
	case isByComponent(r) && !o.IsPointwise():
		a.NodeStride, a.CompStride, a.ElemStride = "1", stride(r.Strides.Comp), fmt.Sprint(r.ElemSize)
	default:
		s := r.Strides
		a.NodeStride, a.CompStride, a.ElemStride = stride(s.Node), stride(s.Comp), stride(s.Elem)
	}
	if r.Flips != nil {
		a.Flips = array(Flips)
	}
	if r.Tridiagonal != nil {
		a.Tridiagonal = array(Tridiagonal)
	}
	return a
}

// stackedMatrix is [part][point][node] over all the modes that the space evaluates.
func (s *space) stackedMatrix() (values []float64) {
	size := s.Basis.NumPoints * s.Basis.NumNodes
	for _, p := range s.parts {
		values = append(values, s.Basis.Matrix(p.mode)[p.index*size:][:size]...)
	}
	return values
}

// isPacked reports whether the layout is [elem][comp][node], in which a block's values are one range.
func isPacked(r *plan.Restriction) bool {
	return r.IsStrided() && r.Strides == plan.Packed(r.ElemSize, r.NumComp) || r.NumComp == 1 && isByComponent(r)
}

// isByComponent reports whether the layout is [comp][elem][node], in which a block's values are a range for each.
func isByComponent(r *plan.Restriction) bool {
	return r.IsStrided() && r.Strides.Node == 1 && r.Strides.Elem == r.ElemSize
}
