// Package trace writes the timeline that CEEDGO_TRACE asks for, in Chrome's trace event format.
//
// A span is the time of a thread, or that of a command on its device. Events go to the file as they end.
package trace

import (
	"os"
	"sync/atomic"
	"syscall"
	"time"
)

// A Category is a kind of work.
type Category string

// The categories.
const (
	Apply    Category = "apply"
	Compile  Category = "compile"
	Transfer Category = "transfer"
	Kernel   Category = "kernel"
	Memory   Category = "memory"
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
	Run      string   `json:"run,omitempty"` // in a file's first event: which command wrote it
}

// Args are the details of an event.
type Args struct {
	Bytes   int    `json:"bytes,omitempty"`   // of a transfer
	Cause   string `json:"cause,omitempty"`   // the access that needed a transfer
	Device  string `json:"device,omitempty"`  // whose clock timed the command
	Untimed string `json:"untimed,omitempty"` // why a command on a device has no length
}

// A Span is work that has begun. With tracing off it is the zero value, and ending it does nothing.
type Span struct{ begun *begun }

type begun struct {
	category Category
	name     string
	start    time.Time
}

// Enabled reports whether spans are recorded. Ask before spending time on a name.
func Enabled() bool { return !isOff.Load() && look() }

// isOff spares each OpenCL command the calls behind current.
var isOff atomic.Bool

func look() bool {
	isOn := current() != nil
	isOff.Store(!isOn)
	return isOn
}

// Begin starts a span.
func Begin(category Category, name string) Span {
	if !Enabled() {
		return Span{}
	}
	return Span{&begun{category, name, time.Now()}}
}

// End records the span.
func (s Span) End() { s.EndTransfer(0, "") }

// EndTransfer records the span with the size of a transfer and its cause.
func (s Span) EndTransfer(bytes int, cause string) {
	if b := s.begun; b != nil {
		b.record(b.start, time.Since(b.start), syscall.Gettid(), Args{Bytes: bytes, Cause: cause})
	}
}

func (b *begun) record(start time.Time, length time.Duration, thread int, args Args) {
	t := current()
	t.write(Event{
		Name: b.name, Category: b.category, Phase: "X",
		Start: microseconds(start.Sub(t.origin)), Duration: microseconds(length),
		Process: os.Getpid(), Thread: thread, Args: args,
	})
}

func microseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

// Close completes the file. Later spans are dropped.
func Close() {
	if t := current(); t != nil {
		collectAll(true)
		t.close()
	}
}
