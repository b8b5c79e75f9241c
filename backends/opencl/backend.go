package opencl

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"ceedgo/internal/device"
	"ceedgo/internal/device/icd"
	"ceedgo/internal/trace"
)

// Backend serves every OpenCL device that has FP64 and shared virtual memory, GPUs first. SVM is what
// gives OpenCL flat device addresses.
var Backend device.Backend = backend{}

type backend struct{}

// A candidate is opened once and stays open, so that all its clients can exchange addresses.
type candidate func() (*accelerator, error)

var candidates = sync.OnceValues(func() ([]candidate, error) {
	drivers, err := Drivers()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", device.ErrUnavailable, err)
	}
	var gpus, others []candidate
	var unfit []string
	for _, vendor := range drivers {
		for _, d := range vendor.Devices() {
			c := sync.OnceValues(func() (*accelerator, error) { return openAccelerator(vendor, d) })
			switch {
			case icd.Value[uint64](d.Info(icd.DEVICE_DOUBLE_FP_CONFIG)) == 0 ||
				icd.Value[uint64](d.Info(icd.DEVICE_SVM_CAPABILITIES)) == 0:
				unfit = append(unfit, icd.Text(d.Info(icd.DEVICE_NAME)))
			case isGPU(d):
				gpus = append(gpus, c)
			default:
				others = append(others, c)
			}
		}
	}
	if len(gpus)+len(others) == 0 {
		return nil, fmt.Errorf("%w: no OpenCL device has FP64 and shared virtual memory (found %q)",
			device.ErrUnavailable, unfit)
	}
	return append(gpus, others...), nil
})

func isGPU(d icd.Device) bool {
	return icd.Value[uint64](d.Info(icd.DEVICE_TYPE))&icd.DEVICE_TYPE_GPU != 0
}

func (backend) Name() string { return "opencl" }

func (backend) Count() (int, error) {
	all, err := candidates()
	return len(all), err
}

func (backend) Open(index int) (device.Device, error) {
	all, err := candidates()
	if err != nil {
		return nil, err
	}
	if index < 0 || index >= len(all) {
		return nil, fmt.Errorf("%w: there is no OpenCL device %d among the %d with FP64", device.ErrUnavailable, index,
			len(all))
	}
	a, err := all[index]()
	if err != nil {
		return nil, err
	}
	return a, nil
}

// failure names the step that a driver refused, and marks a lack of memory as such.
func failure(step string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, icd.MEM_OBJECT_ALLOCATION_FAILURE), errors.Is(err, icd.OUT_OF_HOST_MEMORY):
		return fmt.Errorf("OpenCL: %s: %w: %w", step, device.ErrOutOfMemory, err)
	}
	return fmt.Errorf("OpenCL: %s: %w", step, err)
}

type accelerator struct {
	driver        icd.Driver
	device        icd.Device
	context       icd.Context
	info          device.Info
	fineGrained   bool
	defaultStream *stream

	mu      sync.Mutex
	streams []*stream
	pinned  map[unsafe.Pointer]icd.Mem // mapped buffers, by address
}

func openAccelerator(vendor icd.Driver, d icd.Device) (*accelerator, error) {
	context, err := vendor.NewContext([]icd.Device{d}, icd.Listener{})
	if err != nil {
		return nil, failure("create a context", err)
	}
	a := &accelerator{
		driver: vendor, device: d, context: context, info: describe(d), pinned: map[unsafe.Pointer]icd.Mem{},
		fineGrained: icd.Value[uint64](d.Info(icd.DEVICE_SVM_CAPABILITIES))&icd.DEVICE_SVM_FINE_GRAIN_BUFFER != 0,
	}
	if a.defaultStream, err = a.newStream(); err != nil {
		context.Release()
		return nil, err
	}
	return a, nil
}

