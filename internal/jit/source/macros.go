package source

import (
	"slices"
	"strings"
)

// A directive is the words of a line that starts with #. Any other line has none.
type directive []string

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isWordRune(r) })
}

func directivesOf(text string) (directives []directive) {
	for _, line := range logicalLines(text) {
		var d directive
		if rest, isDirective := strings.CutPrefix(line, "#"); isDirective {
			d = wordsOf(rest)
		}
		directives = append(directives, d)
	}
	return directives
}

func (d directive) is(names ...string) bool { return len(d) > 0 && isOneOf(d[0], names...) }

var conditionals = strings.Fields("if ifdef ifndef elif elifdef elifndef")

// startsGuard reports whether directives open with the "#ifndef X, #define X" that keeps a text from being read twice.
// If X has a value it may be a default instead, so then nothing else may name it.
func startsGuard(directives []directive, mentions map[string]int) bool {
	if len(directives) < 2 || !directives[1].is("define") || len(directives[1]) < 2 {
		return false
	}
	name, test := directives[1][1], directives[0]
	if !slices.Equal(test, directive{"ifndef", name}) && !slices.Equal(test, directive{"if", "defined", name}) ||
		len(directives[1]) > 2 && mentions[name] > 2 {
		return false
	}
	depth := 0
	for _, d := range directives {
		switch {
		case d.is("if", "ifdef", "ifndef"):
			depth++
		case depth == 1 && d.is("else", "elif", "elifdef", "elifndef", "endif"):
			return d.is("endif")
		case d.is("endif"):
			depth--
		}
	}
	return false
}

// unsettledMacros takes a macro for settled if it is ours, or a guard, or defined under no condition but guards before
// its file tests it. To test a macro is also to test those in its definitions.
func unsettledMacros(texts []string, ours string) []string {
	settled := map[string]bool{"defined": true, "CEED_RUNNING_JIT_PASS": true}
	for _, d := range directivesOf(ours) {
		if d.is("define") {
			settled[d[1]] = true
		}
	}
	mentions := map[string]int{}
	for _, line := range logicalLines(strings.Join(texts, "\n")) {
		for _, word := range wordsOf(line) {
			mentions[word]++
		}
	}
	var tested []string
	definitions := map[string][]string{}
	for _, text := range texts {
		var isCondition []bool
		directives, first := directivesOf(text), len(tested)
		for i, d := range directives {
			switch {
			case startsGuard(directives[i:], mentions):
				isCondition = append(isCondition, false)
				continue
			case d.is("if", "ifdef", "ifndef"):
				isCondition = append(isCondition, true)
			case d.is("endif") && len(isCondition) > 0:
				isCondition = isCondition[:len(isCondition)-1]
			case d.is("define") && len(d) > 1:
				definitions[d[1]] = append(definitions[d[1]], d[2:]...)
				if !slices.Contains(isCondition, true) && !slices.Contains(tested[first:], d[1]) {
					settled[d[1]] = true
				}
			}
			if d.is(conditionals...) {
				tested = append(tested, d[1:]...)
			}
		}
	}
	for i := 0; i < len(tested); i++ {
		name := tested[i]
		tested = append(tested, definitions[name]...)
		delete(definitions, name)
	}
	slices.Sort(tested)
	isSettled := func(name string) bool { return isDigit(name[0]) || settled[name] }
	return slices.DeleteFunc(slices.Compact(tested), isSettled)
}
