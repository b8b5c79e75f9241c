// Package opencl opens the vendors' OpenCL drivers, works around their faults, and makes a device.Backend of them.
package opencl

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"ceedgo/internal/device/icd"
)

// A driver is an icd.Driver.
type driver struct {
	platform icd.Platform
	faults
}

// The faults of a driver, each seen on the version that faultsOf names.
type faults struct {
	finishesEarly      bool // clFinish does not wait for commands that have been flushed already
	copiesViews        bool // an image that is made over a buffer does not share its bytes
	lacksClock         bool // profiling gives no times
	placesEarly        bool // a map or a migration that moves nothing completes before what is ahead of it
	losesEvicted       bool // after a migration to the host, a launch on one of the buffer's sub-buffers crashes
	confusesLayers     bool // a copy within one 2D image array reads the layer that it writes
	chokesOnArgInfo    bool // with icd.ArgInfoOption, a kernel without arguments becomes invalid PTX
	abortsOnPartsRects bool // a rectangular copy in a sub-device's queue ends the process
}

func faultsOf(name string, first icd.Device) faults {
	version := icd.Text(first.Info(icd.DRIVER_VERSION))
	f := faults{lacksClock: icd.Value[int](first.Info(icd.DEVICE_PROFILING_TIMER_RESOLUTION)) == 0}
	switch name {
	case "rusticl": // 22.3
		f.finishesEarly, f.copiesViews = true, strings.HasPrefix(version, "22.")
	case "NVIDIA CUDA": // 580
		f.placesEarly, f.losesEvicted, f.confusesLayers, f.chokesOnArgInfo = true, true, true, true
	case "Portable Computing Language": // 3.1
		f.abortsOnPartsRects = true
	}
	return f
}

func newDriver(platform icd.Platform) *driver {
	d := &driver{platform: platform}
	if devices := d.Devices(); len(devices) > 0 {
		d.faults = faultsOf(icd.Text(platform.Info(icd.PLATFORM_NAME)), devices[0])
	}
	return d
}

func (d *driver) Platform() icd.Platform { return d.platform }

func (d *driver) Devices() []icd.Device {
	defer keepFaultHandlers()()
	return d.platform.Devices()
}

func (d *driver) NewContext(devices []icd.Device, listener icd.Listener) (icd.Context, error) {
	defer keepFaultHandlers()()
	return d.platform.NewContext(devices, listener)
}

func (d *driver) NewImage(c icd.Context, flags uint64, image icd.Image, host unsafe.Pointer) (icd.Mem, error) {
	if d.copiesViews && image.Parent != (icd.Mem{}) {
		return icd.Mem{}, fmt.Errorf("%w: an image would not share the bytes of its mem_object", icd.INVALID_OPERATION)
	}
	return c.NewImage(flags, image, host)
}

func (d *driver) Load(c icd.Context, on icd.Device, binary []byte) (icd.Program, error) {
	defer keepFaultHandlers()()
	return c.ProgramFromBinary(on, binary)
}

func withArgInfo(options icd.BuildOptions) string {
	if !options.WantsArgInfo || strings.Contains(options.Text, icd.ArgInfoOption) {
		return options.Text
	}
	return strings.TrimSpace(icd.ArgInfoOption + " " + options.Text)
}

func (d *driver) Build(p icd.Program, on icd.Device, options icd.BuildOptions) error {
	defer keepFaultHandlers()()
	err := p.Build(on, withArgInfo(options))
	if err != nil && d.chokesOnArgInfo && strings.Contains(icd.Text(p.BuildInfo(on, icd.PROGRAM_BUILD_LOG)), "ptxas") {
		return p.Build(on, options.Text)
	}
	return err
}

func (d *driver) Compile(p icd.Program, on icd.Device, options icd.BuildOptions, headers []icd.Program,
	headerNames []string) error {
	defer keepFaultHandlers()()
	if d.chokesOnArgInfo { // It would show only in the link, which is too late to try again.
		options.WantsArgInfo = false
	}
	return p.Compile(on, withArgInfo(options), headers, headerNames)
}

func (d *driver) Link(c icd.Context, on icd.Device, options string, inputs []icd.Program) (icd.Program, error) {
	defer keepFaultHandlers()()
	return c.Link(on, options, inputs)
}

// Binary takes the one that is there. Drivers differ on whether they list the devices that have none, and may list a
// sub-device's parent in its place.
func (d *driver) Binary(p icd.Program) ([]byte, error) {
	defer keepFaultHandlers()()
	binaries, err := p.Binaries()
	if i := slices.IndexFunc(binaries, func(binary []byte) bool { return len(binary) > 0 }); i >= 0 && err == nil {
		return binaries[i], nil
	}
	return nil, err
}
