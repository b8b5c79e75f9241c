package source

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ceedgo/internal/plan"
)

// Plain is a QFunction as C with no directive but #line, and no function that it does not call.
type Plain struct {
	Text string
	// Files are the user's files that were read.
	Files []string
	// Unsettled are the macros that a condition tests, and that the files leave to whoever compiles them.
	Unsettled []string
}

// AsPlainC reads a source as a device does, or else as the program's compiler did.
func AsPlainC(s plan.Source, lanes int, asDevice bool) (Plain, error) {
	if s.Path == "" && s.Text == "" {
		return Plain{}, errors.New("it has no source file")
	}
	p := newPreprocessor(s.Roots)
	macros := fmt.Sprintf("#define CEED_Q_VLA %d\n#define __STDC__ 1\n", lanes)
	if asDevice {
		macros += "#define CEED_RUNNING_JIT_PASS 1\n"
	} else {
		s.Defines = nil // the program's build may have had other values
	}
	p.addText("<predefined>", macros)
	p.addText(embedded+"libc.h", deviceFile("libc.h"))
	if !asDevice {
		p.addText("<assert>", "#undef assert\n#define assert(holds) ((holds) ? (void)0 : (void)abort())")
	}
	if err := p.addSource(s); err != nil {
		return Plain{}, err
	}
	tokens, err := p.run()
	if err != nil {
		return Plain{}, err
	}
	library, err := libraryForC()
	if err != nil {
		return Plain{}, err
	}
	tokens = lowerTemplates(tokens)
	renameOverloads(tokens)
	declarations := withBareTags(withoutUncalled(splitDeclarations(tokens), s.Name))
	tokens = slices.Concat(declarations...)
	if err := checkSameInC(tokens); err != nil {
		return Plain{}, err
	}
	types, _ := library.types().neededBy(tokens, definedNames(declarations))
	var text printer
	text.print(slices.DeleteFunc(slices.Concat(types, tokens), isHint))

	plain, texts := Plain{Text: text.String() + "\n"}, []string{s.Text}
	for _, c := range p.files.reads {
		if c.identity != "" && !strings.HasPrefix(c.identity, embedded) {
			plain.Files, texts = append(plain.Files, c.identity), append(texts, c.text)
		}
	}
	slices.Sort(plain.Files)
	plain.Unsettled = unsettledMacros(texts, macros+deviceFile("libc.h"))
	return plain, nil
}

func isHint(t token) bool { return t.isPragma() && !strings.HasPrefix(t.text, "#pragma pack") }

func (l library) types() library {
	types := maps.Clone(l)
	maps.DeleteFunc(types, func(_ string, d declaration) bool { return !d.has("typedef") })
	return types
}

func withoutUncalled(declarations []declaration, root string) []declaration {
	nameOf := func(d declaration) string {
		if _, declarators := d.parse(); d.isFunctionDefinition() && len(declarators) > 0 {
			return declarators[0].name.text
		}
		return ""
	}
	functions := map[string]declaration{}
	for _, d := range declarations {
		functions[nameOf(d)] = d
	}
	isCalled := map[string]bool{"": true}
	var call func(name string)
	call = func(name string) {
		if functions[name] == nil || isCalled[name] {
			return
		}
		isCalled[name] = true
		for list := range lists(functions[name]) {
			for _, t := range list {
				call(t.text)
			}
		}
	}
	call(root)
	return slices.DeleteFunc(declarations, func(d declaration) bool { return !isCalled[nameOf(d)] })
}
