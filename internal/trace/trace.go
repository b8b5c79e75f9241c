// Package trace writes the timeline that CEEDGO_TRACE asks for, in Chrome's trace event format.
//
// Events stream to the file through a fixed buffer. A span covers the host's part of the work, which for a
// device that runs asynchronously is the enqueue.
package trace

import (
	"bufio"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"ceedgo/internal/diag"
	"ceedgo/internal/env"
)

// A Category is a kind of work.
type Category string

// The categories.
const (
	Apply    Category = "apply"
	Compile  Category = "compile"
	Transfer Category = "transfer"
	Kernel   Category = "kernel"
	Wait     Category = "wait"
)

// An Event is one entry of the file's JSON array. Times are in microseconds.
type Event struct {
	Name     string   `json:"name"`
	Category Category `json:"cat"`
	Phase    string   `json:"ph"`
	Start    float64  `json:"ts"`
	Duration float64  `json:"dur"`
	Process  int      `json:"pid"`
	Thread   int      `json:"tid"`
	Args     Args     `json:"args,omitzero"`
}

// Args are a transfer's size, and the access that needed it.
type Args struct {
	Bytes int    `json:"bytes"`
	Cause string `json:"cause"`
}

// A Span is work that has begun. With tracing off it is the zero value, and ending it does nothing.
type Span struct {
	timeline *timeline
	category Category
	name     string
	start    time.Time
}

// Enabled reports whether spans are recorded. Ask before spending time on a name.
func Enabled() bool { return current() != nil }

// Begin starts a span.
func Begin(category Category, name string) Span {
	if t := current(); t != nil {
		return Span{t, category, name, time.Now()}
	}
	return Span{}
}

// End records the span.
func (s Span) End() { s.EndTransfer(0, "") }

// EndTransfer records the span with the size of a transfer and its cause.
func (s Span) EndTransfer(bytes int, cause string) {
	if s.timeline == nil {
		return
	}
	s.timeline.write(Event{
		Name: s.name, Category: s.category, Phase: "X",
		Start: float64(s.start.UnixMicro()), Duration: float64(time.Since(s.start)) / float64(time.Microsecond),
		Process: os.Getpid(), Thread: syscall.Gettid(), Args: Args{bytes, cause},
	})
}

// Close completes the file. Later spans are dropped.
func Close() {
	if t := current(); t != nil {
		t.close()
	}
}

type timeline struct {
	mu        sync.Mutex // guards the rest
	file      *os.File   // nil once closed
	buffer    *bufio.Writer
	separator string
}

var current = sync.OnceValue(func() *timeline { return open(env.Get("CEEDGO_TRACE")) })

func open(path string) *timeline {
	if path == "" {
		return nil
	}
	file, err := os.Create(pathForRank(path))
	if err != nil {
		diag.Log.Error("cannot write the trace", "error", err)
		return nil
	}
	t := &timeline{file: file, buffer: bufio.NewWriterSize(file, 64<<10)}
	_ = t.buffer.WriteByte('[') // The buffer keeps its first error for Flush.
	return t
}

// pathForRank turns "run.json" into "run.3.json" under an MPI launcher.
func pathForRank(path string) string {
	for _, variable := range []string{"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"} {
		if rank := env.Get(variable); rank != "" {
			extension := filepath.Ext(path)
			return strings.TrimSuffix(path, extension) + "." + rank + extension
		}
	}
	return path
}

func (t *timeline) write(event Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.file != nil {
		_, _ = t.buffer.WriteString(t.separator)
		_ = json.NewEncoder(t.buffer).Encode(event)
		t.separator = ","
	}
}

func (t *timeline) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.file == nil {
		return
	}
	_, _ = t.buffer.WriteString("]\n")
	if err := errors.Join(t.buffer.Flush(), t.file.Close()); err != nil {
		diag.Log.Error("cannot write the trace", "error", err)
	}
	t.file = nil
}
