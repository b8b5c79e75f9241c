package trace

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEachRankWritesValidJSONWhateverTheNames(t *testing.T) {
	directory := t.TempDir()
	t.Setenv("CEEDGO_TRACE", filepath.Join(directory, "run.json"))
	t.Setenv("PMI_RANK", "3")
	const name = "a \"name\"\n}]"
	Begin(Apply, name).End()
	Begin(Transfer, "host to device").EndTransfer(80, "CeedVector read")
	Close()
	Begin(Kernel, "too late").End()

	text, err := os.ReadFile(filepath.Join(directory, "run.3.json"))
	require.NoError(t, err)
	var events []Event
	require.NoError(t, json.Unmarshal(text, &events))
	require.Len(t, events, 2)
	require.Equal(t, name, events[0].Name)
	require.Equal(t, Args{80, "CeedVector read"}, events[1].Args)
}
