package symbolic

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"modernc.org/cc/v4"

	"ceedgo/internal/jit/graph"
)

// An object is a variable, a field or the context.
type object struct {
	size     int64
	readOnly bool
	// number orders the objects that have been written.
	number int
	// fixed holds the scalars of a constant with static storage, which are the same on every path.
	fixed map[int64]value
}

type kind uint8

const (
	undefined kind = iota
	integer        // number
	computed       // node, which holds an integer exactly if cType is one
	pointer        // to a cType, at number + node bytes into object
	aggregate      // members has the scalars of a struct or an array
	unknown        // what differs from path to path, and is no number
)

type value struct {
	kind    kind
	cType   cc.Type
	number  int64
	node    *graph.Node
	object  *object
	members []value
}

func (v value) isNumber() bool { return v.kind == integer || v.kind == computed }

func pointerTo(o *object, offset int64, cType cc.Type) value {
	return value{kind: pointer, object: o, number: offset, cType: cType}
}

// member is the address of a part of what v points to.
func (v value) member(offset int64, cType cc.Type) value {
	v.number, v.cType = v.number+offset, cType
	return v
}

const (
	maxObjectBytes = 1 << 20
	// maxChoices is the longest array that the point's data may index, apart from the context.
	maxChoices = 64
)

func (m *machine) sizeOf(t cc.Type) int64 {
	m.checkLayout(t)
	size := t.Size()
	if array, isArray := t.(*cc.ArrayType); isArray {
		size = m.lengthOf(array) * m.sizeOf(array.Elem())
	}
	if size < 0 || size > maxObjectBytes {
		m.refuse("an object of type %v is too large, or has no size", t)
	}
	return size
}

// checkLayout refuses a member whose length is a constant only in C++. The parser gives that the size of a pointer.
func (m *machine) checkLayout(t cc.Type) {
	record, isRecord := t.(interface {
		NumFields() int
		FieldByIndex(int) *cc.Field
	})
	for i := 0; isRecord && i < record.NumFields(); i++ {
		member := record.FieldByIndex(i).Type()
		for array, isArray := member.(*cc.ArrayType); isArray; array, isArray = member.(*cc.ArrayType) {
			if member = array.Elem(); array.IsVLA() && array.SizeExpression() != nil {
				m.refuse("a member's length is not a constant in C: make it a macro or an enumerator")
			}
		}
		m.checkLayout(member)
	}
}

func (m *machine) lengthOf(array *cc.ArrayType) int64 {
	if !array.IsVLA() || array.SizeExpression() == nil {
		return array.Len()
	}
	if length, isFixed := m.frame.lengths[array.SizeExpression()]; isFixed {
		return length
	}
	return min(m.known(m.evaluate(array.SizeExpression())), maxObjectBytes+1)
}

// fixLengths evaluates those of a declaration's variable-length arrays, which keep them whatever happens later.
func (m *machine) fixLengths(t cc.Type) {
	switch t := t.(type) {
	case *cc.PointerType:
		m.fixLengths(t.Elem())
	case *cc.ArrayType:
		if t.IsVLA() && t.SizeExpression() != nil {
			delete(m.frame.lengths, t.SizeExpression())
			m.frame.lengths[t.SizeExpression()] = m.lengthOf(t)
		}
		m.fixLengths(t.Elem())
	}
}

// scalars lists the addresses of the scalars in what a pointer points to.
func (m *machine) scalars(p value) (addresses []value) {
	switch t := p.cType.(type) {
	case *cc.ArrayType:
		for offset, step, size := int64(0), m.sizeOf(t.Elem()), m.sizeOf(t); offset < size; offset += step {
			addresses = append(addresses, m.scalars(p.member(offset, t.Elem()))...)
		}
	case *cc.StructType:
		for i := range t.NumFields() {
			addresses = append(addresses, m.scalars(m.field(p, t.FieldByIndex(i)))...)
		}
	case *cc.UnionType:
		m.refuse("it copies or initialises a union")
	default:
		return []value{p}
	}
	return addresses
}

func (m *machine) field(p value, f *cc.Field) value {
	if f == nil || f.IsBitfield() {
		m.refuse("it uses a bit-field")
	}
	m.checkLayout(p.cType)
	return p.member(f.Offset(), f.Type())
}

func (m *machine) checkAccess(p value) {
	if p.kind != pointer || p.object == nil {
		m.refuse("it follows a pointer that is null, or that differs between points")
	}
	if p.node == nil && (p.number < 0 || p.number+p.cType.Size() > p.object.size) {
		m.refuse("it reaches outside an array, a field or its context")
	}
}

func (m *machine) cellsOf(o *object) map[int64]value {
	if c := m.path.memory[o]; c != nil {
		return c.cells
	}
	return o.fixed
}

