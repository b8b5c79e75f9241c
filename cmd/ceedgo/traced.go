package main

/*
#cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <unistd.h>

// Go would answer some signals with a stack trace. Our core must not replace the program's.
static void die_of(int number) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  signal(number, SIG_DFL);
  raise(number);
}

static bool in_foreground(void) {
  const int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);
  const bool result = tcgetpgrp(terminal) == getpgrp();
  close(terminal);
  return result;
}
*/
import "C"

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"ceedgo/internal/trace"
)

// runTraced runs the program as a child, prints the table, and ends as the program did.
func runTraced(program string, args []string, tracePath string) error {
	tracePath, err := filepath.Abs(tracePath) // The program may change its directory.
	if err == nil {
		err = checkWritable(tracePath)
	}
	if err == nil {
		err = os.Setenv("CEEDGO_TRACE", tracePath)
	}
	if err == nil {
		err = os.Setenv(trace.RunVariable, rand.Text())
	}
	if err != nil {
		return err
	}
	before, start := modificationTimes(tracePath), time.Now()
	status, err := supervise(program, args)
	if err != nil {
		return cannotRun(args[0], err)
	}
	elapsed := time.Since(start)

	after := modificationTimes(tracePath)
	written := slices.DeleteFunc(trace.Files(tracePath), func(path string) bool {
		return after[path].Equal(before[path])
	})
	fmt.Fprint(os.Stderr, summarize(written, elapsed))
	if status.Signaled() {
		C.die_of(C.int(status.Signal()))
		os.Exit(128 + int(status.Signal()))
	}
	os.Exit(status.ExitStatus())
	return nil
}

// checkWritable spares the user a long run that leaves no trace.
func checkWritable(path string) error {
	target := filepath.Dir(path)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("cannot write the trace: %s is a directory", path)
	} else if err == nil {
		target = path
	}
	if err := syscall.Access(target, C.W_OK); err != nil {
		return fmt.Errorf("cannot write the trace: %s: %w", target, err)
	}
	return nil
}

// modificationTimes tells this run's files from an earlier one's, whatever the clock of a file server says.
func modificationTimes(tracePath string) map[string]time.Time {
	times := map[string]time.Time{}
	for _, path := range trace.Files(tracePath) {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			times[path] = info.ModTime()
		}
	}
	return times
}

var forwarded = []os.Signal{
	syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGABRT, syscall.SIGUSR1, syscall.SIGUSR2,
	syscall.SIGALRM, syscall.SIGTERM, syscall.SIGXCPU,
}

func supervise(program string, args []string) (syscall.WaitStatus, error) {
	signals := make(chan os.Signal, len(forwarded))
	for _, s := range forwarded {
		if !signal.Ignored(s) { // The child inherits what nohup has ignored only if we leave it so.
			signal.Notify(signals, s)
		}
	}
	runtime.LockOSThread() // The child is killed when the thread that started it ends.
	child, err := os.StartProcess(program, args, &os.ProcAttr{
		Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}, Sys: &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL},
	})
	if err != nil {
		return 0, err
	}
	go func() {
		for s := range signals {
			// The terminal sends its two to the child as well, and a second Ctrl-C makes mpirun abandon its ranks.
			if fromTerminal := (s == syscall.SIGINT || s == syscall.SIGQUIT) && bool(C.in_foreground()); !fromTerminal {
				_ = child.Signal(s)
			}
		}
	}()
	state, err := child.Wait()
	if err != nil {
		return 0, err
	}
	return state.Sys().(syscall.WaitStatus), nil
}
