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
	// lanes holds, for each order, the coordinates of the first threads.
	lanes [][][numAxes]int
}

func newTraffic(extents [numAxes]int, orders []order) *traffic {
	const sampled = 8 * banks
	t := &traffic{extents: extents, orders: orders}
	for _, o := range orders {
		lanes := make([][numAxes]int, min(t.tasks(), sampled))
		for task := range lanes {
			rest := task
			for _, axis := range o {
				lanes[task][axis], rest = rest%extents[axis], rest/extents[axis]
			}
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
	cycles = math.Inf(1)
	for n, lanes := range t.lanes {
		turns := 0
		for together := range slices.Chunk(lanes, banks) {
			var hits [banks]uint8
			for i := range together {
				at := &together[i]
				hits[uint(at[0]*l[0]+at[1]*l[1]+at[2]*l[2]+at[3]*l[3]+at[4]*l[4])%banks]++
			}
			turns += int(slices.Max(hits[:]))
		}
		if c := float64(turns*t.accesses*t.tasks()) / float64(len(lanes)); c < cycles {
			best, cycles = t.orders[n], c
		}
	}
	return best, cycles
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
	tight := tightLayout(extents)
	cost := func(padding layout) (cycles float64) {
		l := paddedLayout(extents, padding)
		if l[axisElem] > limit {
			return math.Inf(1)
		}
		for _, t := range traffics {
			_, c := t.best(l)
			cycles += c
		}
		// Padding also leaves room for fewer blocks.
		return cycles * (2 + float64(l[axisElem])/float64(tight[axisElem]))
	}
	varies := func(axis int) bool {
		return slices.ContainsFunc(traffics, func(t *traffic) bool { return t.extents[axis] > 1 })
	}

	best, least := layout{}, cost(layout{})
	for inner := range 3 * banks {
		padding := layout{alongY: inner / banks, alongZ: inner % banks}
		if padding[alongZ] > 0 && extents[alongZ] == 1 {
			continue
		}
		// The outer strides matter only where a group of threads spans two boxes, so they can follow one at a time.
		current := cost(padding)
		for _, axis := range []int{axisComp, axisElem} {
			trial := padding
			for trial[axis] = 1; trial[axis] < banks && varies(axis); trial[axis]++ {
				if c := cost(trial); c < current {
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
