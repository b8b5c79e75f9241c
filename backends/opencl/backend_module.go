package opencl

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"unsafe"

	"ceedgo/internal/device"
	"ceedgo/internal/device/icd"
)

func (a *accelerator) Compiler() (device.Compiler, error) {
	if icd.Value[uint32](a.device.Info(icd.DEVICE_COMPILER_AVAILABLE)) == icd.FALSE {
		return nil, fmt.Errorf("%w: the OpenCL driver of %s has no compiler", device.ErrUnavailable, a.info.Name)
	}
	return compiler{a}, nil
}

// A compiler turns OpenCL C into a program binary.
type compiler struct{ *accelerator }

func (c compiler) Identity() string {
	platform := c.driver.Platform()
	return strings.Join([]string{
		icd.Text(platform.Info(icd.PLATFORM_VERSION)), icd.Text(c.device.Info(icd.DRIVER_VERSION)),
		icd.Text(c.device.Info(icd.DEVICE_VERSION)),
		c.info.Name, c.info.Arch,
	}, "; ")
}

// IsSerial holds but for NVIDIA's driver: OpenCL does not promise that builds overlap.
func (c compiler) IsSerial() bool { return c.info.Vendor != device.NVIDIA }

// latestStandard is the option for a language with the generic address space. A driver of OpenCL 3.0 has to take
// OpenCL C 3.0, but need not take 2.0, so CL_DEVICE_OPENCL_C_ALL_VERSIONS may leave that out.
func latestStandard(deviceVersion string) string {
	if strings.HasPrefix(deviceVersion, "OpenCL 2.") {
		return "-cl-std=CL2.0"
	}
	return "-cl-std=CL3.0"
}

func (c compiler) Compile(source string, options []string) ([]byte, error) {
	program, err := c.context.ProgramFromSource(source)
	if err != nil {
		return nil, failure("create a program", err)
	}
	defer program.Release()
	// Without -w, clang inside a driver prints its count of warnings to stderr.
	options = append([]string{"-w"}, options...)
	if c.info.IsGPU && c.info.Vendor != device.NVIDIA { // on the others a plain pointer reaches all memory
		options = append(options, latestStandard(icd.Text(c.device.Info(icd.DEVICE_VERSION))))
	}
	if err := c.build(program, source, strings.Join(options, " ")); err != nil {
		return nil, err
	}
	binary, err := c.driver.Binary(program)
	if err != nil {
		return nil, failure("get a program's binary", err)
	}
	return capRegisters(binary, options), nil
}

func (a *accelerator) build(program icd.Program, source, options string) error {
	if err := a.driver.Build(program, a.device, icd.BuildOptions{Text: options}); err != nil {
		log := strings.TrimSpace(icd.Text(program.BuildInfo(a.device, icd.PROGRAM_BUILD_LOG)))
		return fmt.Errorf("%w\n%s", failure("build a program", err), followLineMarkers(log, source))
	}
	return nil
}

func (a *accelerator) Load(image []byte) (device.Module, error) {
	program, err := a.driver.Load(a.context, a.device, image)
	if err != nil {
		return nil, failure("load a program binary", err)
	}
	if err := a.build(program, "", ""); err != nil {
		program.Release()
		return nil, err
	}
	return &module{device: a.device, program: program, entries: map[string]*entry{}}, nil
}

type module struct {
	device  icd.Device
	program icd.Program

	mu      sync.Mutex
	entries map[string]*entry
}

func (m *module) Kernel(name string) (device.Kernel, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries[name] == nil {
		kernel, err := m.program.NewKernel(name)
		if err != nil {
			return nil, failure("find the kernel "+name, err)
		}
		limit := icd.Value[int](kernel.WorkGroupInfo(m.device, icd.KERNEL_WORK_GROUP_SIZE))
		// A driver may answer with a cautious limit, though it compiled for the size that the kernel requires.
		required := icd.Value[icd.Point](kernel.WorkGroupInfo(m.device, icd.KERNEL_COMPILE_WORK_GROUP_SIZE))
		m.entries[name] = &entry{name: name, kernel: kernel,
			maxBlockSize: max(limit, required[0]*required[1]*required[2])}
	}
	return m.entries[name], nil
}

func (m *module) Global(name string) (unsafe.Pointer, int, error) {
	return nil, 0, fmt.Errorf("OpenCL has no way to find the variable %s: %w", name, errors.ErrUnsupported)
}

func (m *module) Close() error {
	for _, e := range m.entries {
		e.kernel.Release()
	}
	m.program.Release()
	return nil
}

// An entry is a device.Kernel.
type entry struct {
	name         string
	maxBlockSize int

	mu     sync.Mutex // held from setting the arguments until the launch has taken them
	kernel icd.Kernel
	args   []device.Arg // as the driver has them
	hasRun bool
}

func (e *entry) MaxBlockSize() int { return e.maxBlockSize }

func (e *entry) setArgs(args []device.Arg, sharedBytes int) error {
	known := e.args
	e.args = nil
	for i, arg := range args {
		var err error
		switch {
		case arg.IsPointer:
			// Always set again: the same address may be a new allocation by now.
			err = e.kernel.SetArgSVM(i, *(*unsafe.Pointer)(unsafe.Pointer(&arg.Bits)))
		case i >= len(known) || known[i] != arg:
			err = e.kernel.SetArg(i, 8, icd.Bytes(arg.Bits))
		}
		if err != nil {
			return fmt.Errorf("argument %d: %w", i, err)
		}
	}
	e.args = append(known[:0], args...)
	if sharedBytes > 0 {
		return e.kernel.SetArg(len(args), sharedBytes, nil)
	}
	return nil
}
