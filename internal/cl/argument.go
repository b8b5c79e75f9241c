package cl

import (
	"cmp"
	"slices"
	"unsafe"

	"ceedgo/internal/device/icd"
	"ceedgo/internal/memory"
)

type paramKind int

const (
	unknownParam paramKind = iota // A program from a binary may not say.
	scalarParam
	localParam
	bufferParam
	imageParam
	samplerParam
)

// A param is what a kernel declares of one argument.
type param struct {
	kind      paramKind
	imageType uint32 // 0 if the declaration goes through a typedef
	access    uint32 // CL_KERNEL_ARG_ACCESS_*
	constant  bool
}

var imageTypeNames = map[string]uint32{
	"image1d_t": icd.MEM_OBJECT_IMAGE1D, "image1d_buffer_t": icd.MEM_OBJECT_IMAGE1D_BUFFER,
	"image1d_array_t": icd.MEM_OBJECT_IMAGE1D_ARRAY, "image2d_t": icd.MEM_OBJECT_IMAGE2D,
	"image2d_array_t": icd.MEM_OBJECT_IMAGE2D_ARRAY, "image3d_t": icd.MEM_OBJECT_IMAGE3D,
}

func describeParam(native icd.Kernel, index int) (p param) {
	space := icd.Value[uint32](native.ArgInfo(index, icd.KERNEL_ARG_ADDRESS_QUALIFIER))
	typeName := icd.Text(native.ArgInfo(index, icd.KERNEL_ARG_TYPE_NAME))
	p.access = icd.Value[uint32](native.ArgInfo(index, icd.KERNEL_ARG_ACCESS_QUALIFIER))
	switch {
	case space == 0 || typeName == "" || p.access == 0:
		return param{}
	case typeName == "sampler_t":
		p.kind = samplerParam
	case space == icd.KERNEL_ARG_ADDRESS_LOCAL:
		p.kind = localParam
	case p.access != icd.KERNEL_ARG_ACCESS_NONE:
		p.kind, p.imageType = imageParam, imageTypeNames[typeName]
	case space == icd.KERNEL_ARG_ADDRESS_PRIVATE:
		p.kind = scalarParam
	default:
		p.kind, p.constant = bufferParam, space == icd.KERNEL_ARG_ADDRESS_CONSTANT
	}
	return p
}

// An argument is the value of one parameter. The kernel does not keep its objects alive.
type argument struct {
	edit    uint64 // 0 until it is set
	size    int
	value   []byte
	mem     *Mem
	sampler *Sampler
	svm     unsafe.Pointer
	isLocal bool
	isSVM   bool
}

// A kernelState is all that a launch takes from its kernel.
type kernelState struct {
	args        []argument
	svmEdit     uint64
	svmPointers []unsafe.Pointer // reached through other pointers. Never changed in place.
	svmSystem   []byte           // a cl_bool, or nil
}

func (s kernelState) clone() kernelState {
	s.args = slices.Clone(s.args)
	for i := range s.args {
		s.args[i].value = slices.Clone(s.args[i].value)
	}
	return s
}

// snapshot is a copy of the arguments, for a launch that is held.
func (k *Kernel) snapshot() *kernelState {
	k.mu.Lock()
	defer k.mu.Unlock()
	state := k.state.clone()
	return &state
}

func (k *Kernel) checkIndex(index int) error {
	if index >= len(k.params) {
		return Refuse(icd.INVALID_ARG_INDEX, "arg_index is %d, and %s has %d arguments", index, k.name, len(k.params))
	}
	return nil
}

// A Resolver returns the object behind a value, or nil, and whether the value is or ever was a handle.
type Resolver func(value uintptr) (object any, isHandle bool)

const handleSize = int(unsafe.Sizeof(uintptr(0)))

// maxArgumentBytes is far past any CL_DEVICE_MAX_PARAMETER_SIZE.
const maxArgumentBytes = 1 << 20

