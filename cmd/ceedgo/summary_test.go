package main

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestTheTableAddsRanksAndStaysShort(t *testing.T) {
	t.Chdir(t.TempDir())
	const transfer = `{"cat":"transfer","name":"to device","dur":500,"args":{"bytes":786432,"cause":"map"}}`
	require.NoError(t,
		os.WriteFile("0.json", []byte(`[`+transfer+`,{"cat":"apply","name":"a\n\u001b[2J","dur":1500}]`), 0o600))
	unfinished := `[` + transfer
	for _, name := range []string{"1", "2", "3", "4", "5", "6"} {
		unfinished += `,{"cat":"kernel","name":"k` + name + `","dur":` + name + `}`
	}
	require.NoError(t, os.WriteFile("1.json", []byte(unfinished+`,{"cat":"ker`), 0o600))

	require.Equal(t, `ceedgo: 2.000 s, traced in 0.json and 1 more
              calls           ms       bytes  name
apply             1        1.500              "a\n\x1b[2J"
kernel            1        0.006              k6
kernel            1        0.005              k5
kernel            1        0.004              k4
kernel            1        0.003              k3
kernel            2        0.003              (2 others)
transfer          2        1.000     1.5 MiB  to device: map
`, summarize([]string{"0.json", "1.json"}, 2*time.Second))
}
