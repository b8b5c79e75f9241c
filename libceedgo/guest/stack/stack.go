// Package stack gives a goroutine a stack as large as its thread's.
//
// A signal handler runs on whichever stack it interrupts, and may need as much as it would have had on the thread's.
package stack

// Grow makes the calling goroutine's stack at least so large, up to 8 MiB, and touches none of it. The library's stacks
// never shrink.
func Grow(size int) {
	switch {
	case size <= 256<<10:
		growTo256KiB()
	case size <= 2<<20:
		growTo2MiB()
	default:
		growTo8MiB()
	}
}

func growTo256KiB()
func growTo2MiB()
func growTo8MiB()
