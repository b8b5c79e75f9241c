package offload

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

// Destroy runs a destructor. At exit it may come after the driver's own exit handler, which has left nothing to destroy.
func (k *Kernel) Destroy() error {
	err := k.device.Run(func(q *Queue) error { return q.Launch(k, Request{Teams: 1, Threads: 1}, nil) })
	if errors.Is(err, device.ErrShutDown) {
		return nil
	}
	return err
}

// Load puts an image on the device, and resolves its entries in place.
func (d *Device) Load(data []byte, entries []Entry) error {
	parsed, err := image.Parse(data)
	if err != nil {
		return err
	}
	if err := parsed.CheckDevice(d.info); err != nil {
		return err
	}
	defer trace.Begin(trace.Compile, "load OpenMP image for "+parsed.String()).End()
	module, err := d.driver.Load(parsed.Bytes)
	if err != nil {
		return err
	}
	if err := d.Run(func(q *Queue) error { return loader{q, module}.prepare(entries) }); err != nil {
		return errors.Join(err, module.Close())
	}
	diag.Log.Info("loaded an OpenMP image", "backend", d.info.Backend, "device", d.number, "name", d.info.Name,
		"image", parsed.String(), "bytes", len(parsed.Bytes), "entries", len(entries))
	d.mu.Lock()
	defer d.mu.Unlock()
	d.modules = append(d.modules, module)
	return nil
}

// A loader gets a new module ready to run.
type loader struct {
	*Queue
	module device.Module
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
	address, size, err := l.module.Global(e.Name)
	if err != nil {
		return err
	}
	if size != e.Size {
		return fmt.Errorf("variable %s has %d bytes on the host and %d on the device", e.Name, e.Size, size)
	}
	e.Variable = address
	if l.device.requires&UnifiedSharedMemory != 0 {
		// The compiler has made the entry a pointer to the host's variable.
		return l.Copy(address, e.Host, size, device.HostToDevice)
	}
	return nil
}

func (l loader) resolveKernel(e *Entry) error {
	kernel, err := l.module.Kernel(e.Name)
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
	p := l.device.plugin
	environment := struct{ debug, numDevices, number, sharedBytes uint32 }{
		uint32(p.settings.deviceDebug), uint32(p.NumDevices()), uint32(l.device.number), uint32(p.settings.sharedBytes),
	}
	return errors.Join(
		optional(move(l, "omptarget_device_environment", &environment, device.HostToDevice)), // LLVM 15
		optional(move(l, "__omp_rtl_device_environment", &environment, device.HostToDevice))) // LLVM 16
}

// setState serves the device runtimes for AMD that leave their large, zeroed state to the plugin. Those that
// hold it themselves have an array under the same name.
func (l loader) setState() error {
	const name = "omptarget_nvptx_device_State"
	if _, size, err := l.module.Global(name); err != nil || size != int(unsafe.Sizeof(uintptr(0))) {
		return optional(err)
	}
	var size int
	if err := move(l, name+"_size", &size, device.DeviceToHost); err != nil {
		return err
	}
	state, err := l.device.Alloc(size, device.DeviceMemory)
	if err != nil {
		return err
	}
	address := uintptr(state)
	if err := errors.Join(l.stream.Zero(state, size), move(l, name, &address, device.HostToDevice)); err != nil {
		return errors.Join(err, l.stream.Synchronize(), l.device.Free(state))
	}
	return nil
}

// move copies between a value and the module's variable of that name, and waits.
func move[T any](l loader, name string, value *T, direction device.Direction) error {
	variable, size, err := l.module.Global(name)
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
