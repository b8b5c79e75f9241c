package cl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ceedgo/internal/device"
	"ceedgo/internal/device/icd"
	"ceedgo/internal/trace"
)

const argInfoOption = "-cl-kernel-arg-info"

// withArgInfo adds the option that lets us tell a kernel's memory objects from its scalars.
func (p *Program) withArgInfo(options string) string {
	if p.origin != fromSource || strings.Contains(options, argInfoOption) {
		return options
	}
	return strings.TrimSpace(argInfoOption + " " + options)
}

// mayChokeOnArgInfo is true of NVIDIA's driver, which then writes invalid PTX for a kernel without arguments.
func (m *member) mayChokeOnArgInfo() bool {
	return device.Vendor(property[uint32](m.devices[0], icd.DEVICE_VENDOR_ID)) == device.NVIDIA
}

// Options are those of a build. Drivers tell NULL from "": with none, a kernel's arguments can be queried.
type Options struct {
	Text   string
	IsNull bool
}

// Build is clBuildProgram. No devices means all of the program's. Like Compile and Link, it returns when it is done.
func (p *Program) Build(devices []*Device, options Options) error {
	if p.origin == fromLink {
		return Refuse(icd.INVALID_OPERATION, "the program came from clLinkProgram")
	}
	defer trace.Begin(trace.Compile, "clBuildProgram").End()
	return p.translate(devices, options, true, func(m *member, own []icd.Device) error {
		native := p.natives[m.index]
		err := native.Build(own, p.withArgInfo(options.Text))
		if err != nil && m.mayChokeOnArgInfo() && strings.Contains(icd.Text(native.BuildInfo(own[0], icd.PROGRAM_BUILD_LOG)), "ptxas") {
			return native.Build(own, options.Text)
		}
		return err
	})
}

// Compile is clCompileProgram.
func (p *Program) Compile(devices []*Device, options Options, headers []*Program, headerNames []string) error {
	if p.origin != fromSource && p.origin != fromIL {
		return Refuse(icd.INVALID_OPERATION, "the program has neither source nor an intermediate language")
	}
	for i, header := range headers {
		if header.context != p.context || header.origin != fromSource {
			return Refuse(icd.INVALID_PROGRAM, "input_headers[%d] is not a source program of the same context", i)
		}
	}
	defer trace.Begin(trace.Compile, "clCompileProgram").End()
	return p.translate(devices, options, false, func(m *member, own []icd.Device) error {
		text := options.Text
		if !m.mayChokeOnArgInfo() { // It would show only in the link, which is too late to try again.
			text = p.withArgInfo(text)
		}
		return p.natives[m.index].Compile(own, text, nativeProgramsOf(headers, m), headerNames)
	})
}

func nativeProgramsOf(programs []*Program, m *member) []icd.Program {
	natives := make([]icd.Program, len(programs))
	for i, p := range programs {
		natives[i] = p.natives[m.index]
	}
	return natives
}

// translate runs a build or a compilation at each vendor, also after one has failed, so that all have a log.
func (p *Program) translate(devices []*Device, options Options, executable bool, run func(*member, []icd.Device) error) (err error) {
	if len(devices) == 0 {
		devices = p.devices
	}
	if err := checkAmong(p.devices, "program", devices...); err != nil {
		return err
	}
	for _, d := range devices {
		if (p.origin == fromSource || p.origin == fromIL) && !d.compiles {
			return Refuse(icd.COMPILER_NOT_AVAILABLE, "%s has no compiler", d.name)
		}
	}
	if err := p.beginBuild(devices, options); err != nil {
		return err
	}
	defer p.endBuild()
	for _, m := range p.context.members {
		if own := m.among(devices); len(own) > 0 {
			failure := run(m, nativesOf(own))
			p.recordBuild(own, options, executable, failure)
			err = cmp.Or(err, p.explain(own[0], failure))
		}
	}
	return err
}

func (p *Program) beginBuild(devices []*Device, options Options) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.building:
		return Refuse(icd.INVALID_OPERATION, "another thread is building the program")
	case p.numKernels > 0:
		return Refuse(icd.INVALID_OPERATION, "the program still has %d kernels", p.numKernels)
	}
	p.building = true
	for _, d := range devices {
		p.builds[d] = build{status: icd.BUILD_IN_PROGRESS, options: options}
	}
	return nil
}

func (p *Program) endBuild() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.building = false
}

func (p *Program) recordBuild(devices []*Device, options Options, executable bool, failure error) {
	b := build{icd.BUILD_SUCCESS, options, executable}
	if failure != nil {
		b = build{status: icd.BUILD_ERROR, options: options}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, d := range devices {
		p.builds[d] = b
	}
}

// explain adds the compiler's log to a driver's error.
func (p *Program) explain(d *Device, failure error) error {
	if failure == nil {
		return nil
	}
	log := strings.TrimSpace(icd.Text(p.BuildInfo(d, icd.PROGRAM_BUILD_LOG)))
	return fmt.Errorf("%w: for %s: %s", failure, d.name, log)
}

// Link is clLinkProgram. If the linker itself fails, there is a program too, which has the log.
func (c *Context) Link(devices []*Device, options Options, inputs []*Program) (*Program, error) {
	if len(devices) == 0 {
		devices = c.devices
	}
	if err := checkAmong(c.devices, "context", devices...); err != nil {
		return nil, err
	}
	linked, err := c.linkableDevices(devices, inputs)
	if err != nil {
		return nil, err
	}
	defer trace.Begin(trace.Compile, "clLinkProgram").End()
	failures := map[*member]error{}
	p, err := c.newProgram(fromLink, nil, linked, func(m *member, own []*Device) (native icd.Program, _ error) {
		native, failures[m] = m.native.Link(nativesOf(own), options.Text, nativeProgramsOf(inputs, m))
		return native, failures[m]
	})
	if p != nil {
		p.devices = slices.Clone(devices)
		for m, failure := range failures {
			p.recordBuild(m.among(linked), options, !slices.Contains(strings.Fields(options.Text), "-create-library"), failure)
		}
	}
	return p, err
}

// linkableDevices returns the devices for which every input has an object or a library. For the others, none may.
func (c *Context) linkableDevices(devices []*Device, inputs []*Program) (linkable []*Device, err error) {
	for _, d := range devices {
		ready := 0
		for i, input := range inputs {
			if input.context != c {
				return nil, Refuse(icd.INVALID_PROGRAM, "input_programs[%d] belongs to another context", i)
			}
			switch icd.Value[uint32](input.BuildInfo(d, icd.PROGRAM_BINARY_TYPE)) {
			case icd.PROGRAM_BINARY_TYPE_COMPILED_OBJECT, icd.PROGRAM_BINARY_TYPE_LIBRARY:
				ready++
			}
		}
		switch {
		case ready == 0:
		case ready < len(inputs):
			return nil, Refuse(icd.INVALID_OPERATION, "only %d of the %d input_programs are compiled for %s", ready, len(inputs), d.name)
		case !d.links:
			return nil, Refuse(icd.LINKER_NOT_AVAILABLE, "%s has no linker", d.name)
		default:
			linkable = append(linkable, d)
		}
	}
	if len(linkable) == 0 {
		return nil, Refuse(icd.INVALID_OPERATION, "none of the %d input_programs is a compiled object or a library", len(inputs))
	}
	return linkable, nil
}
