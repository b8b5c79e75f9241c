package fem

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"ceedgo/internal/plan"
)

const (
	// MaxFields bounds a QFunction's inputs, and its outputs. Clients size their arrays by it.
	MaxFields    = 16
	unknownFlops = -1
)

// A QFunctionField is one argument of a QFunction, with Size values per point. The size may be zero in a QFunction
// that is never applied, as solvers declare those that they turn out not to need.
type QFunctionField struct {
	Name string
	Size int
	Mode plan.EvalMode
}

// A QFunction is the physics at each quadrature point.
type QFunction struct {
	Object
	function        plan.QFunction
	galleryName     string
	inputs, outputs []*QFunctionField
	context         *Context
	writesContext   bool
	flops           int
	immutable       atomic.Bool
	stages          stageCache[qfunctionUse]
}

// NewQFunction takes a C function and its source as "file:function". Only a device needs the source, and only the
// host needs the function.
func (c *Ceed) NewQFunction(vecLength int, f unsafe.Pointer, source string) (*QFunction, error) {
	colon := strings.LastIndex(source, ":")
	switch {
	case colon < 0 && source != "":
		return nil, Incomplete.Errorf("The source of a CeedQFunction is \"file:function\", and %q names no function",
			source)
	case vecLength < 1:
		return nil, Dimension.Errorf("CeedQFunction %q cannot have the vector length %d", source, vecLength)
	}
	location := plan.Source{Path: source[:max(colon, 0)], Name: source[colon+1:]}
	return c.newQFunction(plan.QFunction{Func: f, VecLength: vecLength, Source: location}), nil
}

func (c *Ceed) newQFunction(function plan.QFunction) *QFunction {
	q := &QFunction{function: function, writesContext: true, flops: unknownFlops}
	q.start(c)
	return q
}

// Kind implements Counted.
func (*QFunction) Kind() string { return "CeedQFunction" }

// Name is the gallery's name for the QFunction, or else the C function's.
func (q *QFunction) Name() string { return cmp.Or(q.galleryName, q.function.Source.Name) }

// Function is the C function with its source.
func (q *QFunction) Function() plan.QFunction { return q.function }

// NumFields counts the fields so far.
func (q *QFunction) NumFields() (inputs, outputs int) { return len(q.inputs), len(q.outputs) }

// Fields ends the adding of fields, and returns them.
func (q *QFunction) Fields() (inputs, outputs []*QFunctionField) {
	q.immutable.Store(true)
	return q.inputs, q.outputs
}

// IsImmutable reports whether the fields are final.
func (q *QFunction) IsImmutable() bool { return q.immutable.Load() }

// AddInput appends to the inputs.
func (q *QFunction) AddInput(f QFunctionField) error { return q.addField(&q.inputs, f) }

// AddOutput appends to the outputs.
func (q *QFunction) AddOutput(f QFunctionField) error {
	if f.Mode == plan.EvalWeight {
		return Dimension.Errorf("Output %q of CeedQFunction %q cannot be CEED_EVAL_WEIGHT", f.Name, q.Name())
	}
	return q.addField(&q.outputs, f)
}

func (q *QFunction) addField(fields *[]*QFunctionField, f QFunctionField) error {
	hasName := func(other *QFunctionField) bool { return other.Name == f.Name }
	switch {
	case q.IsImmutable():
		return Major.Errorf("CeedQFunction %q is in use, so field %q cannot be added to it", q.Name(), f.Name)
	case len(*fields) == MaxFields:
		return Minor.Errorf("CeedQFunction %q has %d inputs or outputs, the most that it can", q.Name(), MaxFields)
	case f.Mode.String() == "":
		return Incompatible.Errorf("Field %q has mode %d, which is not a CeedEvalMode", f.Name, int(f.Mode))
	case f.Size < 0 || f.Mode == plan.EvalWeight && f.Size != 1:
		return Dimension.Errorf("Field %q of CeedQFunction %q, with mode %q, cannot have size %d",
			f.Name, q.Name(), f.Mode, f.Size)
	case slices.ContainsFunc(q.inputs, hasName) || slices.ContainsFunc(q.outputs, hasName):
		return Minor.Errorf("CeedQFunction %q already has a field %q", q.Name(), f.Name)
	}
	*fields = append(*fields, &f)
	return nil
}

// Context is nil if there is none.
func (q *QFunction) Context() *Context { return q.context }

// SetContext takes nil too.
func (q *QFunction) SetContext(ctx *Context) error { return replace(&q.context, ctx) }

// WritesContext reports whether the QFunction's stores into its context have to survive.
func (q *QFunction) WritesContext() bool { return q.writesContext }

// SetWritesContext sets what WritesContext reports.
func (q *QFunction) SetWritesContext(writes bool) { q.writesContext = writes }

// Flops is the estimate for one point, or -1.
func (q *QFunction) Flops() int { return q.flops }

// SetFlops sets the estimate for one point.
func (q *QFunction) SetFlops(flops int) error {
	if flops < 0 {
		return Incompatible.Errorf("CeedQFunction %q cannot take %d FLOPs", q.Name(), flops)
	}
	q.flops = flops
	return nil
}

// A contextShape is what a plan knows of the context. The client may change it between applies.
type contextShape struct {
	size     int
	writable bool
	// state is set for the gallery, whose contexts hold sizes that have to be checked again when they change.
	state uint64
}

type qfunctionUse struct {
	contextShape
	numPoints int
}

func (q *QFunction) contextShape() contextShape {
	if q.context == nil {
		return contextShape{}
	}
	shape := contextShape{size: q.context.Size(), writable: q.writesContext}
	if q.galleryName != "" && !shape.writable {
		shape.state = q.context.State()
	}
	return shape
}

// plan describes the QFunction as it is now.
func (q *QFunction) plan() plan.QFunction {
	f, shape := q.function, q.contextShape()
	f.ContextSize, f.ContextWritable = shape.size, shape.writable
	f.Source.Roots, f.Source.Defines = slices.Clip(q.ceed.JITRoots), slices.Clip(q.ceed.JITDefines)
	return f
}

// checkRunnable refuses a QFunction that would fail inside the engine of a Ceed.
func (q *QFunction) checkRunnable(c *Ceed) error {
	if c.Location() == Host && q.function.Func == nil {
		return Incomplete.Errorf("CeedQFunction %q has a NULL function, which %s needs", q.Name(), c.Resource)
	}
	return q.checkGalleryUse()
}

func (q *QFunction) free() error { return errors.Join(q.stages.close(), releaseAll(q.context)) }
