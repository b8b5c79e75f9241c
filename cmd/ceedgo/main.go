// Ceedgo lists what libceedgo can use on this machine, and runs existing programs on it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

const usage = `usage: ceedgo info
       ceedgo run [--trace FILE] -- PROGRAM [ARGUMENT...]
       ceedgo --version

info  lists the backends, devices and libCEED resources, and what the missing ones need.
run   runs PROGRAM with its libCEED, OpenCL and OpenMP offload served by libceedgo.
      --trace writes a timeline for Perfetto to FILE, and ends with a table of it.
`

// CMake sets these.
var version, soname = "unknown", "libceedgo.so"

// Our own statuses are those of env(1), clear of most programs'.
const (
	statusFailure       = 125
	statusNotExecutable = 126
	statusNotFound      = 127
)

// A failure is an error with its exit status.
type failure struct {
	error
	status int
}

func usageError(format string, args ...any) error {
	return fmt.Errorf("%w\n\n%s", fmt.Errorf(format, args...), usage)
}

func main() {
	err := dispatch(os.Args[1:])
	if errors.Is(err, flag.ErrHelp) {
		fmt.Print(usage)
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "ceedgo:", err)
		f := failure{status: statusFailure}
		errors.As(err, &f)
		os.Exit(f.status)
	}
}

func dispatch(args []string) error {
	if len(args) == 0 {
		return usageError("a command is missing")
	}
	flags := flag.NewFlagSet(args[0], flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	var tracePath string
	switch args[0] {
	case "help", "-h", "--help":
		return flag.ErrHelp
	case "--version":
		fmt.Println("ceedgo", version)
		return nil
	case "run":
		flags.StringVar(&tracePath, "trace", "", "")
	case "info":
	default:
		return usageError("%q is not a command", args[0])
	}
	switch err := flags.Parse(args[1:]); {
	case err != nil:
		return usageError("%w", err)
	case args[0] == "info" && flags.NArg() > 0:
		return usageError("info takes no arguments")
	case args[0] == "info":
		return info()
	case flags.NArg() == 0:
		return usageError("the program to run is missing")
	}
	return run(flags.Args(), tracePath)
}

// findLibrary looks beside the command, so that the prefix can move.
func findLibrary() (string, error) {
	command, err := os.Executable()
	if err != nil {
		return "", err
	}
	library := filepath.Join(command, "../../lib", soname)
	if _, err := os.Stat(library); err != nil {
		return "", fmt.Errorf("the command must stay in its prefix, beside lib/: %w", err)
	}
	return library, nil
}
