package fem

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"ceedgo/internal/plan"
)

// A page prints a view. The texts are libCEED's, which clients compare against.
type page struct {
	w    io.Writer
	tabs int
}

func (o *Object) page(w io.Writer) page { return page{w, o.tabs} }

func (p page) indented() page { return page{p.w, p.tabs + 1} }

// line ignores errors, which the stream keeps for its owner.
func (p page) line(format string, args ...any) {
	_, _ = fmt.Fprintf(p.w, "%s%s\n", strings.Repeat("  ", p.tabs), fmt.Sprintf(format, args...))
}

func counted(n int, noun string) string {
	if n > 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func printFields[F any](p page, inputs, outputs []F, describe func(page, F)) {
	for side, fields := range [][]F{inputs, outputs} {
		role := [...]string{"Input", "Output"}[side]
		p.line("%s:", counted(len(fields), strings.ToLower(role)+" field"))
		for i, f := range fields {
			p.indented().line("%s field %d:", role, i)
			describe(p.indented().indented(), f)
		}
	}
}

// View implements Counted.
func (c *Ceed) View(w io.Writer) error {
	p := c.page(w)
	p.line("Ceed")
	p.line("  Ceed Resource: %s", c.Resource)
	p.line("  Preferred MemType: %s", locationNames[c.PreferredLocation()])
	return nil
}

// View implements Counted.
func (v *Vector) View(w io.Writer) error {
	return v.ViewSpan(w, Span{0, v.length, 1}, func(x float64) string { return fmt.Sprintf("%12.8f", x) })
}

// ViewSpan prints the entries of a span that are in the vector. Its step may be negative.
func (v *Vector) ViewSpan(w io.Writer, span Span, format func(float64) string) error {
	if span.Step == 0 {
		return Minor.Errorf("A view cannot go through a %v in steps of 0", v)
	}
	array, err := v.read(Host, "a view")
	if err != nil {
		return err
	}
	p := v.page(w)
	p.line("CeedVector length %d", v.length)
	if span != (Span{0, v.length, 1}) {
		p.line("  start: %d", span.Start)
		p.line("  stop:  %d", span.Stop)
		p.line("  step:  %d", span.Step)
	}
	stop := span.Stop
	if stop == -1 || stop > v.length {
		stop = v.length
	}
	isBeforeStop := func(i int) bool { return span.Step > 0 && i < stop || span.Step < 0 && i > stop }
	for i := min(span.Start, v.length); i >= 0 && isBeforeStop(i); i += span.Step {
		if i < v.length {
			p.line("  %s", format(array.Floats()[i]))
		}
	}
	if stop != v.length {
		p.line("  ...")
	}
	return nil
}

// View implements Counted.
func (c *Context) View(w io.Writer) error {
	p := c.page(w)
	p.line("CeedQFunctionContext")
	p.line("  Context Data Size: %d", c.Size())
	for _, f := range c.fields {
		p.line("  Labeled %v field: %s", f.Type, f.Name)
	}
	return nil
}

// View implements Counted.
func (r *Restriction) View(w io.Writer) error {
	p, s := r.page(w), &r.spec
	shape := fmt.Sprintf("from (%d, %d) to %d elements with", s.LSize, s.NumComp, s.NumElem)
	if r.points != nil {
		p.line("CeedElemRestriction at points %s a maximum of %d points on an element", shape, r.points.most)
		return nil
	}
	kind, layout := r.Kind(), fmt.Sprint("component stride ", s.CompStride)
	if s.BlockSize > 1 {
		kind = "Blocked " + kind
	}
	if s.Type == Strided {
		layout = fmt.Sprintf("strides [%d, %d, %d]", s.Strides.Node, s.Strides.Comp, s.Strides.Elem)
	}
	p.line("%s %s %d nodes each and %s", kind, shape, s.ElemSize, layout)
	return nil
}

// View implements Counted.
func (b *Basis) View(w io.Writer) error {
	p, s, suffix := b.page(w), b.spec, ""
	p.line("CeedBasis in a %v on a %v element", s.Space, s.Topology)
	p = p.indented()
	p.line("P: %d", s.NumNodes)
	p.line("Q: %d", s.NumPoints)
	p.line("dimension: %d", b.plan.Dim)
	p.line("field components: %d", s.NumComp)
	if s.IsTensor {
		suffix = "1d"
	}
	p.matrix("qref"+suffix, b.points, len(b.points))
	p.matrix("qweight"+suffix, b.plan.Weights, s.NumPoints)
	p.matrix("interp"+suffix, b.plan.Interp, s.NumNodes)
	derivative := s.Space.derivative()
	name := map[plan.EvalMode]string{plan.EvalGrad: "grad", plan.EvalDiv: "div", plan.EvalCurl: "curl"}[derivative]
	p.matrix(name+suffix, b.plan.Matrix(derivative), s.NumNodes)
	return nil
}

func (p page) matrix(name string, entries []float64, width int) {
	text := func(row []float64) string {
		var line strings.Builder
		for _, x := range row {
			if math.Abs(x) <= 1e-14 {
				x = 0
			}
			fmt.Fprintf(&line, "\t% 12.8f", x)
		}
		return line.String()
	}
	if len(entries) == width {
		p.line("%-10s%s", name+":", text(entries))
		return
	}
	p.line("%s:", name)
	for i, row := range slices.Collect(slices.Chunk(entries, width)) {
		p.line("  [%d]%s", i, text(row))
	}
}

// View implements Counted.
func (q *QFunction) View(w io.Writer) error {
	p, origin := q.page(w), "User"
	if q.galleryName != "" {
		origin = "Gallery"
	}
	p.line("%s CeedQFunction - %s", origin, q.Name())
	printFields(p.indented(), q.inputs, q.outputs, func(p page, f *QFunctionField) {
		p.line(`Name: "%s"`, f.Name)
		p.line("Size: %d", f.Size)
		p.line(`EvalMode: "%v"`, f.Mode)
	})
	return nil
}

// View implements Counted.
func (t *Term) View(w io.Writer) error { return ViewOperator(t.kind, w, true) }

// View implements Counted.
func (c *Composite) View(w io.Writer) error { return ViewOperator(c, w, true) }

// ViewOperator prints an operator in full, or else only its name and those of its parts.
func ViewOperator(o Operator, w io.Writer, full bool) error {
	if full {
		if err := o.CheckReady(); err != nil {
			return err
		}
	}
	p := o.Base().page(w)
	p.line("%s", o.title())
	o.printBody(p.indented(), full)
	return nil
}

func (c *Composite) title() string     { return "Composite CeedOperator" + dashed(c.name) }
func (l *Leaf) title() string          { return "CeedOperator" + dashed(l.Name()) }
func (o *PointOperator) title() string { return "CeedOperator AtPoints" + dashed(o.Name()) }

func dashed(name string) string {
	if name == "" {
		return ""
	}
	return " - " + name
}

func (c *Composite) printBody(p page, full bool) {
	colon := ""
	if full {
		colon = ":"
	}
	for i, part := range c.parts {
		p.line("SubOperator %d%s%s", i, dashed(part.givenName()), colon)
		part.printBody(p.indented(), full)
	}
}

func (l *Leaf) printBody(p page, full bool) {
	if full {
		p.line("%d elements with %d quadrature points each", l.NumElem(), l.NumPoints())
		l.printFields(p)
	}
}

func (o *PointOperator) printBody(p page, full bool) {
	if full {
		p.line("%d elements with %d max points each", o.NumElem(), o.points.points.most)
		o.printFields(p)
	}
}

func (t *Term) printFields(p page) {
	p.line("%s", counted(len(t.fields), "field"))
	printFields(p, t.inputs, t.outputs, func(p page, f *Field) {
		p.line(`Name: "%s"`, f.Name)
		p.line("Size: %d", f.Size)
		p.line("EvalMode: %v", f.Mode)
		if f.Basis == nil {
			p.line("No basis")
		}
		switch f.Vector {
		case Active:
			p.line("Active vector")
		case nil:
			p.line("No vector")
		}
	})
}
