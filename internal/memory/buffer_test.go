package memory_test

import (
	"errors"
	"flag"
	"os"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"ceedgo/internal/device"
	"ceedgo/internal/memory"
)

func TestMain(m *testing.M) {
	if flag.Set("rapid.seed", "1") != nil || flag.Set("rapid.checks", "500") != nil {
		os.Exit(2)
	}
	os.Exit(m.Run())
}

const (
	size         = 12
	numLocations = 3
)

var errInjected = errors.New("injected failure")

// fakeSpaces counts the bytes that cross between spaces, knows every allocation, and fails one call on request.
type fakeSpaces struct {
	t        *rapid.T
	live     map[unsafe.Pointer]memory.Location
	crossed  int
	failsIn  int
	failures int
}

type fakeSpace struct {
	*fakeSpaces
	at memory.Location
}

func (f *fakeSpaces) fails() bool {
	f.failsIn--
	if f.failsIn == 0 {
		f.failures++
	}
	return f.failsIn == 0
}

func (s fakeSpace) allocate() unsafe.Pointer {
	p := unsafe.Pointer(new([size]byte))
	s.live[p] = s.at
	return p
}

func (s fakeSpace) Alloc(int) (unsafe.Pointer, error) {
	if s.fails() {
		return nil, errInjected
	}
	return s.allocate(), nil
}

func (s fakeSpace) Free(p unsafe.Pointer) error {
	if s.fails() {
		return errInjected
	}
	at, live := s.live[p]
	require.True(s.t, live && at == s.at, "freed twice, or borrowed, or from another space")
	delete(s.live, p)
	return nil
}

func (s fakeSpace) Copy(dst, src unsafe.Pointer, n int, direction device.Direction) error {
	if s.fails() {
		return errInjected
	}
	if direction != device.DeviceToDevice {
		s.crossed += n
	}
	copy(memory.Bytes(dst, n), memory.Bytes(src, n))
	return nil
}

// model is what a buffer must do, byte by byte.
type model struct {
	spaces *fakeSpaces
	buffer *memory.Buffer
	values [size]byte
	holds  [numLocations][size]bool
	lent   [numLocations]unsafe.Pointer
}

func drawLocation(t *rapid.T) memory.Location {
	return memory.Location(rapid.IntRange(0, numLocations-1).Draw(t, "location"))
}

func drawRange(t *rapid.T) memory.Range {
	start := rapid.IntRange(0, size).Draw(t, "start")
	return memory.Range{Start: start, End: rapid.IntRange(start, size).Draw(t, "end")}
}

func (m *model) defined(i int) bool { return m.holds[0][i] || m.holds[1][i] || m.holds[2][i] }

// fill writes new values through data, and returns the model's update.
func (m *model) fill(t *rapid.T, at memory.Location, data unsafe.Pointer, r memory.Range) (commit func()) {
	values := rapid.SliceOfN(rapid.Byte(), r.Len(), r.Len()).Draw(t, "values")
	copy(memory.Bytes(data, size)[r.Start:], values)
	return func() {
		copy(m.values[r.Start:], values)
		for i := r.Start; i < r.End; i++ {
			m.holds[0][i], m.holds[1][i], m.holds[2][i] = false, false, false
			m.holds[at][i] = true
		}
	}
}

// attempt runs an operation with one of its calls failing, and then again, which has to succeed.
func (m *model) attempt(t *rapid.T, operation func() error) {
	m.spaces.failsIn, m.spaces.failures = rapid.IntRange(0, 4).Draw(t, "failing call"), 0
	if err := operation(); m.spaces.failures > 0 {
		require.ErrorIs(t, err, errInjected)
		require.NoError(t, operation())
	} else {
		require.NoError(t, err)
	}
	m.spaces.failsIn = 0
}

// fetch checks that an operation brings r to a location with the fewest bytes moved.
func (m *model) fetch(t *rapid.T, at memory.Location, r memory.Range, f func() (unsafe.Pointer, error)) unsafe.Pointer {
	needed := 0
	for i := r.Start; i < r.End; i++ {
		for _, stop := range []memory.Location{memory.Host, at} {
			if m.defined(i) && !m.holds[at][i] && !m.holds[stop][i] {
				m.holds[stop][i] = true
				needed++
			}
		}
	}
	var data unsafe.Pointer
	m.spaces.crossed = 0
	m.attempt(t, func() (err error) {
		data, err = f()
		return err
	})
	require.Equal(t, needed, m.spaces.crossed, "bytes moved")
	for i := r.Start; i < r.End; i++ {
		if m.defined(i) {
			require.Equal(t, m.values[i], memory.Bytes(data, size)[i], "byte %d", i)
		}
	}
	return data
}

