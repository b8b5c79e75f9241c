package fem

import (
	"cmp"
	"errors"
	"unsafe"

	"ceedgo/internal/engine"
	"ceedgo/internal/memory"
	"ceedgo/internal/plan"
	"ceedgo/internal/plan/analysis"
)

// A program is a plan that is ready to run on vectors. Everything that reaches an engine, other than vector algebra,
// goes through one, so the checks of locks, lengths and aliasing are here, and nowhere else.
//
// A run has two steps: admit refuses whatever can be foreseen and changes no vector, and execute checks nothing. So
// several programs can be admitted before the first is executed.
type program struct {
	ceed *Ceed
	// The plan may have no elements. The engine prepares any other when it is first admitted, unless prepare is set.
	plan     *plan.Operator
	prepare  func() (engine.Operator, error)
	prepared engine.Operator
	// inputs and outputs describe the vectors of a call.
	inputs, outputs []argument
	call            engine.Call
	// pending gathers what the results of a run on a device depend on.
	pending engine.Pending
	// addends has, by output, the room for a result that has to wait for another thread's.
	addends map[int][]float64
}

// An argument is what the fields that share a vector need of it.
type argument struct {
	field   string
	length  int
	passive bool
}

// operands are what a program runs on. The context and the coordinates of points may be nil.
type operands struct {
	inputs      []*Vector
	outputs     []target
	context     *Context
	coordinates *Vector
}

// A target is a vector that a program writes.
type target struct {
	*Vector
	mode targetMode
}

type targetMode int

const (
	addTo         targetMode = iota
	replaceAll               // as if the whole vector were zeroed first
	replacePrefix            // as if the part that the restrictions cover were zeroed first
)

func modeFor(add bool, replace targetMode) targetMode {
	if add {
		return addTo
	}
	return replace
}

func newProgram(ceed *Ceed, op *plan.Operator) *program {
	p := &program{ceed: ceed, plan: op, inputs: arguments(op.Inputs), outputs: arguments(op.Outputs)}
	p.call.Inputs, p.call.Outputs = make([]engine.Input, len(p.inputs)), make([]engine.Output, len(p.outputs))
	p.call.Pending = &p.pending
	return p
}

func arguments(fields []plan.Field) []argument {
	args := make([]argument, analysis.NumVectors(fields))
	for _, f := range fields {
		if f.Mode != plan.EvalWeight && f.Restriction.LSize >= args[f.Vector].length {
			args[f.Vector] = argument{f.Name, f.Restriction.LSize, f.Passive}
		}
	}
	return args
}

func (p *program) close() error {
	if p == nil || p.prepared == nil {
		return nil
	}
	for _, addend := range p.addends {
		memory.Free(addend)
	}
	prepared := p.prepared
	p.prepared, p.addends = nil, nil
	return prepared.Close()
}

// missesJITSettings reports whether the program has yet to compile, and would do so without a root or a macro that
// the client has added since it was made, perhaps because it failed to.
func (p *program) missesJITSettings(c *Ceed) bool {
	source := &p.plan.QFunction.Source
	return p.prepared == nil && (len(source.Roots) < len(c.JITRoots) || len(source.Defines) < len(c.JITDefines))
}

// run is both steps.
func (p *program) run(o *operands) error {
	if err := p.admit(o, nil); err != nil {
		return err
	}
	return p.execute(o)
}

// runOnce is for a plan from one vector to another that is not worth keeping.
func runOnce(ceed *Ceed, op *plan.Operator, in *Vector, out target) error {
	p := newProgram(ceed, op)
	return errors.Join(p.run(&operands{inputs: []*Vector{in}, outputs: []target{out}}), p.close())
}

// admit checks the operands and prepares the plan. An input needs no values yet if willHaveValues says so.
func (p *program) admit(o *operands, willHaveValues func(*Vector) bool) error {
	for i, v := range o.inputs {
		if err := p.checkInput(v, p.inputs[i], o.outputs, willHaveValues); err != nil {
			return err
		}
	}
	if points := p.plan.Points; points != nil {
		arg := argument{field: "point coordinates", length: points.Coordinates.LSize}
		if err := p.checkInput(o.coordinates, arg, o.outputs, willHaveValues); err != nil {
			return err
		}
	}
	for i, out := range o.outputs {
		if err := p.checkOutput(out, p.outputs[i], willHaveValues); err != nil {
			return err
		}
	}
	if p.plan.NumElem == 0 {
		return nil
	}
	if err := p.checkContext(o.context); err != nil {
		return err
	}
	if err := p.checkOverlap(o); err != nil {
		return err
	}
	return p.load()
}

func missingVector(role string, arg argument) error {
	return Incomplete.Errorf("%s %q needs a vector, and has CEED_VECTOR_NONE", role, arg.field)
}

func inField(name string, err error) error { return CodeOf(err).Errorf("%w (field %q)", err, name) }

func (p *program) checkVector(v *Vector, arg argument, role string) error {
	if v == nil {
		return missingVector(role, arg)
	}
	if v.length < arg.length {
		return Dimension.Errorf("%s %q needs %d values, and has a %v", role, arg.field, arg.length, v)
	}
	return p.ceed.canCompute(v)
}

// checkValues lets an empty mesh through, since that reads nothing.
func (p *program) checkValues(v *Vector, willHaveValues func(*Vector) bool) error {
	if v.IsValid() || p.plan.NumElem == 0 || willHaveValues != nil && willHaveValues(v) {
		return nil
	}
	return v.checkValid()
}

