package fem

import (
	"errors"
	"slices"
	"sync"
)

// maxStages bounds the programs that one object keeps. A solver uses a basis in a few modes, on a few numbers of
// elements.
const maxStages = 16

// A stageCache keeps the programs of an object that is applied on its own, such as a basis, by what each is for.
// Threads may share it.
type stageCache[Use comparable] struct {
	mu sync.Mutex
	// stages are those that the engine could prepare, oldest first.
	stages []stage[Use]
	// operands are those of the present run. Copying them here keeps the callers' lists off the heap.
	operands operands
}

type stage[Use comparable] struct {
	use Use
	*program
}

func (c *stageCache[Use]) run(use Use, build func() (*program, error), in []*Vector, out []target, ctx *Context) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	o := &c.operands
	o.inputs, o.outputs, o.context = append(o.inputs[:0], in...), append(o.outputs[:0], out...), ctx
	for _, s := range c.stages {
		if s.use == use {
			return s.run(o)
		}
	}
	p, err := build()
	if err != nil {
		return err
	}
	err = p.run(o)
	if p.prepared == nil {
		return err
	}
	c.stages = append(c.stages, stage[Use]{use, p})
	if len(c.stages) > maxStages {
		err = errors.Join(err, c.stages[0].close())
		c.stages = slices.Delete(c.stages, 0, 1)
	}
	return err
}

func (c *stageCache[Use]) close() (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range c.stages {
		err = errors.Join(err, s.close())
	}
	c.stages = nil
	return err
}
