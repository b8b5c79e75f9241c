package fem

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"unsafe"

	"ceedgo/internal/engine"
	"ceedgo/internal/plan"
)

// A program is a plan that is ready to run on vectors. Everything that reaches an engine, other than vector algebra,
// goes through one, so the checks of locks, lengths and aliasing are here.
type program struct {
	ceed     *Ceed
	plan     *plan.Operator
	prepared engine.Operator
	// inputs and outputs describe the vectors of a call.
	inputs, outputs []argument
	call            engine.Call
	// pending gathers what the results of a run on a device depend on.
	pending engine.Pending
}

// An argument is what the fields that share a vector need of it.
type argument struct {
	field   string
	length  int
	passive bool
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

// newProgram returns a program that the engine prepares on its first run. The plan may have no elements.
func newProgram(ceed *Ceed, op *plan.Operator) *program {
	p := &program{ceed: ceed, plan: op, inputs: arguments(op.Inputs), outputs: arguments(op.Outputs)}
	p.call.Inputs, p.call.Outputs = make([]engine.Input, len(p.inputs)), make([]engine.Output, len(p.outputs))
	p.call.Pending = &p.pending
	return p
}

func arguments(fields []plan.Field) (args []argument) {
	for _, f := range fields {
		if f.Mode == plan.EvalWeight {
			continue
		}
		args = append(args, make([]argument, max(f.Vector+1-len(args), 0))...)
		if arg := &args[f.Vector]; f.Restriction.LSize >= arg.length {
			*arg = argument{f.Name, f.Restriction.LSize, f.Passive}
		}
	}
	return args
}

func (p *program) close() error {
	if p == nil || p.prepared == nil {
		return nil
	}
	prepared := p.prepared
	p.prepared = nil
	return prepared.Close()
}

// missesJITSettings reports whether the program has yet to compile, and would do so without a root or a macro that
// the client has added since it was made, perhaps because it failed to.
func (p *program) missesJITSettings(c *Ceed) bool {
	source := &p.plan.QFunction.Source
	return p.prepared == nil && (len(source.Roots) < len(c.JITRoots) || len(source.Defines) < len(c.JITDefines))
}

// runOnce is for a plan that is not worth keeping.
func runOnce(ceed *Ceed, op *plan.Operator, inputs []*Vector, outputs []target, ctx *Context) error {
	p := newProgram(ceed, op)
	return errors.Join(p.run(inputs, outputs, ctx), p.close())
}

// run applies the plan. It changes no vector unless all arguments are good, and it does not allocate on Go's heap.
func (p *program) run(inputs []*Vector, outputs []target, ctx *Context) error {
	if err := p.check(inputs, outputs, ctx); err != nil {
		return err
	}
	if p.plan.NumElem == 0 {
		return zeroTargets(outputs)
	}
	if p.prepared == nil {
		prepared, err := p.ceed.Engine.Prepare(p.plan)
		if err != nil {
			return err
		}
		p.prepared = prepared
	}
	if err := p.bind(inputs, outputs, ctx); err != nil {
		return err
	}
	if err := p.checkOverlap(); err != nil {
		return err
	}

	writable, at := p.plan.QFunction.ContextWritable, p.ceed.Location()
	watched, before := ctx != nil && !writable && p.ceed.Checked, uint64(0)
	if watched {
		before = ctx.checksum()
	}
	err := p.apply(outputs)
	for _, out := range outputs {
		out.pending.Inherit(&p.pending)
		_ = out.finish(at, err)
	}
	if ctx != nil && len(outputs) == 0 {
		ctx.pending.Inherit(&p.pending)
	}
	if ctx != nil && writable {
		return ctx.finish(at, err)
	}
	if watched && err == nil {
		return ctx.checkUnchanged(before)
	}
	return err
}

func zeroTargets(outputs []target) error {
	for _, out := range outputs {
		if out.mode == replaceAll {
			if err := out.SetValue(0); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *program) check(inputs []*Vector, outputs []target, ctx *Context) error {
	// An empty mesh reads nothing, so its vectors need no values.
	reads := p.plan.NumElem > 0
	for i, v := range inputs {
		if err := p.checkVector(v, p.inputs[i], "Input"); err != nil {
			return err
		}
		if err := v.checkRead(); err != nil && reads {
			return inField(p.inputs[i].field, err)
		}
	}
	for i, out := range outputs {
		if err := p.checkVector(out.Vector, p.outputs[i], "Output"); err != nil {
			return err
		}
		err := out.checkWrite()
		if out.mode == addTo && reads {
			err = out.checkUpdate()
		}
		if err != nil {
			return inField(p.outputs[i].field, err)
		}
		if j := slices.Index(inputs, out.Vector); j >= 0 && out.length > 0 {
			return aliased(out.Vector, p.inputs[j].field, p.outputs[i].field)
		}
	}
	return p.checkContext(ctx)
}

func (p *program) checkContext(ctx *Context) error {
	switch {
	case ctx == nil || p.plan.NumElem == 0:
		return nil
	case p.plan.QFunction.ContextWritable:
		return cmp.Or(p.ceed.canCompute(ctx), ctx.checkUpdate())
	default:
		return cmp.Or(p.ceed.canCompute(ctx), ctx.checkRead())
	}
}

func (p *program) checkVector(v *Vector, arg argument, role string) error {
	if v.length < arg.length {
		return Dimension.Errorf("%s %q needs %d values, and has a %v", role, arg.field, arg.length, v)
	}
	return p.ceed.canCompute(v)
}

func aliased(v *Vector, input, output string) error {
	return Incompatible.Errorf("One %v is both the input %q and the output %q", v, input, output)
}

func inField(name string, err error) error { return CodeOf(err).Errorf("%w (field %q)", err, name) }

// bind brings the arguments to where the engine computes.
func (p *program) bind(inputs []*Vector, outputs []target, ctx *Context) (err error) {
	at := p.ceed.Location()
	p.pending.Reset()
	for i, v := range inputs {
		p.pending.Inherit(&v.pending)
		in := &p.call.Inputs[i]
		if in.Array, err = v.read(at, "an operator's input"); err != nil {
			return err
		}
		if p.inputs[i].passive {
			in.Version = v.version()
		}
	}
	for i, t := range outputs {
		out, mode, length := &p.call.Outputs[i], update, t.length
		switch t.mode {
		case replaceAll:
			mode = overwrite
		case replacePrefix:
			length = p.outputs[i].length
			mode = t.prefixMode(length)
		}
		if out.Array, err = t.beginWrite(at, mode, "an operator's output"); err != nil {
			return err
		}
		out.Len, out.Overwrite = length, t.mode != addTo
	}
	p.call.Context = nil
	if ctx != nil {
		p.call.Context, err = ctx.fetch(at, "a QFunction's context")
	}
	return err
}

// checkOverlap catches two vectors that borrow the same memory.
func (p *program) checkOverlap() error {
	for i, out := range p.call.Outputs {
		for j, in := range p.call.Inputs {
			if overlap(out.Array, in.Slice(0, p.inputs[j].length)) {
				return Incompatible.Errorf("The input %q and the output %q share memory", p.inputs[j].field, p.outputs[i].field)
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

func overlap(a, b engine.Array) bool {
	end := func(x engine.Array) uintptr { return uintptr(x.Data) + uintptr(x.Len)*unsafe.Sizeof(0.0) }
	return max(uintptr(a.Data), uintptr(b.Data)) < min(end(a), end(b))
}

// A stageCache keeps the programs of an object that threads may share, such as a basis. Each kind of use keeps the
// program for its latest size, if the engine could prepare it.
type stageCache[Use comparable] struct {
	mu       sync.Mutex
	programs map[Use]sizedProgram
}

type sizedProgram struct {
	*program
	size int
}

func (c *stageCache[Use]) run(use Use, size int, build func() *program, inputs []*Vector, outputs []target, ctx *Context) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := c.programs[use]
	if p.program == nil || p.prepared == nil || p.size != size {
		if err := p.close(); err != nil {
			return err
		}
		if c.programs == nil {
			c.programs = map[Use]sizedProgram{}
		}
		p = sizedProgram{build(), size}
		c.programs[use] = p
	}
	return p.run(inputs, outputs, ctx)
}

func (c *stageCache[Use]) close() (err error) {
	for _, p := range c.programs {
		err = errors.Join(err, p.close())
	}
	clear(c.programs)
	return err
}

// copyPlan moves one field to another unchanged, so that only their restrictions and bases act.
func copyPlan(numElem, numPoints int, from, to plan.Field) *plan.Operator {
	return &plan.Operator{
		NumElem: numElem, NumPoints: numPoints, QFunction: plan.QFunction{Identity: true, VecLength: 1},
		Inputs: []plan.Field{from}, Outputs: []plan.Field{to},
	}
}

// storedField is a field whose values are stored at the points.
func storedField(name string, r *plan.Restriction) plan.Field {
	return plan.Field{Name: name, Size: r.NumComp, Restriction: r}
}
