package cl

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"ceedgo/internal/device/icd"
)

type programOrigin int

const (
	fromSource programOrigin = iota
	fromIL
	fromBinaries
	fromBuiltIns
	fromLink
)

// maxProgramBytes bounds a source or an IL, which we keep on Go's heap.
const maxProgramBytes = 256 << 20

// A Program is a driver's program for each of its devices. Each is then built with its own options, whether or not
// its driver can keep the builds of two devices apart.
type Program struct {
	child
	origin  programOrigin
	text    []byte // the source or the IL
	devices []*Device
	natives map[*Device]icd.Program // zero where a link made none

	mu         sync.Mutex // guards the rest
	builds     map[*Device]build
	building   bool
	numKernels int
}

// A build is the last attempt to build, compile or link for one device.
type build struct {
	status     int32
	options    Options
	executable bool
}

// newProgram calls create for each device. A failed call may still return a program.
func (c *Context) newProgram(origin programOrigin, text []byte, devices []*Device,
	create func(icd.Context, *Device) (icd.Program, error)) (p *Program, err error) {
	p = &Program{
		origin: origin, text: text, devices: slices.Clone(devices),
		natives: map[*Device]icd.Program{}, builds: map[*Device]build{},
	}
	p.adopt(c, p)
	for _, d := range devices {
		if _, isRepeated := p.natives[d]; !isRepeated {
			m := c.memberOf(d)
			native, failure := create(m.native, d)
			p.natives[d], err = native, cmp.Or(err, m.refused(failure))
		}
	}
	if err != nil && (origin != fromLink || StatusOf(err) != icd.LINK_PROGRAM_FAILURE) {
		p.drop()
		return nil, err
	}
	return p, err
}

func checkProgramSize(size int) error {
	if size > maxProgramBytes {
		return Refuse(icd.OUT_OF_HOST_MEMORY, "the program has %d bytes, and the most is %d", size, maxProgramBytes)
	}
	return nil
}

// ProgramFromSource is clCreateProgramWithSource.
func (c *Context) ProgramFromSource(parts ...[]byte) (*Program, error) {
	size := 0
	for _, part := range parts {
		size = sum(size, len(part))
	}
	if err := checkProgramSize(size); err != nil {
		return nil, err
	}
	source := slices.Concat(parts...)
	return c.newProgram(fromSource, source, c.devices, func(context icd.Context, _ *Device) (icd.Program, error) {
		return context.ProgramFromSource(string(source) + "\n") // Drivers refuse an empty one.
	})
}

func (d *Device) takesIL() bool { return icd.Text(d.native.Info(icd.DEVICE_IL_VERSION)) != "" }

// ProgramFromIL is clCreateProgramWithIL. The program's devices are those that take IL.
func (c *Context) ProgramFromIL(il []byte) (*Program, error) {
	devices := slices.DeleteFunc(slices.Clone(c.devices), func(d *Device) bool { return !d.takesIL() })
	switch {
	case len(devices) == 0:
		return nil, Refuse(icd.INVALID_OPERATION, "no device of the context takes an intermediate language")
	case len(il) == 0:
		return nil, Refuse(icd.INVALID_VALUE, "il is NULL, or length is 0")
	}
	if err := checkProgramSize(len(il)); err != nil {
		return nil, err
	}
	return c.newProgram(fromIL, slices.Clone(il), devices, func(context icd.Context, _ *Device) (icd.Program, error) {
		return context.ProgramFromIL(il)
	})
}

// ProgramFromBinaries is clCreateProgramWithBinary. It sets a status for each binary, which is the vendor's own.
func (c *Context) ProgramFromBinaries(devices []*Device, binaries [][]byte, statuses []icd.Status) (*Program, error) {
	err := checkAmong(c.devices, "context", devices...)
	for i, binary := range binaries {
		if len(binary) == 0 {
			statuses[i] = icd.INVALID_VALUE
			err = cmp.Or(err, Refuse(icd.INVALID_VALUE, "binaries[%d] is NULL, or its length is 0", i))
		}
		if slices.Index(devices, devices[i]) < i {
			err = cmp.Or(err, Refuse(icd.INVALID_DEVICE, "device_list has %s twice", devices[i].name))
		}
	}
	if err != nil {
		return nil, err
	}
	return c.newProgram(fromBinaries, nil, devices, func(context icd.Context, d *Device) (icd.Program, error) {
		i := slices.Index(devices, d)
		native, err := d.driver.Load(context, d.native, binaries[i])
		statuses[i] = StatusOf(err)
		return native, err
	})
}

// ProgramFromBuiltIns is clCreateProgramWithBuiltInKernels.
func (c *Context) ProgramFromBuiltIns(devices []*Device, names string) (*Program, error) {
	if err := checkAmong(c.devices, "context", devices...); err != nil {
		return nil, err
	}
	for _, d := range devices {
		offered := strings.Split(icd.Text(d.native.Info(icd.DEVICE_BUILT_IN_KERNELS)), ";")
		for name := range strings.SplitSeq(names, ";") {
			if name = strings.TrimSpace(name); name == "" || !slices.Contains(offered, name) {
				return nil, Refuse(icd.INVALID_VALUE, "%s has no built-in kernel %q", d.name, name)
			}
		}
	}
	p, err := c.newProgram(fromBuiltIns, nil, devices, func(context icd.Context, d *Device) (icd.Program, error) {
		return context.ProgramFromBuiltIns(d.native, names)
	})
	if err != nil {
		return nil, err
	}
	for _, d := range devices {
		p.builds[d] = build{status: icd.BUILD_SUCCESS, executable: true}
	}
	return p, nil
}

