package target

import (
	"errors"
	"fmt"
	"unsafe"

	"ceedgo/internal/device"
	"ceedgo/internal/diag"
	"ceedgo/internal/memory"
	"ceedgo/internal/offload/image"
	"ceedgo/internal/trace"
)

// An Entry is a row of an image's table: a variable, or a kernel if it has no size.
type Entry struct {
	Name         string
	Size         int
	Host         unsafe.Pointer
	IsDestructor bool
	// Load fills one of these two.
	Variable unsafe.Pointer
	Kernel   *Kernel
}

// A Kernel is a target region, or a constructor or destructor, on one device.
type Kernel struct {
	device       *Device
	driver       device.Kernel
	name         string
	mode         Mode
	isDestructor bool
}

// Device is the kernel's own.
func (k *Kernel) Device() *Device { return k.device }

// IsDestructor reports whether the kernel destroys a device variable, and so runs through Destroy.
func (k *Kernel) IsDestructor() bool { return k.isDestructor }

// Destroy runs a destructor. At exit it may come after the driver's own exit handler, and find nothing to destroy.
func (k *Kernel) Destroy() error {
	err := k.device.Run(func(q *Queue) error { return q.Launch(k, Request{Teams: 1, Threads: 1}, nil) })
	if errors.Is(err, device.ErrShutDown) {
		return nil
	}
	return err
}

// A Module is an image on a device.
type Module struct {
	device *Device
	driver device.Module
	state  unsafe.Pointer // that the device's runtime has asked for, or nil
}

// Device is the module's own.
func (m *Module) Device() *Device { return m.device }

// Close unloads the image. None of its kernels may be in flight.
func (m *Module) Close() error { return errors.Join(m.device.Free(m.state), m.driver.Close()) }

// Load puts an image on the device, and resolves its entries in place.
func (d *Device) Load(data []byte, entries []Entry) (*Module, error) {
	parsed, err := image.Parse(data)
	if err != nil {
		return nil, err
	}
	if err := parsed.CheckDevice(d.info); err != nil {
		return nil, err
	}
	defer trace.Begin(trace.Compile, "load OpenMP image for "+parsed.String()).End()
	m := &Module{device: d}
	if m.driver, err = d.driver.Load(parsed.Bytes); err != nil {
		return nil, err
	}
	if err := d.Run(func(q *Queue) error { return loader{m, q.stream}.prepare(entries) }); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	diag.Log.Info("loaded an OpenMP image", "backend", d.info.Backend, "device", d.Number(), "name", d.info.Name,
		"image", parsed.String(), "bytes", len(parsed.Bytes), "entries", len(entries))
	return m, nil
}

// A loader gets a new module ready to run.
type loader struct {
	*Module
	stream device.Stream
}

func (l loader) prepare(entries []Entry) error {
	for i := range entries {
		resolve := l.resolveVariable
		if entries[i].Size == 0 {
			resolve = l.resolveKernel
		}
		if err := resolve(&entries[i]); err != nil {
			return err
		}
	}
	if err := l.setEnvironment(); err != nil {
		return err
	}
	return l.setState()
}

func (l loader) resolveVariable(e *Entry) error {
	address, size, err := l.driver.Global(e.Name)
	if err != nil {
		return err
	}
	if size != e.Size {
		return fmt.Errorf("variable %s has %d bytes on the host and %d on the device", e.Name, e.Size, size)
	}
	e.Variable = address
	if l.device.config.SharesHostMemory {
		// The compiler has made the entry a pointer to the host's variable.
		return trace.Copy(l.stream, transferCauses[device.HostToDevice], address, e.Host, size, device.HostToDevice)
	}
	return nil
}

func (l loader) resolveKernel(e *Entry) error {
	kernel, err := l.driver.Kernel(e.Name)
	if err != nil {
		return err
	}
	mode := SPMD // Constructors have no mode, and must not get a second warp.
	if err := optional(move(l, e.Name+"_exec_mode", &mode, device.DeviceToHost)); err != nil {
		return err
	}
	if mode < Generic || mode > GenericSPMD {
		return fmt.Errorf("kernel %s has the unknown execution mode %d", e.Name, uint8(mode))
	}
	e.Kernel = &Kernel{l.device, kernel, e.Name, mode, e.IsDestructor}
	return nil
}

// setEnvironment tells the device's runtime what omp_get_device_num and its like return.
func (l loader) setEnvironment() error {
	c := l.device.config
	environment := struct{ debug, numDevices, number, sharedBytes uint32 }{
		uint32(c.deviceDebug), uint32(c.NumDevices), uint32(c.Number), uint32(c.sharedBytes),
	}
	return errors.Join(
		optional(move(l, "omptarget_device_environment", &environment, device.HostToDevice)), // LLVM 15
		optional(move(l, "__omp_rtl_device_environment", &environment, device.HostToDevice))) // LLVM 16
}

// setState serves the device runtimes for AMD that leave their large, zeroed state to the plugin. Those that
// hold it themselves have an array under the same name.
func (l loader) setState() error {
	const name = "omptarget_nvptx_device_State"
	if _, size, err := l.driver.Global(name); err != nil || size != int(unsafe.Sizeof(uintptr(0))) {
		return optional(err)
	}
	var size int
	if err := move(l, name+"_size", &size, device.DeviceToHost); err != nil {
		return err
	}
	var err error
	if l.state, err = l.device.Alloc(size, device.DeviceMemory); err != nil {
		return err
	}
	address := uintptr(l.state)
	return errors.Join(l.stream.Zero(l.state, size), move(l, name, &address, device.HostToDevice))
}

// move copies between a value and the module's variable of that name, and waits.
func move[T any](l loader, name string, value *T, direction device.Direction) error {
	variable, size, err := l.driver.Global(name)
	if err != nil {
		return err
	}
	if want := int(unsafe.Sizeof(*value)); size != want {
		return fmt.Errorf("variable %s has %d bytes instead of %d", name, size, want)
	}
	staged, err := memory.Alloc[T](1)
	if err != nil {
		return err
	}
	defer memory.Free(staged)
	staged[0] = *value
	dst, src := variable, memory.Address(staged)
	if direction == device.DeviceToHost {
		dst, src = src, dst
	}
	err = errors.Join(l.stream.Copy(dst, src, size, direction), l.stream.Synchronize())
	*value = staged[0]
	return err
}

// optional forgives a variable that the optimiser has dropped.
func optional(err error) error {
	if errors.Is(err, device.ErrNotFound) {
		return nil
	}
	return err
}
