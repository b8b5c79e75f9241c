package source

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"ceedgo/internal/plan"
)

type files map[string]string

func (f files) write(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range f {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
}

// preprocess returns the words that C's own preprocessor leaves after the word "start".
func preprocess(t *testing.T, stdin string, args ...string) []string {
	cc := exec.Command("cc", append([]string{"-E", "-P", "-w", "-xc"}, args...)...)
	cc.Stdin = strings.NewReader(stdin)
	output, err := cc.CombinedOutput()
	require.NoError(t, err, string(output))
	_, after, found := strings.Cut(string(output), "start")
	require.True(t, found)
	return strings.Fields(after)
}

func TestFlatteningMeansWhatCMeans(t *testing.T) {
	const here = " __LINE__\n"
	for name, f := range map[string]files{
		"quotes look beside the file first": {"main.h": `#include "sub/a.h"`, "sub/a.h": `#include "b.h"`, "sub/b.h": "near", "b.h": "far", "one/b.h": "root"},
		"brackets do not":                   {"main.h": "#include <b.h>", "b.h": "near", "two/b.h": "root"},
		"roots are in order":                {"main.h": `#  include "b.h"`, "one/b.h": "first", "two/b.h": "second"},
		"an unguarded file repeats":         {"main.h": "#include \"a.h\"\n#include \"a.h\"", "a.h": "a"},
		"once, by any path":                 {"main.h": "#include \"a.h\"\n#include \"one/../a.h\"", "a.h": "#pragma once\na", "one/x": ""},
		"once, after a skipped branch":      {"main.h": "#if X > 5\n#include \"a.h\"\n#endif\n" + here + "#include \"a.h\"", "a.h": "#pragma once\n\n\n" + here},
		"a guard, in the other branch":      {"main.h": "#if X > 5\n#include \"a.h\"\n#else\n#include \"a.h\"\n#endif", "a.h": "#ifndef A\n#define A\na\n#endif"},
		"a guard that is undefined":         {"main.h": "#include \"a.h\"\n#undef A\n#include \"a.h\"", "a.h": "#ifndef A\n#define A\na\n#endif"},
		"no guard, for code follows":        {"main.h": "#include \"a.h\"\n#include \"a.h\"", "a.h": "#ifndef A\n#define A\n#endif\na"},
		"no guard, for it has an else":      {"main.h": "#include \"a.h\"\n#include \"a.h\"", "a.h": "#ifndef A\n#define A\na\n#else\nb\n#endif"},
		"a cycle":                           {"main.h": `#include "a.h"`, "a.h": "#if !defined(A)\n#define A\n#include \"b.h\"\na\n#endif", "b.h": "#include \"a.h\"\nb"},
		"a missing file, not reached":       {"main.h": "#ifdef NEVER\n#include <absent.h>\n#elif 0\n#include \"absent.h\"\n#endif\n" + here},
		"comments":                          {"main.h": "/*\n#include <absent.h>\n*/ // \\\n#include <absent.h>\n/**/ #include \"a.h\" /*\n*/\n\"/*\"\n#include \"a.h\"\n" + here, "a.h": "a"},
		"a continued line":                  {"main.h": "#include \\\r\n \"a.h\"\r\n" + here, "a.h": "\ufeffa"},
		"a macro that names a file":         {"main.h": "#define B <b.h>\n#define A B\n#include A\n#include FROM_DEFINE", "one/b.h": "b X FLAG"},
		"a local file with a standard name": {"main.h": `#include "math.h"`, "math.h": "mine"},
	} {
		t.Run(name, func(t *testing.T) {
			f["main.h"] = "start\n" + f["main.h"]
			f.write(t)
			text, err := Flatten(plan.Source{Path: "main.h", Roots: []string{"one", "two"}, Defines: []string{"X=3", "FLAG", "FROM_DEFINE=<b.h>"}})
			require.NoError(t, err)
			want := preprocess(t, "", "-Ione", "-Itwo", "-DX=3", "-DFLAG", "-DFROM_DEFINE=<b.h>", "main.h")
			require.NotEmpty(t, want)
			require.Equal(t, want, preprocess(t, text, "-"))
		})
	}
}

func TestHostHeadersStayOut(t *testing.T) {
	files{
		"root/ceed/types.h": "foreign", "root/host.h": "foreign",
		"root/main.h": "#include <ceed.h>\n#include <ceed/types.h>\n#include <math.h>\n#ifndef CEED_RUNNING_JIT_PASS\n#include <host.h>\n#endif",
	}.write(t)
	text, err := Flatten(plan.Source{Path: "main.h", Roots: []string{"root"}})
	require.NoError(t, err)
	require.NotContains(t, text, "foreign")
	require.NotContains(t, text, "#error")
	require.Equal(t, 1, strings.Count(text, "typedef double CeedScalar"))
}

func TestErrorsSayWhatWasLookedFor(t *testing.T) {
	files{"loop.h": "#include \"loop.h\"\n#include \"loop.h\""}.write(t)
	_, err := Flatten(plan.Source{Name: "f", Path: "gone.h", Roots: []string{"/a"}})
	require.EqualError(t, err, `the source of QFunction "f": cannot find gone.h: tried ./gone.h, /a/gone.h`)
	_, err = Flatten(plan.Source{Name: "f"})
	require.ErrorContains(t, err, "no source file")
	_, err = Flatten(plan.Source{Name: "f", Path: "loop.h"})
	require.ErrorContains(t, err, "loop.h includes more than")
}
