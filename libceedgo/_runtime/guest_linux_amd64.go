package runtime

import "unsafe"

// For rt0_linux_amd64.s.
const sigtableBytes = unsafe.Sizeof(sigtable)