// SetArg is clSetKernelArg.
func (k *Kernel) SetArg(index, size int, value unsafe.Pointer, resolve Resolver) error {
	if err := k.checkIndex(index); err != nil {
		return err
	}
	arg, err := k.parseArg(index, size, value, resolve)
	if err != nil {
		return err
	}
	return k.store(index, arg)
}

func (k *Kernel) parseArg(index, size int, value unsafe.Pointer, resolve Resolver) (argument, error) {
	refuse := func(status icd.Status, problem string) (argument, error) {
		return argument{}, Refuse(status, "argument %d of %s, with arg_size %d, %s", index, k.name, size, problem)
	}
	var handle uintptr
	var object any
	isHandle := false
	if size == handleSize && value != nil {
		handle = *(*uintptr)(value)
		object, isHandle = resolve(handle)
	}
	mem, _ := object.(*Mem)
	sampler, _ := object.(*Sampler)

	p := k.params[index]
	switch {
	case sampler != nil && (p.kind == unknownParam || p.kind == scalarParam): // A typedef hides sampler_t.
		p.kind = samplerParam
	case p.kind != unknownParam:
	case mem != nil && mem.image != nil:
		p.kind = imageParam
	case isHandle:
		p.kind = bufferParam
	case value == nil:
		p.kind = localParam // or a NULL buffer, which reaches the driver in the same form
	default:
		p.kind = scalarParam
	}

	switch {
	case p.kind == localParam && value != nil:
		return refuse(icd.INVALID_ARG_VALUE, "is local memory, so arg_value must be NULL")
	case p.kind == localParam && size == 0:
		return refuse(icd.INVALID_ARG_SIZE, "is local memory of no size")
	case p.kind == localParam:
		return argument{size: size, isLocal: true}, nil
	case p.kind != bufferParam && value == nil:
		return refuse(icd.INVALID_ARG_VALUE, "needs an arg_value")
	case p.kind == scalarParam && (size == 0 || exceeds(size, maxArgumentBytes)):
		return refuse(icd.INVALID_ARG_SIZE, "cannot have that size")
	case p.kind == scalarParam:
		return argument{size: size, value: memory.Bytes(value, size)}, nil
	case size != handleSize:
		return refuse(icd.INVALID_ARG_SIZE, "takes a handle, which has another size")
	case p.kind == samplerParam && (sampler == nil || sampler.context != k.context):
		return refuse(icd.INVALID_SAMPLER, "is not a live sampler of the kernel's context")
	case p.kind == samplerParam:
		return argument{size: size, sampler: sampler}, nil
	case p.kind == bufferParam && handle == 0:
		return argument{size: size}, nil
	case mem == nil || mem.context != k.context:
		return refuse(icd.INVALID_MEM_OBJECT, "is not a live memory object of the kernel's context")
	case (p.kind == imageParam) != (mem.image != nil), p.imageType != 0 && p.imageType != mem.image.Type:
		return refuse(icd.INVALID_MEM_OBJECT, "is not the type of memory object that the kernel declares")
	case p.access == icd.KERNEL_ARG_ACCESS_READ_ONLY && mem.flags&icd.MEM_WRITE_ONLY != 0,
		p.access == icd.KERNEL_ARG_ACCESS_WRITE_ONLY && mem.flags&icd.MEM_READ_ONLY != 0:
		return refuse(icd.INVALID_ARG_VALUE, "is an image whose flags forbid the access that the kernel declares")
	}
	return argument{size: size, mem: mem}, nil
}

// store keeps an argument. Unless the declaration has vouched for it, a driver sees it first.
func (k *Kernel) store(index int, arg argument) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.edits++
	arg.edit = k.edits
	old := &k.state.args[index]
	vouched := arg.isSVM || arg.sampler != nil ||
		arg.mem != nil && (k.context.mixed() || k.params[index].kind != unknownParam)
	if native := k.primary; !vouched {
		if err := native.bindArg(index, &arg); err != nil {
			return native.member.refused(Refuse(StatusOf(err), "argument %d of %s, with arg_size %d",
				index, k.name, arg.size))
		}
	}
	if old.mem != arg.mem {
		k.uses = nil
	}
	arg.value = append(old.value[:0], arg.value...)
	*old = arg
	return nil
}

