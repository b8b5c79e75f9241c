package cl

import (
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"ceedgo/internal/device/icd"
)

// bytesOf lists the offsets of a region's bytes, straight from the specification's formula.
func bytesOf(w icd.Window, region icd.Point) (offsets []int) {
	for z := range region[2] {
		for y := range region[1] {
			for x := range region[0] {
				offsets = append(offsets, (w.Origin[2]+z)*w.Slice+(w.Origin[1]+y)*w.Row+w.Origin[0]+x)
			}
		}
	}
	return offsets
}

func drawRegion(t *rapid.T) icd.Point {
	return icd.Point{rapid.IntRange(1, 12).Draw(t, "width"), rapid.IntRange(1, 4).Draw(t, "rows"),
		rapid.IntRange(1, 3).Draw(t, "slices")}
}

// drawWindow may put the origin beyond the pitches, which is valid.
func drawWindow(t *rapid.T, region icd.Point) (w icd.Window) {
	w.Row = region[0] + rapid.IntRange(0, 14).Draw(t, "row padding")
	w.Slice = w.Row * (region[1] + rapid.IntRange(0, 2).Draw(t, "slice padding"))
	w.Origin = icd.Point{rapid.IntRange(0, 40).Draw(t, "x"), rapid.IntRange(0, 4).Draw(t, "y"),
		rapid.IntRange(0, 1).Draw(t, "z")}
	return w
}

func shareAByte(a, b []int) bool {
	inA := map[int]bool{}
	for _, offset := range a {
		inA[offset] = true
	}
	for _, offset := range b {
		if inA[offset] {
			return true
		}
	}
	return false
}

func TestOverlapIsExact(t *testing.T) {
	check(t, 2000, func(t *rapid.T) {
		region := drawRegion(t)
		from, to := drawWindow(t, region), drawWindow(t, region)
		a, err := place("src", from, region)
		require.NoError(t, err)
		b, err := place("dst", to, region)
		require.NoError(t, err)
		require.Equal(t, shareAByte(bytesOf(from, region), bytesOf(to, region)), overlap(a, b))
		require.Equal(t, bytesOf(from, region), bytesOf(a.window(), region))
	})
}

func TestAnAcceptedBoxEndsWhereUnboundedArithmeticSays(t *testing.T) {
	edges := rapid.SampledFrom([]int{0, 1, 2, 4, 64, 1 << 31, 1 << 32, 1 << 58, 1 << 62, math.MaxInt, math.MinInt, -64,
		-1})
	accepted := 0
	check(t, 5000, func(t *rapid.T) {
		n := rapid.SliceOfN(rapid.OneOf(rapid.IntRange(0, 2), edges), 8, 8).Draw(t, "numbers")
		w := icd.Window{Origin: icd.Point(n[:3]), Pitch: icd.Pitch{Row: n[3], Slice: n[4]}}
		region := icd.Point(n[5:])
		b, err := place("buffer", w, region)
		if err != nil {
			require.ErrorIs(t, err, icd.INVALID_VALUE)
			return
		}
		accepted++
		size := func(n int) *big.Int { return new(big.Int).SetUint64(uint64(n)) }
		end := big.NewInt(1)
		for axis, stride := range []int{1, b.Row, b.Slice} {
			last := new(big.Int).Add(size(w.Origin[axis]), size(region[axis]-1))
			end.Add(end, last.Mul(last, size(stride)))
		}
		require.Equal(t, end.String(), size(b.bounds().End).String())
	})
	require.Positive(t, accepted)
}
