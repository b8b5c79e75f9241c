package symbolic

import (
	"modernc.org/cc/v4"

	"ceedgo/internal/jit/graph"
)

// A frame is one call of a function. It collects the paths that have jumped, until their targets are reached.
type frame struct {
	depth     int
	variables map[*cc.Declarator]*object
	lengths   map[cc.ExpressionNode]int64
	result    value

	returned, broken, continued []*path
	// cases has the paths that wait at the labels of a switch.
	cases map[*cc.LabeledStatement]*path
}

func (m *machine) call(f *cc.FunctionDefinition, arguments []value) value {
	signature, isFunction := f.Declarator.Type().(*cc.FunctionType)
	caller := m.frame
	callee := &frame{
		variables: map[*cc.Declarator]*object{}, lengths: map[cc.ExpressionNode]int64{},
		cases: map[*cc.LabeledStatement]*path{},
	}
	if caller != nil {
		callee.depth = caller.depth + 1
	}
	takesArguments := isFunction && !signature.IsVariadic() && len(arguments) <= len(signature.Parameters())
	if !takesArguments || callee.depth > maxCallDepth {
		m.refuse("it calls %s with a variable number of arguments, or recursively", f.Declarator.Name())
	}
	m.frame = callee
	for i, argument := range arguments {
		if d := signature.Parameters()[i].Declarator; d != nil {
			m.fixLengths(d.Type().Decay())
			m.store(m.variable(d), argument)
		}
	}
	callee.result = pointerTo(&object{size: signature.Result().Size()}, 0, signature.Result())
	m.block(f.CompoundStatement)
	if m.follow(m.join(append(callee.returned, m.path)...)); m.path == nil {
		panic(abandonment{})
	}

	var result value
	if _, isSet := m.path.memory[callee.result.object]; isSet {
		result = m.load(callee.result)
	}
	delete(m.path.memory, callee.result.object)
	for _, o := range callee.variables {
		delete(m.path.memory, o)
	}
	m.frame = caller
	return result
}

func (m *machine) block(b *cc.CompoundStatement) {
	for list := b.BlockItemList; list != nil; list = list.BlockItemList {
		switch item := list.BlockItem; {
		case item.Case == cc.BlockItemStmt:
			m.execute(item.Statement)
		case item.Case == cc.BlockItemDecl && m.path != nil:
			m.attempt(func() { m.declare(item.Declaration) })
		}
	}
}

func (m *machine) declare(d *cc.Declaration) {
	if m.position = d; d.Case == cc.DeclarationAuto {
		m.refuse("it uses __auto_type")
	}
	for list := d.InitDeclaratorList; list != nil; list = list.InitDeclaratorList {
		definition := list.InitDeclarator
		switch name := definition.Declarator; {
		case name.IsTypename():
			m.fixLengths(name.Type())
		case name.IsSynthetic() || name.IsExtern() || name.Type().Kind() == cc.Function:
		case name.IsStatic():
			m.staticLocals[name] = definition
		default:
			m.fixLengths(name.Type())
			delete(m.path.memory, m.frame.variables[name]) // from a loop's last turn
			delete(m.frame.variables, name)
			if address := m.variable(name); definition.Initializer != nil {
				m.initialiseVariable(address, definition.Initializer)
			}
		}
	}
}

func (m *machine) execute(s *cc.Statement) {
	for s.Case == cc.StatementLabeled {
		m.follow(m.merge(m.path, m.frame.cases[s.LabeledStatement]))
		delete(m.frame.cases, s.LabeledStatement)
		if s = s.LabeledStatement.Statement; s == nil {
			return
		}
	}
	if s.Case == cc.StatementCompound {
		m.block(s.CompoundStatement)
		return
	}
	if m.path == nil {
		return
	}
	m.attempt(func() {
		m.step(s)
		switch s.Case {
		case cc.StatementExpr:
			m.discard(s.ExpressionStatement.ExpressionList)
		case cc.StatementSelection:
			m.branch(s.SelectionStatement)
		case cc.StatementIteration:
			m.loop(s.IterationStatement)
		case cc.StatementJump:
			m.jump(s.JumpStatement)
		default:
			m.refuse("it holds assembly")
		}
	})
}

