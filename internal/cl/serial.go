package cl

import (
	"runtime"
	"sync"

	"ceedgo/internal/diag"
)

// A serial runs tasks in order in the background. It has a goroutine only while it has tasks.
type serial struct {
	mu      sync.Mutex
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
	runtime.LockOSThread() // Drivers keep state per thread.
	defer runtime.UnlockOSThread()
	for tasks := s.take(); len(tasks) > 0; tasks = s.take() {
		for _, task := range tasks {
			runGuarded(task)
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

func runGuarded(task func()) {
	defer func() {
		if cause := recover(); cause != nil {
			diag.Log.Error("internal error in OpenCL's background work", "cause", cause)
		}
	}()
	task()
}
