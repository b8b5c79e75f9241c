package source

import (
	"fmt"
	"slices"
	"strings"
)

// Before version 2.0, OpenCL C has one kind of variable with static storage: a constant at file scope, in an address
// space that a plain pointer cannot name. So a function's static variables move out of it, and where the source takes
// a constant's address, the dialect's ceedgo_plain converts that. A use that is missed here does not compile.

// hoistedSuffix and a number keep a function's static variable apart from others of its name.
const hoistedSuffix = "__s"

const hostVariable = "a device does not see the program's variables: make it a constant, or put it in the context"

type constant struct {
	// extents is the number of subscripts that reach a value.
	extents     int
	isAggregate bool
}

type variables struct {
	tokens     []token
	constants  map[string]constant
	defined    map[string]bool // the variables that have an initialiser somewhere
	typeNames  map[string]bool
	numHoisted int
}

func placeVariables(declarations []declaration) []token {
	v := variables{constants: map[string]constant{}, defined: map[string]bool{}, typeNames: map[string]bool{}}
	for _, d := range declarations {
		_, declarators := d.parse()
		for _, one := range declarators {
			v.defined[one.name.text] = v.defined[one.name.text] || one.initialiser != nil
			v.typeNames[one.name.text] = d.has("typedef")
		}
	}
	for _, d := range declarations {
		if d.isFunctionDefinition() {
			v.addFunction(d)
		} else {
			v.addDeclaration(d)
		}
	}
	return v.tokens
}

func (v *variables) addDeclaration(d declaration) {
	specifiers, declarators := d.parse()
	hasVariables := len(declarators) > 0 && !slices.ContainsFunc(declarators, declarator.isFunction)
	if !hasVariables || d.has("typedef", "__constant") {
		v.tokens = append(v.tokens, d...)
		return
	}
	// The specifiers may define a struct, so they stand once.
	first := declarators[0].name
	element := first.code("%selement_%d", ownPrefix, len(v.tokens))
	v.add(d[0].code("typedef"))
	v.add(typeOnly(specifiers)...)
	v.add(element, first.code(";"))
	for _, one := range declarators {
		switch reason := whyUnavailable(specifiers, one); {
		case one.initialiser == nil && v.defined[one.name.text]:
		case reason != "":
			v.add(one.name.code("extern __constant int"), one.name,
				one.name.code("__attribute__((unavailable(%s)));", quote(reason)))
		default:
			v.add(one.name.code("static CEEDGO_CONSTANT"), element)
			v.add(slices.Concat(one.tokens, one.initialiser, []token{one.name.code(";")})...)
			// Only its function could change one that is not const, and it does not compile if it tries.
			if d.has("const") {
				v.addPlainType(element, one)
			}
		}
	}
}

func (v *variables) add(tokens ...token) { v.tokens = append(v.tokens, tokens...) }

// typeOnly leaves out the specifiers that concern the variable.
func typeOnly(specifiers []token) (kept []token) {
	definesType := declaration(specifiers).has("{")
	for i := 0; i < len(specifiers); i++ {
		if t := specifiers[i]; t.is("_Alignas") || t.is("__attribute__") && !definesType {
			i++
		} else if !t.is(storageWords...) {
			kept = append(kept, t)
		}
	}
	return kept
}

// whyUnavailable is the error for a use of the variable, or "". One that is never used does no harm.
func whyUnavailable(specifiers []token, d declarator) string {
	holdsPointer := false
	for i, t := range d.tokens {
		holdsPointer = holdsPointer || t.is("*") || t.is("(") && !at(d.tokens, i-1).is(operatorWords...)
	}
	for list := range lists(d.initialiser) {
		holdsPointer = holdsPointer || slices.ContainsFunc(list, token.isString) && !declaration(specifiers).has("char")
	}
	switch {
	case holdsPointer:
		return "on OpenCL a static or file-scope variable cannot hold a pointer"
	case d.initialiser == nil:
		return hostVariable
	case !declaration(specifiers).has("const") && !strings.Contains(d.name.text, hoistedSuffix):
		return hostVariable
	}
	return ""
}

// addPlainType names a constant's type in no address space, with the extents that the initialiser gave it.
func (v *variables) addPlainType(element token, d declarator) {
	name := d.name
	c := constant{isAggregate: at(d.initialiser, 1).is("{") || d.next.is("[")}
	v.add(name.code("typedef"), element, name.code("%stype_of_%s", ownPrefix, name.text))
	subscripts := ""
	for _, t := range d.tokens {
		if t.is("[") {
			v.add(name.code("[sizeof"), name, name.code("%s / sizeof", subscripts))
			v.add(name, name.code("%s[0]]", subscripts))
			subscripts += "[0]"
			c.extents++
		}
	}
	v.add(name.code(";"))
	v.constants[name.text] = c
}

func (v *variables) addFunction(function declaration) {
	for block := range lists(function) {
		for i := range block {
			if block[i].is("static") && block[len(block)-1].is("}") {
				v.hoist(block, i)
			}
		}
	}
	shadowed := map[string]bool{}
	for list := range lists(function) {
		for i, t := range list {
			if _, isConstant := v.constants[t.text]; isConstant && v.isDeclared(list, i) {
				shadowed[t.text] = true
			}
		}
	}
	v.convertAddresses(function[len(function)-1].inner, shadowed)
	v.add(function...)
}

// hoist moves the declaration that has its "static" at block[i] to file scope.
func (v *variables) hoist(block []token, i int) {
	for isSpecifier(at(block, i-1)) {
		i--
	}
	length := 1 + slices.IndexFunc(block[i:], func(t token) bool { return t.is(";") })
	if length == 0 {
		return
	}
	_, declarators := declaration(block[i : i+length]).parse()
	for _, one := range declarators {
		v.numHoisted++
		for list := range lists(block[i:]) {
			for j := range list {
				if list[j].text == one.name.text && !isMemberOrTag(list, j) {
					list[j].text += fmt.Sprint(hoistedSuffix, v.numHoisted)
				}
			}
		}
	}
	v.addDeclaration(slices.Clone(block[i : i+length]))
	for j := i; j < i+length-1; j++ {
		block[j] = token{}
	}
}

func isMemberOrTag(list []token, i int) bool {
	return at(list, i-1).is(".", "->") || at(list, i-1).is(tagWords...)
}

// isDeclared reports whether a type comes before the name at list[i].
func (v *variables) isDeclared(list []token, i int) bool {
	if at(list, i-1).isName() {
		return true
	}
	for at(list, i-1).is("*") {
		i--
	}
	before := at(list, i-1)
	return isSpecifier(before) || v.typeNames[before.text] || at(list, i-2).is(tagWords...)
}

// convertAddresses leaves a constant as it is where only its value is read, so that the compiler can fold it.
func (v *variables) convertAddresses(list []token, shadowed map[string]bool) {
	for i, t := range list {
		v.convertAddresses(t.inner, shadowed)
		c, isConstant := v.constants[t.text]
		if !isConstant || shadowed[t.text] || isMemberOrTag(list, i) {
			continue
		}
		subscripts := 0
		for at(list, i+1+subscripts).is("[") {
			subscripts++
		}
		isValue := !c.isAggregate || subscripts > 0 && subscripts >= c.extents && !at(list, i+1+subscripts).is(".")
		if !isValue || at(list, i-1).is("&") {
			list[i] = t.code("(*(%[1]stype_of_%[2]s *)%[1]splain(&", ownPrefix, t.text)
			list[i].inner = []token{t, t.code("))")}
		}
	}
}
