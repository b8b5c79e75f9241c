package cl

import (
	"slices"

	"ceedgo/internal/device/icd"
)

// A nativeEvent is the driver's side of a command.
type nativeEvent struct {
	icd.Event
	// timed, if set, is the command itself, and Event is a marker behind it.
	timed icd.Event
}

func (e nativeEvent) Time(param uint32) (uint64, error) {
	if e.timed != (icd.Event{}) {
		return e.timed.Time(param)
	}
	return e.Event.Time(param)
}

func (e nativeEvent) Release() {
	if e.timed != (icd.Event{}) {
		e.timed.Release()
	}
	e.Event.Release()
}

// isPlacement is true of a command that only puts bytes somewhere, and so has nothing to do if they are there already.
func isPlacement(kind uint32) bool {
	switch kind {
	case icd.COMMAND_MAP_BUFFER, icd.COMMAND_MAP_IMAGE, icd.COMMAND_UNMAP_MEM_OBJECT, icd.COMMAND_MIGRATE_MEM_OBJECTS,
		icd.COMMAND_SVM_MAP, icd.COMMAND_SVM_UNMAP, icd.COMMAND_SVM_MIGRATE_MEM:
		return true
	}
	return false
}

// issueWithMarker is for a command that the driver may complete ahead of its turn. A marker behind it stands for it.
func (q *Queue) issueWithMarker(issue func(icd.Command) error, native icd.Command, done *nativeEvent) error {
	var itself, marker icd.Event
	native.Done = &itself
	if err := issue(native); err != nil {
		return err
	}
	result := nativeEvent{Event: itself}
	after := append(slices.Clip(native.After), itself)
	err := icd.Command{Queue: q.native, After: after, Done: &marker}.Marker()
	if err == nil {
		result = nativeEvent{marker, itself}
	}
	// The command cannot be taken back, so without a marker its turn is awaited here.
	if err != nil || native.Blocking && marker.Wait() != nil {
		for _, e := range after {
			_ = e.Wait() // Each has its own status to tell of a failure.
		}
		_ = q.device.finish(q.native)
	}
	if done == nil {
		result.Release()
	} else {
		*done = result
	}
	return nil
}
