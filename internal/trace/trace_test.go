package trace

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"ceedgo/internal/device"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// start makes the package trace to a file, or not at all for "", as a new process would.
func start(t testing.TB, path string) *timeline {
	var fresh *timeline
	if path != "" {
		fresh = newTimeline(path, "this run")
	}
	previous := current
	current = func() *timeline { return fresh }
	isOff.Store(false)
	t.Cleanup(func() { current = previous })
	return fresh
}

func eventsIn(t *testing.T, path string) (events []Event) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &events))
	return events
}

func TestEachRankWritesValidJSONWhateverTheNames(t *testing.T) {
	directory := t.TempDir()
	t.Setenv("PMI_RANK", "3")
	start(t, filepath.Join(directory, "run.json"))
	const name = "a \"name\"\n}]"
	apply := Begin(Apply, name)
	Begin(Transfer, "not UTF-8: \xff").EndTransfer(80, "CeedVector read")
	apply.End()
	Close()
	Begin(Kernel, "too late").End()

	events := eventsIn(t, filepath.Join(directory, "run.3.json"))
	require.Len(t, events, 2)
	inner, outer := events[0], events[1]
	assert.Equal(t, name, outer.Name)
	assert.Equal(t, Args{Bytes: 80, Cause: "CeedVector read"}, inner.Args)
	assert.True(t, outer.Start <= inner.Start && inner.Start+inner.Duration <= outer.Start+outer.Duration, "spans nest")
}

func namesIn(t *testing.T, path string) (names []string) {
	for _, file := range Files(path) {
		for _, event := range eventsIn(t, file) {
			names = append(names, event.Name)
		}
	}
	return names
}

func TestEveryProcessOfACommandKeepsAFileAndTheNextCommandReplacesThem(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.json")
	require.NoError(t, os.WriteFile(tagged(path, "notes"), nil, 0o600))
	process := func(run, name string) *timeline {
		timeline := newTimeline(path, run)
		timeline.write(Event{Name: name})
		return timeline
	}
	parent := process("first", "parent")
	process("another", "at the same time").close()
	parent.close()
	process("first", "later").close() // Its name is that of the one before, whose command is over.
	process("first", "last").close()
	newTimeline(path, "idle").close()
	assert.ElementsMatch(t, []string{"parent", "later", "last"}, namesIn(t, path))

	process("second", "replacement").close()
	assert.Equal(t, []Event{{Name: "replacement", Run: "second"}}, eventsIn(t, path))
}

func TestAKilledProgramLosesNothingThatHadEnded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.json")
	start(t, path)
	const spans = 100
	for range spans {
		Begin(Kernel, "kernel").End()
	}
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	for cut, lost := range map[int]int{0: 0, 10: 1} {
		count := 0
		require.NoError(t, Read(bytes.NewReader(text[:len(text)-cut]), func(Event) { count++ }))
		assert.Equal(t, spans-lost, count)
	}
}

func TestTheHostMayTakeOurDescriptor(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.json")
	timeline := start(t, path)
	Begin(Kernel, "before").End()
	hosts, err := os.Create(filepath.Join(t.TempDir(), "results"))
	require.NoError(t, err)
	require.NoError(t, syscall.Dup3(int(hosts.Fd()), timeline.descriptor, 0))
	Begin(Kernel, "after").End()
	Close()

	assert.Equal(t, []string{"before", "after"}, namesIn(t, path))
	written, err := os.ReadFile(hosts.Name())
	require.NoError(t, err)
	assert.Empty(t, written)
}

func TestCommandsGetTheirDevicesTimesInLanesThatNeverOverlap(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.json")
	origin := start(t, path).origin
	enqueue := func(queue int, name string, start, length time.Duration, done bool) {
		timing := func() (device.Interval, bool, error) {
			return device.Interval{Device: "card", Start: origin.Add(start), Length: length}, done, nil
		}
		require.NoError(t, OnDevice(queue, Kernel, name, Args{}, func() (device.Timing, error) { return timing, nil }))
		Collect(queue)
	}
	enqueue(0, "first", 0, 2*time.Second, true)
	enqueue(1, "beside it", time.Second, time.Second, true)
	enqueue(0, "after it", 2*time.Second, time.Second, true)
	enqueue(0, "never", 0, 0, false)
	Close()

	events := slices.DeleteFunc(eventsIn(t, path), func(e Event) bool { return e.Category != Kernel })
	require.Len(t, events, 4)
	assert.Equal(t, []float64{1e6, 2e6}, []float64{events[1].Start, events[0].Duration})
	assert.Equal(t, events[0].Thread, events[2].Thread)
	assert.NotEqual(t, events[0].Thread, events[1].Thread)
	assert.NotEmpty(t, events[3].Args.Untimed)
}

func TestAFullDiskStopsTheTraceAlone(t *testing.T) {
	timeline := start(t, "/dev/full")
	Begin(Kernel, "kernel").End()
	assert.True(t, timeline.closed)
}

func TestNothingIsAllocatedWhenOff(t *testing.T) {
	start(t, "")
	assert.Zero(t, testing.AllocsPerRun(100, func() { Begin(Transfer, "name").EndTransfer(1, "cause") }))
}

func BenchmarkSpan(b *testing.B) {
	for name, path := range map[string]string{"off": "", "on": filepath.Join(b.TempDir(), "run.json")} {
		b.Run(name, func(b *testing.B) {
			start(b, path)
			for b.Loop() {
				Begin(Kernel, "kernel").End()
			}
		})
	}
}
