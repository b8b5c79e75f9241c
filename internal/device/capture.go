package device

import (
	"errors"
	"fmt"
)

// ErrCapturing is wrapped by the error of work that a graph cannot hold.
var ErrCapturing = errors.New("the stream is being captured into a graph")

// A Capturable is a stream whose commands the program can record into a graph, as CUDA's and HIP's are. They do not run
// then, but whenever the program launches the graph, and we are not told.
type Capturable interface{ IsCapturing() bool }

// IsCapturing reports whether a stream's commands go into a graph at present.
func IsCapturing(s Stream) bool {
	c, ok := s.(Capturable)
	return ok && c.IsCapturing()
}

// RefuseCapture is the error for an action, such as "wait for the device", while the stream is being captured. It
// leaves the capture intact, which the driver's own refusal does not.
func RefuseCapture(s Stream, action string) error {
	if IsCapturing(s) {
		return fmt.Errorf("cannot %s while %w: do that before or after the capture", action, ErrCapturing)
	}
	return nil
}
