// Package memory knows where the valid copies of some bytes are, and who owns each copy.
//
// Coherence is the state machine. Buffer runs it over real allocations.
package memory

import (
	"math/bits"
	"slices"
)

// A Location is a place that can hold a copy, from 0 to MaxLocations-1.
type Location int

const (
	// Host is the location of the host's copy. It is the preferred source of a transfer.
	Host Location = 0
	// MaxLocations bounds the number of copies.
	MaxLocations = 64
)

// A Range is the bytes in [Start, End).
type Range struct{ Start, End int }

// Len is the number of bytes.
func (r Range) Len() int { return r.End - r.Start }

// A Transfer copies a range from one location to another.
type Transfer struct {
	From, To Location
	Range
}

// Coherence tracks which locations hold the current value of each byte. It moves nothing: Needs returns
// the transfers, and the caller reports with Copied each one that it has run or enqueued. A failed
// transfer therefore leaves the state true.
//
// In the zero value every byte is undefined. The caller does the locking.
type Coherence struct {
	// spans are sorted, disjoint and not empty, and two that touch have different holders.
	// Bytes outside them are undefined.
	spans []span
}

type span struct {
	Range
	holders locationSet
}

type locationSet uint64

func only(at Location) locationSet         { return 1 << at }
func (s locationSet) has(at Location) bool { return s&only(at) != 0 }
func (s locationSet) first() Location      { return Location(bits.TrailingZeros64(uint64(s))) }

// Needs returns the transfers that bring r up to date at a location. Undefined bytes need none.
func (c *Coherence) Needs(at Location, r Range) []Transfer {
	var transfers []Transfer
	for _, s := range c.overlapping(r) {
		if s.holders.has(at) {
			continue
		}
		stale := Range{max(s.Start, r.Start), min(s.End, r.End)}
		if n := len(transfers); n > 0 && transfers[n-1].End == stale.Start && s.holders.has(transfers[n-1].From) {
			transfers[n-1].End = stale.End
		} else {
			transfers = append(transfers, Transfer{s.holders.first(), at, stale})
		}
	}
	return transfers
}

// isOneSpan is the quick case: a solver uses its vectors whole.
func (c *Coherence) isOneSpan(r Range) bool { return len(c.spans) == 1 && c.spans[0].Range == r }

// IsOnlyAt reports whether r is all that is defined, and only one location has it.
func (c *Coherence) IsOnlyAt(at Location, r Range) bool {
	return c.isOneSpan(r) && c.spans[0].holders == only(at)
}

// Defined reports whether every byte of r is valid somewhere.
func (c *Coherence) Defined(r Range) bool { return c.isOneSpan(r) || c.covers(r) }

func (c *Coherence) covers(r Range) bool {
	next := r.Start
	for _, s := range c.overlapping(r) {
		if s.Start > next {
			return false
		}
		next = s.End
	}
	return next >= r.End
}

// Copied records a transfer.
func (c *Coherence) Copied(t Transfer) {
	c.update(t.Range, func(holders locationSet) locationSet { return holders | only(t.To) })
}

// Wrote records that a location has the only valid copy of r.
func (c *Coherence) Wrote(at Location, r Range) {
	if c.IsOnlyAt(at, r) {
		return
	}
	// A program writes the same part of a buffer in the same place over and over.
	if s := c.overlapping(r); len(s) == 1 && s[0].holders == only(at) && s[0].Start <= r.Start && r.End <= s[0].End {
		return
	}
	c.update(r, func(locationSet) locationSet { return only(at) })
}

// Drop records that a location has lost its copy of r. Bytes that it alone held become undefined.
func (c *Coherence) Drop(at Location, r Range) {
	c.update(r, func(holders locationSet) locationSet { return holders &^ only(at) })
}

// Discard makes r undefined.
func (c *Coherence) Discard(r Range) {
	c.update(r, func(locationSet) locationSet { return 0 })
}

// bounds returns the indices [first, last) of the spans that share a byte with r.
func (c *Coherence) bounds(r Range) (first, last int) {
	first, _ = slices.BinarySearchFunc(c.spans, r.Start+1, func(s span, end int) int { return s.End - end })
	for last = first; r.Len() > 0 && last < len(c.spans) && c.spans[last].Start < r.End; {
		last++
	}
	return first, last
}

func (c *Coherence) overlapping(r Range) []span {
	first, last := c.bounds(r)
	return c.spans[first:last]
}

// update replaces the holders of each byte of r with change(holders).
func (c *Coherence) update(r Range, change func(locationSet) locationSet) {
	// The neighbours are rewritten too, so that they can merge.
	first, last := c.bounds(Range{r.Start - 1, r.End + 1})
	rewritten := make([]span, 0, 4)
	emit := func(start, end int, holders locationSet) {
		switch n := len(rewritten); {
		case start >= end || holders == 0:
		case n > 0 && rewritten[n-1].End == start && rewritten[n-1].holders == holders:
			rewritten[n-1].End = end
		default:
			rewritten = append(rewritten, span{Range{start, end}, holders})
		}
	}
	next := r.Start
	for _, s := range c.spans[first:last] {
		emit(s.Start, min(s.End, r.Start), s.holders)
		emit(next, min(s.Start, r.End), change(0))
		emit(max(s.Start, r.Start), min(s.End, r.End), change(s.holders))
		emit(max(s.Start, r.End), s.End, s.holders)
		next = max(next, s.End)
	}
	emit(next, r.End, change(0))
	c.spans = slices.Replace(c.spans, first, last, rewritten...)
}
