// Package trace writes the timeline that CEEDGO_TRACE asks for, in Chrome's trace event format.
//
// Events stream to the file through a fixed buffer. A span covers the host's part of the work, which for a
// device that runs asynchronously is the enqueue.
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
	if s.begun != nil {
		s.begun.end(Args{bytes, cause})
	}
}

func (b *begun) end(args Args) {
	t, now := current(), time.Now()
	t.write(now, Event{
		Name: b.name, Category: b.category, Phase: "X",
		Start: microseconds(b.start.Sub(t.origin)), Duration: microseconds(now.Sub(b.start)),
		Process: os.Getpid(), Thread: syscall.Gettid(), Args: args,
	})
}

func microseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

// Close completes the file. Later spans are dropped.
func Close() {
	if t := current(); t != nil {
		t.close()
	}
}
