// Package stack gives a goroutine a stack as large as a thread's.
package stack

// Grow makes the calling goroutine's stack 8 MiB, and touches none of it. The library's stacks never shrink.
//
// A signal handler runs on whichever stack it interrupts, and may need as much as it would have had on its thread's.
func Grow()
