package fem

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unsafe"

	"ceedgo/internal/plan"
	"ceedgo/kernels/gallery"
)

// A galleryEntry is a QFunction's signature. The client adds the fields of one that has none.
type galleryEntry struct {
	function        string
	flops           int
	inputs, outputs []QFunctionField
}

var galleryEntries = func() map[string]galleryEntry {
	entries := map[string]galleryEntry{
		"Identity":           {function: "Identity"},
		"Identity to scalar": {function: "IdentityScalar"},
		"Scale":              {function: "Scale", flops: unknownFlops},
		"Scale (scalar)":     {function: "ScaleScalar", flops: unknownFlops},
	}
	add := func(name string, flops int, first, second, output QFunctionField) {
		entries[name] = galleryEntry{name, flops, []QFunctionField{first, second}, []QFunctionField{output}}
	}
	qdata := func(size int) QFunctionField { return QFunctionField{"qdata", size, plan.EvalNone} }
	weights := QFunctionField{"weights", 1, plan.EvalWeight}
	for prefix, n := range map[string]int{"": 1, "Vector3": 3} {
		add(prefix+"MassApply", n, QFunctionField{"u", n, plan.EvalInterp}, qdata(1),
			QFunctionField{"v", n, plan.EvalInterp})
		for i, flops := range [...]struct{ mass, poisson, apply int }{{1, 1, 1}, {4, 17, 6}, {15, 69, 15}} {
			dim := i + 1
			dx, metric := QFunctionField{"dx", dim * dim, plan.EvalGrad}, qdata(dim*(dim+1)/2)
			add(fmt.Sprintf("Mass%dDBuild", dim), flops.mass, dx, weights, qdata(1))
			add(fmt.Sprintf("Poisson%dDBuild", dim), flops.poisson, dx, weights, metric)
			add(fmt.Sprintf("%sPoisson%dDApply", prefix, dim), n*flops.apply,
				QFunctionField{"du", n * dim, plan.EvalGrad}, metric, QFunctionField{"dv", n * dim, plan.EvalGrad})
		}
	}
	return entries
}()

// NewGalleryQFunction returns one of libCEED's named QFunctions.
func (c *Ceed) NewGalleryQFunction(name string) (*QFunction, error) {
	entry, ok := galleryEntries[name]
	if !ok {
		return nil, Unsupported.Errorf("The gallery lacks %q. It has %s", name,
			strings.Join(slices.Sorted(maps.Keys(galleryEntries)), ", "))
	}
	q := c.newQFunction(plan.QFunction{
		Func: gallery.Function(entry.function), VecLength: 1,
		Source: plan.Source{Name: entry.function, Path: "gallery.h", Text: gallery.Source},
	})
	q.galleryName, q.flops, q.writesContext = name, entry.flops, false
	for _, f := range entry.inputs {
		q.inputs = append(q.inputs, &f)
	}
	for _, f := range entry.outputs {
		q.outputs = append(q.outputs, &f)
	}
	if name == "Identity" {
		if err := q.setSizeContext(1); err != nil {
			return nil, errors.Join(err, Release(q))
		}
	}
	return q, nil
}

// setSizeContext gives the QFunction the context that the gallery's copies take.
func (q *QFunction) setSizeContext(size int) error {
	ctx, value := q.ceed.NewContext(), int32(size)
	return errors.Join(
		ctx.SetData(Host, CopyValues, int(unsafe.Sizeof(value)), unsafe.Pointer(&value)),
		ctx.Register(ContextField{
			Name: "size", Description: "the number of components to copy", Type: Int32, Count: 1,
		}),
		q.SetContext(ctx), Release(ctx))
}

// NewIdentityQFunction returns the QFunction that copies its field "input" to its field "output".
func (c *Ceed) NewIdentityQFunction(size int, in, out plan.EvalMode) (*QFunction, error) {
	q, err := c.NewGalleryQFunction("Identity")
	if err != nil {
		return nil, err
	}
	q.function.Identity = true
	err = cmp.Or(q.AddInput(QFunctionField{"input", size, in}), q.AddOutput(QFunctionField{"output", size, out}),
		q.setSizeContext(size))
	if err != nil {
		return nil, errors.Join(err, Release(q))
	}
	return q, nil
}

// checkGalleryUse holds the gallery's copies, whose fields and context the client supplies, to what their code reads.
func (q *QFunction) checkGalleryUse() error {
	entry, ok := galleryEntries[q.galleryName]
	if !ok || entry.inputs != nil {
		return nil
	}
	numInputs := 1
	if strings.HasPrefix(q.galleryName, "Scale") {
		numInputs = 2
	}
	if len(q.inputs) < numInputs || len(q.outputs) < 1 {
		return Incomplete.Errorf("Gallery CeedQFunction %q needs %d inputs and an output, and has %d and %d",
			q.galleryName, numInputs, len(q.inputs), len(q.outputs))
	}
	if entry.function == "IdentityScalar" {
		return nil
	}
	if q.contextShape().size < int(unsafe.Sizeof(int32(0))) {
		return Incomplete.Errorf("Gallery CeedQFunction %q needs a context that holds the number of components",
			q.galleryName)
	}
	data, err := q.context.grant(Host, q.context.checkRead())
	if err != nil {
		return err
	}
	numComp, copied := int(*(*int32)(data)), []*QFunctionField{q.inputs[0], q.outputs[0]}
	if entry.function == "Scale" {
		copied = append(copied, q.inputs[1])
	}
	for _, f := range copied {
		if f.Size < numComp {
			return Dimension.Errorf("The context of gallery CeedQFunction %q asks for %d components, "+
				"but field %q has %d", q.galleryName, numComp, f.Name, f.Size)
		}
	}
	return nil
}
