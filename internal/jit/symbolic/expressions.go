package symbolic

import (
	"strings"

	"modernc.org/cc/v4"
)

func (m *machine) evaluate(e cc.ExpressionNode) value {
	switch e := e.(type) {
	case *cc.ExpressionList:
		var last value
		for ; e != nil; e = e.ExpressionList {
			last = m.evaluate(e.AssignmentExpression)
		}
		return last
	case *cc.ConstantExpression:
		return m.evaluate(e.ConditionalExpression)
	case *cc.PrimaryExpression:
		return m.primary(e)
	case *cc.PostfixExpression:
		return m.postfix(e)
	case *cc.UnaryExpression:
		return m.unary(e)
	case *cc.CastExpression:
		return m.convert(m.evaluate(e.CastExpression), e.TypeName.Type())
	case *cc.AssignmentExpression:
		return m.assign(e)
	case *cc.ConditionalExpression:
		return m.conditional(e)
	case *cc.LogicalAndExpression:
		left := m.truthOf(m.evaluate(e.LogicalAndExpression))
		return m.either(left, m.lazyTruth(e.InclusiveOrExpression), m.lazyInt(0))
	case *cc.LogicalOrExpression:
		left := m.truthOf(m.evaluate(e.LogicalOrExpression))
		return m.either(left, m.lazyInt(1), m.lazyTruth(e.LogicalAndExpression))
	}
	operator, left, right := operands(e)
	if left == nil {
		m.refuse("it has an expression of the kind %T", e)
	}
	return m.binary(operator.SrcStr(), m.evaluate(left), m.evaluate(right))
}

func operands(e cc.ExpressionNode) (operator cc.Token, left, right cc.ExpressionNode) {
	switch e := e.(type) {
	case *cc.MultiplicativeExpression:
		return e.Token, e.MultiplicativeExpression, e.CastExpression
	case *cc.AdditiveExpression:
		return e.Token, e.AdditiveExpression, e.MultiplicativeExpression
	case *cc.ShiftExpression:
		return e.Token, e.ShiftExpression, e.AdditiveExpression
	case *cc.RelationalExpression:
		return e.Token, e.RelationalExpression, e.ShiftExpression
	case *cc.EqualityExpression:
		return e.Token, e.EqualityExpression, e.RelationalExpression
	case *cc.AndExpression:
		return e.Token, e.AndExpression, e.EqualityExpression
	case *cc.ExclusiveOrExpression:
		return e.Token, e.ExclusiveOrExpression, e.AndExpression
	case *cc.InclusiveOrExpression:
		return e.Token, e.InclusiveOrExpression, e.ExclusiveOrExpression
	default:
		return cc.Token{}, nil, nil
	}
}

func (m *machine) lazyInt(n int64) func() value {
	return func() value { return m.integer(n, m.ast.Int) }
}

func (m *machine) lazyTruth(e cc.ExpressionNode) func() value {
	return func() value { return m.boolean(m.truthOf(m.evaluate(e)), m.ast.Int) }
}

func (m *machine) conditional(e *cc.ConditionalExpression) value {
	if e.ExpressionList == nil {
		m.refuse("it uses ?: with no middle")
	}
	side := func(e cc.ExpressionNode, other cc.ExpressionNode) func() value {
		return func() value {
			v := m.evaluate(e)
			if v.isNumber() && cc.IsRealType(other.Type()) {
				return m.convert(v, cc.UsualArithmeticConversions(v.cType, other.Type()))
			}
			return v
		}
	}
	yes, no := e.ExpressionList, e.ConditionalExpression
	return m.either(m.truthOf(m.evaluate(e.LogicalOrExpression)), side(yes, no), side(no, yes))
}

func (m *machine) assign(e *cc.AssignmentExpression) value {
	v := m.evaluate(e.AssignmentExpression)
	address := m.address(e.UnaryExpression)
	if operator := strings.TrimSuffix(e.Token.SrcStr(), "="); operator != "" {
		v = m.binary(operator, m.load(address), v)
	}
	return m.store(address, v)
}

// increment takes "++" or "--", and returns the value before and after.
func (m *machine) increment(e cc.ExpressionNode, operator cc.Token) (before, after value) {
	address := m.address(e)
	before = m.load(address)
	return before, m.store(address, m.binary(operator.SrcStr()[:1], before, m.integer(1, m.ast.Int)))
}

// literal is a value that the parser has worked out.
func (m *machine) literal(e cc.ExpressionNode) value {
	switch v := e.Value().(type) {
	case cc.Int64Value:
		return m.integer(int64(v), e.Type())
	case cc.UInt64Value:
		return m.integer(int64(v), e.Type())
	case cc.Float64Value:
		return m.convert(m.real(m.Constant(float64(v))), e.Type())
	default:
		return value{kind: unknown, cType: e.Type()}
	}
}

