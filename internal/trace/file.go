package trace

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"

	"ceedgo/internal/env"
)

// Whole events are written once there are so many bytes of them, or the last write is so old. A program that is
// killed leaves an array without its end, which viewers accept.
const (
	bufferSize = 64 << 10
	bufferAge  = 100 * time.Millisecond
)

type timeline struct {
	path string
	// origin is the last midnight in UTC. Ranks agree on it, and it is near enough for a float to hold nanoseconds.
	origin time.Time

	mu      sync.Mutex // guards the rest
	file    *os.File   // created at the first event, so that a launcher that merely loads us writes nothing
	buffer  bytes.Buffer
	flushed time.Time
	closed  bool
}

var current = sync.OnceValue(func() *timeline { return newTimeline(env.Get("CEEDGO_TRACE")) })

func newTimeline(path string) *timeline {
	if path == "" {
		return nil
	}
	now := time.Now()
	return &timeline{path: tagged(path, rank()), origin: now.Add(now.Truncate(24 * time.Hour).Sub(now))}
}

// rank is "" unless an MPI launcher has started the process.
func rank() string {
	return cmp.Or(env.Get("OMPI_COMM_WORLD_RANK"), env.Get("PMIX_RANK"), env.Get("PMI_RANK"), env.Get("SLURM_PROCID"))
}

// tagged turns "run.json" and "3" into "run.3.json".
func tagged(path, tag string) string {
	if tag == "" {
		return path
	}
	extension := filepath.Ext(path)
	return strings.TrimSuffix(path, extension) + "." + tag + extension
}

// Files lists those that this process and its descendants may have written for a value of CEEDGO_TRACE.
func Files(path string) []string {
	directory, name := filepath.Split(path)
	extension, ranks := filepath.Ext(name), `(\.\d+)?`
	// Inside a batch job every process has a rank from Slurm, which a launcher below it overrides.
	if own := rank(); own != "" && (own != env.Get("SLURM_PROCID") || env.Get("SLURM_STEP_ID") != "") {
		ranks = regexp.QuoteMeta("." + own)
	}
	tags := regexp.MustCompile(`^` + ranks + `(\.pid\d+)?$`)
	entries, _ := os.ReadDir(cmp.Or(directory, "."))
	var files []string
	for _, entry := range entries {
		rest, hasStem := strings.CutPrefix(entry.Name(), strings.TrimSuffix(name, extension))
		if rest, hasExtension := strings.CutSuffix(rest, extension); hasStem && hasExtension && tags.MatchString(rest) {
			files = append(files, filepath.Join(directory, entry.Name()))
		}
	}
	return files
}

// create takes another name if a running process, such as the parent, is writing this one.
func create(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	if errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		_ = file.Close()
		return os.Create(tagged(path, fmt.Sprint("pid", os.Getpid())))
	}
	_ = file.Truncate(0) // A pipe has no length.
	return file, nil
}

func (t *timeline) write(now time.Time, event Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		return
	}
	separator := byte(',')
	if t.file == nil {
		var err error
		if t.file, err = create(t.path); err != nil {
			t.stop(err)
			return
		}
		separator = '['
	}
	t.buffer.WriteByte(separator)
	_ = json.NewEncoder(&t.buffer).Encode(event) // Every event has an encoding.
	if t.buffer.Len() >= bufferSize || now.Sub(t.flushed) >= bufferAge {
		t.flushed = now
		if _, err := t.buffer.WriteTo(t.file); err != nil {
			t.stop(err)
		}
	}
}

func (t *timeline) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.file != nil && !t.closed {
		t.buffer.WriteString("]\n")
		_, err := t.buffer.WriteTo(t.file)
		t.stop(errors.Join(err, t.file.Close()))
	}
	t.closed = true
}

// stop reports whatever the level of the log, since the user asked for this file. The program goes on.
func (t *timeline) stop(err error) {
	t.closed = true
	if err != nil {
		fmt.Fprintln(os.Stderr, "ceedgo: cannot write the trace:", err)
	}
}
