package cl

import (
	"runtime"
	"sync"
	"time"

	"ceedgo/internal/device/icd"
	"ceedgo/internal/diag"
)

// A goroutine inside a driver occupies a thread, so the work of all queues shares a few. A task is in one of the two
// sets: at work, or blocked until an event completes.
var (
	workingThreads = make(chan struct{}, 3)
	blockedThreads = make(chan struct{}, 4)
)

// A serial runs tasks in order in the background. It has a goroutine only while it has tasks.
type serial struct {
	// ownsThread is for the client's code, which may block for as long as it likes.
	ownsThread bool

	mu      sync.Mutex // guards the rest
	tasks   []func()
	running bool
}

func (s *serial) post(task func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tasks = append(s.tasks, task)
	if !s.running {
		s.running = true
		go s.drain()
	}
}

func (s *serial) drain() {
	if s.ownsThread {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
	}
	for tasks := s.take(); len(tasks) > 0; tasks = s.take() {
		for _, task := range tasks {
			s.run(task)
		}
	}
}

func (s *serial) take() (tasks []func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	tasks, s.tasks = s.tasks, nil
	s.running = len(tasks) > 0
	return tasks
}

func (s *serial) run(task func()) {
	if !s.ownsThread {
		workingThreads <- struct{}{}
		defer func() { <-workingThreads }()
	}
	defer func() {
		if cause := recover(); cause != nil {
			diag.Log.Error("internal error in OpenCL's background work", "cause", cause)
		}
	}()
	task()
}

// waitInTask is wait for a task of a queue, on an event that has been issued. While no thread is free to block, it
// polls, and is late by at most an eighth of the time that it has waited.
func (e *Event) waitInTask() {
	const firstPause, longestPause = 100 * time.Microsecond, 100 * time.Millisecond
	for start := time.Now(); e.poll() > icd.COMPLETE; workingThreads <- struct{}{} {
		<-workingThreads
		select {
		case blockedThreads <- struct{}{}:
			e.wait()
			<-blockedThreads
		case <-time.After(min(firstPause+time.Since(start)/8, longestPause)):
		}
	}
}
