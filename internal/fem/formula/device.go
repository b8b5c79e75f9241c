package formula

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"
	"text/template"

	"ceedgo/internal/engine"
	"ceedgo/internal/plan"
)

//go:embed device.tmpl
var deviceText string

var deviceTemplate = sync.OnceValues(func() (*template.Template, error) { return template.New("").Parse(deviceText) })

// maxUnrolled bounds the copies of a client's QFunction in one kernel, which may take a second each to compile.
const maxUnrolled = 4

// deviceSource is what device.tmpl is given.
type deviceSource struct {
	Name, Linearised     string
	Products, Unrolled   bool
	NumUnits, NumResults int
	// Arguments are C expressions, and Results the first row of each.
	Arguments []string
	Results   []int
	Stages    []stage
}

func (p *Plan) prepareOnDevice(e engine.Engine) (engine.Operator, error) {
	s := deviceSource{Name: p.QFunction.Source.Name, Products: p.Products, Stages: p.stages()}
	if p.linearises() {
		s.Name, s.Linearised, s.Unrolled = s.Name+"_linearised", s.Name, len(s.Stages) <= maxUnrolled
		s.NumUnits, s.NumResults = numRows(p.Arguments, isActive), numRows(p.Results, everyArgument)
		s.Results = firstRows(p.Results, everyArgument)
		passive := 0
		for _, row := range firstRows(p.Arguments, isActive) {
			argument := fmt.Sprintf("ceedgo_unit[%d]", row)
			if row < 0 {
				argument = fmt.Sprintf("in[%d]", passive)
				passive++
			}
			s.Arguments = append(s.Arguments, argument)
		}
	}
	t, err := deviceTemplate()
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	if err := t.Execute(&text, s); err != nil {
		return nil, err
	}

	op := p.Operator
	if op.QFunction.Identity = false; p.linearises() {
		op.QFunction.Source.Name, op.QFunction.Source.Appendix = s.Name, text.String()
	} else {
		op.QFunction.Source = plan.Source{Name: s.Name, Text: text.String()}
	}
	return e.Prepare(&op)
}