func describe(d icd.Device) device.Info {
	const computeMajorNV, computeMinorNV, warpSizeNV, wavefrontWidthAMD = 0x4000, 0x4001, 0x4003, 0x4043
	number := func(param uint32) int { return int(icd.Value[uint32](d.Info(param))) }
	name := strings.TrimSpace(icd.Text(d.Info(icd.DEVICE_NAME)))
	info := device.Info{
		Backend: "opencl", Name: name, Arch: name, IsGPU: isGPU(d),
		Vendor:        device.Vendor(number(icd.DEVICE_VENDOR_ID)),
		MemoryBytes:   icd.Value[int](d.Info(icd.DEVICE_GLOBAL_MEM_SIZE)),
		ComputeUnits:  number(icd.DEVICE_MAX_COMPUTE_UNITS),
		WarpSize:      max(1, icd.Value[int](d.Info(icd.DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE))),
		MaxBlockSize:  icd.Value[int](d.Info(icd.DEVICE_MAX_WORK_GROUP_SIZE)),
		MaxGridSize:   math.MaxInt32,
		MaxSharedSize: icd.Value[int](d.Info(icd.DEVICE_LOCAL_MEM_SIZE)),
	}
	switch {
	case d.Has("cl_nv_device_attribute_query"):
		info.Arch = fmt.Sprintf("sm_%d%d", number(computeMajorNV), number(computeMinorNV))
		info.WarpSize = number(warpSizeNV)
	case d.Has("cl_amd_device_attribute_query"):
		info.WarpSize = max(1, number(wavefrontWidthAMD))
	}
	return info
}

func (a *accelerator) Info() device.Info { return a.info }

// Alloc needs fine-grained SVM for memory that both the host and kernels address. Without it, as on
// NVIDIA's driver, pinned memory serves copies only and there is no shared memory.
func (a *accelerator) Alloc(size int, kind device.MemoryKind) (unsafe.Pointer, error) {
	flags := uint64(icd.MEM_READ_WRITE)
	switch {
	case kind == device.DeviceMemory:
	case a.fineGrained:
		flags |= icd.MEM_SVM_FINE_GRAIN_BUFFER
	case kind == device.PinnedMemory:
		return a.allocPinned(size)
	default:
		return nil, fmt.Errorf("OpenCL: %s has no fine-grained shared virtual memory", a.info.Name)
	}
	p := a.context.AllocSVM(flags, size, 0)
	if p == nil {
		return nil, fmt.Errorf("%w: cannot allocate %d bytes on %s", device.ErrOutOfMemory, size, a.info.Name)
	}
	return p, nil
}

func (a *accelerator) allocPinned(size int) (unsafe.Pointer, error) {
	buffer, err := a.context.NewBuffer(icd.MEM_ALLOC_HOST_PTR, size, nil)
	if err != nil {
		return nil, fmt.Errorf("%w: cannot pin %d bytes: %w", device.ErrOutOfMemory, size, err)
	}
	mapped, err := a.driver.Submit(icd.Command{
		Kind: icd.COMMAND_MAP_BUFFER, Queue: a.defaultStream.queue, Blocking: true,
		Mems: [2]icd.Mem{buffer}, Region: icd.Point{size}, Flags: icd.MAP_READ | icd.MAP_WRITE,
	})
	if err != nil {
		buffer.Release()
		return nil, failure("map pinned memory", err)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.pinned[mapped.Address] = buffer
	return mapped.Address, nil
}

func (a *accelerator) Free(p unsafe.Pointer, _ device.MemoryKind) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	var err error
	for _, s := range a.streams {
		err = errors.Join(err, s.Synchronize())
	}
	buffer, isPinned := a.pinned[p]
	if !isPinned {
		a.context.FreeSVM(p)
		return err
	}
	delete(a.pinned, p)
	defer buffer.Release()
	unmap := icd.Command{Kind: icd.COMMAND_UNMAP_MEM_OBJECT, Mems: [2]icd.Mem{buffer}, Host: p}
	return errors.Join(err, a.defaultStream.start("unmap pinned memory", unmap))
}

func (a *accelerator) DefaultStream() device.Stream { return a.defaultStream }

func (a *accelerator) NewStream() (device.Stream, error) {
	s, err := a.newStream()
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (a *accelerator) newStream() (*stream, error) {
	var properties uint64
	if trace.Enabled() {
		properties = icd.QUEUE_PROFILING_ENABLE
	}
	queue, err := a.context.NewQueue(a.device, properties)
	if err != nil {
		return nil, failure("create a queue", err)
	}
	s := &stream{queueState: &queueState{owner: a, queue: queue}}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.streams = append(a.streams, s)
	return s, nil
}

func (a *accelerator) forget(s *stream) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.streams = slices.DeleteFunc(a.streams, func(other *stream) bool { return other == s })
}

func (a *accelerator) BorrowStream(handle unsafe.Pointer) (device.Stream, error) {
	if handle == nil {
		return a.defaultStream, nil
	}
	return nil, errors.New("OpenCL: the host program's queue belongs to another context, and cannot run our kernels")
}

func (a *accelerator) NewEvent() (device.Event, error) { return &event{}, nil }

func (a *accelerator) Close() error { return a.defaultStream.Synchronize() }
