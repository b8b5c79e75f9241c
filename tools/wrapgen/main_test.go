package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCommittedFilesAreUpToDate(t *testing.T) {
	generated, err := generate("../..")
	require.NoError(t, err)
	require.NotEmpty(t, generated)
	for path, want := range generated {
		got, err := os.ReadFile(filepath.Join("../..", path))
		require.NoError(t, err)
		require.True(t, string(want) == string(got), "%s is stale: run go run ./tools/wrapgen", path)
	}
}

func TestParameterNames(t *testing.T) {
	p := prototype{Params: parseParams("const int strides[3], void (CALLBACK *notify)(int a, void *b), char ***const list")}
	require.Equal(t, "strides, notify, list", p.Arguments())
	require.Equal(t, "char ***const", p.Params[2].Type())
}
