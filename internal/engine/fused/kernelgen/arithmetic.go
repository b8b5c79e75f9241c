package kernelgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ceedgo/internal/plan/analysis"
)

// A product is a matrix times the sum of some lines, which are C arrays.
type product struct {
	matrix *analysis.Matrix
	lines  []string
}

// entry is the sum of the lines at i.
func (p product) entry(i int) string {
	entries := make([]string, len(p.lines))
	for n, line := range p.lines {
		entries[n] = fmt.Sprintf("%s[%d]", line, i)
	}
	if len(entries) == 1 {
		return entries[0]
	}
	return "(" + strings.Join(entries, " + ") + ")"
}

// A sum is a linear combination in C.
type sum []string

func (s *sum) add(coefficient float64, value string) {
	if coefficient == 1 {
		*s = append(*s, value)
	} else if coefficient != 0 {
		*s = append(*s, strconv.FormatFloat(coefficient, 'e', -1, 64)+" * "+value)
	}
}

func (s sum) String() string {
	if len(s) == 0 {
		return "0"
	}
	return strings.Join(s, " + ")
}

// contraction returns the statements that set the array out to a sum of products.
func contraction(out string, products []product) []string {
	var statements []string
	rows := make([]sum, products[0].matrix.Rows)
	var folded []product
	for _, p := range products {
		m := p.matrix
		if m.Parity != analysis.Neither && !m.IsIdentity && min(m.Rows, m.Columns) >= 3 {
			folded = append(folded, p)
			continue
		}
		for row := range rows {
			if m.IsIdentity {
				rows[row].add(1, p.entry(row))
				continue
			}
			for column := range m.Columns {
				rows[row].add(m.At(row, column), p.entry(column))
			}
		}
	}
	if folded != nil {
		statements = evenOdd(folded, rows)
	}
	for row, value := range rows {
		statements = append(statements, fmt.Sprintf("%s[%d] = %s;", out, row, value))
	}
	return statements
}

// evenOdd adds to rows the products of matrices that have a parity, with half the multiplications.
//
// A line is the sum of a part that reversal keeps and a part that it negates. Such a matrix maps each part to a line
// of one kind or the other, so half of each result determines the rest.
func evenOdd(products []product, rows []sum) (statements []string) {
	define := func(name string, value any) string {
		statements = append(statements, fmt.Sprintf("const double %s = %s;", name, value))
		return name
	}
	half := ceilDiv(len(rows), 2)
	kept, negated := make([]sum, half), make([]sum, half)
	for n, p := range products {
		m, fromEven, fromOdd := p.matrix, kept, negated
		if m.Parity == analysis.Odd {
			fromEven, fromOdd = negated, kept
		}
		for column := range ceilDiv(m.Columns, 2) {
			mirror := m.Columns - 1 - column
			even, odd := p.entry(column), ""
			if mirror != column {
				odd = define(fmt.Sprintf("odd%d_%d", n, column), even+" - "+p.entry(mirror))
				even = define(fmt.Sprintf("even%d_%d", n, column), even+" + "+p.entry(mirror))
			}
			for row := range half {
				fromEven[row].add((m.At(row, column)+m.At(row, mirror))/2, even)
				fromOdd[row].add((m.At(row, column)-m.At(row, mirror))/2, odd)
			}
		}
	}
	for row := range half {
		mirror := len(rows) - 1 - row
		if mirror == row {
			rows[row] = slices.Concat(rows[row], kept[row])
			continue
		}
		a, b := define(fmt.Sprint("kept", row), kept[row]), define(fmt.Sprint("negated", row), negated[row])
		rows[row].add(1, a+" + "+b)
		rows[mirror].add(1, a+" - "+b)
	}
	return statements
}
