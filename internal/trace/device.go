package trace

import (
	"slices"
	"sync"
	"time"
	"unsafe"

	"ceedgo/internal/device"
)

// A running command is one that a device has been given, and whose times are not known yet.
type running struct {
	*begun
	args   Args
	timing device.Timing
}

var devices = struct {
	sync.Mutex
	running map[any][]running // by queue, oldest first
	lanes   []lane
}{running: map[any][]running{}}

// A lane is a row of the timeline for a device's commands. A device has as many as it runs commands at once.
type lane struct {
	device string
	busy   time.Time // until then
}

// firstLane is the thread ID of the first lane. Linux gives out none so high.
const firstLane = 1 << 23

// EndOnDevice records the span with the times of a command on the device, once Collect finds that it has run.
// The queue is any comparable value that stands for the command's.
func (s Span) EndOnDevice(queue any, timing device.Timing, args Args) {
	devices.Lock()
	defer devices.Unlock()
	devices.running[queue] = append(devices.running[queue], running{s.begun, args, timing})
}

// Collect records the oldest commands of a queue that have run.
func Collect(queue any) {
	if Enabled() {
		devices.Lock()
		defer devices.Unlock()
		collect(queue, false)
	}
}

func collectAtExit() {
	devices.Lock()
	defer devices.Unlock()
	for queue := range devices.running {
		collect(queue, true)
	}
}

func collect(queue any, isLastChance bool) {
	commands := devices.running[queue]
	for ; len(commands) > 0; commands = commands[1:] {
		c := commands[0]
		switch ran, done, err := c.timing(); {
		case !done && !isLastChance:
			devices.running[queue] = commands
			return
		case !done:
			c.recordUntimed("it had not run at exit")
		case err != nil:
			c.recordUntimed(err.Error())
		default:
			c.args.Device = ran.Device
			c.record(ran.Start, ran.Length, firstLane+takeLane(ran), c.args)
		}
	}
	delete(devices.running, queue)
}

func (c running) recordUntimed(reason string) {
	c.args.Untimed = reason
	c.record(c.start, 0, firstLane+takeLane(device.Interval{Start: c.start}), c.args)
}

func takeLane(ran device.Interval) int {
	i := slices.IndexFunc(devices.lanes, func(l lane) bool { return l.device == ran.Device && !l.busy.After(ran.Start) })
	if i < 0 {
		i = len(devices.lanes)
		devices.lanes = append(devices.lanes, lane{device: ran.Device})
	}
	devices.lanes[i].busy = ran.Start.Add(ran.Length)
	return i
}

// Launch is s.Launch, with a span.
func Launch(s device.Stream, name string, kernel device.Kernel, geometry device.Geometry, args []device.Arg) error {
	if !Enabled() {
		return s.Launch(kernel, geometry, args)
	}
	return enqueue(s, Kernel, name, Args{}, func(s device.Stream) error { return s.Launch(kernel, geometry, args) })
}

// Copy is s.Copy, with a span.
func Copy(s device.Stream, cause string, dst, src unsafe.Pointer, size int, direction device.Direction) error {
	if !Enabled() || size == 0 || dst == src {
		return s.Copy(dst, src, size, direction)
	}
	return enqueue(s, Transfer, direction.String(), Args{Bytes: size, Cause: cause}, func(s device.Stream) error {
		return s.Copy(dst, src, size, direction)
	})
}

// Zero is s.Zero, with a span.
func Zero(s device.Stream, dst unsafe.Pointer, size int) error {
	if !Enabled() || size == 0 {
		return s.Zero(dst, size)
	}
	return enqueue(s, Memory, "zero", Args{}, func(s device.Stream) error { return s.Zero(dst, size) })
}

// Synchronize is s.Synchronize, with a span.
func Synchronize(s device.Stream, name string) error {
	defer Collect(s)
	defer Begin(Wait, name).End()
	return s.Synchronize()
}

// Drain comes before a call that waits for a stream anyway, so that the call is not charged with earlier commands.
// With tracing off it does nothing.
func Drain(s device.Stream, name string) error {
	if !Enabled() {
		return nil
	}
	return Synchronize(s, name)
}

// slowEnqueue is far more than an enqueue takes, unless the driver waits in it: for room in its queue, or to copy
// memory that is not pinned.
const slowEnqueue = time.Millisecond

func enqueue(s device.Stream, category Category, name string, args Args, command func(device.Stream) error) error {
	timer, hasClock := s.(device.Timer)
	if !hasClock {
		defer Begin(category, name).EndTransfer(args.Bytes, args.Cause)
		if err := command(s); err != nil {
			return err
		}
		return s.Synchronize()
	}
	Collect(s)
	span, wait := Begin(category, name), Begin(Wait, name)
	timing, err := timer.Time(command)
	if time.Since(wait.begun.start) >= slowEnqueue {
		wait.End()
	}
	if err == nil {
		span.EndOnDevice(s, timing, args)
	}
	return err
}
