package fused

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"ceedgo/internal/device"
	"ceedgo/internal/engine/enginetest"
	"ceedgo/internal/plan"
)

func withSource(s plan.Source) *enginetest.Problem {
	qf := enginetest.Positive
	qf.Source = s
	return enginetest.Pointwise(qf, 1, 1)
}

func TestSourcesKeepTheirMeaning(t *testing.T) {
	onEachDevice(t, func(t *testing.T, d device.Device) {
		files := []string{"c.h", "cxx.h"}
		if d.Info().Backend == "opencl" {
			files = files[:1]
		}
		for _, file := range files {
			checks := withSource(plan.Source{Name: "Check", Path: "testdata/" + file})
			in := enginetest.Prepare(t, newEngine(t, d, Options{}), checks)
			enginetest.Store(t, in.Engine, in.Inputs[0].Array, []float64{3})
			in.Outputs[0].Overwrite = true
			require.Zero(t, in.Results(t)[0], "the line of %s that fails", file)
		}
	})
}

func TestTheHostsCompilerAgreesOnThatMeaning(t *testing.T) {
	program := filepath.Join(t.TempDir(), "check")
	cc := exec.Command("cc", "-w", "-I../../../include", "-Itestdata", "-xc", "-", "-lm", "-o", program)
	cc.Stdin = strings.NewReader(`#include "c.h"
		int main(void) {
			double x = 3, line;
			Check(0, 1, &(const double *){&x}, &(double *){&line});
			printf("%g", line);
		}`)
	output, err := cc.CombinedOutput()
	require.NoError(t, err, string(output))
	output, err = exec.Command(program).Output()
	require.NoError(t, err)
	require.Equal(t, "0", string(output))
}

func TestCompileErrorsNameTheUsersFileAndLine(t *testing.T) {
	directory := filepath.Join(t.TempDir(), "déjà vu")
	require.NoError(t, os.Mkdir(directory, 0o700))
	helper := "#pragma once\n/*\n*/ const int x = misspelt;\n"
	require.NoError(t, os.WriteFile(filepath.Join(directory, "helper.h"), []byte(helper), 0o600))
	const start = "#define SUM(a, b) a + b\n" +
		"CEED_QFUNCTION(F)(void *c, int Q, const double *const *i, double *const *o) {\n"
	afterWarnings := start + strings.Repeat("Q == 1; ", 200) + "SUM(1,\n2);\n#if 0\n#endif\nreturn unknown; }"
	onEachDevice(t, func(t *testing.T, d device.Device) {
		wants := map[string]string{
			"#include <helper.h>": `déjà vu/helper\.h[:(]3.*['"]misspelt['"]`,
			afterWarnings:         `(?s)^.{0,300}physics\.h[:(]7[^\n]*unknown`,
		}
		if d.Info().Backend == "opencl" {
			wants["double gain = 1;\n"+start+"return gain; }"] = `physics\.h:4.*'gain'.*put it in the context`
		}
		e := newEngine(t, d, Options{})
		for text, want := range wants {
			s := plan.Source{Name: "F", Path: "physics.h", Text: text, Roots: []string{directory}}
			_, err := e.Prepare(withSource(s).Plan)
			require.ErrorContains(t, err, `QFunction "F"`)
			require.Regexp(t, want, err.Error())
		}
	})
}