// load reads what a pointer points to. An array gives a pointer to its start, as in C.
func (m *machine) load(p value) value {
	if p.kind != pointer {
		m.checkAccess(p)
	}
	if array, isArray := p.cType.(*cc.ArrayType); isArray {
		return p.member(0, array.Elem())
	}
	if !cc.IsScalarType(p.cType) {
		whole := value{kind: aggregate, cType: p.cType}
		for _, address := range m.scalars(p) {
			whole.members = append(whole.members, m.loadScalar(address))
		}
		return whole
	}
	v := m.loadScalar(p)
	if v.kind == undefined || v.kind == unknown {
		m.refuse("it reads a value that was never set, or a pointer that cannot be followed")
	}
	return v
}

func (m *machine) loadScalar(p value) value {
	m.checkAccess(p)
	if p.node != nil {
		return m.loadIndexed(p)
	}
	v, isSet := m.cellsOf(p.object)[p.number]
	switch target, isPointer := p.cType.(*cc.PointerType); {
	case !isSet && p.object == m.context:
		return m.loadContext(p)
	case !isSet || v.kind == unknown || v.kind == undefined:
		return v
	case isPointer && v.kind == pointer:
		return v.member(0, target.Elem())
	case isPointer || v.kind == pointer || scalarName(v.cType) != scalarName(p.cType):
		m.refuse("it reads the bytes of one type as another")
	}
	return v
}

// scalarName is C's name for how a number is stored, or "".
func scalarName(t cc.Type) string {
	switch {
	case t.Kind() == cc.Double:
		return "double"
	case t.Kind() == cc.Float:
		return "float"
	case !cc.IsIntegerType(t) || t.Size() > 8:
		return ""
	}
	name := map[int64]string{1: "char", 2: "short", 4: "int", 8: "long"}[t.Size()]
	if isSigned(t) {
		return "signed " + name
	}
	return "unsigned " + name
}

func (m *machine) loadContext(p value) value {
	start, end := int(p.number), int(p.number+p.cType.Size())
	name, isSteady := scalarName(p.cType), m.arguments.IsSteady
	if name == "" {
		return value{kind: unknown, cType: p.cType}
	}
	for i := start; i < end; i++ {
		m.wasRead[i] = true
	}
	hasChanged := isSteady == nil || slices.Contains(isSteady[start:end], false)
	if hasChanged || m.arguments.RealsVary && !cc.IsIntegerType(p.cType) {
		return m.fitted(m.Word(name, start), p.cType)
	}
	for i := start; i < end; i++ {
		m.Constants = append(m.Constants, i)
	}
	var word [8]byte
	copy(word[:], m.arguments.Context[start:end])
	switch bits := binary.LittleEndian.Uint64(word[:]); name {
	case "double":
		return m.real(m.Constant(math.Float64frombits(bits)))
	case "float":
		return value{kind: computed, cType: p.cType, node: m.Constant(float64(math.Float32frombits(uint32(bits))))}
	default:
		return m.integer(int64(bits), p.cType)
	}
}

// loadIndexed reads at an offset that the point's data decides.
func (m *machine) loadIndexed(p value) value {
	name, size := scalarName(p.cType), p.cType.Size()
	if name == "" || p.object != m.context && p.object.size > maxChoices*size || p.object.size < size {
		m.refuse("the point's data indexes a long array, or one of pointers")
	}
	offset := m.Arithmetic(graph.Add, p.node, m.Constant(float64(p.number)))
	if p.object == m.context {
		inside := m.isBetween(offset, 0, float64(p.object.size-size))
		m.giveUpWhere(m.Not(inside), "it may reach outside its context")
		m.looksUp = true
		return m.fitted(m.Lookup(name, m.Select(inside, offset, m.Constant(0))), p.cType)
	}
	var result value
	found, cells := m.Truth(false), m.cellsOf(p.object)
	for _, at := range slices.Sorted(maps.Keys(cells)) {
		if cell := cells[at]; cell.isNumber() && scalarName(cell.cType) == name {
			isHere := m.Compare(graph.Equal, offset, m.Constant(float64(at)))
			result, found = m.choose(isHere, cell, result), m.Or(found, isHere)
		}
	}
	m.giveUpWhere(m.Not(found), "it may reach outside an array")
	return result
}

// store converts a value to the type that a pointer points to, writes it, and returns it.
func (m *machine) store(p, v value) value {
	if p.kind != pointer {
		m.checkAccess(p)
	}
	if v.kind != aggregate {
		v = m.convert(v, p.cType)
		m.storeScalar(p, v)
		return v
	}
	addresses := m.scalars(p)
	if len(addresses) != len(v.members) {
		m.refuse("it assigns one type to another")
	}
	for i, address := range addresses {
		m.storeScalar(address, v.members[i])
	}
	return v
}

