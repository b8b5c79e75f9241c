package hsa

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"ceedgo/backends/internal/dl"
	"ceedgo/backends/internal/drivertest"
)

func TestDeclarationsMatchTheRealHeaders(t *testing.T) {
	header, err := os.ReadFile("api.h")
	require.NoError(t, err)
	functions, constants := dl.Symbols{}, map[string]string{}
	for _, match := range regexp.MustCompile(`\(\*(hsa_\w+)\)`).FindAllStringSubmatch(string(header), -1) {
		functions[match[1]] = match[1]
	}
	for _, match := range regexp.MustCompile(`(HSA_\w+) = (\w+),`).FindAllStringSubmatch(string(header), -1) {
		constants[match[1]] = match[2]
	}
	require.Contains(t, functions, "hsa_init")
	require.Contains(t, constants, "HSA_PROFILE_FULL")

	var (
		r ring
		d dispatchPacket
		b barrierPacket
		p pointerInfo
	)
	for theirs, ours := range map[string]uintptr{
		"offsetof(hsa_queue_t, base_address)":                          unsafe.Offsetof(r.packets),
		"offsetof(hsa_queue_t, doorbell_signal)":                       unsafe.Offsetof(r.doorbell),
		"offsetof(hsa_queue_t, size)":                                  unsafe.Offsetof(r.size),
		"offsetof(amd_queue_t, group_segment_aperture_base_hi)":        unsafe.Offsetof(r.groupAperture),
		"offsetof(amd_queue_t, private_segment_aperture_base_hi)":      unsafe.Offsetof(r.privateAperture),
		"sizeof(hsa_kernel_dispatch_packet_t)":                         unsafe.Sizeof(d),
		"offsetof(hsa_kernel_dispatch_packet_t, setup)":                unsafe.Offsetof(d.dimensions),
		"offsetof(hsa_kernel_dispatch_packet_t, workgroup_size_x)":     unsafe.Offsetof(d.block),
		"offsetof(hsa_kernel_dispatch_packet_t, grid_size_x)":          unsafe.Offsetof(d.grid),
		"offsetof(hsa_kernel_dispatch_packet_t, private_segment_size)": unsafe.Offsetof(d.privateSize),
		"offsetof(hsa_kernel_dispatch_packet_t, group_segment_size)":   unsafe.Offsetof(d.groupSize),
		"offsetof(hsa_kernel_dispatch_packet_t, kernel_object)":        unsafe.Offsetof(d.descriptor),
		"offsetof(hsa_kernel_dispatch_packet_t, kernarg_address)":      unsafe.Offsetof(d.arguments),
		"offsetof(hsa_kernel_dispatch_packet_t, completion_signal)":    unsafe.Offsetof(d.completion),
		"sizeof(hsa_barrier_and_packet_t)":                             unsafe.Sizeof(b),
		"sizeof(hsa_agent_dispatch_packet_t)":                          unsafe.Sizeof(packet{}),
		"offsetof(hsa_barrier_and_packet_t, dep_signal)":               unsafe.Offsetof(b.dependencies),
		"offsetof(hsa_barrier_and_packet_t, completion_signal)":        unsafe.Offsetof(b.completion),
		"offsetof(hsa_amd_pointer_info_t, type)":                       unsafe.Offsetof(p.kind),
		"offsetof(hsa_amd_pointer_info_t, agentOwner)":                 unsafe.Offsetof(p.owner),
	} {
		constants[theirs] = fmt.Sprint(ours)
	}
	drivertest.CheckAgainstHeader(t, "hsa/hsa_ext_amd.h", "#include <hsa/amd_hsa_queue.h>\n#include \"api.h\"\n"+
		drivertest.Table("hsa_api", functions)+drivertest.Equal(constants), "-isystem", cmp.Or(os.Getenv("ROCM_PATH"), "/opt/rocm")+"/include")
}
