package hsa

/*
#cgo CFLAGS: -D_GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>

static void *in_global_scope(void *name) { return dlsym(RTLD_DEFAULT, name); }

static uint64_t assign_buffer(void *function, uint64_t agent, void *queue, uint32_t device) {
  return ((uint64_t (*)(uint64_t, void *, uint32_t))function)(agent, queue, device);
}
*/
import "C"

import (
	"cmp"
	"errors"
	"sync"
	"unsafe"

	"ceedgo/backends/internal/dl"
)

// The service that answers a kernel's calls to the host is a library of AMD's, and is not thread-safe.
const hostcallService = "hostrpc_assign_buffer"

var hostcallMu sync.Mutex

func (q *queue) hostcallBuffer() (uint64, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.hostcall != 0 {
		return q.hostcall, nil
	}
	d := q.device
	assign := cmp.Or(d.library.Symbol(hostcallService), C.in_global_scope(unsafe.Pointer(dl.CString(hostcallService))))
	if assign == nil {
		return 0, errors.New("it calls the host, as printf and malloc do, and no loaded library offers " + hostcallService)
	}
	hostcallMu.Lock()
	defer hostcallMu.Unlock()
	if q.hostcall = uint64(C.assign_buffer(assign, d.handle, unsafe.Pointer(q.ring), C.uint32_t(d.index))); q.hostcall == 0 {
		return 0, errors.New("it calls the host, and " + hostcallService + " has no buffer for it")
	}
	return q.hostcall, nil
}