func (m *machine) storeScalar(p, v value) {
	if p.object == m.context {
		m.noteContextStore(p, v)
	}
	m.checkAccess(p)
	if p.node != nil || p.object.readOnly {
		m.refuse("it writes to an input, or where the point's data says")
	}
	c := m.path.memory[p.object]
	if c == nil || c.owner != m.path {
		cells := map[int64]value{}
		maps.Copy(cells, m.cellsOf(p.object))
		c = &contents{m.path, cells}
		m.path.memory[p.object] = c
	}
	if p.object.number == 0 {
		m.objects++
		p.object.number = m.objects
	}
	m.checkNoOverlap(c.cells, p)
	c.cells[p.number] = v
}

// checkNoOverlap refuses a store into part of another scalar, as through a union or a cast.
func (m *machine) checkNoOverlap(cells map[int64]value, p value) {
	sizeOf := func(v value) int64 {
		if v.isNumber() {
			return v.cType.Size()
		}
		return 1
	}
	size := p.cType.Size()
	if old, isSet := cells[p.number]; isSet && sizeOf(old) == size {
		return
	}
	for at := max(p.number-7, 0); at < p.number+size; at++ {
		if other, isSet := cells[at]; isSet && at != p.number && at+sizeOf(other) > p.number {
			m.refuse("it writes one type over part of another")
		}
	}
}

func (m *machine) noteContextStore(p, v value) {
	m.Stores = true
	m.giveUpWhere(m.Truth(true), "it stores into its context")
	varies := v.kind == computed && v.node.Op != graph.Constant
	wasRead := p.node != nil && m.looksUp
	if p.node == nil && 0 <= p.number && p.number < m.context.size {
		wasRead = m.wasRead[p.number]
	}
	if varies && wasRead {
		m.Updates = m.errorf("it updates its context from one point to the next")
	}
}

// initialise fills an object. What the initialiser leaves out is zero.
func (m *machine) initialise(p value, list *cc.InitializerList) {
	m.zero(p)
	m.initialiseEach(p, list)
}

func (m *machine) zero(p value) {
	for _, address := range m.scalars(p) {
		m.store(address, m.integer(0, m.ast.Int))
	}
}

func (m *machine) initialiseEach(p value, list *cc.InitializerList) {
	for ; list != nil; list = list.InitializerList {
		if item := list.Initializer; item.Case == cc.InitializerExpr {
			m.store(p.member(item.Offset(), item.Type()), m.evaluate(item.AssignmentExpression))
		} else {
			m.zero(p.member(item.Offset(), item.Type())) // An earlier designator may have set a part of it.
			m.initialiseEach(p, item.InitializerList)
		}
	}
}

func (m *machine) initialiseVariable(p value, with *cc.Initializer) {
	if with.Case == cc.InitializerExpr {
		m.store(p, m.evaluate(with.AssignmentExpression))
	} else {
		m.initialise(p, with.InitializerList)
	}
}

// variable is the address of what a name stands for.
func (m *machine) variable(d *cc.Declarator) value {
	t := d.Type()
	if d.IsParam() {
		t = t.Decay()
	}
	if o := m.frame.variables[d]; o != nil {
		return pointerTo(o, 0, t)
	}
	if d.StorageDuration() == cc.Static || d.IsExtern() {
		return m.constant(d)
	}
	o := &object{size: m.sizeOf(t)}
	m.frame.variables[d] = o
	return pointerTo(o, 0, t)
}

// constant is the address of a variable with static storage. The program may have changed any that is not const.
func (m *machine) constant(d *cc.Declarator) value {
	definition := m.staticLocals[d]
	if definition == nil && d.Linkage() != cc.None {
		definition = m.globals[d.Name()]
	}
	if definition == nil || definition.Initializer == nil || !d.IsConst() || d.IsVolatile() {
		m.refuse("it uses the program's variable %s", d.Name())
	}
	d = definition.Declarator
	if o := m.statics[d]; o != nil {
		return pointerTo(o, 0, d.Type())
	}
	o := &object{size: m.sizeOf(d.Type())}
	p := pointerTo(o, 0, d.Type())
	if slices.ContainsFunc(m.scalars(p), func(scalar value) bool { return scalar.cType.Kind() == cc.Ptr }) {
		m.refuse("it uses the program's pointer %s", d.Name())
	}
	m.initialiseVariable(p, definition.Initializer)
	o.fixed, o.readOnly, m.statics[d] = m.cellsOf(o), true, o
	delete(m.path.memory, o)
	return p
}
