package cl

import (
	"sync"
	"time"

	"ceedgo/internal/device/icd"
	"ceedgo/internal/diag"
)

// A goroutine inside a driver or a callback occupies a thread, so all queues and contexts share a few. Each channel has
// a place for each thread.
var (
	workingThreads  = make(chan struct{}, 3)  // issue commands, and poll events
	blockedThreads  = make(chan struct{}, 4)  // wait for an event
	callbackThreads = make(chan struct{}, 16) // run the client's code, which must not hold up our own
)

// A serial runs tasks in order in the background. It has a goroutine only while it has tasks.
type serial struct {
	threads chan struct{}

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
	s.threads <- struct{}{}
	defer func() { <-s.threads }()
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
