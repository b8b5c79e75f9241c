package cl

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"ceedgo/internal/device/icd"
)

// A Kernel is a driver's kernel for each device that the program was built for, and the arguments for all of them.
type Kernel struct {
	child
	program  *Program
	name     string
	devices  []*Device
	params   []param
	required icd.Point    // reqd_work_group_size, or zero
	numHeld  atomic.Int32 // launches

	mu      sync.Mutex     // guards the rest, and the drivers' kernels
	natives []nativeKernel // by the slot of the device
	primary *nativeKernel  // the one that answers queries and checks scalar arguments
	state   kernelState
	space   icd.NDRange // of the launch in progress, since what C sees must be on the heap
	edits   uint64      // numbers the arguments' values
	uses    []use       // of state; nil when it has changed. Never changed in place.
}

// A nativeKernel is a driver's kernel, and which values its arguments have. A held launch sets older ones again.
type nativeKernel struct {
	icd.Kernel
	member *member
	edits  []uint64 // by argument, and then one for the execution info
}

// NewKernel is clCreateKernel.
func (p *Program) NewKernel(name string) (*Kernel, error) {
	c := p.context
	k := &Kernel{program: p, name: name, natives: make([]nativeKernel, len(c.devices))}
	p.mu.Lock()
	p.numKernels++
	building := p.building
	p.mu.Unlock()
	p.hold()
	k.adopt(c, k)

	var err error
	if building {
		err = Refuse(icd.INVALID_PROGRAM_EXECUTABLE, "another thread is building the program")
	} else if k.devices, err = p.runnable(); err == nil {
		err = k.createNatives()
	}
	if err != nil {
		k.drop()
		return nil, err
	}
	k.state.args = make([]argument, len(k.params))
	k.required = icd.Value[icd.Point](k.WorkGroupInfo(k.devices[0], icd.KERNEL_COMPILE_WORK_GROUP_SIZE))
	return k, nil
}

func (k *Kernel) createNatives() error {
	for _, d := range k.devices {
		m, slot := k.context.memberOf(d), k.context.slotOf(d)
		native, err := k.program.natives[d].NewKernel(k.name)
		if err != nil {
			return m.refused(Refuse(StatusOf(err), "kernel_name %q", k.name))
		}
		k.natives[slot] = nativeKernel{Kernel: native, member: m}
		reply, err := native.Info(icd.KERNEL_NUM_ARGS)
		if err != nil {
			return m.refused(err)
		}
		n := int(icd.Value[uint32](reply, nil))
		if k.primary == nil {
			k.primary, k.params = &k.natives[slot], make([]param, n)
		}
		if n != len(k.params) {
			return Refuse(icd.INVALID_KERNEL_DEFINITION, "%s has %d arguments for %s, and %d for another device",
				k.name, n, d.name, len(k.params))
		}
		k.natives[slot].edits = make([]uint64, n+1)
		for index := range k.params {
			if k.params[index].kind == unknownParam {
				k.params[index] = describeParam(native, index)
			}
		}
	}
	return nil
}

// NewKernels makes all of the named kernels, or none.
func (p *Program) NewKernels(names []string) (kernels []*Kernel, err error) {
	for _, name := range names {
		k, err := p.NewKernel(name)
		if err != nil {
			for _, made := range kernels {
				made.drop()
			}
			return nil, err
		}
		kernels = append(kernels, k)
	}
	return kernels, nil
}

// Clone is clCloneKernel.
func (k *Kernel) Clone() (*Kernel, error) {
	clone, err := k.program.NewKernel(k.name)
	if err != nil {
		return nil, err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	clone.state, clone.edits = k.state.clone(), k.edits
	return clone, nil
}

// Kind is the handle's C type.
func (k *Kernel) Kind() string { return "cl_kernel" }

func (k *Kernel) destroy() {
	for _, native := range k.natives {
		if native.Kernel != (icd.Kernel{}) {
			native.Release()
		}
	}
	p := k.program
	p.mu.Lock()
	p.numKernels--
	p.mu.Unlock()
	p.drop()
	k.context.drop()
}

// Info is clGetKernelInfo.
func (k *Kernel) Info(param uint32) ([]byte, error) {
	switch param {
	case icd.KERNEL_FUNCTION_NAME:
		return answerText(k.name)
	case icd.KERNEL_NUM_ARGS:
		return answer(uint32(len(k.params)))
	case icd.KERNEL_REFERENCE_COUNT:
		return k.referenceCount()
	case icd.KERNEL_CONTEXT:
		return answer(k.context.handle)
	case icd.KERNEL_PROGRAM:
		return answer(k.program.handle)
	case icd.KERNEL_ATTRIBUTES:
		reply, err := k.primary.Info(param)
		return reply, k.primary.member.refused(err)
	}
	return unknownQuery(param)
}

// ArgInfo is clGetKernelArgInfo.
func (k *Kernel) ArgInfo(index int, param uint32) ([]byte, error) {
	if err := k.checkIndex(index); err != nil {
		return nil, err
	}
	if param < icd.KERNEL_ARG_ADDRESS_QUALIFIER || param > icd.KERNEL_ARG_NAME {
		return unknownQuery(param)
	}
	options := k.program.buildFor(k.devices[0]).options
	asked := strings.Contains(options.Text, icd.ArgInfoOption) || options.IsNull && !k.context.strict
	if k.program.origin == fromSource && !asked {
		return nil, Refuse(icd.KERNEL_ARG_INFO_NOT_AVAILABLE, "the program was built without %s", icd.ArgInfoOption)
	}
	reply, err := k.primary.ArgInfo(index, param)
	return reply, k.primary.member.refused(err)
}

// ask puts a question to the kernel of a device, which may be nil if there is only one. Some answers depend on the
// sizes of local arguments.
func (k *Kernel) ask(d *Device, question func(icd.Kernel, *Device) error) error {
	if d == nil && len(k.program.devices) > 1 {
		return Refuse(icd.INVALID_DEVICE, "device is NULL, and the kernel has %d", len(k.program.devices))
	}
	if d == nil {
		d = k.devices[0]
	}
	if err := checkAmong(k.devices, "kernel", d); err != nil {
		return err
	}
	native := &k.natives[k.context.slotOf(d)]
	k.mu.Lock()
	defer k.mu.Unlock()
	for i := range k.state.args {
		if arg := &k.state.args[i]; arg.isLocal {
			if err := native.bindArg(i, arg); err != nil {
				return native.member.refused(err)
			}
		}
	}
	return native.member.refused(question(native.Kernel, d))
}

// WorkGroupInfo is clGetKernelWorkGroupInfo.
func (k *Kernel) WorkGroupInfo(d *Device, param uint32) (reply []byte, err error) {
	err = k.ask(d, func(native icd.Kernel, d *Device) (err error) {
		reply, err = native.WorkGroupInfo(d.native, param)
		return err
	})
	return reply, err
}

// SubGroupInfo is clGetKernelSubGroupInfo. It returns the size of the reply.
func (k *Kernel) SubGroupInfo(d *Device, param uint32, input, reply []byte) (size int, err error) {
	if !slices.ContainsFunc(k.devices, func(other *Device) bool {
		return (d == nil || d == other) &&
			(other.has(icd.DEVICE_MAX_NUM_SUB_GROUPS) || other.native.Has("cl_khr_subgroups"))
	}) {
		return 0, Refuse(icd.INVALID_OPERATION, "the device has no sub-groups")
	}
	err = k.ask(d, func(native icd.Kernel, d *Device) (err error) {
		size, err = native.SubGroupInfo(d.native, param, input, reply)
		return err
	})
	return size, err
}
