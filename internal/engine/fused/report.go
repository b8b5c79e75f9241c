package fused

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"ceedgo/internal/device"
	"ceedgo/internal/engine"
	"ceedgo/internal/trace"
)

// A report is what kernels leave for the host.
type report struct {
	// failures has a word for each slot of a batch: a failed QFunction's number in its upper half, and the code that
	// it returned in its lower. A kernel that succeeds writes nothing.
	failures [engine.BatchSlots]uint64
	// ignored is the word of the applies that nobody will ask about.
	ignored uint64
	// replayed is that of the applies in graphs.
	replayed uint64
	shares   [1024]float64 // of a norm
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

// reportAt is the device's address of a part of the report.
func (e *deviceEngine) reportAt(offset uintptr) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(e.onDevice), offset)
}

// fetchReport waits for the stream, and brings a part of the report to the host.
func (e *deviceEngine) fetchReport(offset uintptr, bytes int) error {
	onHost := unsafe.Add(unsafe.Pointer(e.onHost), offset)
	if err := e.queue.Stream.Copy(onHost, e.reportAt(offset), bytes, device.DeviceToHost); err != nil {
		return err
	}
	return trace.Synchronize(e.queue.Stream, "libCEED's kernels")
}

// failureWord gives an apply its word of the report. The caller holds the lock until the kernel is enqueued, so that
// the batch cannot end before it.
func (e *deviceEngine) failureWord(pending *engine.Pending) unsafe.Pointer {
	if pending == nil {
		return e.reportAt(unsafe.Offsetof(report{}.ignored))
	}
	if device.IsCapturing(e.queue.Stream) {
		if e.replays == nil {
			e.replays = engine.NewBatch(e.fetchReplayed)
		}
		pending.Add(e.replays, 0)
		return e.reportAt(unsafe.Offsetof(report{}.replayed))
	}
	if e.batch == nil {
		e.batch, e.numApplies = engine.NewBatch(e.settle), 0
	}
	slot := e.numApplies % engine.BatchSlots
	e.numApplies++
	pending.Add(e.batch, slot)
	return e.reportAt(8 * uintptr(slot))
}

// settle waits for the applies of the present batch, and ends it.
func (e *deviceEngine) settle() error {
	e.reporting.Lock()
	defer e.reporting.Unlock()
	if e.batch == nil {
		return nil
	}
	const bytes = 8 * engine.BatchSlots
	if err := e.fetchReport(0, bytes); errors.Is(err, device.ErrShutDown) {
		return nil // A destructor that runs after the driver's has nothing left to wait for.
	} else if err != nil {
		return err
	}
	failures := map[int]error{}
	for slot, word := range &e.onHost.failures {
		if word != 0 {
			failures[slot] = e.failure(word)
		}
	}
	if len(failures) > 0 {
		if err := e.queue.Stream.Zero(e.reportAt(0), bytes); err != nil {
			return err
		}
	}
	e.batch.Settle(failures)
	e.batch = nil
	return nil
}

func (e *deviceEngine) failure(word uint64) error {
	failure := &engine.QFunctionError{Name: e.qfunctions[word>>32], Code: int(int32(word))}
	return fmt.Errorf("%w, in an earlier apply that these values come from", failure)
}

// fetchReplayed asks how the graphs have fared since it was last called.
func (e *deviceEngine) fetchReplayed() error {
	e.reporting.Lock()
	defer e.reporting.Unlock()
	if e.replays == nil {
		return nil // The engine has closed.
	}
	const offset = unsafe.Offsetof(report{}.replayed)
	if err := e.fetchReport(offset, 8); errors.Is(err, device.ErrShutDown) {
		return nil
	} else if err != nil || e.onHost.replayed == 0 {
		return err
	}
	e.replays.Note(map[int]error{0: e.failure(e.onHost.replayed)})
	return e.queue.Stream.Zero(e.reportAt(offset), 8)
}
