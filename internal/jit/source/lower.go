package source

import (
	"fmt"
	"slices"
)

// lowerTemplates gives each function template whose parameters are numbers those as its first arguments. A trace
// inlines every call, so they are constants again there. Any other template becomes a function that is not C, which
// matters only if it is called.
func lowerTemplates(tokens []token) (lowered []token) {
	defaults := map[string][][]token{}
	for i := 0; i < len(tokens); i++ {
		header, name, list := findTemplate(tokens[i:])
		if header == nil {
			lowered = append(lowered, passTemplateArguments(tokens, &i, defaults)...)
			continue
		}
		var parameters, values [][]token
		for _, parameter := range splitAtCommas(header[2 : len(header)-1]) {
			equals := slices.IndexFunc(parameter, func(t token) bool { return t.is("=") })
			if equals < 0 {
				parameters, values = append(parameters, parameter), append(values, nil)
			} else {
				parameters, values = append(parameters, parameter[:equals]), append(values, parameter[equals+1:])
			}
		}
		rest := slices.Clone(tokens[i+len(header) : i+list+1])
		// Each instance would have a static variable of its own.
		if parameters == nil || mentions(header, "typename", "class") ||
			mentions(at(tokens, i+list+1).inner, "static") {
			parameters = [][]token{{header[0].code("@")}}
		}
		rest[len(rest)-1] = withFirst(parameters, rest[len(rest)-1])
		if defaults[name] == nil {
			defaults[name] = values
		}
		lowered, i = append(lowered, rest...), i+list
	}
	return lowered
}

// findTemplate returns the "template <…>" with which tokens start a function, its name and where its parameters are.
func findTemplate(tokens []token) (header []token, name string, list int) {
	if !tokens[0].is("template") || !at(tokens, 1).is("<") {
		return nil, "", 0
	}
	end := slices.IndexFunc(tokens, func(t token) bool { return t.is(">") })
	for i := end + 1; end > 0 && i < len(tokens) && !tokens[i].is("{", ";"); i++ {
		if tokens[i].is("(") && !tokens[i-1].is(operatorWords...) {
			return tokens[:end+1], tokens[i-1].text, i
		}
	}
	return nil, "", 0
}

// passTemplateArguments returns tokens[*i], or the call of a template that starts there, to whose end it moves i.
func passTemplateArguments(tokens []token, i *int, defaults map[string][][]token) []token {
	within := func(bracket token) token {
		var inner []token
		for j := 0; j < len(bracket.inner); j++ {
			inner = append(inner, passTemplateArguments(bracket.inner, &j, defaults)...)
		}
		bracket.inner = inner
		return bracket
	}
	t, rest := tokens[*i], tokens[*i+1:]
	values, list := defaults[t.text], 0
	var arguments [][]token
	if values != nil && at(rest, 0).is("<") {
		end := max(slices.IndexFunc(rest, func(t token) bool { return t.is(">") }), 1)
		arguments, list = splitAtCommas(rest[1:end]), end+1
	}
	if values == nil || !at(rest, list).is("(") || len(arguments) > len(values) {
		return []token{within(t)}
	}
	*i += list + 1
	return []token{t, withFirst(append(arguments, values[len(arguments):]...), within(rest[list]))}
}

func splitAtCommas(tokens []token) (items [][]token) {
	for len(tokens) > 0 {
		end := slices.IndexFunc(tokens, func(t token) bool { return t.is(",") })
		if end < 0 {
			end = len(tokens)
		}
		items, tokens = append(items, tokens[:end]), tokens[min(end+1, len(tokens)):]
	}
	return items
}

// withFirst puts items at the start of a list in parentheses.
func withFirst(items [][]token, list token) token {
	var inner []token
	for _, item := range items {
		inner = append(append(inner, item...), list.code(","))
	}
	if len(list.inner) == 1 {
		inner = inner[:len(inner)-1]
	}
	list.inner = append(inner, list.inner...)
	return list
}

