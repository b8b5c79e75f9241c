package source

import (
	"slices"
	"strings"
	"sync"
)

// builtinPrefix is how our headers name something of the device's compiler, which C's name may stand for otherwise.
const builtinPrefix = ownPrefix + "builtin_"

// renamedSuffix keeps a name of the source apart from any that the device's compiler has. C reserves no such names,
// but C++ does, and so headers avoid them.
const renamedSuffix = "__c"

// A library holds the definitions in libc_definitions.h, by name. None refers to another.
type library map[string]declaration

var (
	libraryForC   = sync.OnceValues(func() (library, error) { return readLibrary("") })
	libraryForCXX = sync.OnceValues(func() (library, error) { return readLibrary("#define __cplusplus 1") })
)

func readLibrary(macros string) (library, error) {
	p := newPreprocessor(nil)
	p.addText("<predefined>", macros)
	p.addText(embedded+"libc_definitions.h", deviceFile("libc_definitions.h"))
	tokens, err := p.run()
	l := library{}
	for _, d := range splitDeclarations(tokens) {
		_, declarators := d.parse()
		l[declarators[0].name.text] = d
	}
	return l, err
}

// neededBy returns copies of the definitions that the tokens name, but for the source's own.
func (l library) neededBy(tokens []token, own map[string]bool) (definitions []token, names map[string]bool) {
	names = map[string]bool{}
	for list := range lists(tokens) {
		for _, t := range list {
			if d := l[t.text]; d != nil && !own[t.text] && !names[t.text] {
				definitions, names[t.text] = append(definitions, clone(d)...), true
			}
		}
	}
	return definitions, names
}

func clone(tokens []token) []token {
	tokens = slices.Clone(tokens)
	for i := range tokens {
		tokens[i].inner = clone(tokens[i].inner)
	}
	return tokens
}

// rename gives the suffix to the names that are chosen, and their own names to the compiler's built-ins.
func rename(tokens []token, isChosen func(token) bool) {
	for i := range tokens {
		t := &tokens[i]
		if builtin, isBuiltin := strings.CutPrefix(t.text, builtinPrefix); isBuiltin {
			t.text = builtin
		} else if isChosen(*t) {
			t.text += renamedSuffix
		}
		if !at(tokens, i-1).is("__attribute__", "__attribute") {
			rename(t.inner, isChosen)
			continue
		}
		// An attribute's name is the compiler's, and its arguments are the source's.
		for _, attribute := range at(t.inner, 0).inner {
			rename(attribute.inner, isChosen)
		}
	}
}
