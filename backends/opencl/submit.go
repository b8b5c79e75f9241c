package opencl

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"ceedgo/internal/device"
	"ceedgo/internal/device/icd"
)

func (d *driver) Submit(c icd.Command) (icd.Result, error) {
	switch c.Kind {
	case icd.COMMAND_MIGRATE_MEM_OBJECTS:
		// Within a driver a migration is only a hint.
		if len(c.Lists.Mems) == 0 || d.losesEvicted && c.Flags&icd.MIGRATE_MEM_OBJECT_HOST != 0 {
			c.Kind = icd.COMMAND_MARKER
			break
		}
		fallthrough
	case icd.COMMAND_MAP_BUFFER, icd.COMMAND_MAP_IMAGE, icd.COMMAND_UNMAP_MEM_OBJECT,
		icd.COMMAND_SVM_MAP, icd.COMMAND_SVM_UNMAP, icd.COMMAND_SVM_MIGRATE_MEM:
		if d.placesEarly && (c.WantsEvent || c.Blocking) {
			return d.placeInTurn(c)
		}
	case icd.COMMAND_COPY_BUFFER_RECT:
		return d.copyRect(c)
	case icd.COMMAND_COPY_IMAGE:
		if d.confusesLayers && c.Mems[0] == c.Mems[1] && c.Windows[0].Origin[2] != c.Windows[1].Origin[2] {
			const largestPixel = 16
			return copyByScratch(c, largestPixel, icd.COMMAND_COPY_IMAGE_TO_BUFFER, icd.COMMAND_COPY_BUFFER_TO_IMAGE)
		}
	}
	return c.Enqueue()
}

func mark(q icd.Queue, after ...icd.Event) (icd.Event, error) {
	c := icd.Command{Kind: icd.COMMAND_MARKER, Queue: q, After: after, WantsEvent: true}
	result, err := c.Enqueue()
	return result.Event, err
}

func (d *driver) Finish(q icd.Queue) error {
	if !d.finishesEarly {
		return q.Finish()
	}
	marker, err := mark(q)
	if err != nil {
		return err
	}
	defer marker.Release()
	return marker.Wait()
}

// placeInTurn enqueues a command that may complete ahead of its turn, and a marker behind it that stands for it.
func (d *driver) placeInTurn(c icd.Command) (icd.Result, error) {
	wantsEvent := c.WantsEvent
	c.WantsEvent = true
	result, err := c.Enqueue()
	if err != nil {
		return result, err
	}
	after := append(slices.Clip(c.After), result.Event)
	marker, err := mark(c.Queue, after...)
	if err == nil {
		result.Completion = icd.Completion{Event: marker, Timed: result.Event}
	}
	// The command cannot be taken back, so without a marker its turn is awaited here.
	if err != nil || c.Blocking && marker.Wait() != nil {
		for _, e := range after {
			_ = e.Wait() // Each has its own status to tell of a failure.
		}
		_ = d.Finish(c.Queue)
	}
	if !wantsEvent {
		result.Release()
		result.Completion = icd.Completion{}
	}
	return result, nil
}

func (d *driver) copyRect(c icd.Command) (icd.Result, error) {
	if d.abortsOnPartsRects {
		on := icd.Value[icd.Device](c.Queue.Info(icd.QUEUE_DEVICE))
		if on != (icd.Device{}) && icd.Value[icd.Device](on.Info(icd.DEVICE_PARENT_DEVICE)) != (icd.Device{}) {
			return copyByRows(c)
		}
	}
	result, err := c.Enqueue()
	// Drivers' tests for overlap refuse some boxes that are disjoint.
	if c.Mems[0] == c.Mems[1] && (errors.Is(err, icd.MEM_COPY_OVERLAP) || errors.Is(err, icd.INVALID_VALUE)) {
		return copyByScratch(c, 1, c.Kind, c.Kind)
	}
	return result, err
}

