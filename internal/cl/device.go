package cl

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"ceedgo/internal/device/icd"
)

// A Device is one vendor's device, or a part of one.
type Device struct {
	Object
	platform *Platform
	driver   icd.Driver
	native   icd.Device
	parent   *Device

	name            string
	kind            uint64
	driverVersion   uint32
	alignment       int // of a sub-buffer, in bytes
	maxAlloc        int
	localMemory     int
	maxGroupSize    int
	maxItemSizes    []int
	svm             uint64
	queueProperties uint64
	images          bool
	nonUniform      bool
	compiles        bool
	links           bool
}

func newDevice(platform *Platform, driver icd.Driver, native icd.Device, parent *Device) *Device {
	d := &Device{platform: platform, driver: driver, native: native, parent: parent}
	d.start(d)
	var major, minor uint32
	_, _ = fmt.Sscanf(icd.Text(native.Info(icd.DEVICE_VERSION)), "OpenCL %d.%d", &major, &minor) // else 0.0
	d.driverVersion = version(major, minor)
	d.name = icd.Text(native.Info(icd.DEVICE_NAME))
	d.kind = property[uint64](d, icd.DEVICE_TYPE) &^ icd.DEVICE_TYPE_DEFAULT
	d.alignment = max(1, int(property[uint32](d, icd.DEVICE_MEM_BASE_ADDR_ALIGN))/8)
	d.maxAlloc = property[int](d, icd.DEVICE_MAX_MEM_ALLOC_SIZE)
	d.localMemory = property[int](d, icd.DEVICE_LOCAL_MEM_SIZE)
	d.maxGroupSize = property[int](d, icd.DEVICE_MAX_WORK_GROUP_SIZE)
	d.maxItemSizes = icd.Values[int](native.Info(icd.DEVICE_MAX_WORK_ITEM_SIZES))
	d.svm = property[uint64](d, icd.DEVICE_SVM_CAPABILITIES)
	d.queueProperties = property[uint64](d, icd.DEVICE_QUEUE_ON_HOST_PROPERTIES)
	d.images = d.has(icd.DEVICE_IMAGE_SUPPORT)
	d.compiles, d.links = d.has(icd.DEVICE_COMPILER_AVAILABLE), d.has(icd.DEVICE_LINKER_AVAILABLE)
	d.nonUniform = major == 2 || d.has(icd.DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT)
	return d
}

func property[T any](d *Device, param uint32) T { return icd.Value[T](d.native.Info(param)) }

func (d *Device) has(param uint32) bool { return property[uint32](d, param) != 0 }

// Kind names sub-devices in the list of leaks. Root devices are never released.
func (d *Device) Kind() string {
	if d.parent == nil {
		return ""
	}
	return "cl_device_id"
}

// Retain does nothing to a root device.
func (d *Device) Retain() bool { return d.parent == nil || d.Object.Retain() }

// Release does nothing to a root device.
func (d *Device) Release() bool { return d.parent == nil || d.Object.Release() }

func (d *Device) destroy() {
	d.native.Release()
	d.parent.drop()
}

// CountParts checks a partition, whose list ends with 0, and returns the number of sub-devices that it makes.
func (d *Device) CountParts(properties []int) (int, error) {
	if len(properties) < 3 ||
		!slices.Contains(icd.Values[int](d.native.Info(icd.DEVICE_PARTITION_PROPERTIES)), properties[0]) {
		return 0, Refuse(icd.INVALID_VALUE, "properties %#x is not a partition that %s offers", properties, d.name)
	}
	if properties[0] == icd.DEVICE_PARTITION_EQUALLY && properties[1] <= 0 {
		return 0, Refuse(icd.INVALID_VALUE, "properties asks for parts of %d compute units", properties[1])
	}
	return d.native.CountParts(properties)
}

// Partition makes the n sub-devices that CountParts counted.
func (d *Device) Partition(properties []int, n int) ([]*Device, error) {
	natives, err := d.native.Partition(properties, n)
	if err != nil {
		return nil, err
	}
	parts := make([]*Device, n)
	for i, native := range natives {
		d.hold()
		parts[i] = newDevice(d.platform, d.driver, native, d)
	}
	return parts, nil
}