func (m *model) Read(t *rapid.T) {
	at, r := drawLocation(t), drawRange(t)
	m.fetch(t, at, r, func() (unsafe.Pointer, error) { return m.buffer.Read(at, r, "") })
}

func (m *model) Write(t *rapid.T) {
	at, r := drawLocation(t), drawRange(t)
	data := m.fetch(t, at, memory.Range{}, func() (unsafe.Pointer, error) { return m.buffer.Reserve(at) })
	m.fill(t, at, data, r)()
	m.buffer.Wrote(at, r)
}

func (m *model) CopyFrom(t *rapid.T) {
	at, source := drawLocation(t), unsafe.Pointer(new([size]byte))
	defer m.fill(t, at, source, m.buffer.All())()
	m.attempt(t, func() error { return m.buffer.CopyFrom(at, source) })
}

func (m *model) Adopt(t *rapid.T) {
	at, ownership := drawLocation(t), memory.Ownership(rapid.Bool().Draw(t, "owned"))
	data := unsafe.Pointer(new([size]byte))
	m.lent[at] = data
	if ownership == memory.Owned {
		data, m.lent[at] = fakeSpace{m.spaces, at}.allocate(), nil
	}
	defer m.fill(t, at, data, m.buffer.All())()
	m.attempt(t, func() error { return m.buffer.Adopt(at, data, ownership) })
}

func (m *model) Take(t *rapid.T) {
	at := drawLocation(t)
	if m.lent[at] == nil {
		t.Skip("nothing is borrowed")
	}
	data := m.fetch(t, at, m.buffer.All(), func() (unsafe.Pointer, error) { return m.buffer.Take(at, "") })
	require.Equal(t, m.lent[at], data)
	m.lent[at], m.holds[at] = nil, [size]bool{}
}

func (m *model) Check(t *rapid.T) {
	defined := true
	for i := range size {
		defined = defined && m.defined(i)
	}
	require.Equal(t, defined, m.buffer.Defined())
	for at, lent := range m.lent {
		require.Equal(t, lent != nil, m.buffer.IsBorrowed(memory.Location(at)))
	}
}

func TestBufferFollowsItsModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fake := &fakeSpaces{t: t, live: map[unsafe.Pointer]memory.Location{}}
		spaces := []memory.Space{fakeSpace{fake, 0}, fakeSpace{fake, 1}, fakeSpace{fake, 2}}
		m := &model{spaces: fake, buffer: memory.NewBuffer(size, spaces)}
		t.Repeat(rapid.StateMachineActions(m))
		m.attempt(t, m.buffer.Release)
		require.Empty(t, fake.live, "leaked")
	})
}

func TestFailedWriteFallsBackOnAnotherCopy(t *testing.T) {
	buffer := memory.NewBuffer(1, []memory.Space{memory.HostSpace{}, memory.HostSpace{}})
	value := byte(7)
	require.NoError(t, buffer.CopyFrom(memory.Host, unsafe.Pointer(&value)))
	data, err := buffer.Read(1, buffer.All(), "")
	require.NoError(t, err)

	*(*byte)(data) = 0
	buffer.Distrust(1)
	data, err = buffer.Read(1, buffer.All(), "")
	require.NoError(t, err)
	require.Equal(t, value, *(*byte)(data))
	require.NoError(t, buffer.Release())
}

func TestSharedMemoryLivesWhileABufferBorrowsIt(t *testing.T) {
	block, err := memory.Alloc[byte](16)
	require.NoError(t, err)
	defer memory.Free(block)
	freed := 0
	release := memory.Share(memory.Address(block), len(block), func() { freed++ })
	b := memory.NewBuffer(8, []memory.Space{memory.HostSpace{}})
	for range 2 {
		require.NoError(t, b.Adopt(memory.Host, memory.Address(block[8:]), memory.Borrowed))
	}
	release()
	require.Zero(t, freed)
	require.NoError(t, b.Release())
	require.Equal(t, 1, freed)
}
