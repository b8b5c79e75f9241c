package fem

import (
	"slices"
	"sync"

	"ceedgo/internal/engine"
	"ceedgo/internal/memory"
)

// Threads may add into one host array at once, each through a Ceed and a vector of its own: Palace splits its mesh
// between OpenMP threads so. Atomic adds would slow every scatter. Instead the first apply claims the array, and one
// that finds it claimed computes into an array of its own meanwhile, which it then adds in its turn.

// claims holds the borrowed host arrays that applies are adding to.
var claims = claimTable{released: sync.NewCond(new(sync.Mutex))}

type claimTable struct {
	released *sync.Cond // its lock guards arrays
	arrays   []engine.Array
}

// claim reports whether the array is now the caller's to add to, which it always is after waiting.
func (t *claimTable) claim(a engine.Array, wait bool) bool {
	t.released.L.Lock()
	defer t.released.L.Unlock()
	for slices.ContainsFunc(t.arrays, func(claimed engine.Array) bool { return overlap(a, claimed) }) {
		if !wait {
			return false
		}
		t.released.Wait()
	}
	t.arrays = append(t.arrays, a)
	return true
}

func (t *claimTable) release(a engine.Array) {
	t.released.L.Lock()
	defer t.released.L.Unlock()
	i := slices.Index(t.arrays, a)
	t.arrays = slices.Delete(t.arrays, i, i+1)
	t.released.Broadcast()
}

// isShared reports whether other threads may be adding to the copy at a location.
func (v *Vector) isShared(at memory.Location) bool { return at == Host && v.buffer.IsBorrowed(Host) }

// A deferredSum is an output that another thread had claimed, with the array that stands in for it.
type deferredSum struct{ array, addend engine.Array }

// apply runs the bound call. It waits for an array only while it has claimed none, so applies cannot deadlock.
func (p *program) apply(outputs []target) error {
	isShared := func(t target) bool { return t.mode == addTo && t.isShared(p.ceed.Location()) }
	if !slices.ContainsFunc(outputs, isShared) {
		return p.prepared.Apply(&p.call)
	}
	sums, err := p.applyToClaimed(outputs, isShared)
	for _, s := range sums {
		if err == nil {
			err = s.add(p.ceed.Engine)
		}
	}
	return err
}

func (p *program) applyToClaimed(outputs []target, isShared func(target) bool) (sums []deferredSum, err error) {
	claimed := make([]engine.Array, 0, MaxFields)
	defer func() {
		for _, a := range claimed {
			claims.release(a)
		}
	}()
	for i, t := range outputs {
		out := &p.call.Outputs[i]
		if !isShared(t) {
			continue
		}
		if claims.claim(out.Array, false) {
			claimed = append(claimed, out.Array)
			continue
		}
		addend, err := p.addend(i)
		if err != nil {
			return nil, err
		}
		sums = append(sums, deferredSum{out.Array, addend})
		*out = engine.Output{Array: addend, Overwrite: true}
	}
	return sums, p.prepared.Apply(&p.call)
}

func (p *program) addend(output int) (engine.Array, error) {
	if p.addends[output] == nil {
		addend, err := memory.Alloc[float64](p.outputs[output].length)
		if err != nil {
			return engine.Array{}, err
		}
		if p.addends == nil {
			p.addends = map[int][]float64{}
		}
		p.addends[output] = addend
	}
	return engine.Array{Data: memory.Address(p.addends[output]), Len: p.outputs[output].length}, nil
}

func (s deferredSum) add(e engine.Algebra) error {
	claims.claim(s.array, true)
	defer claims.release(s.array)
	return e.AXPBY(s.array, 1, 1, s.addend)
}
