package jit

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"
	"text/template"

	"ceedgo/internal/plan"
)

//go:embed formula.tmpl
var formulaText string

var formulaTemplate = sync.OnceValues(func() (*template.Template, error) { return template.New("").Parse(formulaText) })

// maxUnrolled bounds the copies of a client's QFunction in one kernel, which may take a second each to compile.
const maxUnrolled = 4

// A formulaView is what formula.tmpl is given.
type formulaView struct {
	Name, Linearised     string
	Products, Unrolled   bool
	NumUnits, NumResults int
	// Arguments are C expressions, and Results the first row of each.
	Arguments []string
	Results   []int
	Stages    []plan.Stage
}

// SourceOf is the C text of what a plan runs at its points. A formula becomes straight-line code.
func SourceOf(q plan.QFunction) (plan.Source, error) {
	f := q.Formula
	if f == nil {
		return q.Source, nil
	}
	view := formulaView{Name: q.Name(), Products: f.Products, Stages: f.Stages()}
	if f.Linearises() {
		view.Linearised, view.Unrolled = q.Source.Name, len(view.Stages) <= maxUnrolled
		view.Results, view.NumResults = f.Results.Rows(false)
		view.Arguments, view.NumUnits = linearisedArguments(f.Arguments)
	}
	t, err := formulaTemplate()
	if err != nil {
		return plan.Source{}, err
	}
	var text strings.Builder
	if err := t.Execute(&text, view); err != nil {
		return plan.Source{}, err
	}
	if !f.Linearises() {
		return plan.Source{Name: view.Name, Text: text.String()}, nil
	}
	source := q.Source
	source.Name, source.Appendix = view.Name, text.String()
	return source, nil
}

func linearisedArguments(arguments plan.Arguments) (expressions []string, numUnits int) {
	rows, numUnits := arguments.Rows(true)
	passive := 0
	for _, row := range rows {
		if row >= 0 {
			expressions = append(expressions, fmt.Sprintf("ceedgo_unit[%d]", row))
			continue
		}
		expressions = append(expressions, fmt.Sprintf("in[%d]", passive))
		passive++
	}
	return expressions, numUnits
}
