package trace

import (
	"reflect"
	"slices"
	"sync"
	"time"
	"unsafe"

	"ceedgo/internal/device"
)

// A running command is one that a device has been given, and whose times are not known yet.
type running struct {
	begun
	args   Args
	timing device.Timing
}

var devices = struct {
	sync.Mutex
	running map[any][]running     // by queue, oldest first
	kinds   map[reflect.Type]bool // of the queues so far
	lanes   []lane
}{running: map[any][]running{}, kinds: map[reflect.Type]bool{}}

// AddExitHandler has CollectAll run at exit. A driver stops in an exit handler of its own, before Close. So ours is
// added after each driver has started, and therefore runs before that.
var AddExitHandler = func() {}

// A lane is a row of the timeline for a device's commands. A device has as many as it runs commands at once.
type lane struct {
	device string
	busy   time.Time // until then
}

// firstLane is the thread ID of the first lane. Linux gives out none so high.
const firstLane = 1 << 23

// slowEnqueue is far more than an enqueue takes, unless the driver waits in it: for room in its queue, or to copy
// memory that is not pinned.
const slowEnqueue = time.Millisecond

// OnDevice runs enqueue, and gives the command a span on its device once Collect finds that it has run. The queue is
// any comparable value that stands for the command's. Tracing must be on.
func OnDevice(queue any, category Category, name string, args Args, enqueue func() (device.Timing, error)) error {
	Collect(queue)
	wait := Begin(Wait, name)
	timing, err := enqueue()
	if time.Since(wait.begun.start) >= slowEnqueue {
		wait.End()
	}
	if err != nil {
		return err
	}
	devices.Lock()
	defer devices.Unlock()
	if kind := reflect.TypeOf(queue); !devices.kinds[kind] {
		devices.kinds[kind] = true
		AddExitHandler()
	}
	devices.running[queue] = append(devices.running[queue],
		running{begun{category, name, wait.begun.start}, args, timing})
	return nil
}

// Collect records the oldest commands of a queue that have run.
func Collect(queue any) {
	if Enabled() {
		devices.Lock()
		defer devices.Unlock()
		collect(queue, false)
	}
}

// CollectAll is Collect for every queue.
func CollectAll() { collectAll(false) }

func collectAll(isLastChance bool) {
	devices.Lock()
	defer devices.Unlock()
	for queue := range devices.running {
		collect(queue, isLastChance)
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
	i := slices.IndexFunc(devices.lanes, func(l lane) bool {
		return l.device == ran.Device && !l.busy.After(ran.Start)
	})
	if i < 0 {
		i = len(devices.lanes)
		devices.lanes = append(devices.lanes, lane{device: ran.Device})
	}
	devices.lanes[i].busy = ran.Start.Add(ran.Length)
	return i
}

// Launch is s.Launch, with a span.
func Launch(s device.Stream, name string, kernel device.Kernel, geometry device.Geometry, args []device.Arg) error {
	return LaunchOperator(s, name, Operator{}, kernel, geometry, args)
}

// LaunchOperator is Launch for an operator's kernel.
func LaunchOperator(
	s device.Stream, name string, what Operator, kernel device.Kernel, geometry device.Geometry, args []device.Arg,
) error {
	if !Enabled() {
		return s.Launch(kernel, geometry, args)
	}
	return enqueue(s, Kernel, name, Args{Operator: what}, func(s device.Stream) error {
		return s.Launch(kernel, geometry, args)
	})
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
	if !Enabled() || device.IsCapturing(s) {
		return nil
	}
	return Synchronize(s, name)
}

// enqueue has the host time a command, and so wait for it, if its stream cannot.
func enqueue(s device.Stream, category Category, name string, args Args, command func(device.Stream) error) error {
	if timer, ok := s.(device.Timer); ok {
		return OnDevice(s, category, name, args, func() (device.Timing, error) { return timer.Time(command) })
	}
	defer Begin(category, name).EndTransfer(args.Bytes, args.Cause)
	if err := command(s); err != nil {
		return err
	}
	return s.Synchronize()
}