func (p *program) checkInput(v *Vector, arg argument, outputs []target, willHaveValues func(*Vector) bool) error {
	if err := p.checkVector(v, arg, "Input"); err != nil {
		return err
	}
	for i, out := range outputs {
		if out.Vector == v && v.length > 0 {
			return Incompatible.Errorf("One %v is both the input %q and the output %q",
				v, arg.field, p.outputs[i].field)
		}
	}
	if err := cmp.Or(v.checkNoWriter(), p.checkValues(v, willHaveValues)); err != nil {
		return inField(arg.field, err)
	}
	return nil
}

func (p *program) checkOutput(out target, arg argument, willHaveValues func(*Vector) bool) error {
	if err := p.checkVector(out.Vector, arg, "Output"); err != nil {
		return err
	}
	err := out.checkWrite()
	if err == nil && out.mode == addTo {
		err = p.checkValues(out.Vector, willHaveValues)
	}
	if err != nil {
		return inField(arg.field, err)
	}
	return nil
}

func (p *program) checkContext(ctx *Context) error {
	switch {
	case ctx == nil:
		return nil
	case p.plan.QFunction.ContextWritable:
		return cmp.Or(p.ceed.canCompute(ctx), ctx.checkUpdate())
	default:
		return cmp.Or(p.ceed.canCompute(ctx), ctx.checkRead())
	}
}

// checkOverlap catches two vectors that borrow the same memory. It also allocates the memory of any that has none.
func (p *program) checkOverlap(o *operands) (err error) {
	at := p.ceed.Location()
	for i, v := range o.inputs {
		if p.call.Inputs[i].Array, err = v.reserve(at); err != nil {
			return err
		}
	}
	for i, t := range o.outputs {
		out := &p.call.Outputs[i]
		if out.Array, err = t.reserve(at); err != nil {
			return err
		}
		out.Len = p.extent(i, t)
		for j, in := range p.call.Inputs {
			if overlap(out.Array, in.Slice(0, p.inputs[j].length)) {
				return Incompatible.Errorf("The input %q and the output %q share memory",
					p.inputs[j].field, p.outputs[i].field)
			}
		}
		for j, other := range p.call.Outputs[:i] {
			if overlap(out.Array, other.Array) {
				return Incompatible.Errorf("The outputs %q and %q share memory", p.outputs[j].field, p.outputs[i].field)
			}
		}
	}
	return nil
}

// extent is how much of an output a run may write.
func (p *program) extent(output int, t target) int {
	if t.mode == replaceAll {
		return t.length
	}
	return p.outputs[output].length
}

func overlap(a, b engine.Array) bool {
	end := func(x engine.Array) uintptr { return uintptr(x.Data) + uintptr(x.Len)*unsafe.Sizeof(0.0) }
	return max(uintptr(a.Data), uintptr(b.Data)) < min(end(a), end(b))
}

// load has the engine prepare the plan, once.
func (p *program) load() (err error) {
	var prepared engine.Operator
	switch {
	case p.prepared != nil:
		return nil
	case p.prepare != nil:
		prepared, err = p.prepare()
	default:
		prepared, err = engine.Prepare(p.ceed.Engine, p.plan)
	}
	if err == nil {
		p.prepared = prepared
	}
	return err
}

// execute applies the plan to operands that have been admitted. It does not allocate on Go's heap.
func (p *program) execute(o *operands) error {
	if p.plan.NumElem == 0 {
		return zeroTargets(o.outputs...)
	}
	if err := p.bind(o); err != nil {
		return err
	}
	ctx, writable, at := o.context, p.plan.QFunction.ContextWritable, p.ceed.Location()
	watched, before := ctx != nil && !writable && p.ceed.Checked, uint64(0)
	if watched {
		before = ctx.checksum()
	}
	err := p.apply(o.outputs)
	for _, out := range o.outputs {
		if !out.isSink {
			out.pending.Inherit(&p.pending)
		}
		_ = out.finish(at, err)
	}
	if ctx != nil && len(o.outputs) == 0 {
		ctx.pending.Inherit(&p.pending)
	}
	if ctx != nil && writable && !p.call.LeavesContext {
		return ctx.finish(at, err)
	}
	if watched && err == nil {
		return ctx.checkUnchanged(before)
	}
	return err
}

func zeroTargets(outputs ...target) error {
	for _, out := range outputs {
		if out.mode != replaceAll {
			continue
		}
		if err := out.SetValue(0); err != nil {
			return err
		}
	}
	return nil
}

// bind brings the operands to where the engine computes.
func (p *program) bind(o *operands) (err error) {
	at := p.ceed.Location()
	p.pending.Reset()
	for i, v := range o.inputs {
		in := &p.call.Inputs[i]
		if in.Array, err = p.fetch(v); err != nil {
			return err
		}
		if p.inputs[i].passive {
			in.Version = v.version(at)
		}
	}
	if p.plan.Points != nil {
		if p.call.Coordinates, err = p.fetch(o.coordinates); err != nil {
			return err
		}
	}
	p.call.Context, p.call.LeavesContext = nil, false
	if o.context != nil {
		if p.call.Context, err = o.context.fetch(at, "a QFunction's context"); err != nil {
			return err
		}
		p.call.ContextVersion = o.context.version(at)
	}
	for i, t := range o.outputs {
		out, mode, length := &p.call.Outputs[i], update, p.extent(i, t)
		if t.mode != addTo {
			mode = t.prefixMode(length)
		}
		if out.Array, err = t.beginWrite(at, mode, "an operator's output"); err != nil {
			return err
		}
		out.Len, out.Overwrite = length, t.mode != addTo
	}
	return nil
}

func (p *program) fetch(v *Vector) (engine.Array, error) {
	p.pending.Inherit(&v.pending)
	data, err := v.fetch(p.ceed.Location(), "an operator's input")
	return v.array(data), err
}
