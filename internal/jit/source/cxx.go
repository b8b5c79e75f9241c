package source

import (
	"cmp"
	"slices"
	"strings"

	"ceedgo/internal/device"
)

// toCXX prepares a source for CUDA or HIP. It may be C++, so it is not parsed, and the compiler's names stay visible.
// C's library takes the place of C++'s overloads, among which sqrt(2) or pow(2, n) would be ambiguous.
func toCXX(tokens []token, target device.Info) (string, error) {
	libc, err := libraryForCXX()
	if err != nil {
		return "", err
	}
	if err := cmp.Or(refuseStoredLongDouble(tokens, false), refuseHostVariables(tokens)); err != nil {
		return "", err
	}
	own := ownNames(tokens)
	definitions, names := libc.neededBy(tokens, own)
	for list := range lists(tokens) {
		for i, t := range list {
			if names[t.text] && at(list, i-1).is(":") && at(list, i-3).is("std") {
				list[i-3].text, list[i-2].text, list[i-1].text, list[i].spaced = "", "", "", true
			}
		}
	}
	tokens = append(definitions, tokens...)
	rename(tokens, func(t token) bool { return names[t.text] || own[t.text] })

	if target.Backend == "hip" { // NVRTC has an option that puts plain functions on the device
		call := slices.IndexFunc(tokens, func(t token) bool { return t.file == tokens[len(tokens)-1].file })
		tokens = slices.Insert(tokens, call, tokens[call].code("#pragma clang force_cuda_host_device end"))
		tokens = slices.Insert(tokens, 0, tokens[0].code("#pragma clang force_cuda_host_device begin"))
	}
	var p printer
	p.WriteString(deviceFile("dialect_end.h"))
	p.print(tokens)
	return p.String() + "\n", nil
}

// cxxKeywords are the keywords of C++ that a C program might take for names.
var cxxKeywords = strings.Fields(`catch class delete explicit export friend mutable namespace new operator private
	protected public template this throw try typeid typename using virtual`)

// ownNames are the source's names that could clash with the compiler's, such as double3, y1 or max, and keywords if
// it is C. A function of other types than numbers may be meant as an overload, and keeps its name.
func ownNames(tokens []token) map[string]bool {
	names := definedNames(slices.DeleteFunc(splitDeclarations(tokens), func(d declaration) bool {
		if d.has("<", ":", "using", "namespace", "operator") {
			return true
		}
		if d.isFunctionDefinition() {
			return !takesOnlyNumbers(d[len(d)-2].inner)
		}
		return !d.has("typedef", "const", "enum") || d.has("(")
	}))
	for _, member := range []string{"x", "y", "z", "w"} { // of the compiler's vectors
		delete(names, member)
	}
	if declaresKeyword(tokens) {
		for _, keyword := range cxxKeywords {
			names[keyword] = true
		}
	}
	return names
}

func specifiesNumber(t token) bool { return isSpecifier(t) || t.is("CeedScalar", "CeedInt", "bool") }

func takesOnlyNumbers(parameters []token) bool {
	for i, t := range parameters {
		isParameter := t.isName() && at(parameters, i+1).is(",", ")")
		if !isParameter && !specifiesNumber(t) && !t.is(",", ")") {
			return false
		}
	}
	return true
}

// declaresKeyword reports a declaration such as "double new", which shows that the source is C.
func declaresKeyword(tokens []token) bool {
	for list := range lists(tokens) {
		for i, t := range list {
			before, after := at(list, i-1), at(list, i+1)
			if !after.is("=", ";", ",", "[", ")") || !t.is(cxxKeywords...) {
				continue
			}
			followsType := before.is(typeWords...) || before.isName() && !before.is(cxxKeywords...)
			if followsType || before.is(",") && after.is("=") && !t.is("class", "typename") {
				return true
			}
		}
	}
	return false
}

// refuseStoredLongDouble guards what the host has written. These compilers compute a long double as a double, which
// costs a local variable its last digits, but gives a member or the target of a pointer other bytes than the host's.
func refuseStoredLongDouble(tokens []token, areMembers bool) error {
	start := 0
	for i, t := range tokens {
		if t.is(";") || at(tokens, i-1).is("{") {
			start = i
		}
		statement := declaration(tokens[start:i])
		if isLongDouble(tokens, i) && (areMembers || statement.has("typedef", "using") || at(tokens, i+1).is("*")) {
			return t.errorf("a device has no long double")
		}
		if err := refuseStoredLongDouble(t.inner, t.is("{") && statement.has("struct", "union", "class")); err != nil {
			return err
		}
	}
	return nil
}

// refuseHostVariables guards the numbers at file scope that have no initialiser. The program sets those, and these
// compilers would give the device zeros of its own.
func refuseHostVariables(tokens []token) error {
	isUnset := map[string]bool{}
	for _, d := range splitDeclarations(tokens) {
		specifiers, declarators := d.parse()
		isOther := func(t token) bool { return t.is("typedef") || !specifiesNumber(t) }
		isNumber := !slices.ContainsFunc(specifiers, isOther)
		for _, one := range declarators {
			isUnset[one.name.text] = isNumber && !one.isFunction() && one.initialiser == nil && !one.next.is("{")
		}
		if !d.isFunctionDefinition() {
			continue
		}
		isLocal := map[string]bool{}
		for list := range lists(d) {
			for i, t := range list {
				if !isUnset[t.text] || isLocal[t.text] || isMemberOrTag(list, i) {
					continue
				}
				if isLocal[t.text] = mayDeclare(list, i); !isLocal[t.text] {
					return t.errorf("%s: %s", t.text, hostVariable)
				}
			}
		}
	}
	return nil
}

// mayDeclare reports whether the name at list[i] follows a type, or a comma that may part two declarators.
func mayDeclare(list []token, i int) bool {
	before := at(list, i-1)
	if before.is("*", "&") {
		before = at(list, i-2)
		return specifiesNumber(before) || before.is("*", ",")
	}
	return specifiesNumber(before) || before.isName() || before.is(",") && at(list, len(list)-1).is("}")
}
