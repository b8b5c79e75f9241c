// Package formula makes the QFunctions that assembly needs: sums of rows, or of products of two rows, at each point.
//
// A formula may also linearise a client's QFunction, by calling it on one unit vector after another, and take its
// terms from that matrix. So a single plan goes from the client's passive inputs to a diagonal, and stores no matrix.
//
// A host interprets a formula's tables. A device compiles it as straight-line code.
package formula

import (
	"cmp"
	"slices"

	"ceedgo/internal/engine"
	"ceedgo/internal/plan"
)

// A Row is one value per point of an input or an output.
type Row struct{ Field, Index int }

// A Term adds X to the output row To, or else the product of X and Y.
type Term struct{ To, X, Y Row }

// An Argument is a field of a linearised QFunction.
type Argument struct {
	Size   int
	Active bool
}

// A Plan is an operator whose QFunction is a formula. Every row of its outputs has at least one term.
type Plan struct {
	plan.Operator
	Terms []Term
	// Products says whether the terms have a Y.
	Products bool
	// Arguments and Results, if set, are the fields of Operator.QFunction, which is then linearised. The plan's inputs
	// are its passive arguments, and X.Index is a row of its matrix, which is [active input][active output].
	Arguments, Results []Argument
}

// Prepare readies the plan on an engine. A call's context is that of the linearised QFunction.
func (p *Plan) Prepare(e engine.Engine) (engine.Operator, error) {
	if e.Queue() == nil {
		return p.prepareOnHost(e)
	}
	return p.prepareOnDevice(e)
}

func (p *Plan) linearises() bool { return p.Arguments != nil }

// A sum is the terms that one stage has for one row. An earlier stage has written the row if it Adds.
type sum struct {
	To    Row
	Adds  bool
	Terms []Term
}

// A stage calls the linearised QFunction, if there is one, with a one in row Unit of the active inputs. Its terms'
// X.Index is then a row of all the results.
type stage struct {
	Unit int
	Sums []sum
}

func (p *Plan) stages() []stage {
	var activeRows []int
	for i, first := range firstRows(p.Results, everyArgument) {
		for row := 0; p.Results[i].Active && row < p.Results[i].Size; row++ {
			activeRows = append(activeRows, first+row)
		}
	}
	unitOf := func(t Term) int {
		if !p.linearises() {
			return 0
		}
		return t.X.Index / len(activeRows)
	}
	terms := slices.Clone(p.Terms)
	slices.SortStableFunc(terms, func(a, b Term) int {
		return cmp.Or(unitOf(a)-unitOf(b), a.To.Field-b.To.Field, a.To.Index-b.To.Index)
	})

	var stages []stage
	written := map[Row]bool{}
	for _, t := range terms {
		if len(stages) == 0 || stages[len(stages)-1].Unit != unitOf(t) {
			stages = append(stages, stage{Unit: unitOf(t)})
		}
		s := &stages[len(stages)-1]
		if len(s.Sums) == 0 || s.Sums[len(s.Sums)-1].To != t.To {
			s.Sums = append(s.Sums, sum{To: t.To, Adds: written[t.To]})
			written[t.To] = true
		}
		if p.linearises() {
			t.X.Index = activeRows[t.X.Index%len(activeRows)]
		}
		last := &s.Sums[len(s.Sums)-1]
		last.Terms = append(last.Terms, t)
	}
	return stages
}

func everyArgument(Argument) bool { return true }
func isActive(a Argument) bool    { return a.Active }

// firstRows stacks the arguments that count, and returns where each starts. It gives the others -1.
func firstRows(arguments []Argument, counts func(Argument) bool) []int {
	rows := make([]int, len(arguments))
	for i, a := range arguments {
		if rows[i] = -1; counts(a) {
			rows[i] = numRows(arguments[:i], counts)
		}
	}
	return rows
}

func numRows(arguments []Argument, counts func(Argument) bool) (n int) {
	for _, a := range arguments {
		if counts(a) {
			n += a.Size
		}
	}
	return n
}
