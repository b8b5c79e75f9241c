package source

import (
	"slices"
	"strings"
)

// The words of C, by what they do in a declaration.
var (
	typeWords      = strings.Fields("void char short int long float double signed unsigned _Bool _Complex")
	qualifierWords = strings.Fields("const volatile restrict __restrict __restrict__")
	storageWords   = strings.Fields("static extern typedef inline __inline __inline__ auto _Thread_local")
	tagWords       = strings.Fields("struct union enum")
	// A bracket after one of these belongs to it.
	operatorWords  = strings.Fields("__attribute__ __attribute _Alignas __typeof__ __asm__ _Static_assert _Atomic")
	statementWords = strings.Fields(`break case continue default do else for goto if return switch while sizeof
		_Alignof _Generic`)
)

// isName reports whether the token is an identifier that a C program may declare.
func (t token) isName() bool {
	if !t.isWord() || strings.HasPrefix(t.text, "__") {
		return false
	}
	for _, words := range [][]string{typeWords, qualifierWords, storageWords, tagWords, operatorWords, statementWords} {
		if t.is(words...) {
			return false
		}
	}
	return true
}

// A declaration is one of C's, through its semicolon or its function's body, or else a #pragma.
type declaration []token

func splitDeclarations(tokens []token) (declarations []declaration) {
	start, hasInitialiser := 0, false
	for i, t := range tokens {
		hasInitialiser = hasInitialiser || t.is("=")
		isBody := t.is("{") && !hasInitialiser && at(tokens, i-1).is("(") && !at(tokens, i-2).is(operatorWords...)
		if t.is(";") || isBody || t.isPragma() && i == start || i == len(tokens)-1 {
			declarations = append(declarations, tokens[start:i+1:i+1])
			start, hasInitialiser = i+1, false
		}
	}
	return declarations
}

func (d declaration) has(words ...string) bool {
	return slices.ContainsFunc(d, func(t token) bool { return t.is(words...) })
}

func (d declaration) isFunctionDefinition() bool { return d[len(d)-1].is("{") }

// A declarator is the part of a declaration that concerns one name.
type declarator struct {
	tokens, initialiser []token
	name                token
	// next is what follows the name in tokens, such as a function's parameters or an array's first extent.
	next token
}

func (d declarator) isFunction() bool { return d.next.is("(") }

// parse separates the specifiers, such as "static const double", from the declarators. What is not C may have none.
func (d declaration) parse() (specifiers []token, declarators []declarator) {
	length := d.specifiersLength()
	for rest := []token(d[length:max(length, len(d)-1)]); len(rest) > 0; {
		end := slices.IndexFunc(rest, func(t token) bool { return t.is(",") })
		if end < 0 {
			end = len(rest)
		}
		one := declarator{tokens: rest[:end:end]}
		if equals := slices.IndexFunc(one.tokens, func(t token) bool { return t.is("=") }); equals >= 0 {
			one.tokens, one.initialiser = rest[:equals:equals], rest[equals:end:end]
		}
		if one.name, one.next = declaredName(one.tokens); one.name.text != "" {
			declarators = append(declarators, one)
		}
		rest = rest[min(end+1, len(rest)):]
	}
	return d[:length:length], declarators
}

// specifiersLength relies on there being one type: a name is a typedef's if no type has come before it.
func (d declaration) specifiersLength() int {
	hasType, wantsTag := false, false
	for i, t := range d {
		switch {
		case t.is("(") && at(d, i-1).is(operatorWords...):
		case t.is(tagWords...):
			hasType, wantsTag = true, true
		case t.is(typeWords...) || t.is("__typeof__"):
			hasType = true
		case t.isName() && (wantsTag || !hasType), t.is("{") && i < len(d)-1:
			hasType, wantsTag = true, false
		case t.isName() || !t.isWord():
			return i
		}
	}
	return len(d)
}

func declaredName(declarator []token) (name, next token) {
	for i, t := range declarator {
		if t.isName() {
			return t, at(declarator, i+1)
		}
		if t.is("(") && !at(declarator, i-1).is(operatorWords...) {
			return declaredName(t.inner)
		}
	}
	return token{}, token{}
}

// definedNames are the functions, variables, types and enumerators that the declarations define.
func definedNames(declarations []declaration) map[string]bool {
	names := map[string]bool{}
	for _, d := range declarations {
		specifiers, declarators := d.parse()
		for _, one := range declarators {
			if !one.isFunction() || d.isFunctionDefinition() {
				names[one.name.text] = true
			}
		}
		for _, t := range specifiers {
			for i, enumerator := range t.inner {
				if t.is("{") && d.has("enum") && enumerator.isName() && (i == 0 || t.inner[i-1].is(",")) {
					names[enumerator.text] = true
				}
			}
		}
	}
	return names
}
