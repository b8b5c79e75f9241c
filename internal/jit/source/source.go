// Package source turns a QFunction's file, and all that it includes, into one text for a run-time compiler.
//
// One text serves every compiler alike, and is the cache's key for everything that was included. Conditionals stay
// in it for the compiler to decide, so a missing file becomes an #error in its place, which fires only if reached.
// The few conditions that are certain are decided here too, to keep a host's headers and repeats out of the text.
package source

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ceedgo/include"
	"ceedgo/internal/plan"
)

const (
	// jitMacro is defined wherever a QFunction is compiled for a device.
	jitMacro = "CEED_RUNNING_JIT_PASS"
	// embedded stands for the directory of the library's own headers.
	embedded = "<ceedgo>/"
	// C promises 15 levels of inclusion. The bound on size stops a recursion that branches.
	maxDepth = 64
	maxBytes = 8 << 20
)

// standardHeaders are left out, since the dialect headers declare what a device has of them.
var standardHeaders = strings.Fields(`assert.h float.h inttypes.h limits.h math.h stdbool.h stddef.h stdint.h
	stdio.h stdlib.h string.h tgmath.h cassert cfloat climits cmath cstddef cstdint cstdio cstdlib cstring`)

// Flatten returns the source's defines, <ceed/types.h> and the source's file, with every #include replaced by its
// text. Line markers keep the compiler's messages pointing at the user's files.
func Flatten(s plan.Source) (string, error) {
	f := &flattener{roots: s.Roots, files: map[string]*file{}, macros: map[string]string{}, defined: map[string]bool{}}
	var main *file
	var err error
	if s.Text != "" {
		main = newFile(cmp.Or(s.Path, s.Name), s.Text)
	} else if s.Path == "" {
		return "", fmt.Errorf("QFunction %q has no source file, which a device needs", s.Name)
	} else if main, err = f.find(s.Path, "."); err != nil {
		return "", fmt.Errorf("the source of QFunction %q: %w", s.Name, err)
	}

	preamble := "#define " + jitMacro + " 1\n"
	for _, define := range s.Defines {
		name, value, hasValue := strings.Cut(define, "=")
		if !hasValue {
			value = "1"
		}
		preamble += "#define " + name + " " + value + "\n"
	}
	f.expand(newFile("<defines>", preamble+"#include <ceed/types.h>"), 0)
	f.expand(main, 0)
	if s.Appendix != "" {
		f.expand(newFile("<"+s.Name+">", s.Appendix), 0)
	}
	if f.text.Len() > maxBytes {
		return "", fmt.Errorf("%s includes more than %d MiB: put what only the host needs under #ifndef %s",
			main.path, maxBytes>>20, jitMacro)
	}
	return f.text.String(), nil
}

type file struct {
	path  string
	lines []line
	// guard is the file's include guard. With #pragma once it is a macro of ours, and isOnce is set.
	guard  string
	isOnce bool
}

func newFile(path, text string) *file {
	lines := splitLines(text)
	return &file{path: path, lines: lines, guard: includeGuard(lines)}
}

type flattener struct {
	roots []string
	files map[string]*file // by their real paths, and as first named
	text  strings.Builder
	// macros holds each macro's latest definition, for an #include that names one.
	macros map[string]string
	// defined holds the macros that are defined for certain if the compiler gets this far.
	defined map[string]bool
}

// find searches as C does: beside the including file if directory is not "", and then in the roots. The library's
// headers come before the roots, because another installation's may be among those.
func (f *flattener) find(name, directory string) (*file, error) {
	var candidates []string
	add := func(directory string) { candidates = append(candidates, strings.TrimSuffix(directory, "/")+"/"+name) }
	if filepath.IsAbs(name) {
		candidates = []string{name}
	} else {
		if directory != "" {
			add(directory)
		}
		add(embedded)
		for _, root := range f.roots {
			add(root)
		}
	}
	for _, candidate := range candidates {
		if found := f.open(strings.TrimPrefix(candidate, "./")); found != nil {
			return found, nil
		}
	}
	candidates = slices.DeleteFunc(candidates, func(c string) bool { return strings.HasPrefix(c, embedded) })
	if len(candidates) == 0 {
		return nil, fmt.Errorf("cannot find %s: CeedAddJitSourceRoot has named no directory", name)
	}
	return nil, fmt.Errorf("cannot find %s: tried %s", name, strings.Join(candidates, ", "))
}

