package plan

import (
	"cmp"
	"slices"
)

// A Formula is a QFunction that assembly needs: sums of rows, or of products of two rows, at each point. Every row of
// the outputs has at least one term.
//
// A formula may also linearise a client's function, by calling it on one unit vector after another, and take its
// terms from that matrix. So a single plan goes from the client's passive inputs to a diagonal, and stores no matrix.
type Formula struct {
	Terms []Term
	// Products says whether the terms have a Y.
	Products bool
	// Arguments and Results, if set, are the fields of the function that is linearised. The plan's inputs are its
	// passive arguments, and X.Index is a row of its matrix, which is [active input][active output].
	Arguments, Results Arguments
}

// A Row is one value per point of an input or an output.
type Row struct{ Field, Index int }

// A Term adds X to the output row To, or else the product of X and Y.
type Term struct{ To, X, Y Row }

// An Argument is a field of a linearised function.
type Argument struct {
	Size   int
	Active bool
}

// Arguments are the inputs, or the outputs, of a linearised function.
type Arguments []Argument

// Rows stacks the arguments, or only the active ones. It returns where each starts, or -1, and their total size.
func (arguments Arguments) Rows(onlyActive bool) (first []int, total int) {
	for _, a := range arguments {
		if onlyActive && !a.Active {
			first = append(first, -1)
			continue
		}
		first = append(first, total)
		total += a.Size
	}
	return first, total
}

// Linearises reports whether the formula calls a client's function.
func (f *Formula) Linearises() bool { return f.Arguments != nil }

// A Sum is the terms that one stage has for one row. An earlier stage has written the row if it Adds.
type Sum struct {
	To    Row
	Adds  bool
	Terms []Term
}

// A Stage calls the linearised function, if there is one, with a one in row Unit of the active inputs. Its terms'
// X.Index is then a row of all the results.
type Stage struct {
	Unit int
	Sums []Sum
}

// Stages puts the terms in the order in which they are evaluated.
func (f *Formula) Stages() []Stage {
	var activeRows []int
	firstRows, _ := f.Results.Rows(false)
	for i, first := range firstRows {
		for row := 0; f.Results[i].Active && row < f.Results[i].Size; row++ {
			activeRows = append(activeRows, first+row)
		}
	}
	unitOf := func(t Term) int {
		if !f.Linearises() {
			return 0
		}
		return t.X.Index / len(activeRows)
	}
	terms := slices.Clone(f.Terms)
	slices.SortStableFunc(terms, func(a, b Term) int {
		return cmp.Or(unitOf(a)-unitOf(b), a.To.Field-b.To.Field, a.To.Index-b.To.Index)
	})

	var stages []Stage
	written := map[Row]bool{}
	for _, t := range terms {
		if len(stages) == 0 || stages[len(stages)-1].Unit != unitOf(t) {
			stages = append(stages, Stage{Unit: unitOf(t)})
		}
		s := &stages[len(stages)-1]
		if len(s.Sums) == 0 || s.Sums[len(s.Sums)-1].To != t.To {
			s.Sums = append(s.Sums, Sum{To: t.To, Adds: written[t.To]})
			written[t.To] = true
		}
		if f.Linearises() {
			t.X.Index = activeRows[t.X.Index%len(activeRows)]
		}
		last := &s.Sums[len(s.Sums)-1]
		last.Terms = append(last.Terms, t)
	}
	return stages
}
