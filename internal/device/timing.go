package device

import "time"

// A Timer is a stream that can time a command by the device's clock, without waiting for it.
type Timer interface {
	Stream
	// Time runs enqueue, which puts one command on the stream that it is given. The error is that of enqueue.
	Time(enqueue func(Stream) error) (Timing, error)
}

// A Timing polls a command without blocking. Once it has reported done, with or without an error, it is not called
// again.
type Timing func() (ran Interval, done bool, err error)

// An Interval is when a device ran a command, on the host's clock.
type Interval struct {
	Device string
	Start  time.Time
	Length time.Duration
}