func (m *machine) primary(e *cc.PrimaryExpression) value {
	switch _, isEnumerator := e.ResolvedTo().(*cc.Enumerator); {
	case isEnumerator:
		v := m.literal(e)
		if int64(int32(m.known(v))) != v.number {
			m.refuse("an enumerator is too large for an int")
		}
		return m.convert(v, m.ast.Int)
	case e.Case == cc.PrimaryExpressionIdent:
		return m.load(m.address(e))
	case e.Case == cc.PrimaryExpressionExpr:
		return m.evaluate(e.ExpressionList)
	case e.Case == cc.PrimaryExpressionStmt || e.Case == cc.PrimaryExpressionGeneric:
		m.refuse("it uses a statement as an expression, or _Generic")
	}
	return m.literal(e)
}

func (m *machine) postfix(e *cc.PostfixExpression) value {
	switch e.Case {
	case cc.PostfixExpressionCall:
		return m.callByName(e)
	case cc.PostfixExpressionInc, cc.PostfixExpressionDec:
		before, _ := m.increment(e.PostfixExpression, e.Token)
		return before
	default:
		return m.load(m.address(e))
	}
}

func (m *machine) callByName(e *cc.PostfixExpression) value {
	callee, isName := e.PostfixExpression.(*cc.PrimaryExpression)
	if !isName || callee.Case != cc.PrimaryExpressionIdent {
		m.refuse("it calls through a pointer")
	}
	if d, isDeclared := callee.ResolvedTo().(*cc.Declarator); isDeclared && d.Type().Kind() != cc.Function {
		m.refuse("it calls through a pointer")
	}
	var arguments []value
	for list := e.ArgumentExpressionList; list != nil; list = list.ArgumentExpressionList {
		arguments = append(arguments, m.evaluate(list.AssignmentExpression))
	}
	name := callee.Token.SrcStr()
	if f := m.functions[name]; f != nil {
		defer func(position cc.Node) { m.position = position }(m.position)
		return m.call(f, arguments)
	}
	return m.callLibrary(strings.TrimPrefix(name, "__builtin_"), arguments)
}

func (m *machine) unary(e *cc.UnaryExpression) value {
	switch e.Case {
	case cc.UnaryExpressionInc, cc.UnaryExpressionDec:
		_, after := m.increment(e.UnaryExpression, e.Token)
		return after
	case cc.UnaryExpressionAddrof:
		return m.address(e.CastExpression)
	case cc.UnaryExpressionDeref:
		return m.load(m.evaluate(e.CastExpression))
	case cc.UnaryExpressionPlus:
		return m.promote(m.evaluate(e.CastExpression))
	case cc.UnaryExpressionMinus:
		v := m.evaluate(e.CastExpression)
		m.checkEnumOperand("-", v, m.integer(0, m.ast.Int))
		return m.negate(m.promote(v))
	case cc.UnaryExpressionCpl:
		v := m.promote(m.evaluate(e.CastExpression))
		return m.integer(^m.known(v), v.cType)
	case cc.UnaryExpressionNot:
		return m.boolean(m.Not(m.truthOf(m.evaluate(e.CastExpression))), m.ast.Int)
	case cc.UnaryExpressionSizeofType:
		return m.integer(m.sizeOf(e.TypeName.Type()), m.ast.ULong)
	default:
		return m.literal(e)
	}
}

// address is a pointer to what an expression stands for. A value that has no place is given one.
func (m *machine) address(e cc.ExpressionNode) value {
	switch e := e.(type) {
	case *cc.ExpressionList:
		if e.ExpressionList == nil {
			return m.address(e.AssignmentExpression)
		}
	case *cc.UnaryExpression:
		if e.Case == cc.UnaryExpressionDeref {
			return m.evaluate(e.CastExpression)
		}
	case *cc.PrimaryExpression:
		if e.Case == cc.PrimaryExpressionExpr {
			return m.address(e.ExpressionList)
		}
		if d := declaratorOf(e); d != nil {
			return m.variable(d)
		}
		m.refuse("it uses %s, which the source does not declare", e.Token.SrcStr())
	case *cc.PostfixExpression:
		switch e.Case {
		case cc.PostfixExpressionIndex:
			return m.binary("+", m.evaluate(e.PostfixExpression), m.evaluate(e.ExpressionList))
		case cc.PostfixExpressionSelect:
			return m.field(m.address(e.PostfixExpression), e.Field())
		case cc.PostfixExpressionPSelect:
			return m.field(m.evaluate(e.PostfixExpression), e.Field())
		case cc.PostfixExpressionComplit:
			p := m.temporary(e.TypeName.Type())
			m.initialise(p, e.InitializerList)
			return p
		}
	}
	v := m.evaluate(e)
	if v.kind != aggregate {
		m.refuse("it takes the address of a value")
	}
	p := m.temporary(v.cType)
	m.store(p, v)
	return p
}

func (m *machine) temporary(t cc.Type) value { return pointerTo(&object{size: m.sizeOf(t)}, 0, t) }

func declaratorOf(e *cc.PrimaryExpression) *cc.Declarator {
	switch target := e.ResolvedTo().(type) {
	case *cc.Declarator:
		return target
	case *cc.Parameter:
		return target.Declarator
	default:
		return nil
	}
}
