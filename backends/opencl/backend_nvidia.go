package opencl

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	nvidiaPosition = regexp.MustCompile(`<kernel>:(\d+)`)
	ptxBlockSize   = regexp.MustCompile(`(?m)^\.reqntid .*$`)
)

// followLineMarkers mends the positions in a log from NVIDIA's compiler, which ignores #line.
func followLineMarkers(log, source string) string {
	lines := strings.Split(source, "\n")
	return nvidiaPosition.ReplaceAllStringFunc(log, func(position string) string {
		number, _ := strconv.Atoi(strings.TrimPrefix(position, "<kernel>:"))
		for marker := min(number-1, len(lines)); marker > 0; marker-- {
			var first int
			var file string
			if _, err := fmt.Sscanf(lines[marker-1], "#line %d %q", &first, &file); err == nil {
				return fmt.Sprintf("%s:%d", file, first+number-marker-1)
			}
		}
		return position
	})
}

// capRegisters writes -cl-nv-maxrregcount into an image. NVIDIA's images are PTX, whose registers are allocated when
// it is loaded, and by then the option is gone.
func capRegisters(image []byte, options []string) []byte {
	for _, option := range options {
		if limit, isCap := strings.CutPrefix(option, "-cl-nv-maxrregcount="); isCap {
			return ptxBlockSize.ReplaceAll(image, []byte("$0\n.maxnreg "+limit))
		}
	}
	return image
}
