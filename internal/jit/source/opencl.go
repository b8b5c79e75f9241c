package source

import (
	"maps"
	"slices"
	"strings"
)

// toOpenCL translates C. OpenCL C has hundreds of keywords, types, functions and macros of its own, and each driver
// adds more, so every name is renamed. What it lacks outright, such as bit-fields and pointers to functions, its
// compiler refuses.
func toOpenCL(tokens []token) (string, error) {
	libc, err := libraryForC()
	if err != nil {
		return "", err
	}
	definitions, _ := libc.neededBy(tokens, definedNames(splitDeclarations(tokens)))
	tokens = append(definitions, tokens...)
	if err := keepMeanings(tokens); err != nil {
		return "", err
	}
	declarations := nameTags(splitDeclarations(tokens))
	if err := refuseRecursion(declarations); err != nil {
		return "", err
	}
	for _, d := range declarations {
		defineInlineFunction(d)
		spellFunctionName(d)
	}
	tokens = placeVariables(declarations)
	rename(tokens, func(t token) bool { return t.isName() && !strings.HasPrefix(t.text, ownPrefix) })
	var p printer
	p.print(tokens)
	return p.String() + "\n", nil
}

// keepMeanings respells the keywords, operators and literals that mean something else in OpenCL C.
func keepMeanings(tokens []token) error {
	for list := range lists(tokens) {
		for i := range list {
			switch t := &list[i]; {
			case isLongDouble(list, i):
				return t.errorf("a device has no long double")
			case t.is("template") && at(list, i+1).is("<"):
				return t.errorf("a template is C++, which CUDA and HIP compile but OpenCL does not")
			case t.is("long") && hasSpecifier(list, i, "long"): // long long has 128 bits
				t.text = ""
			case t.is("auto"):
				t.text = ""
			case t.is("?") && !at(list, i+1).is(":"): // a condition may not be a floating-point number
				t.text, t.spaced = "|| 0 ?", true
			case t.isNumber():
				t.text = withoutWideSuffix(t.text)
			case t.is(builtinPrefix + "printf"):
				narrowFormat(at(list, i+1).inner)
			}
		}
	}
	return nil
}

func isLongDouble(list []token, i int) bool {
	return list[i].is("double") && hasSpecifier(list, i, "long")
}

// hasSpecifier reports whether a word is among the keywords on either side of list[i].
func hasSpecifier(list []token, i int, word string) bool {
	for _, step := range []int{-1, 1} {
		for j := i + step; isSpecifier(at(list, j)); j += step {
			if list[j].is(word) {
				return true
			}
		}
	}
	return false
}

func isSpecifier(t token) bool {
	return t.is(typeWords...) || t.is(qualifierWords...) || t.is(storageWords...)
}

// withoutWideSuffix turns a literal of type long long into a long, and one of type long double into a double.
func withoutWideSuffix(number string) string {
	lower, exponent := strings.ToLower(number), ".e"
	if strings.HasPrefix(lower, "0x") {
		exponent = "p"
	}
	if strings.ContainsAny(lower, exponent) {
		return strings.TrimRight(number, "lL")
	}
	return strings.Replace(lower, "ll", "l", 1)
}

// narrowFormat rewrites the lengths that OpenCL's printf lacks.
func narrowFormat(arguments []token) {
	inConversion := false
	for i := 0; at(arguments, i).isString(); i++ {
		var format []byte
		for _, c := range []byte(arguments[i].text) {
			switch {
			case c == '%':
				inConversion = !inConversion
			case inConversion && strings.IndexByte("ljzt", c) >= 0:
				if c = 'l'; format[len(format)-1] == c {
					continue
				}
			case c > '9':
				inConversion = false
			}
			format = append(format, c)
		}
		arguments[i].text = string(format)
	}
}

// nameTags lets a struct, union or enum go by its bare name as in C++, if nothing else has that name. It is all the
// C++ that MFEM's QFunctions hold.
func nameTags(declarations []declaration) (named []declaration) {
	isTaken := map[string]bool{}
	for _, d := range declarations {
		_, declarators := d.parse()
		for _, one := range declarators {
			isTaken[one.name.text] = true
		}
	}
	maps.Copy(isTaken, definedNames(declarations))
	for _, d := range declarations {
		named = append(named, d)
		if tag := at(d, 1); d[0].is(tagWords...) && tag.isName() && at(d, 2).is("{") && !isTaken[tag.text] {
			named = append(named, declaration{tag.code("typedef"), tag.code("%s", d[0].text), tag, tag, tag.code(";")})
		}
	}
	return named
}

// defineInlineFunction drops an inline that is not static, which would leave the function to another file.
func defineInlineFunction(d declaration) {
	for i := range d {
		if d[i].is("inline", "__inline", "__inline__") && !d.has("static") {
			d[i].text = ""
		}
	}
}

// spellFunctionName keeps __func__ from showing the function's new name.
func spellFunctionName(d declaration) {
	_, declarators := d.parse()
	for list := range lists(d) {
		for i := range list {
			if list[i].is("__func__", "__FUNCTION__") && len(declarators) > 0 {
				list[i].text = quote(declarators[0].name.text)
			}
		}
	}
}

// refuseRecursion stands in for the compilers, which need not notice it, and may crash or run for ever.
func refuseRecursion(declarations []declaration) error {
	bodies := map[string][]token{}
	for _, d := range declarations {
		if _, declarators := d.parse(); d.isFunctionDefinition() && len(declarators) > 0 {
			name := declarators[0].name
			if bodies[name.text] != nil {
				return name.errorf("%s is defined twice, and OpenCL has no overloading", name.text)
			}
			bodies[name.text] = d[len(d)-1].inner
		}
	}
	var visit func(callers []string) error
	visit = func(callers []string) error {
		name := callers[len(callers)-1]
		body := bodies[name]
		delete(bodies, name)
		for list := range lists(body) {
			for i, t := range list {
				if !at(list, i+1).is("(") {
					continue
				}
				if slices.Contains(callers, t.text) {
					return t.errorf("this call of %s is recursive, which OpenCL does not allow", t.text)
				}
				if err := visit(append(callers, t.text)); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return visit([]string{entry})
}
