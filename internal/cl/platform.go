package cl

import (
	"slices"
	"strings"

	"ceedgo/internal/device/icd"
	"ceedgo/internal/diag"
)

// A Platform is the one platform, which has the devices of all vendors.
type Platform struct {
	Object
	// Devices has the GPUs first. The first of all is the default device.
	Devices []*Device
}

// NewPlatform gathers the drivers' devices.
func NewPlatform(drivers []icd.Driver) *Platform {
	p := &Platform{}
	for _, driver := range drivers {
		for _, native := range driver.Devices() {
			d := newDevice(p, driver, native, nil)
			if d.driverVersion < version(1, 2) {
				diag.Log.Info("skipped a device that is older than OpenCL 1.2", "device", d.name)
				continue
			}
			p.Devices = append(p.Devices, d)
		}
	}
	slices.SortStableFunc(p.Devices, func(a, b *Device) int {
		return int(b.kind&icd.DEVICE_TYPE_GPU) - int(a.kind&icd.DEVICE_TYPE_GPU)
	})
	return p
}

// version is a cl_version.
func version(major, minor uint32) uint32 { return major<<22 | minor<<12 }

// A nameVersion has the layout of cl_name_version.
type nameVersion struct {
	version uint32
	name    [icd.NAME_VERSION_MAX_NAME_SIZE]byte
}

func named(name string, version uint32) nameVersion {
	entry := nameVersion{version: version}
	copy(entry.name[:len(entry.name)-1], name)
	return entry
}

func (n nameVersion) String() string { return icd.Text(n.name[:], nil) }

func joinNames(entries []nameVersion) string {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.String()
	}
	return strings.Join(names, " ")
}

// Info is clGetPlatformInfo.
func (p *Platform) Info(param uint32) ([]byte, error) {
	const icdSuffix = 0x0920
	extensions := []nameVersion{named("cl_khr_icd", version(1, 0))}
	switch param {
	case icd.PLATFORM_PROFILE:
		return answerText("FULL_PROFILE")
	case icd.PLATFORM_VERSION:
		return answerText("OpenCL 3.0 ceedgo")
	case icd.PLATFORM_NUMERIC_VERSION:
		return answer(version(3, 0))
	case icd.PLATFORM_NAME:
		return answerText("ceedgo")
	case icd.PLATFORM_VENDOR:
		return answerText("libceedgo")
	case icd.PLATFORM_EXTENSIONS:
		return answerText(joinNames(extensions))
	case icd.PLATFORM_EXTENSIONS_WITH_VERSION:
		return answer(extensions...)
	case icd.PLATFORM_HOST_TIMER_RESOLUTION:
		return answer[uint64](0) // The vendors share no clock.
	case icdSuffix:
		return answerText("CEEDGO")
	}
	return unknownQuery(param)
}

// DevicesOfType is clGetDeviceIDs.
func (p *Platform) DevicesOfType(kinds uint64) ([]*Device, error) {
	const known = icd.DEVICE_TYPE_DEFAULT | icd.DEVICE_TYPE_CPU | icd.DEVICE_TYPE_GPU |
		icd.DEVICE_TYPE_ACCELERATOR | icd.DEVICE_TYPE_CUSTOM
	if uint32(kinds) != icd.DEVICE_TYPE_ALL && (kinds == 0 || kinds&^known != 0) {
		return nil, Refuse(icd.INVALID_DEVICE_TYPE, "device_type %#x is not a set of device types", kinds)
	}
	var found []*Device
	for i, d := range p.Devices {
		if kinds&d.kind != 0 || i == 0 && kinds&icd.DEVICE_TYPE_DEFAULT != 0 {
			found = append(found, d)
		}
	}
	if len(found) == 0 {
		return nil, Refuse(icd.DEVICE_NOT_FOUND, "none of the %d devices has device_type %#x", len(p.Devices), kinds)
	}
	return found, nil
}
