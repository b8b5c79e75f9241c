package opencl

/*
#include <signal.h>
#include <stddef.h>

static struct sigaction saved_segv, saved_bus;

static void save_fault_handlers(void) {
  sigaction(SIGSEGV, NULL, &saved_segv);
  sigaction(SIGBUS, NULL, &saved_bus);
}

static void restore_fault_handlers(void) {
  sigaction(SIGSEGV, &saved_segv, NULL);
  sigaction(SIGBUS, &saved_bus, NULL);
}
*/
import "C"

import "sync"

var faultHandlers struct {
	sync.Mutex
	keepers int
}

// keepFaultHandlers brackets a call that may start LLVM inside a driver. LLVM takes SIGSEGV and SIGBUS,
// and at the first fault removes the handlers of everyone who came after it.
func keepFaultHandlers() (restore func()) {
	faultHandlers.Lock()
	defer faultHandlers.Unlock()
	if faultHandlers.keepers++; faultHandlers.keepers == 1 {
		C.save_fault_handlers()
	}
	return func() {
		faultHandlers.Lock()
		defer faultHandlers.Unlock()
		faultHandlers.keepers--
		C.restore_fault_handlers()
	}
}