func mentions(tokens []token, words ...string) bool {
	for list := range lists(tokens) {
		if declaration(list).has(words...) {
			return true
		}
	}
	return false
}

// renameOverloads puts the number of arguments in the name of each function that is defined more than once. Those that
// differ only in their types still clash.
func renameOverloads(tokens []token) {
	definitions, hasDefaults := map[string]int{}, map[string]bool{}
	for _, d := range splitDeclarations(tokens) {
		if _, declarators := d.parse(); len(declarators) > 0 && declarators[0].isFunction() {
			f := declarators[0]
			hasDefaults[f.name.text] = hasDefaults[f.name.text] || mentions(f.next.inner, "=", ".", "...", "@")
			if d.isFunctionDefinition() {
				definitions[f.name.text]++
			}
		}
	}
	for list := range lists(tokens) {
		for i, t := range list {
			if next := at(list, i+1); definitions[t.text] > 1 && !hasDefaults[t.text] && next.is("(") {
				list[i].text += fmt.Sprint("_of_", len(splitAtCommas(next.inner[:len(next.inner)-1])))
			}
		}
	}
}

// withBareTags follows the definition of each struct, union or enum that goes by its bare name with a typedef.
func withBareTags(declarations []declaration) (result []declaration) {
	isBare, isDefined := map[string]bool{}, definedNames(declarations)
	for list := range lists(slices.Concat(declarations...)) {
		for i, t := range list {
			before, after := at(list, i-1), at(list, i+1)
			isCast := after.is("*") && at(list, i+2).is(")")
			startsDeclaration := i == 0 || before.is(";", "{", "const", "inline", "static")
			if !before.is(tagWords...) && (after.isName() || isCast || after.is("*") && startsDeclaration) {
				isBare[t.text] = true
			}
		}
	}
	for _, d := range declarations {
		result = append(result, d)
		kind, tag := d[0], at(d, 1)
		if kind.is(tagWords...) && at(d, 2).is("{") && isBare[tag.text] && !isDefined[tag.text] {
			alias := declaration{kind.code("typedef"), kind, tag, tag.code("%s", tag.text), tag.code(";")}
			result = append(result, alias)
		}
	}
	return result
}

// checkSameInC refuses what C's parser would take, but with another meaning than the program's compiler gave it.
func checkSameInC(tokens []token) error {
	for list := range lists(tokens) {
		for i, t := range list {
			if t.is("auto") { // C makes it an int.
				return t.errorf("it uses auto")
			}
			if areTwoTypes(t, at(list, i+1)) { // They crash the parser as a parameter.
				return t.errorf("%s %s is no type", t.text, list[i+1].text)
			}
			if !t.is("{") || !at(list, i-1).is("struct", "union") && !at(list, i-2).is("struct", "union") {
				continue
			}
			for _, member := range splitDeclarations(t.inner[:len(t.inner)-1]) {
				isAnonymous := member[0].is("struct", "union") && at(member, 1).is("{")
				if _, names := member.parse(); names == nil && !isAnonymous && !member.has(":", "_Static_assert") {
					return member[0].errorf("a struct holds a declaration that is no member")
				}
			}
		}
	}
	return nil
}

func areTwoTypes(a, b token) bool {
	isInteger := func(t token) bool { return t.is("char", "short", "int", "long", "signed", "unsigned") }
	switch {
	case !b.is(typeWords...) || !a.is(typeWords...) && !a.isName():
		return false
	case isInteger(a) && isInteger(b):
		isSize := func(t token) bool { return t.is("char", "short", "long") }
		isSign := func(t token) bool { return t.is("signed", "unsigned") }
		isLongLong := a.is("long") && b.is("long")
		return !isLongLong && (a.text == b.text || isSize(a) && isSize(b) || isSign(a) && isSign(b))
	default:
		return !a.is("long") || !b.is("double")
	}
}