// passedExtensions matches the extensions that work through us: those of the kernel language, those that only add
// queries or formats, and those whose functions became core. Any other would hand our handles to a driver.
const passedExtensions = `^cl_(` +
	`khr_(icd|fp16|fp64|\w+_atomics|byte_addressable_store|3d_image_writes|depth_images|image2d_from_buffer|` +
	`srgb_image_writes|subgroups|subgroup_\w+|il_program|spir|spirv_\w+|create_command_queue|extended_versioning|` +
	`device_uuid|pci_bus_info|integer_dot_product|expect_assume|extended_bit_ops|extended_async_copies|` +
	`async_work_group_copy_fence|work_group_uniform_arithmetic|kernel_clock)|` +
	`ext_(float_atomics|cxx_for_opencl)|nv_(compiler_options|device_attribute_query|pragma_unroll)|` +
	`amd_(device_attribute_query|fp64|media_ops2?|popcnt|printf|vec3)|` +
	`intel_(subgroups\w*|required_subgroup_size|device_attribute_query))$`

var passedExtensionPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(passedExtensions) })

func (d *Device) extensions() (passed []nameVersion) {
	versions := map[string]uint32{}
	for _, entry := range icd.Values[nameVersion](d.native.Info(icd.DEVICE_EXTENSIONS_WITH_VERSION)) {
		versions[entry.String()] = entry.version
	}
	for _, name := range strings.Fields(icd.Text(d.native.Info(icd.DEVICE_EXTENSIONS))) {
		if passedExtensionPattern().MatchString(name) {
			entry := named(name, versions[name])
			if entry.version == 0 {
				entry.version = version(1, 0)
			}
			passed = append(passed, entry)
		}
	}
	return passed
}

// Info is clGetDeviceInfo.
func (d *Device) Info(param uint32) ([]byte, error) {
	switch param {
	case icd.DEVICE_PLATFORM:
		return answer(d.platform.handle)
	case icd.DEVICE_PARENT_DEVICE:
		if d.parent == nil {
			return answer[unsafe.Pointer](nil)
		}
		return answer(d.parent.handle)
	case icd.DEVICE_REFERENCE_COUNT:
		return d.referenceCount()
	case icd.DEVICE_TYPE:
		return answer(d.kind)
	case icd.DEVICE_EXTENSIONS:
		return answerText(joinNames(d.extensions()))
	case icd.DEVICE_EXTENSIONS_WITH_VERSION:
		return answer(d.extensions()...)
	case icd.DEVICE_QUEUE_ON_HOST_PROPERTIES:
		return answer[uint64](hostQueueProperties)

	// Pipes and queues on the device are not passed through.
	case icd.DEVICE_PIPE_SUPPORT, icd.DEVICE_MAX_PIPE_ARGS, icd.DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS,
		icd.DEVICE_PIPE_MAX_PACKET_SIZE, icd.DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE,
		icd.DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, icd.DEVICE_MAX_ON_DEVICE_QUEUES, icd.DEVICE_MAX_ON_DEVICE_EVENTS:
		return answer[uint32](0)
	case icd.DEVICE_DEVICE_ENQUEUE_CAPABILITIES, icd.DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
		return answer[uint64](0)
	case icd.DEVICE_OPENCL_C_FEATURES:
		return answer(slices.DeleteFunc(icd.Values[nameVersion](d.native.Info(param)), func(feature nameVersion) bool {
			return feature.String() == "__opencl_c_pipes" || feature.String() == "__opencl_c_device_enqueue"
		})...)

	// OpenCL 2 requires both of those, so such a device appears as one of OpenCL 1.2.
	case icd.DEVICE_VERSION:
		if d.driverVersion >= version(2, 0) && d.driverVersion < version(3, 0) {
			return answerText("OpenCL 1.2 over " + icd.Text(d.native.Info(param)))
		}
	}
	reply, err := d.native.Info(param)
	if err != nil {
		return nil, fmt.Errorf("%w: the driver of %s does not answer param_name %#x", err, d.name, param)
	}
	return reply, nil
}

func handlesOf(devices []*Device) []unsafe.Pointer {
	handles := make([]unsafe.Pointer, len(devices))
	for i, d := range devices {
		handles[i] = d.handle
	}
	return handles
}

func nativesOf(devices []*Device) []icd.Device {
	natives := make([]icd.Device, len(devices))
	for i, d := range devices {
		natives[i] = d.native
	}
	return natives
}
