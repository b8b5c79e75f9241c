package cl

import (
	"ceedgo/internal/device/icd"
	"ceedgo/internal/trace"
)

// canHandOff reports whether the caller is ready to make the driver's call, and nothing has to follow that call.
// One that blocks stays here, since another thread may release its queue meanwhile.
func (c *Command) canHandOff() bool {
	return c.Later != nil && !c.Blocking && !c.Queue.context.mixed() && !trace.Enabled() && len(c.After) <= icd.MaxHandoffWaits
}

// handOff completes c.Later for a command that is direct.
func (c *Command) handOff(kind uint32) error {
	q := c.Queue
	if err := c.passWaits(c.Later.Await); err != nil {
		return err
	}
	var done *icd.Event
	if c.Done != nil {
		done = &c.issuedEvent(kind, nativeEvent{}).native.Event
	}
	c.Later.Enqueue(q.native, &q.issued, done)
	return nil
}

// handOffTransfer hands a command on one or two buffers off, if it can. Unlike submit, it allocates nothing.
func (c *Command) handOffTransfer(kind uint32, uses ...use) (handled bool, err error) {
	if !c.canHandOff() || uses[0].bytes.Len() == 0 {
		return false, nil
	}
	if direct, err := c.admit(&work{kind: kind, uses: uses}); !direct {
		return err != nil, err
	}
	for i, u := range uses {
		c.Later.SetBuffer(i, u.mem.on(c.Queue), u.bytes.Start)
	}
	return true, c.handOff(kind)
}

func (c *Command) handOffLaunch(k *Kernel) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	if err := k.bind(c.Queue, &k.state); err != nil {
		return c.Queue.member.refused(err)
	}
	c.Later.SetKernel(k.natives[c.Queue.member.index].Kernel)
	return c.handOff(icd.COMMAND_NDRANGE_KERNEL)
}

// RefusedHandoff returns the error for a Handoff that the driver refused, and releases its event, if it had one.
func (q *Queue) RefusedHandoff(status icd.Status, e *Event) error {
	if e != nil {
		e.issued.Store(false)
		e.Release()
	}
	return q.member.refused(status)
}