// Kind is the handle's C type.
func (p *Program) Kind() string { return "cl_program" }

func (p *Program) destroy() {
	for _, native := range p.natives {
		if native != (icd.Program{}) {
			native.Release()
		}
	}
	p.context.drop()
}

func (p *Program) buildFor(d *Device) build {
	p.mu.Lock()
	defer p.mu.Unlock()
	if b, attempted := p.builds[d]; attempted {
		return b
	}
	return build{status: icd.BUILD_NONE}
}

// runnable lists the devices that have an executable. It is an error if there are none.
func (p *Program) runnable() ([]*Device, error) {
	devices := slices.DeleteFunc(slices.Clone(p.devices), func(d *Device) bool { return !p.buildFor(d).executable })
	if len(devices) == 0 {
		return nil, Refuse(icd.INVALID_PROGRAM_EXECUTABLE, "the program has not been built for any of its %d devices",
			len(p.devices))
	}
	return devices, nil
}

// Specialize is clSetProgramSpecializationConstant.
func (p *Program) Specialize(id uint32, value []byte) (err error) {
	switch {
	case !slices.ContainsFunc(p.devices, (*Device).takesIL):
		return Refuse(icd.INVALID_OPERATION, "no device of the program takes an intermediate language")
	case p.origin != fromIL:
		return Refuse(icd.INVALID_PROGRAM, "the program was not made from an intermediate language")
	case len(value) == 0:
		return Refuse(icd.INVALID_VALUE, "spec_value is NULL, or spec_size is 0")
	}
	for _, d := range p.devices {
		err = cmp.Or(err, p.context.memberOf(d).refused(p.natives[d].Specialize(id, value)))
	}
	return err
}

// Binaries has an entry for each of the program's devices, which is empty if the device has no binary.
func (p *Program) Binaries() ([][]byte, error) {
	binaries := make([][]byte, len(p.devices))
	for i, d := range p.devices {
		if p.origin == fromBuiltIns || p.origin != fromBinaries && p.buildFor(d).status != icd.BUILD_SUCCESS {
			continue
		}
		var err error
		if binaries[i], err = d.driver.Binary(p.natives[d]); err != nil {
			return nil, p.context.memberOf(d).refused(err)
		}
	}
	return binaries, nil
}

// KernelNames lists the kernels of the program's executable.
func (p *Program) KernelNames() ([]string, error) {
	devices, err := p.runnable()
	if err != nil {
		return nil, err
	}
	native, m := p.natives[devices[0]], p.context.memberOf(devices[0])
	if count, err := native.Info(icd.PROGRAM_NUM_KERNELS); err != nil || icd.Value[int](count, nil) == 0 {
		return nil, m.refused(err)
	}
	names, err := native.Info(icd.PROGRAM_KERNEL_NAMES)
	return strings.Split(icd.Text(names, nil), ";"), m.refused(err)
}

// Info is clGetProgramInfo, except for CL_PROGRAM_BINARIES.
func (p *Program) Info(param uint32) ([]byte, error) {
	switch param {
	case icd.PROGRAM_REFERENCE_COUNT:
		return p.referenceCount()
	case icd.PROGRAM_CONTEXT:
		return answer(p.context.handle)
	case icd.PROGRAM_NUM_DEVICES:
		return answer(uint32(len(p.devices)))
	case icd.PROGRAM_DEVICES:
		return answer(handlesOf(p.devices)...)
	case icd.PROGRAM_SOURCE:
		if p.origin != fromSource {
			return answerText("")
		}
		return answerText(string(p.text))
	case icd.PROGRAM_IL:
		if p.origin != fromIL {
			return nil, nil
		}
		return p.text, nil
	case icd.PROGRAM_BINARY_SIZES:
		binaries, err := p.Binaries()
		sizes := make([]int, len(binaries))
		for i, binary := range binaries {
			sizes[i] = len(binary)
		}
		return icd.Bytes(sizes...), err
	case icd.PROGRAM_NUM_KERNELS:
		names, err := p.KernelNames()
		return icd.Bytes(len(names)), err
	case icd.PROGRAM_KERNEL_NAMES:
		names, err := p.KernelNames()
		return append([]byte(strings.Join(names, ";")), 0), err
	case icd.PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, icd.PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
		return answerBool(false)
	}
	return unknownQuery(param)
}

// BuildInfo is clGetProgramBuildInfo.
func (p *Program) BuildInfo(d *Device, param uint32) ([]byte, error) {
	if err := checkAmong(p.devices, "program", d); err != nil {
		return nil, err
	}
	b, native := p.buildFor(d), p.natives[d]
	var nothing []byte
	switch param {
	case icd.PROGRAM_BUILD_STATUS:
		return answer(b.status)
	case icd.PROGRAM_BUILD_OPTIONS:
		return answerText(b.options.Text)
	case icd.PROGRAM_BUILD_LOG:
		nothing = []byte{0}
	case icd.PROGRAM_BINARY_TYPE:
		nothing = icd.Bytes[uint32](icd.PROGRAM_BINARY_TYPE_NONE)
	case icd.PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
		nothing = icd.Bytes(0)
	default:
		return unknownQuery(param)
	}
	if native == (icd.Program{}) || b.status == icd.BUILD_IN_PROGRESS ||
		b.status == icd.BUILD_NONE && p.origin != fromBinaries {
		return nothing, nil
	}
	reply, err := native.BuildInfo(d.native, param)
	if err == nil && len(reply) == 0 {
		return nothing, nil
	}
	return reply, p.context.memberOf(d).refused(err)
}