// copyByScratch makes a copy in two steps, of the kinds given, through a new buffer.
func copyByScratch(c icd.Command, itemSize int, gatherKind, scatterKind uint32) (icd.Result, error) {
	context, err := c.Queue.Info(icd.QUEUE_CONTEXT)
	if err != nil {
		return icd.Result{}, err
	}
	packed := icd.Window{Pitch: icd.Pitch{Row: c.Region[0], Slice: c.Region[0] * c.Region[1]}}
	scratch, err := icd.Value[icd.Context](context, nil).NewBuffer(icd.MEM_READ_WRITE,
		itemSize*packed.Slice*c.Region[2], nil)
	if err != nil {
		return icd.Result{}, err
	}
	defer scratch.Release()
	return inSteps(c, 2, func(i int, step *icd.Command) {
		step.Kind = [...]uint32{gatherKind, scatterKind}[i]
		step.Mems[1-i], step.Windows[1-i] = scratch, packed
	})
}

func copyByRows(c icd.Command) (icd.Result, error) {
	return inSteps(c, c.Region[1]*c.Region[2], func(i int, step *icd.Command) {
		step.Kind = icd.COMMAND_COPY_BUFFER
		for side, w := range c.Windows {
			row, slice := w.Origin[1]+i%c.Region[1], w.Origin[2]+i/c.Region[1]
			step.Windows[side] = icd.Window{Origin: icd.Point{w.Origin[0] + row*w.Row + slice*w.Slice}}
		}
	})
}

// inSteps enqueues n variants of a command, each after the one before. If one is refused, those before it have run.
func inSteps(c icd.Command, n int, vary func(i int, step *icd.Command)) (last icd.Result, err error) {
	for i := range n {
		step := c
		vary(i, &step)
		step.WantsEvent = c.WantsEvent || i < n-1
		previous := last.Event
		if i > 0 {
			step.After = []icd.Event{previous}
		}
		last, err = step.Enqueue()
		if err != nil && i > 0 {
			_ = previous.Wait() // The refusal is the error to tell of.
		}
		previous.Release()
		if err != nil {
			break
		}
	}
	return last, err
}

func (d *driver) Time(c icd.Command, deviceName string) (icd.Result, device.Timing, error) {
	if d.lacksClock {
		return d.timeOnHost(c, deviceName)
	}
	wantsEvent, enqueued := c.WantsEvent, time.Now()
	c.WantsEvent = true
	result, err := d.Submit(c)
	if err != nil {
		return result, nil, err
	}
	completion := result.Completion
	if wantsEvent {
		completion.Retain()
	} else {
		result.Completion = icd.Completion{}
	}
	return result, func() (device.Interval, bool, error) {
		if status, err := completion.Status(); err == nil && status > icd.COMPLETE {
			return device.Interval{}, false, nil
		}
		defer completion.Release()
		queued, queuedErr := completion.Time(icd.PROFILING_COMMAND_QUEUED)
		start, startErr := completion.Time(icd.PROFILING_COMMAND_START)
		end, endErr := completion.Time(icd.PROFILING_COMMAND_END)
		// The enqueue is the one moment that both clocks have seen.
		delay, length := max(0, time.Duration(start-queued)), max(0, time.Duration(end-start))
		ran := device.Interval{Device: deviceName, Start: enqueued.Add(delay), Length: length}
		return ran, true, cmp.Or(queuedErr, startErr, endErr)
	}, nil
}

// timeOnHost waits for the queue before the command and after it.
func (d *driver) timeOnHost(c icd.Command, deviceName string) (icd.Result, device.Timing, error) {
	before := d.Finish(c.Queue)
	ran := device.Interval{Device: deviceName, Start: time.Now()}
	result, err := d.Submit(c)
	after := d.Finish(c.Queue)
	ran.Length = time.Since(ran.Start)
	return result, func() (device.Interval, bool, error) { return ran, true, cmp.Or(before, after) }, err
}
