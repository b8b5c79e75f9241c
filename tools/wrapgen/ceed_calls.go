package main

import (
	"slices"
	"strings"
)

func init() { generators = append(generators, generateCeedCalls) }

// generateCeedCalls writes the body of tests/ceed/bad_handles.c, whose macros the calls use.
func generateCeedCalls(root string) (files, error) {
	functions, err := readCeedFunctions(root)
	if err != nil {
		return nil, err
	}
	return render("ceed-tests", "tests/ceed", functions)
}

// A badCall has one bad argument, and the macro that judges its result.
type badCall struct{ Check, Arguments string }

// BadCalls spoils each handle and each required pointer in turn.
func (f ceedFunction) BadCalls() []badCall {
	good := make([]string, len(f.Params))
	for i, p := range f.Params {
		good[i] = goodArgument(p)
	}
	var calls []badCall
	for i, p := range f.Params {
		spoil := func(check, argument string) {
			calls = append(calls, badCall{check, strings.Join(slices.Replace(slices.Clone(good), i, i+1, argument), ", ")})
		}
		switch {
		case ceedHandle.MatchString(p.Type()) && f.Result == "Ceed":
			spoil("NO_CEED", "bad")
		case ceedHandle.MatchString(p.Type()):
			spoil("BAD_HANDLE", "bad")
		case strings.HasSuffix(f.Name, "Destroy") && len(f.Params) == 1:
			spoil("BAD_HANDLE", "(void *)&bad")
		}
		if slices.Contains(f.Required(), p.Name) {
			spoil("BAD_POINTER", "NULL")
		}
	}
	return calls
}

func goodArgument(p param) string {
	switch {
	case ceedHandle.MatchString(p.Type()):
		return "good." + p.Type()
	case strings.Contains(p.Declaration, "FILE"):
		return "stdout"
	case strings.Contains(p.Declaration, "(") || strings.HasSuffix(p.Type(), "User"):
		return "NULL"
	case strings.ContainsAny(p.Declaration, "*["):
		return "zeros"
	default:
		return "1"
	}
}
