package boundary

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
)

type widget int

func (widget) Kind() string { return "widget" }

func TestLookupNamesWhatIsWrong(t *testing.T) {
	handle, err := New("object", nil)
	require.NoError(t, err)
	object, err := Lookup(handle)
	require.NoError(t, err)
	require.Equal(t, "object", object)

	for want, address := range map[error]unsafe.Pointer{ErrNull: nil, ErrForeign: unsafe.Add(handle, 8)} {
		_, err = Lookup(address)
		require.ErrorIs(t, err, want)
	}
	_, err = Lookup(unsafe.Pointer(new(int)))
	require.ErrorIs(t, err, ErrForeign)
	Free(handle)
	_, err = Lookup(handle)
	require.ErrorIs(t, err, ErrDestroyed)
}

func TestAFreedSlotWaitsAndIsThenReused(t *testing.T) {
	stale, _ := New(0, nil)
	Free(stale)
	for others := 0; others <= quarantine; others++ {
		handle, _ := New(0, nil)
		Free(handle)
		if handle == stale {
			require.Equal(t, quarantine, others)
			return
		}
	}
	t.Fatal("the slot was never used again")
}

func TestTheArenaGrowsAndCountsWhatIsAlive(t *testing.T) {
	handles := make([]unsafe.Pointer, 100_000)
	for i := range handles {
		handles[i], _ = New(widget(i), nil)
	}
	require.Equal(t, map[string]int{"widget": len(handles)}, census())
	for i, handle := range handles {
		object, _ := Lookup(handle)
		require.Equal(t, widget(i), object)
		Free(handle)
	}
	require.Empty(t, census())
}
