// Package drivertest holds what the tests of several backends need.
package drivertest

/*
#include <stdint.h>

typedef int (*function)(uintptr_t, uintptr_t, uintptr_t);
static int call(function f, uintptr_t a, uintptr_t b, uintptr_t c) { return f(a, b, c); }
static int call_out(function f, uintptr_t *out, uintptr_t b, uintptr_t c) { return f((uintptr_t)out, b, c); }
*/
import "C"

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"ceedgo/backends/internal/dl"
)

// A Foreigner calls a vendor's library behind our back, as another library in the process would.
type Foreigner struct {
	*testing.T
	*dl.Library
}

// Call runs a function of one word, which must succeed.
func (f Foreigner) Call(name string, word uintptr) {
	require.Zero(f, C.call(C.function(f.Symbol(name)), C.uintptr_t(word), 0, 0), name)
}

// Get runs a function whose first argument receives a word, and whose others are zero.
func (f Foreigner) Get(name string) uintptr {
	var out C.uintptr_t
	require.Zero(f, C.call_out(C.function(f.Symbol(name)), &out, 0, 0), name)
	return uintptr(out)
}

// Table is C that fills a table with the vendor's functions, which compiles only if their types agree.
func Table(structType string, symbols dl.Symbols) string {
	var fields strings.Builder
	for field, symbol := range symbols {
		fmt.Fprintf(&fields, ".%s = %s,\n", field, symbol)
	}
	return fmt.Sprintf("%[1]s %[1]s_instance = {\n%s};\n", structType, &fields)
}

// Equal is C that compiles only if the two constants in each pair are equal.
func Equal(pairs map[string]string) string {
	var source strings.Builder
	for ours, theirs := range pairs {
		fmt.Fprintf(&source, "_Static_assert((long)(%s) == (long)(%s), %[1]q);\n", ours, theirs)
	}
	return source.String()
}

// CheckAgainstHeader compiles C after a vendor's header, and skips the test where that is not installed.
func CheckAgainstHeader(t *testing.T, header, source string, flags ...string) {
	compile := func(source string) ([]byte, error) {
		cc := exec.Command("cc", append(flags, "-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-xc", "-")...)
		cc.Stdin = strings.NewReader(source)
		return cc.CombinedOutput()
	}
	if _, err := compile("#if !__has_include(<" + header + ">)\n#error\n#endif\n"); err != nil {
		t.Skipf("skipped: %s is not installed", header)
	}
	output, err := compile("#include <" + header + ">\n" + source)
	require.NoError(t, err, string(output))
}

// InChild runs a test's body in a process of its own, since a library that has been loaded stays so.
func InChild(t *testing.T, body func()) {
	const variable = "CEEDGO_TEST_CHILD"
	if os.Getenv(variable) != "" {
		body()
		return
	}
	child := exec.Command(os.Args[0], "-test.v", "-test.run", "^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$")
	child.Env = append(os.Environ(), variable+"=1")
	output, err := child.CombinedOutput()
	require.NoError(t, err, string(output))
	if strings.Contains(string(output), "--- SKIP") {
		t.Skip(string(output))
	}
	require.Contains(t, string(output), "--- PASS: "+t.Name())
}

// BuildLibrary makes a shared object, which is empty unless the compiler's arguments name sources.
func BuildLibrary(t *testing.T, path string, arguments ...string) string {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	fixed := []string{"-shared", "-fPIC", "-Wl,-soname," + filepath.Base(path), "-o", path, "-xc", os.DevNull}
	output, err := exec.Command("cc", append(fixed, arguments...)...).CombinedOutput()
	require.NoError(t, err, string(output))
	return path
}

// Load opens a library as the host program would have.
func Load(t *testing.T, path string) {
	_, err := dl.Open("a library of the test's", path)
	require.NoError(t, err)
}