func (m *machine) step(at cc.Node) {
	m.position = at
	if m.statements++; m.statements > maxStatements || m.Len() > maxNodes {
		m.refuse("it is too long when its loops are unrolled")
	}
}

// discard evaluates an expression that may be absent.
func (m *machine) discard(e cc.ExpressionNode) {
	if e != nil && m.path != nil {
		m.evaluate(e)
	}
}

func (m *machine) branch(s *cc.SelectionStatement) {
	if s.Case == cc.SelectionStatementSwitch {
		m.switchOn(s)
		return
	}
	condition := m.truthOf(m.evaluate(s.ExpressionList))
	yes, no := m.fork(m.path, condition)
	m.follow(yes)
	m.execute(s.Statement)
	yes = m.path
	if m.follow(no); s.Statement2 != nil {
		m.execute(s.Statement2)
	}
	m.follow(m.merge(yes, m.path))
}

func (m *machine) switchOn(s *cc.SelectionStatement) {
	selector, f := m.evaluate(s.ExpressionList), m.frame
	var otherwise *cc.LabeledStatement
	matches := map[*cc.LabeledStatement]*graph.Node{}
	for _, label := range s.LabeledStatements() {
		switch label.Case {
		case cc.LabeledStatementDefault:
			otherwise = label
		case cc.LabeledStatementCaseLabel:
			matches[label] = m.truthOf(m.binary("==", selector, m.evaluate(label.ConstantExpression)))
		default:
			m.refuse("it has a range of cases")
		}
	}
	rest := m.path
	for _, label := range s.LabeledStatements() {
		if label != otherwise {
			f.cases[label], rest = m.fork(rest, matches[label])
		}
	}
	if otherwise != nil {
		f.cases[otherwise], rest = rest, nil
	}

	outer := f.broken
	defer func() { f.broken = outer }()
	f.broken, m.path = nil, nil
	m.execute(s.Statement)
	for _, label := range s.LabeledStatements() {
		if f.cases[label] != nil {
			m.refuse("a case of its switch is inside another statement")
		}
	}
	m.follow(m.join(append(f.broken, m.path, rest)...))
}

func (m *machine) loop(s *cc.IterationStatement) {
	condition, advance := s.ExpressionList, cc.ExpressionNode(nil)
	switch s.Case {
	case cc.IterationStatementFor:
		m.discard(s.ExpressionList)
		condition, advance = s.ExpressionList2, s.ExpressionList3
	case cc.IterationStatementForDecl:
		m.declare(s.Declaration)
		advance = s.ExpressionList2
	}
	f := m.frame
	outerBroken, outerContinued := f.broken, f.continued
	defer func() { f.broken, f.continued = outerBroken, outerContinued }()
	f.broken = nil
	for turn, openTurns := 0, 0; m.path != nil; turn++ {
		m.step(s)
		exits := len(f.broken)
		if condition != nil && (turn > 0 || s.Case != cc.IterationStatementDo) {
			holds := m.truthOf(m.evaluate(condition))
			yes, no := m.fork(m.path, holds)
			if m.follow(yes); no != nil {
				f.broken = append(f.broken, no)
			}
		}
		if openTurns == maxOpenIterations && m.path != nil {
			m.attempt(func() { m.refuse("a loop may run more than %d times, as the point's data decides", openTurns) })
		}
		f.continued = nil
		m.execute(s.Statement)
		m.follow(m.join(append(f.continued, m.path)...))
		if m.discard(advance); len(f.broken) > exits {
			openTurns++
		}
	}
	m.follow(m.join(f.broken...))
}

func (m *machine) jump(s *cc.JumpStatement) {
	switch f := m.frame; s.Case {
	case cc.JumpStatementBreak:
		f.broken = append(f.broken, m.path)
	case cc.JumpStatementContinue:
		f.continued = append(f.continued, m.path)
	case cc.JumpStatementReturn:
		if s.ExpressionList != nil {
			if result := m.evaluate(s.ExpressionList); result.kind != undefined {
				m.store(f.result, result)
			}
		}
		f.returned = append(f.returned, m.path)
	default:
		m.refuse("it uses goto")
	}
	m.path = nil
}
