package cl

import (
	"math/bits"
	"slices"
	"unsafe"

	"ceedgo/internal/device/icd"
)

// Launch is clEnqueueNDRangeKernel. The range has one to three dimensions; hasLocal says that its Local was given.
func (c Command) Launch(k *Kernel, r *icd.NDRange, hasLocal bool) error {
	return c.launch(icd.COMMAND_NDRANGE_KERNEL, k, r, hasLocal)
}

// Task is clEnqueueTask.
func (c Command) Task(k *Kernel) error {
	return c.launch(icd.COMMAND_TASK, k, &icd.NDRange{Dimensions: 1, Global: icd.Point{1}, Local: icd.Point{1}}, true)
}

func (c *Command) launch(kind uint32, k *Kernel, r *icd.NDRange, hasLocal bool) error {
	q := c.Queue
	if err := k.checkIn(q.context, "kernel"); err != nil {
		return err
	}
	if !slices.Contains(k.devices, q.device) {
		return Refuse(icd.INVALID_PROGRAM_EXECUTABLE, "%s has not been built for %s", k.name, q.device.name)
	}
	uses, err := k.checkArgs(q)
	if err != nil {
		return err
	}
	if err := k.checkRange(q.device, r, hasLocal); err != nil {
		return err
	}
	var w work
	w.kind = kind
	if slices.Contains(r.Global[:r.Dimensions], 0) {
		w.call.Kind = icd.COMMAND_MARKER
		return c.submit(&w)
	}
	w.call.Kind, w.kernel = icd.COMMAND_NDRANGE_KERNEL, k
	w.space = *r
	return c.submit(&w, uses...)
}

// checkArgs checks the arguments against a queue's device, and returns the memory that a launch uses.
func (k *Kernel) checkArgs(q *Queue) ([]use, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	local := 0
	for i := range k.state.args {
		switch arg := &k.state.args[i]; {
		case arg.edit == 0:
			return nil, Refuse(icd.INVALID_KERNEL_ARGS, "argument %d of %s has not been set", i, k.name)
		case arg.mem != nil && !arg.mem.alive(), arg.sampler != nil && !arg.sampler.alive():
			return nil, Refuse(icd.INVALID_KERNEL_ARGS, "argument %d of %s has been released", i, k.name)
		case arg.sampler != nil && !q.device.images:
			return nil, Refuse(icd.INVALID_OPERATION, "argument %d of %s is a sampler, and %s has no images",
				i, k.name, q.device.name)
		case arg.isLocal:
			local = sum(local, arg.size)
		case arg.isSVM:
			if err := q.checkReaches(arg.svm); err != nil {
				return nil, err
			}
		}
	}
	if local > q.device.localMemory {
		return nil, Refuse(icd.OUT_OF_RESOURCES, "the arguments of %s take %d bytes of local memory, and %s has %d",
			k.name, local, q.device.name, q.device.localMemory)
	}
	for _, p := range k.state.svmPointers {
		if err := q.checkReaches(p); err != nil {
			return nil, err
		}
	}
	if k.uses == nil {
		for i := range k.state.args {
			if m, p := k.state.args[i].mem, k.params[i]; m != nil {
				k.uses = append(k.uses, m.useInKernel(p.constant || p.access == icd.KERNEL_ARG_ACCESS_READ_ONLY))
			}
		}
	}
	return k.uses, nil
}

func (q *Queue) checkReaches(p unsafe.Pointer) error {
	if p == nil {
		return q.checkHasSVM()
	}
	return q.checkSVM("the kernel's pointer", p, 0, true)
}

// useInKernel assumes the most that a kernel may do. A const pointer proves nothing, since a cast removes it.
func (m *Mem) useInKernel(readOnly bool) use {
	if readOnly || m.flags&icd.MEM_READ_ONLY != 0 {
		return m.useAll(reads)
	}
	return m.useAll(reads | writes)
}

func (k *Kernel) checkRange(d *Device, r *icd.NDRange, hasLocal bool) error {
	group := icd.Point{1, 1, 1}
	for axis := range r.Dimensions {
		global, local := r.Global[axis], r.Local[axis]
		if _, carry := bits.Add(uint(r.Offset[axis]), uint(global), 0); carry != 0 {
			return Refuse(icd.INVALID_GLOBAL_OFFSET, "global_work_offset %v + global_work_size %v overflows",
				r.Offset, r.Global)
		}
		switch {
		case global < 0:
			return Refuse(icd.INVALID_GLOBAL_WORK_SIZE, "global_work_size %v is too large", r.Global)
		case !hasLocal:
		case local == 0:
			return Refuse(icd.INVALID_WORK_GROUP_SIZE, "local_work_size[%d] is 0", axis)
		case axis < len(d.maxItemSizes) && exceeds(local, d.maxItemSizes[axis]):
			return Refuse(icd.INVALID_WORK_ITEM_SIZE, "local_work_size[%d] is %d, and %s allows %d",
				axis, local, d.name, d.maxItemSizes[axis])
		case !d.nonUniform && global%local != 0:
			return Refuse(icd.INVALID_WORK_GROUP_SIZE, "local_work_size[%d] %d does not divide global_work_size[%d] %d",
				axis, local, axis, global)
		default:
			group[axis] = local
		}
	}
	switch {
	case volume(group) > d.maxGroupSize:
		return Refuse(icd.INVALID_WORK_GROUP_SIZE, "local_work_size %v has %d items, and %s allows %d",
			group, volume(group), d.name, d.maxGroupSize)
	case hasLocal && k.required != (icd.Point{}) && k.required != group:
		return Refuse(icd.INVALID_WORK_GROUP_SIZE, "local_work_size %v is not the %v that %s requires",
			group, k.required, k.name)
	}
	return nil
}

// CallNative is clEnqueueNativeKernel. The function gets a copy of args with the address of mems[i] at offsets[i].
func (c Command) CallNative(function unsafe.Pointer, args []byte, mems []*Mem, offsets []int) error {
	q := c.Queue
	if property[uint64](q.device, icd.DEVICE_EXECUTION_CAPABILITIES)&icd.EXEC_NATIVE_KERNEL == 0 {
		return Refuse(icd.INVALID_OPERATION, "%s runs no native kernels", q.device.name)
	}
	if len(args) > maxArgumentBytes {
		return Refuse(icd.OUT_OF_RESOURCES, "cb_args is %d, and the most is %d", len(args), maxArgumentBytes)
	}
	uses, lists := make([]use, len(mems)), &icd.Lists{Mems: make([]icd.Mem, len(mems)), Offsets: offsets}
	for i, m := range mems {
		if err := m.checkBuffer("an entry of mem_list"); err != nil {
			return err
		}
		if sum(offsets[i], handleSize) > len(args) {
			return Refuse(icd.INVALID_VALUE, "args_mem_loc[%d] is outside the %d bytes of args", i, len(args))
		}
		if err := m.prepareFor(q); err != nil {
			return err
		}
		uses[i], lists.Mems[i] = m.useInKernel(false), m.natives[q.member.index]
	}
	call := icd.Command{Kind: icd.COMMAND_NATIVE_KERNEL, Host: function, Value: slices.Clone(args), Lists: lists}
	return c.submit(&work{call: call}, uses...)
}