// bindArg sets an argument of a driver's kernel, unless it has that value. The caller holds Kernel.mu.
func (native *nativeKernel) bindArg(index int, arg *argument) (err error) {
	m := native.member
	if native.edits[index] == arg.edit {
		return nil
	}
	switch {
	case arg.isSVM:
		err = native.SetArgSVM(index, arg.svm)
	case arg.mem != nil:
		err = native.SetArg(index, arg.size, icd.Bytes(arg.mem.natives[m.index:m.index+1]...))
	case arg.sampler != nil:
		err = native.SetArg(index, arg.size, icd.Bytes(arg.sampler.natives[m.index:m.index+1]...))
	default:
		err = native.SetArg(index, arg.size, arg.value)
	}
	if native.edits[index] = arg.edit; err != nil {
		native.edits[index] = 0
	}
	return err
}

func (k *Kernel) checkSVMSupport(capability uint64) error {
	if !slices.ContainsFunc(k.devices, func(d *Device) bool { return d.svm&capability != 0 }) {
		return Refuse(icd.INVALID_OPERATION, "no device of the kernel has this kind of shared virtual memory")
	}
	return nil
}

// SetArgSVM is clSetKernelArgSVMPointer.
func (k *Kernel) SetArgSVM(index int, p unsafe.Pointer) error {
	if err := cmp.Or(k.checkSVMSupport(icd.DEVICE_SVM_COARSE_GRAIN_BUFFER), k.checkIndex(index)); err != nil {
		return err
	}
	if kind := k.params[index].kind; kind != bufferParam && kind != unknownParam {
		return Refuse(icd.INVALID_ARG_VALUE, "argument %d of %s is not a pointer to global or constant memory",
			index, k.name)
	}
	return k.store(index, argument{isSVM: true, svm: p})
}

// SetExecInfo is clSetKernelExecInfo.
func (k *Kernel) SetExecInfo(param uint32, value []byte) error {
	if err := k.checkSVMSupport(icd.DEVICE_SVM_COARSE_GRAIN_BUFFER); err != nil {
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	switch {
	case param == icd.KERNEL_EXEC_INFO_SVM_PTRS && len(value)%handleSize == 0:
		k.state.svmPointers = icd.Values[unsafe.Pointer](value, nil)
	case param == icd.KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && len(value) == 4:
		unsupported := k.checkSVMSupport(icd.DEVICE_SVM_FINE_GRAIN_SYSTEM)
		if unsupported == nil {
			k.state.svmSystem = slices.Clone(value)
		} else if icd.Value[uint32](value, nil) != icd.FALSE {
			return unsupported
		}
	default:
		return Refuse(icd.INVALID_VALUE, "param_name %#x is unknown, or does not take %d bytes", param, len(value))
	}
	k.edits++
	k.state.svmEdit = k.edits
	return nil
}

// bind gives a driver's kernel the arguments of a launch, and completes the launch's call. The caller holds k.mu.
func (k *Kernel) bind(q *Queue, w *work) (err error) {
	native, state := &k.natives[q.slot], w.state
	if state == nil {
		state = &k.state
	}
	k.space = w.space
	w.call.Kernel, w.call.Range = native.Kernel, &k.space
	for i := range state.args {
		if err := native.bindArg(i, &state.args[i]); err != nil {
			return err
		}
	}
	if bound := &native.edits[len(state.args)]; *bound != state.svmEdit {
		if len(state.svmPointers) > 0 {
			err = native.SetExecInfo(icd.KERNEL_EXEC_INFO_SVM_PTRS, icd.Bytes(state.svmPointers...))
		}
		if state.svmSystem != nil && q.device.svm&icd.DEVICE_SVM_FINE_GRAIN_SYSTEM != 0 {
			err = cmp.Or(err, native.SetExecInfo(icd.KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, state.svmSystem))
		}
		if err == nil {
			*bound = state.svmEdit
		}
	}
	return err
}
