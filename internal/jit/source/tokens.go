package source

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A position is a line of the user's.
type position struct {
	file string
	line int
}

func (p position) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", p.file, p.line, fmt.Sprintf(format, args...))
}

// A token is one of C's, or a whole #pragma. An opening bracket holds what follows it, through its partner.
type token struct {
	text string
	position
	spaced bool
	inner  []token
}

func isOneOf(text string, choices ...string) bool { return slices.Contains(choices, text) }

func (t token) is(choices ...string) bool { return isOneOf(t.text, choices...) }

// isWord reports whether the token is an identifier or a keyword.
func (t token) isWord() bool {
	return t.text != "" && !isDigit(t.text[0]) && wordLength(t.text) == len(t.text)
}

func (t token) isNumber() bool {
	return t.text != "" && isDigit(strings.TrimPrefix(t.text+".", ".")[0])
}
func (t token) isString() bool { return strings.HasPrefix(t.text, `"`) }
func (t token) isPragma() bool { return strings.HasPrefix(t.text, "#pragma") }

// code returns text of ours as a token on t's line.
func (t token) code(format string, args ...any) token {
	return token{text: fmt.Sprintf(format, args...), position: t.position, spaced: true}
}

// at is tokens[i], or an empty token beyond either end.
func at(tokens []token, i int) token {
	if i < 0 || i >= len(tokens) {
		return token{}
	}
	return tokens[i]
}

// lists yields the tokens, and the contents of every bracket among them at any depth.
func lists(tokens []token) iter.Seq[[]token] {
	var walk func(tokens []token, yield func([]token) bool) bool
	walk = func(tokens []token, yield func([]token) bool) bool {
		return yield(tokens) && !slices.ContainsFunc(tokens, func(t token) bool {
			return t.inner != nil && !walk(t.inner, yield)
		})
	}
	return func(yield func([]token) bool) { walk(tokens, yield) }
}

// maxNesting is the bound of clang, on which most devices' compilers are built.
const maxNesting = 256

func nest(flat []token) ([]token, error) {
	partners := map[string]string{")": "(", "]": "[", "}": "{"}
	open := []token{{}} // the file is the outermost bracket
	for _, t := range flat {
		if t.is("(", "[", "{") {
			if open = append(open, t); len(open) > maxNesting {
				return nil, t.errorf("brackets are nested more than %d deep", maxNesting)
			}
			continue
		}
		last := len(open) - 1
		open[last].inner = append(open[last].inner, t)
		switch partner := partners[t.text]; {
		case partner == "":
		case partner == open[last].text:
			open[last-1].inner = append(open[last-1].inner, open[last])
			open = open[:last]
		case last == 0:
			return nil, t.errorf("this %s closes nothing", t.text)
		default:
			return nil, open[last].errorf("this %s is still open at the %s of line %d", open[last].text, t.text, t.line)
		}
	}
	if unclosed := open[len(open)-1]; len(open) > 1 {
		return nil, unclosed.errorf("this %s is never closed", unclosed.text)
	}
	return open[0].inner, nil
}

// A printer writes each token on the line that a #line directive gives the user's number.
type printer struct {
	strings.Builder
	position
	previous string
}

func (p *printer) print(tokens []token) {
	for _, t := range tokens {
		if t.text == "" {
			continue
		}
		switch gap := t.line - p.line; {
		case t.file != p.file || gap < 0 || gap > 8 || t.isPragma():
			fmt.Fprintf(&p.Builder, "\n#line %d %s\n", t.line, quote(t.file))
		case gap > 0:
			p.WriteString(strings.Repeat("\n", gap))
		case t.spaced || wouldJoin(p.previous, t.text):
			p.WriteByte(' ')
		}
		p.WriteString(t.text)
		p.position, p.previous = t.position, t.text
		if t.isPragma() {
			p.position = position{}
		}
		p.print(t.inner)
	}
}

// wouldJoin reports whether two tokens that macros left side by side could be read as others. C++ has a few that C
// takes for two, and those have to join.
func wouldJoin(left, right string) bool {
	const operators = "+-*/%&|^<>=!.:#"
	l, r := left[len(left)-1], right[0]
	if isOneOf(left+right, "::", ".*", "->*", "<=>") {
		return false
	}
	return isWordRune(rune(l)) && isWordRune(rune(r)) ||
		strings.IndexByte(operators, l) >= 0 && strings.IndexByte(operators, r) >= 0
}

// quote returns a string literal of C. Go's has escapes that C reads otherwise.
func quote(text string) string {
	literal := []byte{'"'}
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r != utf8.RuneError && unicode.IsPrint(r) && !strings.ContainsRune(`"\?`, r) {
			literal = append(literal, text[:size]...)
		} else {
			size, literal = 1, fmt.Appendf(literal, `\%03o`, text[0])
		}
		text = text[size:]
	}
	return string(append(literal, '"'))
}
