package trace

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// start makes the package trace to a file, or not at all for "", as a new process would.
func start(t testing.TB, path string) *timeline {
	previous, fresh := current, newTimeline(path)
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
	assert.Equal(t, Args{80, "CeedVector read"}, inner.Args)
	assert.True(t, outer.Start <= inner.Start && inner.Start+inner.Duration <= outer.Start+outer.Duration, "spans nest")
}

func TestTwoProcessesNeverShareAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.json")
	parent, child, idle := newTimeline(path), newTimeline(path), newTimeline(path)
	parent.write(time.Now(), Event{Name: "parent"})
	child.write(time.Now(), Event{Name: "child"})
	child.close()
	parent.close()
	idle.close()

	childs := tagged(path, fmt.Sprint("pid", os.Getpid()))
	require.NoError(t, os.WriteFile(tagged(path, "old"), nil, 0o600))
	require.Equal(t, []string{path, childs}, Files(path))
	assert.Equal(t, []Event{{Name: "parent"}}, eventsIn(t, path))
	assert.Equal(t, []Event{{Name: "child"}}, eventsIn(t, childs))
}

func TestMemoryIsBoundedAndAnUnfinishedFileReads(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.json")
	timeline := start(t, path)
	const spans = 20000
	for range spans {
		Begin(Kernel, "kernel").End()
	}
	assert.LessOrEqual(t, timeline.buffer.Cap(), 4*bufferSize)

	text, err := os.ReadFile(path)
	require.NoError(t, err)
	for cut, lost := range map[int]int{0: 0, 10: 1} {
		count := 0
		require.NoError(t, Read(bytes.NewReader(text[:len(text)-cut]), func(Event) { count++ }))
		assert.Equal(t, spans-bytes.Count(timeline.buffer.Bytes(), []byte("\n"))-lost, count)
	}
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
