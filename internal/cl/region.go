package cl

import (
	"math"
	"math/bits"

	"ceedgo/internal/device/icd"
	"ceedgo/internal/memory"
)

// tooLarge is where sums and products saturate. No object or address range has this size.
const tooLarge = math.MaxInt

func sum(terms ...int) (total int) {
	for _, term := range terms {
		if term < 0 || term > tooLarge-total {
			return tooLarge
		}
		total += term
	}
	return total
}

func product(a, b int) int {
	high, low := bits.Mul(uint(a), uint(b))
	if high != 0 || low > tooLarge {
		return tooLarge
	}
	return int(low)
}

func exceeds(value, limit int) bool { return uint(value) > uint(limit) }

func isPowerOfTwo(n int) bool { return bits.OnesCount(uint(n)) == 1 }

func volume(region icd.Point) int { return product(product(region[0], region[1]), region[2]) }

func intersect(a, b memory.Range) bool { return max(a.Start, b.Start) < min(a.End, b.End) }

// A box is a rectangular set of bytes in linear memory. Its rows are disjoint and in ascending order.
type box struct {
	start  int
	region icd.Point
	icd.Pitch
}

// place fills in a window's default pitches, and checks them. The side is the prefix of the arguments' names.
func place(side string, w icd.Window, region icd.Point) (box, error) {
	if volume(region) == 0 {
		return box{}, Refuse(icd.INVALID_VALUE, "region %v has an extent of 0", region)
	}
	if w.Row == 0 {
		w.Row = region[0]
	}
	rows := product(region[1], w.Row)
	if w.Slice == 0 {
		w.Slice = rows
	}
	b := box{sum(w.Origin[0], product(w.Origin[1], w.Row), product(w.Origin[2], w.Slice)), region, w.Pitch}
	switch {
	case exceeds(region[0], w.Row):
		return b, Refuse(icd.INVALID_VALUE, "%s_row_pitch %d is less than region[0] %d", side, w.Row, region[0])
	case rows == tooLarge || w.Slice < 0 || b.bounds().End == tooLarge:
		return b, Refuse(icd.INVALID_VALUE, "%s_origin %v and region %v at the pitches %d and %d overflow",
			side, w.Origin, region, w.Row, w.Slice)
	case w.Slice < rows:
		return b, Refuse(icd.INVALID_VALUE, "%s_slice_pitch %d is less than %d rows of %d bytes",
			side, w.Slice, region[1], w.Row)
	case w.Slice%w.Row != 0:
		return b, Refuse(icd.INVALID_VALUE, "%s_slice_pitch %d is not a multiple of the row pitch %d",
			side, w.Slice, w.Row)
	}
	return b, nil
}

// bounds runs from the first byte to the last. The last row has no padding.
func (b box) bounds() memory.Range {
	end := sum(b.start, b.region[0], product(b.region[1]-1, b.Row), product(b.region[2]-1, b.Slice))
	return memory.Range{Start: b.start, End: end}
}

// window is the box with its origin inside the pitches, which is all that some drivers' own checks expect.
func (b box) window() icd.Window {
	return icd.Window{Origin: icd.Point{b.start % b.Row, b.start % b.Slice / b.Row, b.start / b.Slice}, Pitch: b.Pitch}
}

func (b box) shifted(by int) box {
	b.start += by
	return b
}

func (b box) row(i int) memory.Range {
	start := b.start + i%b.region[1]*b.Row + i/b.region[1]*b.Slice
	return memory.Range{Start: start, End: start + b.region[0]}
}

// overlap reports exactly whether two boxes of one region share a byte, by merging their rows.
func overlap(a, b box) bool {
	if !intersect(a.bounds(), b.bounds()) {
		return false
	}
	rows := a.region[1] * a.region[2]
	for i, j := 0, 0; i < rows && j < rows; {
		switch rowA, rowB := a.row(i), b.row(j); {
		case rowA.End <= rowB.Start:
			i++
		case rowB.End <= rowA.Start:
			j++
		default:
			return true
		}
	}
	return false
}
