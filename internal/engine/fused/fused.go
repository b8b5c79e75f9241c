// Package fused is the engine for devices: it generates one kernel for each operator, and compiles it at run time.
package fused

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"ceedgo/internal/device"
	"ceedgo/internal/engine"
	"ceedgo/internal/engine/fused/kernelgen"
	"ceedgo/internal/plan"
	"ceedgo/internal/trace"
)

// Options choose among an engine's guarantees.
type Options struct {
	// Deterministic makes results repeat bit for bit, at the cost of a second pass over each output.
	Deterministic bool
}

// A report is what kernels leave for the host.
type report struct {
	// failure has a failed QFunction's number in its upper half, and the code that it returned in its lower.
	failure uint64
	shares  [1024]float64 // of a norm
}

type deviceEngine struct {
	queue   *device.Queue
	target  kernelgen.Target
	options Options
	kernels *library
	arrays  restrictionArrays

	// mayHaveFailed is set while a QFunction's failure could be waiting in the report.
	mayHaveFailed atomic.Bool
	reporting     sync.Mutex // guards the rest
	onDevice      *report    // never dereferenced
	onHost        *report
	qfunctions    []string // by number
}

// New returns an engine that works on the queue's stream, whichever that is at the time.
func New(queue *device.Queue, options Options) (engine.Engine, error) {
	e := &deviceEngine{queue: queue, target: kernelgen.Target(queue.Device.Info()), options: options}
	e.kernels, e.arrays.copies = newLibrary(queue.Device, e.target), map[arrayKey]*sharedArray{}

	const size = int(unsafe.Sizeof(report{}))
	onDevice, err := queue.Device.Alloc(size, device.DeviceMemory)
	if err != nil {
		return nil, err
	}
	onHost, err := queue.Device.Alloc(size, device.PinnedMemory)
	if err != nil {
		return nil, errors.Join(err, queue.Device.Free(onDevice, device.DeviceMemory))
	}
	e.onDevice, e.onHost = (*report)(onDevice), (*report)(onHost)
	if err := errors.Join(queue.Stream.Zero(onDevice, size), queue.Stream.Synchronize()); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

func (e *deviceEngine) Queue() *device.Queue { return e.queue }

func (e *deviceEngine) Strides(_, elemSize, numComp int) plan.Strides {
	return kernelgen.Packed(elemSize, numComp)
}

// needsOrder reports whether an operator's sums would not repeat, although the engine promises that they do.
func (e *deviceEngine) needsOrder(op *plan.Operator) bool {
	needsAtomics := func(f plan.Field) bool { return !kernelgen.HasOneWriter(op, f) }
	return e.options.Deterministic && slices.ContainsFunc(op.Outputs, needsAtomics)
}

func (e *deviceEngine) Prepare(op *plan.Operator) (engine.Operator, error) {
	if e.needsOrder(op) {
		return e.prepareOrdered(op)
	}
	analysed, err := kernelgen.Analyse(op, e.target)
	if err != nil {
		return nil, err
	}
	if variant, fits := analysed.Default(); fits {
		return e.prepareKernel(analysed, variant)
	}
	return e.prepareStaged(op)
}

// numberOf returns the number by which a kernel names its QFunction in a report.
func (e *deviceEngine) numberOf(qfunction string) int {
	e.reporting.Lock()
	defer e.reporting.Unlock()
	if !slices.Contains(e.qfunctions, qfunction) {
		e.qfunctions = append(e.qfunctions, qfunction)
	}
	return slices.Index(e.qfunctions, qfunction)
}

// fetchReport waits for the stream, and brings the first bytes of the report to the host.
func (e *deviceEngine) fetchReport(bytes int) error {
	if err := e.queue.Stream.Copy(unsafe.Pointer(e.onHost), unsafe.Pointer(e.onDevice), bytes, device.DeviceToHost); err != nil {
		return err
	}
	return trace.Synchronize(e.queue.Stream, "libCEED's kernels")
}

func (e *deviceEngine) Wait() error {
	if !e.mayHaveFailed.Load() {
		return trace.Synchronize(e.queue.Stream, "libCEED's kernels")
	}
	e.reporting.Lock()
	defer e.reporting.Unlock()
	e.mayHaveFailed.Store(false)
	err := e.fetchReport(8)
	failure := e.onHost.failure
	if err == nil && failure != 0 {
		err = e.queue.Stream.Zero(unsafe.Pointer(e.onDevice), 8)
	}
	if err != nil {
		e.mayHaveFailed.Store(true)
		return err
	}
	if failure == 0 {
		return nil
	}
	return &engine.QFunctionError{Name: e.qfunctions[failure>>32], Code: int(int32(failure))}
}

func (e *deviceEngine) Close() error {
	return errors.Join(
		trace.Drain(e.queue.Stream, "CeedDestroy"),
		e.queue.Device.Free(unsafe.Pointer(e.onDevice), device.DeviceMemory), // which waits for the kernels
		e.queue.Device.Free(unsafe.Pointer(e.onHost), device.PinnedMemory),
		e.kernels.close())
}
