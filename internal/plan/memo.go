package plan

import "sync"

// A Memo keeps what has been derived from a basis or a restriction for as long as that lives. Nothing in it grows
// with the mesh, since it is on Go's heap.
type Memo struct{ found sync.Map }

// Recall returns the value that find gives for a key, and calls find only if the memo lacks it. As with a
// context.Context, each package has its own types of key. Threads that come at once may each find it, and keep one.
func Recall[Value any](m *Memo, key any, find func() Value) Value {
	value, ok := m.found.Load(key)
	if !ok {
		value, _ = m.found.LoadOrStore(key, find())
	}
	return value.(Value)
}
