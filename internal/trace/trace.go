// Package trace writes the timeline that CEEDGO_TRACE asks for, in Chrome's trace event format.
//
// A span is the time of a thread, or that of a command on its device. Events go to the file as they end.
package trace

import (
	"math"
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
	Operator
}

// An Operator is what ran in a kernel of libCEED's, so that a user can see what stands between it and the fastest way.
type Operator struct {
	Elements int `json:"elements,omitempty"`
	Unknowns int `json:"unknowns,omitempty"`
	// Rate is in millions of unknowns a second. The end of a span fills it in.
	Rate float64 `json:"mdofs_per_s,omitempty"`
	// Target is the instruction set, or the device's architecture.
	Target    string `json:"target,omitempty"`
	Basis     string `json:"basis,omitempty"`
	QFunction string `json:"qfunction,omitempty"`
	Why       string `json:"why,omitempty"`
}

// RateOver is the Rate of an apply that took so long.
func (o Operator) RateOver(length time.Duration) float64 {
	if length <= 0 {
		return 0
	}
	return math.Round(100*float64(o.Unknowns)/microseconds(length)) / 100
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
func (s Span) End() {
	if s.begun != nil {
		s.EndWith(Args{})
	}
}

// EndTransfer records the span with the size of a transfer and its cause.
func (s Span) EndTransfer(bytes int, cause string) { s.EndWith(Args{Bytes: bytes, Cause: cause}) }

// EndWith records the span with its details.
func (s Span) EndWith(args Args) {
	if b := s.begun; b != nil {
		b.record(b.start, time.Since(b.start), syscall.Gettid(), args)
	}
}

func (b *begun) record(start time.Time, length time.Duration, thread int, args Args) {
	t := current()
	args.Rate = args.RateOver(length)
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
