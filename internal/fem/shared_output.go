package fem

import (
	"errors"
	"slices"
	"sync"

	"ceedgo/internal/engine"
)

// Threads may add into one host array at once, each through a Ceed and a vector of its own: Palace splits its mesh
// between OpenMP threads so. Atomic adds would slow every scatter. Instead the first apply claims the array, and one
// that finds it claimed computes into a work vector meanwhile, which it then adds in its turn.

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

// A deferredSum is an output that another thread had claimed, with the work vector that stands in for it.
type deferredSum struct {
	array, addend engine.Array
	work          *Vector
}

// apply runs the bound call. It waits for an array only while it has claimed none, so applies cannot deadlock.
func (p *program) apply(outputs []target) error {
	sums, err := p.applyToClaimed(outputs)
	for _, s := range sums {
		if err == nil {
			err = s.add(p.ceed.Engine)
		}
		err = errors.Join(err, p.ceed.RestoreWorkVector(s.work))
	}
	return err
}

func (p *program) applyToClaimed(outputs []target) (sums []deferredSum, err error) {
	claimed := make([]engine.Array, 0, MaxFields)
	defer func() {
		for _, a := range claimed {
			claims.release(a)
		}
	}()
	for i, t := range outputs {
		if t.mode != addTo || p.ceed.Location() != Host || !t.IsBorrowed(Host) {
			continue
		}
		out := &p.call.Outputs[i]
		s := deferredSum{array: out.Slice(0, p.outputs[i].length)}
		if claims.claim(s.array, false) {
			claimed = append(claimed, s.array)
			continue
		}
		if s.work, err = p.ceed.WorkVector(s.array.Len); err != nil {
			return sums, err
		}
		s.addend.Data, err = s.work.buffer.Reserve(Host)
		s.addend.Len = s.array.Len
		if sums = append(sums, s); err != nil {
			return sums, err
		}
		*out = engine.Output{Array: s.addend, Overwrite: true}
	}
	return sums, p.prepared.Apply(&p.call)
}

func (s deferredSum) add(e engine.Algebra) error {
	claims.claim(s.array, true)
	defer claims.release(s.array)
	return e.AXPBY(s.array, 1, 1, s.addend)
}
