package opencl

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestNVIDIAsPositionsFollowLineMarkers(t *testing.T) {
	const source = "one\n#line 7 \"physics.h\"\nseven\neight\n"
	require.Equal(t, "<kernel>:1:2: error\nphysics.h:8:5: error",
		followLineMarkers("<kernel>:1:2: error\n<kernel>:4:5: error", source))
}

func TestARegisterCapStaysInTheImage(t *testing.T) {
	const ptx = ".entry f()\n.reqntid 64, 1, 1\n{\n}"
	require.Equal(t, ptx, string(capRegisters([]byte(ptx), []string{"-DX"})))
	require.Equal(t, ".entry f()\n.reqntid 64, 1, 1\n.maxnreg 96\n{\n}",
		string(capRegisters([]byte(ptx), []string{"-cl-nv-maxrregcount=96"})))
}
