package main

import (
	"os"
	"regexp"
	"strings"
)

// A prototype is a C function's declaration.
type prototype struct {
	Result, Name string
	Params       []param
}

// A param is one parameter. Declaration is its whole text, such as "const int strides[3]".
type param struct{ Declaration, Name string }

var (
	comment         = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*`)
	lastIdentifier  = regexp.MustCompile(`(\w+)\s*(\[\w*\])?$`)
	functionPointer = regexp.MustCompile(`\([^()]*\*\s*(\w+)\s*\)`)
)

// readPrototypes finds the declarations in a header. The pattern sees it with no comments and single spaces, and
// captures the result type, the name and the parameter list.
func readPrototypes(path string, pattern *regexp.Regexp) ([]prototype, error) {
	header, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text := strings.Join(strings.Fields(comment.ReplaceAllString(string(header), " ")), " ")
	var prototypes []prototype
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		prototypes = append(prototypes, prototype{strings.TrimSpace(match[1]), match[2], parseParams(match[3])})
	}
	return prototypes, nil
}

func parseParams(list string) []param {
	if strings.TrimSpace(list) == "void" {
		return nil
	}
	var params []param
	depth, start := 0, 0
	for i, c := range list + "," {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && depth == 0:
			params = append(params, parseParam(strings.TrimSpace(list[start:i])))
			start = i + 1
		}
	}
	return params
}

func parseParam(declaration string) param {
	for _, name := range []*regexp.Regexp{functionPointer, lastIdentifier} {
		if match := name.FindStringSubmatch(declaration); match != nil {
			return param{declaration, match[1]}
		}
	}
	return param{Declaration: declaration}
}

// Type is the declaration of a parameter that is neither an array nor a function, without its name.
func (p param) Type() string { return strings.TrimSpace(strings.TrimSuffix(p.Declaration, p.Name)) }

// Declarations is the parameter list of a definition.
func (p prototype) Declarations() string {
	if len(p.Params) == 0 {
		return "void"
	}
	return joinParams(p.Params, func(p param) string { return p.Declaration })
}

// Arguments is the argument list of a call that passes every parameter on.
func (p prototype) Arguments() string {
	return joinParams(p.Params, func(p param) string { return p.Name })
}

func joinParams(params []param, text func(param) string) string {
	texts := make([]string, len(params))
	for i, p := range params {
		texts[i] = text(p)
	}
	return strings.Join(texts, ", ")
}
