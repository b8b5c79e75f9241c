package cpu

/*
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "../../internal/hostthread/hostthread.h"

// This has the layout of device.Arg.
typedef struct {
  uint64_t bits;
  uint8_t is_pointer;
} cpu_arg;

void ceedgo_call_with_words(void *function, const cpu_arg *args, size_t count);

typedef struct {
  void *function;
  const cpu_arg *args;
  size_t count;
} launch;

static int run_kernel(void *argument) {
  const launch *l = argument;
  ceedgo_call_with_words(l->function, l->args, l->count);
  return 0;
}

static void launch_kernel(void *function, cpu_arg *args, size_t count) {
  ceedgo_run_as_host(run_kernel, &(launch){function, args, count});
}
*/
import "C"

import (
	"fmt"
	"unsafe"

	"ceedgo/internal/device"
	_ "ceedgo/internal/hostthread" // for its C
)

var _ [unsafe.Sizeof(device.Arg{})]byte = [C.sizeof_cpu_arg]byte{}

// A stream runs each command at once, on the calling thread and its stack.
type stream struct{}

func (stream) Copy(dst, src unsafe.Pointer, size int, _ device.Direction) error {
	// Go cannot be preempted inside its own copy, so a long one would stall the other threads at a collection.
	const longCopy = 1 << 14
	if size >= longCopy {
		C.memmove(dst, src, C.size_t(size))
	} else {
		copy(unsafe.Slice((*byte)(dst), size), unsafe.Slice((*byte)(src), size))
	}
	return nil
}

func (stream) Zero(dst unsafe.Pointer, size int) error {
	C.memset(dst, 0, C.size_t(size))
	return nil
}

// Launch passes every argument as an integer word, as OpenMP's outlined regions take them.
func (stream) Launch(entry device.Kernel, g device.Geometry, args []device.Arg) error {
	k := entry.(*kernel)
	if one := [3]int{1, 1, 1}; g.Grid != one || g.Block != one {
		return fmt.Errorf("cannot launch %s with %v blocks of %v threads: a CPU kernel starts its own",
			k.name, g.Grid, g.Block)
	}
	C.launch_kernel(k.function, (*C.cpu_arg)(unsafe.Pointer(unsafe.SliceData(args))), C.size_t(len(args)))
	return nil
}

func (stream) Record(device.Event) error { return nil }
func (stream) Await(device.Event) error  { return nil }
func (stream) Idle() (bool, error)       { return true, nil }
func (stream) Synchronize() error        { return nil }
func (stream) Close() error              { return nil }

// An event is always complete.
type event struct{}

func (event) Synchronize() error { return nil }
func (event) Close() error       { return nil }
