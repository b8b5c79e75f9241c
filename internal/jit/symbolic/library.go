package symbolic

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"modernc.org/cc/v4"

	"ceedgo/internal/jit/graph"
)

// The functions that become calls, by their number of arguments. The safe ones raise no flag on any number.
var (
	safeFunctions = [][]string{1: strings.Fields("fabs floor ceil trunc rint round"), 2: {"copysign"}, 3: {"fma"}}
	functions     = [][]string{
		1: strings.Fields(`sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh
			acosh atanh erf erfc tgamma`),
		2: strings.Fields("pow atan2 hypot fmod"), 3: nil,
	}
)

// prototypes give the parser the types of the functions' results.
func prototypes() (text string) {
	for count := 1; count < len(functions); count++ {
		parameters := "double" + strings.Repeat(", double", count-1)
		for _, name := range slices.Concat(functions[count], safeFunctions[count]) {
			text += fmt.Sprintf("double %s(%s), __builtin_%[1]s(%[2]s);\n", name, parameters)
		}
	}
	return text + `double fmax(double, double), __builtin_fmax(double, double);
		double fmin(double, double), __builtin_fmin(double, double);
		long labs(long);
		float __builtin_inff(void);
		typedef int wchar_t;
	`
}

func (m *machine) callLibrary(name string, arguments []value) value {
	count := len(arguments)
	switch {
	case name == "inff" && count == 0:
		return m.real(m.Constant(math.Inf(1)))
	case name == "expect" && count == 2:
		return arguments[0]
	case (name == "memcpy" || name == "memmove" || name == "memset") && count == 3:
		return m.fill(name, arguments[0], arguments[1], m.known(arguments[2]))
	case count == 0 || count > 3 || slices.ContainsFunc(arguments, func(v value) bool { return !v.isNumber() }):
	case (name == "abs" || name == "labs") && count == 1 && cc.IsIntegerType(arguments[0].cType):
		v := m.promote(arguments[0])
		return m.fitted(m.Call("fabs", m.nodeOf(v)), v.cType)
	default:
		// C++ would pick other functions for floats, and the program may be that.
		if slices.ContainsFunc(arguments, func(v value) bool { return v.cType.Kind() != cc.Float }) {
			nodes := make([]*graph.Node, count)
			for i, v := range arguments {
				nodes[i] = m.convert(v, m.ast.Double).node
			}
			if result := m.mathematics(name, nodes); result != nil && result.IsCondition() {
				return m.boolean(result, m.ast.Int)
			} else if result != nil {
				return m.real(result)
			}
		}
	}
	m.refuse("it calls %s", strings.TrimPrefix(name, "ceedgo_builtin_"))
	return value{}
}

// mathematics is nil for a function that it does not know.
func (m *machine) mathematics(name string, arguments []*graph.Node) *graph.Node {
	count, x, y := len(arguments), arguments[0], arguments[len(arguments)-1]
	isNumber := func(n *graph.Node) *graph.Node { return m.Compare(graph.Equal, n, n) }
	switch {
	case name == "isnan" && count == 1:
		return m.Not(isNumber(x))
	case name == "isinf" && count == 1:
		return m.Compare(graph.Equal, m.Call("fabs", x), m.Constant(math.Inf(1)))
	case name == "isfinite" && count == 1:
		return m.And(isNumber(x), m.Not(m.mathematics("isinf", arguments)))
	case name == "fmax" && count == 2:
		return m.Select(m.Or(m.Compare(graph.Less, x, y), m.Not(isNumber(x))), y, x)
	case name == "fmin" && count == 2:
		return m.Select(m.Or(m.Compare(graph.Less, y, x), m.Not(isNumber(x))), y, x)
	case name == "pow" && count == 2 && y.Is(2):
		return m.Arithmetic(graph.Multiply, x, x)
	case name == "pow" && count == 2 && y.Is(1):
		return x
	case slices.Contains(safeFunctions[count], name):
		return m.Call(name, arguments...)
	case !slices.Contains(functions[count], name):
		return nil
	}
	if name == "atanh" {
		arguments[0] = m.Select(m.path.where, x, m.Constant(0))
	} else {
		arguments[0] = m.guarded(x)
	}
	return m.Call(name, arguments...)
}

// fill copies or zeroes whole values of the type that the destination points to.
func (m *machine) fill(name string, to, from value, bytes int64) value {
	if to.kind != pointer || to.cType.Kind() == cc.Void || name == "memset" && m.known(from) != 0 {
		m.refuse("it calls %s on bytes", name)
	}
	size := m.sizeOf(to.cType)
	if size == 0 || bytes%size != 0 || bytes > maxObjectBytes {
		m.refuse("it calls %s on part of a value", name)
	}
	var addresses, values []value
	for offset := int64(0); offset < bytes; offset += size {
		addresses = append(addresses, m.scalars(to.member(offset, to.cType))...)
	}
	for _, address := range addresses {
		if name == "memset" {
			values = append(values, m.convert(from, address.cType))
		} else {
			values = append(values, m.loadScalar(from.member(address.number-to.number, address.cType)))
		}
	}
	for i, address := range addresses {
		m.storeScalar(address, values[i])
	}
	return to
}
