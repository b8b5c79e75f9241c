package cuda

import (
	"reflect"
	"testing"

	"ceedgo/backends/internal/dl"
	"ceedgo/backends/internal/drivertest"
)

func TestExportPrototypesMatchTheRealHeader(t *testing.T) {
	symbols, constants := dl.Symbols{}, map[string]string{}
	for field := range reflect.TypeOf(loadExports).Out(0).Elem().Fields() {
		symbols[field.Name] = field.Name
	}
	for _, name := range []string{"ALLOCATION_TYPE_PINNED", "HANDLE_TYPE_POSIX_FILE_DESCRIPTOR", "LOCATION_TYPE_DEVICE",
		"ACCESS_FLAGS_PROT_READWRITE", "ALLOC_GRANULARITY_MINIMUM"} {
		constants["CUDA_"+name] = "CU_MEM_" + name
	}
	drivertest.CheckAgainstHeader(t, "cuda.h",
		"#include \"export.h\"\n"+drivertest.Table("cuda_exports", symbols)+drivertest.Equal(constants), headerFlags...)
}
