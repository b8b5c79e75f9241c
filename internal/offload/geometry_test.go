package offload

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"ceedgo/internal/device"
)

func TestGeometry(t *testing.T) {
	info := device.Info{Vendor: device.NVIDIA, ComputeUnits: 100, WarpSize: 32, MaxBlockSize: 1024, MaxGridSize: 1 << 20}
	const kernelLimit = 512
	for name, c := range map[string]struct {
		settings
		Mode
		Request
		teams, threads int
	}{
		"a thread per iteration":         {Mode: SPMD, Request: Request{TripCount: 129}, teams: 2, threads: 128},
		"a team per iteration":           {Mode: GenericSPMD, Request: Request{TripCount: 129}, teams: 129, threads: 128},
		"a warp for the main thread":     {Mode: Generic, Request: Request{Threads: 4, TripCount: 9}, teams: 9, threads: 36},
		"no loop fills the device":       {Mode: SPMD, teams: 3200, threads: 128},
		"so does the longest loop":       {Mode: Generic, Request: Request{TripCount: math.MaxUint64}, teams: 3200, threads: 160},
		"negative clauses are absent":    {Mode: SPMD, Request: Request{Teams: -1, Threads: -1, TripCount: 1}, teams: 1, threads: 128},
		"clauses outrank the loop":       {Mode: SPMD, Request: Request{Teams: 5000, Threads: 7, TripCount: 1}, teams: 5000, threads: 7},
		"limits outrank clauses":         {Mode: Generic, Request: Request{Teams: 1 << 30, Threads: 512}, teams: 1 << 20, threads: 512},
		"teams per compute unit":         {settings: settings{teamsPerUnit: 2}, Mode: SPMD, teams: 200, threads: 128},
		"OMP_NUM_TEAMS":                  {settings: settings{numTeams: 7}, Mode: SPMD, Request: Request{TripCount: 1}, teams: 7, threads: 128},
		"OMP_NUM_TEAMS yields to clause": {settings: settings{numTeams: 7}, Mode: SPMD, Request: Request{Teams: 9}, teams: 9, threads: 128},
		"OMP_TEAM_LIMIT does not":        {settings: settings{teamLimit: 7}, Mode: SPMD, Request: Request{Teams: 9}, teams: 7, threads: 128},
		"OMP_TEAMS_THREAD_LIMIT":         {settings: settings{threadLimit: 10}, Mode: SPMD, Request: Request{TripCount: 95}, teams: 10, threads: 10},
	} {
		assert.Equal(t, device.Linear(c.teams, c.threads), c.geometry(&info, c.Mode, kernelLimit, c.Request), name)
	}
}

func TestSettingsComeFromTheirVariables(t *testing.T) {
	for variable, value := range map[string]string{
		"OMP_NUM_TEAMS": "1", "OMP_TEAM_LIMIT": " 2", "OMP_TEAMS_THREAD_LIMIT": "3", "OMP_TARGET_TEAMS_PER_PROC": "4",
		"LIBOMPTARGET_SHARED_MEMORY_SIZE": "-5", "LIBOMPTARGET_STACK_SIZE": "6k", "LIBOMPTARGET_HEAP_SIZE": "7",
		"LIBOMPTARGET_DEVICE_RTL_DEBUG": "8", "LIBOMPTARGET_INFO": "-1", "LIBOMPTARGET_KERNEL_TRACE": "1",
	} {
		t.Setenv(variable, value)
	}
	assert.Equal(t, settings{
		numTeams: 1, teamLimit: 2, threadLimit: 3, teamsPerUnit: 4, heapBytes: 7, deviceDebug: 8, infoFlags: -1, tracesKernels: true,
	}, readSettings())
}
