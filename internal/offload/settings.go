package offload

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"ceedgo/internal/env"
)

// settings are OpenMP's and libomptarget's environment variables. Zero means that one is not set.
type settings struct {
	numTeams, teamLimit, threadLimit, teamsPerUnit int
	sharedBytes, stackBytes, heapBytes             int
	deviceDebug, infoFlags                         int
	tracesKernels                                  bool
}

func readSettings() settings {
	return settings{
		numTeams:      number("OMP_NUM_TEAMS"),
		teamLimit:     number("OMP_TEAM_LIMIT"),
		threadLimit:   number("OMP_TEAMS_THREAD_LIMIT"),
		teamsPerUnit:  cmp.Or(number("OMP_TARGET_TEAMS_PER_PROC"), number("LIBOMPTARGET_AMDGPU_TEAMS_PER_CU")),
		sharedBytes:   number("LIBOMPTARGET_SHARED_MEMORY_SIZE"),
		stackBytes:    number("LIBOMPTARGET_STACK_SIZE"),
		heapBytes:     number("LIBOMPTARGET_HEAP_SIZE"),
		deviceDebug:   mask("LIBOMPTARGET_DEVICE_RTL_DEBUG"),
		infoFlags:     mask("LIBOMPTARGET_INFO"),
		tracesKernels: mask("LIBOMPTARGET_KERNEL_TRACE") != 0,
	}
}

func number(variable string) int { return integer(variable, 0) }

// mask may be negative, since -1 is the usual way to set every flag.
func mask(variable string) int { return integer(variable, -1<<31) }

func integer(variable string, least int) int {
	text := strings.TrimSpace(env.Get(variable))
	value, err := strconv.Atoi(cmp.Or(text, "0"))
	if err != nil || value < least {
		Report(fmt.Errorf("ignoring %s=%s, which is not a whole number from %d up", variable, text, least))
		return 0
	}
	return value
}
