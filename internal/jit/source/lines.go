package source

import "strings"

// A line is a logical line of C: physical lines joined by backslashes and by comments that span them.
type line struct {
	text      string // as written, with its newline
	directive string // the word after a leading #, or ""
	rest      string // what follows the directive, or all of the code, without comments
	next      int    // the number of the physical line after it
}

// splitLines leaves out the lines that hold no code, by giving them neither a directive nor a rest.
func splitLines(text string) []line {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n") + "\n"
	var lines []line
	for next := 1; text != ""; {
		code, length := scanLine(text)
		next += strings.Count(text[:length], "\n")
		l := line{text: text[:length], rest: strings.TrimSpace(code), next: next}
		if after, isDirective := strings.CutPrefix(l.rest, "#"); isDirective {
			l.directive, l.rest = cutIdentifier(strings.TrimSpace(after))
		}
		lines, text = append(lines, l), text[length:]
	}
	return lines
}

// scanLine returns the code of the first logical line, and that line's length in text.
func scanLine(text string) (string, int) {
	var code []byte
	var quote byte
	inLineComment := false
	for i := 0; i < len(text); i++ {
		switch c, rest := text[i], text[i:]; {
		case c == '\n':
			return string(code), i + 1
		case c == '\\' && strings.HasPrefix(rest, "\\\n"):
			i++
		case inLineComment:
		case quote != 0:
			code = append(code, c)
			switch c {
			case quote:
				quote = 0
			case '\\':
				i++
			}
		case strings.HasPrefix(rest, "//"):
			inLineComment = true
		case strings.HasPrefix(rest, "/*"):
			length := strings.Index(rest[2:], "*/")
			if length < 0 {
				return string(code), len(text)
			}
			code, i = append(code, ' '), i+length+3
		default:
			if code = append(code, c); c == '"' || c == '\'' {
				quote = c
			}
		}
	}
	return string(code), len(text)
}

func cutIdentifier(text string) (identifier, rest string) {
	rest = strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
	return text[:len(text)-len(rest)], strings.TrimSpace(rest)
}

// testedMacro reads a condition that only asks whether one macro is defined. Otherwise the name is "".
func (l line) testedMacro() (name string, wantsDefined bool) {
	words := strings.Fields(strings.NewReplacer("(", " ", ")", " ", "!", " ! ").Replace(l.rest))
	switch {
	case l.directive == "ifdef" || l.directive == "ifndef":
		return l.rest, l.directive == "ifdef"
	case l.directive == "if" && len(words) == 2 && words[0] == "defined":
		return words[1], true
	case l.directive == "if" && len(words) == 3 && words[0] == "!" && words[1] == "defined":
		return words[2], false
	}
	return "", false
}

func (l line) opensConditional() bool {
	return l.directive == "if" || l.directive == "ifdef" || l.directive == "ifndef"
}

// includeGuard is the macro whose definition makes all of a file vanish, or "".
func includeGuard(lines []line) string {
	guard, depth := "", 0
	for _, l := range lines {
		switch {
		case l.directive == "" && l.rest == "":
		case depth == 0:
			name, wantsDefined := l.testedMacro()
			if guard != "" || name == "" || wantsDefined {
				return ""
			}
			guard, depth = name, 1
		case l.opensConditional():
			depth++
		case l.directive == "endif":
			depth--
		case depth == 1 && (l.directive == "else" || l.directive == "elif"):
			return ""
		}
	}
	return guard
}
