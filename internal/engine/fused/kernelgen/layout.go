package kernelgen

import (
	"math"
	"slices"
)

// A line's coordinates are its position across the direction, its component, and its element's place in the block.
const (
	axisComp = iota + alongZ + 1
	axisElem
	numAxes
)

var axisNames = [numAxes]string{"x", "y", "z", "comp", "e"}

// A layout is the strides of the boxes in shared memory, in doubles. The stride of a component is that of a box.
type layout [numAxes]int

// An order lists the axes from the one that varies fastest among neighbouring threads.
type order [numAxes]int

// Shared memory serves 16 threads' doubles at once, if they are in 16 different banks.
const banks = 16

// A traffic is the accesses of the passes that have one shape, with the orders in which their threads may be numbered.
type traffic struct {
	extents [numAxes]int
	orders  []order
	// accesses is the number of values that one line reads and writes.
	accesses int
	// lanes holds, for each order, the digits of the first threads' coordinates.
	lanes [][]uint64
}

// digitBits holds a sum of five products of residues.
const digitBits = 12

// digits packs five numbers, modulo the banks. One multiplication then gives a dot product, as the fifth digit of the
// product with the other vector's digits in reverse. Every start of a program pays for the search that does this.
func digits(numbers [numAxes]int) (packed uint64) {
	for _, n := range numbers {
		packed = packed<<digitBits | uint64(n%banks)
	}
	return packed
}

func newTraffic(extents [numAxes]int, orders []order) *traffic {
	const sampled = 8 * banks
	t := &traffic{extents: extents, orders: orders}
	for _, o := range orders {
		lanes := make([]uint64, min(t.tasks(), sampled))
		for task := range lanes {
			at, rest := [numAxes]int{}, task
			for _, axis := range o {
				at[axis], rest = rest%extents[axis], rest/extents[axis]
			}
			lanes[task] = digits(at)
		}
		t.lanes = append(t.lanes, lanes)
	}
	return t
}

func (t *traffic) tasks() int {
	tasks := 1
	for _, extent := range t.extents {
		tasks *= extent
	}
	return tasks
}

// best returns the order with the fewest bank conflicts, and the cycles that shared memory then takes.
func (t *traffic) best(l layout) (best order, cycles float64) {
	slices.Reverse(l[:])
	strides, fewest := digits(l), math.MaxInt
	for n, lanes := range t.lanes {
		if turns := countTurns(lanes, strides, fewest); turns < fewest {
			best, fewest = t.orders[n], turns
		}
	}
	return best, t.cycles(fewest)
}

// ideal is the cycles with no conflict.
func (t *traffic) ideal() float64 { return t.cycles(ceilDiv(len(t.lanes[0]), banks)) }

func (t *traffic) cycles(sampledTurns int) float64 {
	return float64(sampledTurns*t.accesses*t.tasks()) / float64(len(t.lanes[0]))
}

// countTurns is how often shared memory has to serve the lanes. It stops once that is sure to reach the limit.
func countTurns(lanes []uint64, strides uint64, limit int) int {
	turns := ceilDiv(len(lanes), banks)
	for ; len(lanes) > 0 && turns < limit; lanes = lanes[min(banks, len(lanes)):] {
		var hits [banks]int32
		var most int32
		for _, at := range lanes[:min(banks, len(lanes))] {
			bank := at * strides >> ((numAxes - 1) * digitBits) % banks
			hits[bank]++
			most = max(most, hits[bank])
		}
		turns += int(most) - 1
	}
	return turns
}

// tightLayout has no padding. The extents are those of a box, and then the number of boxes.
func tightLayout(extents [numAxes]int) layout { return paddedLayout(extents, layout{}) }

func paddedLayout(extents [numAxes]int, padding layout) layout {
	l := layout{1}
	for axis := 1; axis < numAxes; axis++ {
		l[axis] = l[axis-1]*extents[axis-1] + padding[axis]
	}
	return l
}

// chooseLayout pads the strides to spread each pass over the banks, while an element takes no more than limit.
func chooseLayout(extents [numAxes]int, traffics []*traffic, limit int) layout {
	tight, ideal := tightLayout(extents), 0.0
	for _, t := range traffics {
		ideal += t.ideal()
	}
	// cost stops once it has reached the bound.
	cost := func(padding layout, bound float64) float64 {
		l := paddedLayout(extents, padding)
		if l[axisElem] > limit {
			return math.Inf(1)
		}
		// Padding also leaves room for fewer blocks.
		cycles, weight := ideal, 2+float64(l[axisElem])/float64(tight[axisElem])
		for _, t := range traffics {
			if cycles*weight >= bound {
				break
			}
			_, c := t.best(l)
			cycles += c - t.ideal()
		}
		return cycles * weight
	}
	varies := func(axis int) bool {
		return slices.ContainsFunc(traffics, func(t *traffic) bool { return t.extents[axis] > 1 })
	}

	best, least := layout{}, cost(layout{}, math.Inf(1))
	for inner := range 3 * banks {
		padding := layout{alongY: inner / banks, alongZ: inner % banks}
		if padding[alongZ] > 0 && extents[alongZ] == 1 {
			continue
		}
		// The outer strides matter only where a group of threads spans two boxes, so they can follow one at a time.
		current := cost(padding, math.Inf(1))
		for _, axis := range []int{axisComp, axisElem} {
			trial := padding
			for trial[axis] = 1; trial[axis] < banks && varies(axis); trial[axis]++ {
				if c := cost(trial, current); c < current {
					padding, current = trial, c
				}
			}
		}
		if current < least {
			best, least = padding, current
		}
	}
	return paddedLayout(extents, best)
}
