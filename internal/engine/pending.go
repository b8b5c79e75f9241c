package engine

import (
	"slices"
	"sync"
	"sync/atomic"
)

// BatchSlots is the number of applies that a Batch tells apart. Further ones share the slots in turn.
const BatchSlots = 256

// A Batch is the applies that a device has been given since it was last asked how they went. Each has a slot, in which
// its kernel leaves a failure.
type Batch struct {
	wait    func() error
	settled atomic.Bool

	mu sync.Mutex
	// failures has, by slot, those that nobody has been told of.
	failures map[int]error
}

// NewBatch takes the function that waits for the device, and then calls Settle.
func NewBatch(wait func() error) *Batch { return &Batch{wait: wait} }

// Settle ends the batch with its failures, by slot.
func (b *Batch) Settle(failures map[int]error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.failures = failures
	b.settled.Store(true)
}

// Note gives failures to a batch that never ends, since its applies are in graphs that may run again.
func (b *Batch) Note(failures map[int]error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.failures = failures
}

// Pending is the applies that some values came from, for as long as one of them may turn out to have failed.
// So a failure that a device finds late is still reported by a use of its own result. The zero value has none.
type Pending struct{ claims []claim }

// A claim is a set of a batch's slots.
type claim struct {
	batch *Batch
	slots [BatchSlots / 64]uint64
}

// failure returns the first failure in the claim's slots, and takes it out of the batch if it is to be reported.
func (c *claim) failure(report bool) error {
	c.batch.mu.Lock()
	defer c.batch.mu.Unlock()
	for slot := 0; slot < BatchSlots && len(c.batch.failures) > 0; slot++ {
		err := c.batch.failures[slot]
		if err == nil || c.slots[slot/64]>>(slot%64)&1 == 0 {
			continue
		}
		if report {
			delete(c.batch.failures, slot)
		}
		return err
	}
	return nil
}

func (c *claim) isClear() bool { return c.batch.settled.Load() && c.failure(false) == nil }

// Add records an apply.
func (p *Pending) Add(batch *Batch, slot int) {
	c := claim{batch: batch}
	c.slots[slot/64] = 1 << (slot % 64)
	p.add(c)
}

// Inherit records that the values were computed from others.
func (p *Pending) Inherit(from *Pending) {
	if p == from {
		return
	}
	for _, c := range from.claims {
		if !c.isClear() {
			p.add(c)
		}
	}
}

func (p *Pending) add(c claim) {
	p.claims = slices.DeleteFunc(p.claims, func(old claim) bool {
		if old.batch != c.batch {
			return old.isClear()
		}
		for i, word := range old.slots {
			c.slots[i] |= word
		}
		return true
	})
	p.claims = append(p.claims, c)
}

// Reset forgets the applies.
func (p *Pending) Reset() { p.claims = p.claims[:0] }

// Wait blocks until the applies have run, and then is Known. Threads may call either at once.
func (p *Pending) Wait() error {
	for _, c := range p.claims {
		if c.batch.settled.Load() {
			continue
		}
		if err := c.batch.wait(); err != nil {
			return err
		}
	}
	return p.Known()
}

// Known returns a failure that has come to light. As on a host, each is reported once.
func (p *Pending) Known() error {
	for i := range p.claims {
		if err := p.claims[i].failure(true); err != nil {
			return err
		}
	}
	return nil
}
