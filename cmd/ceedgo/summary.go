package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"ceedgo/internal/trace"
)

// rowsPerCategory keeps the table to a screen. The rest of a category shares one more row.
const rowsPerCategory = 4

var categories = []trace.Category{trace.Apply, trace.Kernel, trace.Wait, trace.Transfer, trace.Memory, trace.Compile}

// A row adds up the events of one name, and for transfers of one cause.
type row struct {
	name         string
	calls, bytes int
	microseconds float64
}

func (r *row) add(other row) {
	r.calls += other.calls
	r.bytes += other.bytes
	r.microseconds += other.microseconds
}

type totals map[trace.Category]map[string]*row

func (t totals) add(event trace.Event) {
	name := event.Name
	if event.Args.Cause != "" {
		name += ": " + event.Args.Cause
	}
	if event.Args.Untimed != "" {
		name += " (not timed: " + event.Args.Untimed + ")"
	}
	if t[event.Category] == nil {
		t[event.Category] = map[string]*row{}
	}
	rows := t[event.Category]
	if rows[name] == nil {
		rows[name] = &row{name: name}
	}
	rows[name].add(row{calls: 1, bytes: event.Args.Bytes, microseconds: event.Duration})
}

func (t totals) addFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return trace.Read(file, t.add)
}

// rows returns a category's, longest first.
func (t totals) rows(category trace.Category) []*row {
	rows := slices.SortedFunc(maps.Values(t[category]), func(a, b *row) int {
		return cmp.Or(cmp.Compare(b.microseconds, a.microseconds), cmp.Compare(a.name, b.name))
	})
	if len(rows) <= rowsPerCategory+1 {
		return rows
	}
	rest := &row{name: fmt.Sprintf("(%d others)", len(rows)-rowsPerCategory)}
	for _, r := range rows[rowsPerCategory:] {
		rest.add(*r)
	}
	return append(rows[:rowsPerCategory], rest)
}

// summarize is the table of where the time and the bytes went.
func summarize(files []string, elapsed time.Duration) string {
	if len(files) == 0 {
		return "ceedgo: there is no trace: we served the program no work of libCEED, OpenCL or OpenMP offload\n"
	}
	var table strings.Builder
	t := totals{}
	for _, path := range files {
		if err := t.addFile(path); err != nil {
			fmt.Fprintf(&table, "ceedgo: cannot read all of %s: %v\n", path, err)
		}
	}
	source := files[0]
	if len(files) > 1 {
		source += fmt.Sprintf(" and %d more", len(files)-1)
	}
	fmt.Fprintf(&table, "ceedgo: %.3f s, traced in %s\n", elapsed.Seconds(), source)
	const layout = "%-9s %9v %12s %11s  %s\n"
	fmt.Fprintf(&table, layout, "", "calls", "ms", "bytes", "name")
	for _, category := range categories {
		for _, r := range t.rows(category) {
			bytes := ""
			if category == trace.Transfer {
				bytes = byteCount(r.bytes)
			}
			fmt.Fprintf(&table, layout, category, r.calls, fmt.Sprintf("%.3f", r.microseconds/1000), bytes,
				printable(r.name))
		}
	}
	return table.String()
}

// printable keeps a user's name from moving the cursor or starting a row.
func printable(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return cmp.Or(name, "(unnamed)")
}

func byteCount(bytes int) string {
	if bytes < 1024 {
		return fmt.Sprint(bytes, " B")
	}
	value, prefixes := float64(bytes)/1024, "KMGTPE"
	for ; value >= 1024; prefixes = prefixes[1:] {
		value /= 1024
	}
	return fmt.Sprintf("%.1f %ciB", value, prefixes[0])
}
