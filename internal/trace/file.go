package trace

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"ceedgo/internal/env"
)

// RunVariable holds a text that is the same in all processes of one command, and in no others.
const RunVariable = "CEEDGO_TRACE_RUN"

// A timeline writes each event at once, so a program that is killed leaves an array that lacks only its end.
// Viewers accept that.
type timeline struct {
	run string
	// origin is the last midnight in UTC. Ranks agree on it, and it is near enough for a float to hold nanoseconds.
	origin time.Time

	mu   sync.Mutex // guards the rest
	path string
	// The file is created at the first event, so that a launcher that merely loads us writes nothing. It is no
	// os.File, whose finalizer would close a number that the host has closed and used again.
	descriptor int
	identity   *syscall.Stat_t
	closed     bool
}

var current = sync.OnceValue(func() *timeline {
	path := env.Get("CEEDGO_TRACE")
	if path == "" {
		return nil
	}
	return newTimeline(path, cmp.Or(env.Get(RunVariable), outermostTraced(path)))
})

func newTimeline(path, run string) *timeline {
	if absolute, err := filepath.Abs(path); err == nil { // The program may change its directory.
		path = absolute
	}
	now := time.Now()
	return &timeline{path: tagged(path, rank()), run: run, origin: now.Add(now.Truncate(24 * time.Hour).Sub(now))}
}

// outermostTraced names the command that the user gave the variable to: this process, or the last of its ancestors
// that was started with it.
func outermostTraced(path string) string {
	name := fmt.Sprint(os.Getpid(), "@", time.Now().UnixNano())
	for pid := "self"; ; {
		environment, _ := os.ReadFile("/proc/" + pid + "/environ")
		stat, _ := os.ReadFile("/proc/" + pid + "/stat")
		// The fields that follow the process's name, which may hold anything. See proc_pid_stat(5).
		const parent, startTime = 1, 19
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) <= startTime ||
			!slices.Contains(strings.Split(string(environment), "\x00"), "CEEDGO_TRACE="+path) {
			return name
		}
		name, pid = strings.Fields(string(stat))[0]+"@"+fields[startTime], fields[parent]
	}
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
	tags := regexp.MustCompile(`^` + ranks + `(\.pid\d+(-\d+)?)?$`)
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

// create takes the first name that no other process of the command has had, and that none is writing now.
func (t *timeline) create() error {
	wanted, tag := t.path, fmt.Sprint("pid", os.Getpid())
	for attempt := 1; ; attempt++ {
		if err := t.open(); err != nil {
			return err
		}
		isLocked := errors.Is(syscall.Flock(t.descriptor, syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
		if !isLocked && !t.isOfThisRun() {
			_ = syscall.Ftruncate(t.descriptor, 0) // A pipe has no length.
			return nil
		}
		_ = syscall.Close(t.descriptor)
		if t.path = tagged(wanted, tag); attempt > 1 {
			t.path = tagged(wanted, fmt.Sprint(tag, "-", attempt)) // An exec keeps its ID, and other hosts have theirs.
		}
	}
}

func (t *timeline) open() (err error) {
	const flags = syscall.O_WRONLY | syscall.O_CREAT | syscall.O_APPEND | syscall.O_CLOEXEC
	if t.descriptor, err = syscall.Open(t.path, flags, 0o666); err != nil {
		return err
	}
	t.identity = new(syscall.Stat_t)
	return syscall.Fstat(t.descriptor, t.identity)
}

func (t *timeline) isOfThisRun() bool {
	if t.identity.Mode&syscall.S_IFMT != syscall.S_IFREG {
		return false
	}
	file, err := os.Open(t.path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	var first Event
	decoder := json.NewDecoder(file)
	_, err = decoder.Token()
	return err == nil && decoder.Decode(&first) == nil && first.Run == t.run
}

func (t *timeline) write(event Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		return
	}
	separator := ","
	if t.identity == nil {
		if err := t.create(); err != nil {
			t.stop(err)
			return
		}
		separator, event.Run = "[", t.run
	}
	line := bytes.NewBufferString(separator)
	_ = json.NewEncoder(line).Encode(event) // Every event has an encoding.
	if err := t.put(line.Bytes()); err != nil {
		t.stop(err)
	}
}

// put opens the file again if the host has closed our descriptor, whose number may be one of its own files by now.
func (t *timeline) put(text []byte) error {
	var now syscall.Stat_t
	if syscall.Fstat(t.descriptor, &now) != nil || now.Dev != t.identity.Dev || now.Ino != t.identity.Ino {
		if err := t.open(); err != nil {
			return err
		}
	}
	for len(text) > 0 {
		n, err := syscall.Write(t.descriptor, text)
		if n <= 0 && !errors.Is(err, syscall.EINTR) {
			return cmp.Or(err, io.ErrShortWrite)
		}
		text = text[max(n, 0):]
	}
	return nil
}

func (t *timeline) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.identity != nil && !t.closed {
		t.stop(errors.Join(t.put([]byte("]\n")), syscall.Close(t.descriptor)))
	}
	t.closed = true
}

// stop reports whatever the level of the log, since the user asked for this file. The program goes on.
func (t *timeline) stop(err error) {
	t.closed = true
	if err != nil {
		fmt.Fprintf(os.Stderr, "ceedgo: cannot write the trace: %s: %v\n", t.path, err)
	}
}
