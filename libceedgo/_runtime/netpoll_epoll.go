// This replaces the runtime's poller, whose two descriptors a host may close and then use for its own files. The
// library has no sockets, so the poller only has to sleep until the next timer, and a futex does that.

package runtime

import "internal/runtime/atomic"

// pollerWoken is 1 from a netpollBreak until a blocking netpoll has seen it.
var pollerWoken uint32

func netpoll(nanoseconds int64) (gList, int32) {
	if nanoseconds != 0 {
		futexsleep(&pollerWoken, 0, nanoseconds)
		atomic.Store(&pollerWoken, 0)
	}
	return gList{}, 0
}

func netpollBreak() {
	if atomic.Cas(&pollerWoken, 0, 1) {
		futexwakeup(&pollerWoken, 1)
	}
}

// netpollopen answers as epoll does for a regular file, and the os package then makes blocking calls.
func netpollopen(uintptr, *pollDesc) uintptr {
	const notPermitted = 1
	return notPermitted
}

func netpollinit()                         {}
func netpollclose(uintptr) uintptr         { return 0 }
func netpollarm(*pollDesc, int)            {}
func netpollIsPollDescriptor(uintptr) bool { return false }