func (f *flattener) open(name string) *file {
	if known := f.files[name]; known != nil {
		return known
	}
	identity, read := name, os.ReadFile
	if inner, isEmbedded := strings.CutPrefix(name, embedded); isEmbedded {
		read = func(string) ([]byte, error) { return include.Headers.ReadFile(path.Clean(inner)) }
	} else if resolved, err := filepath.EvalSymlinks(name); err == nil {
		identity, _ = filepath.Abs(resolved)
	}
	if known := f.files[identity]; known != nil {
		return known
	}
	text, err := read(name)
	if err != nil {
		return nil
	}
	opened := newFile(name, string(text))
	if slices.ContainsFunc(opened.lines, isPragmaOnce) {
		opened.guard, opened.isOnce = fmt.Sprint("CEEDGO_ONCE_", len(f.files)), true
	}
	f.files[identity], f.files[name] = opened, opened
	return opened
}

func isPragmaOnce(l line) bool { return l.directive == "pragma" && l.rest == "once" }

// A conditional is an open #if.
type conditional struct {
	// before is flattener.defined at the #if. It is nil where the condition is the file's guard, whose definitions last.
	before map[string]bool
	// dead means that the current branch is never taken, and taken that an earlier or the current one always is.
	dead, taken bool
}

func (f *flattener) expand(from *file, depth int) {
	if f.defined[from.guard] || f.text.Len() > maxBytes {
		return
	}
	if from.isOnce {
		fmt.Fprintf(&f.text, "#ifndef %[1]s\n#define %[1]s\n", from.guard)
		defer f.text.WriteString("#endif\n")
		f.defined[from.guard] = true
	}
	mark := func(number int) { fmt.Fprintf(&f.text, "#line %d %q\n", number, from.path) }
	mark(1)
	var open []conditional
	for _, l := range from.lines {
		isDead := slices.ContainsFunc(open, func(c conditional) bool { return c.dead })
		switch {
		case isPragmaOnce(l):
		case l.directive == "include":
			if !isDead {
				f.include(l, from, depth)
			}
		default:
			f.text.WriteString(l.text)
			if !isDead {
				f.noteMacro(l)
			}
			isGuard := len(open) == 0 && from.guard != "" && !from.isOnce
			if open = f.noteConditional(l, open, isGuard); !endsBranch(l) {
				continue
			}
		}
		// The compiler ignores the markers in a branch that it skips, so each branch ends with one too.
		mark(l.next)
	}
}

func endsBranch(l line) bool {
	return l.directive == "elif" || l.directive == "else" || l.directive == "endif"
}

func (f *flattener) noteMacro(l line) {
	switch name, value := cutIdentifier(l.rest); l.directive {
	case "define":
		if name != "" {
			f.macros[name], f.defined[name] = value, true
		}
	case "undef":
		delete(f.defined, name)
	}
}

func (f *flattener) noteConditional(l line, open []conditional, isGuard bool) []conditional {
	switch {
	case l.opensConditional() && isGuard:
		return append(open, conditional{})
	case l.opensConditional():
		name, wantsDefined := l.testedMacro()
		return append(open, conditional{
			before: maps.Clone(f.defined),
			dead:   f.defined[name] && !wantsDefined || l.directive == "if" && l.rest == "0",
			taken:  f.defined[name] && wantsDefined,
		})
	case !endsBranch(l) || len(open) == 0:
		return open
	}
	c := &open[len(open)-1]
	if c.before != nil {
		maps.DeleteFunc(f.defined, func(name string, _ bool) bool { return !c.before[name] })
	}
	if c.dead = c.taken; l.directive == "endif" {
		return open[:len(open)-1]
	}
	return open
}

func (f *flattener) include(l line, from *file, depth int) {
	operand := l.rest
	for range maxDepth {
		operand = cmp.Or(f.macros[operand], operand)
	}
	name, directory := strings.Trim(operand, `"<>`), ""
	if strings.HasPrefix(operand, `"`) {
		directory, _ = filepath.Split(from.path) // not cleaned, since ".." after a link is not lexical
		directory = cmp.Or(directory, ".")
	}
	isStandard := slices.Contains(standardHeaders, name)
	if isStandard && directory == "" {
		return
	}
	included, err := f.find(name, directory)
	switch {
	case name == operand:
		err = fmt.Errorf("cannot tell which file %s names", l.rest)
	case err != nil && isStandard:
		return
	case err == nil && depth == maxDepth:
		err = fmt.Errorf("%s is included %d levels deep", name, depth)
	}
	if err != nil {
		fmt.Fprintf(&f.text, "#error %q\n", err)
		return
	}
	f.expand(included, depth+1)
}
