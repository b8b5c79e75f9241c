package fem

import (
	"errors"
	"slices"
	"sync"

	"ceedgo/internal/engine"
)

// A vectorPool holds the client's scratch vectors; the library's own belong to what uses them. An idle one has no
// reference to the Ceed, which could not be freed otherwise.
type vectorPool struct {
	mu   sync.Mutex
	idle []*Vector
	// lentLength is the total of those that are out.
	lentLength int
	// pending has the applies that wrote vectors that are back, which are no concern of their next users.
	pending engine.Pending
}

// WorkVector returns a scratch vector of at least the given length, with unspecified values.
func (c *Ceed) WorkVector(length int) (*Vector, error) {
	pool := &c.pool
	pool.mu.Lock()
	defer pool.mu.Unlock()
	var v *Vector
	if i := slices.IndexFunc(pool.idle, func(v *Vector) bool { return v.length >= length }); i >= 0 && length >= 0 {
		v = pool.idle[i]
		pool.idle = slices.Delete(pool.idle, i, i+1)
		Retain(c)
	} else {
		var err error
		if v, err = c.NewVector(length); err != nil {
			return nil, err
		}
	}
	v.pooled = true
	pool.lentLength += v.length
	return v, nil
}

// CanRestoreWorkVector is the error that would make RestoreWorkVector keep the reference, or nil.
func (c *Ceed) CanRestoreWorkVector(v *Vector) error {
	if !v.pooled || v.ceed != c {
		return Major.Errorf("%v did not come from this Ceed's CeedGetWorkVector", v)
	}
	return CanRelease(v)
}

// RestoreWorkVector takes back the reference that WorkVector gave. A vector that has others leaves the pool.
func (c *Ceed) RestoreWorkVector(v *Vector) error {
	if err := c.CanRestoreWorkVector(v); err != nil {
		return err
	}
	c.pool.forget(v)
	if v.refs.Load() > 1 || v.buffer.IsBorrowed(Host) || v.buffer.IsBorrowed(c.Location()) {
		return Release(v)
	}
	c.pool.mu.Lock()
	c.pool.pending.Inherit(&v.pending)
	v.pending.Reset()
	c.pool.idle = append(c.pool.idle, v)
	c.pool.mu.Unlock()
	return Release(c)
}

// ClearWorkVectors frees the idle scratch vectors that are shorter than minLength.
func (c *Ceed) ClearWorkVectors(minLength int) error {
	return c.pool.clear(func(v *Vector) bool { return v.length < minLength })
}

// WorkVectorBytes is the size of the scratch vectors, idle or not.
func (c *Ceed) WorkVectorBytes() int {
	c.pool.mu.Lock()
	defer c.pool.mu.Unlock()
	total := c.pool.lentLength
	for _, v := range c.pool.idle {
		total += v.length
	}
	return total * scalarSize
}

func (p *vectorPool) forget(v *Vector) {
	p.mu.Lock()
	defer p.mu.Unlock()
	v.pooled = false
	p.lentLength -= v.length
}

func (p *vectorPool) clear(unwanted func(*Vector) bool) (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = slices.DeleteFunc(p.idle, func(v *Vector) bool {
		if !unwanted(v) {
			return false
		}
		err = errors.Join(err, destroy(v))
		return true
	})
	return err
}
