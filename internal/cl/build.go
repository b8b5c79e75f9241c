package cl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ceedgo/internal/device/icd"
	"ceedgo/internal/trace"
)

// Options are those of a build. Drivers tell NULL from "": with none, a kernel's arguments can be queried.
type Options struct {
	Text   string
	IsNull bool
}

// forDriver asks for what lets us tell a kernel's memory objects from its scalars.
func (p *Program) forDriver(options Options) icd.BuildOptions {
	return icd.BuildOptions{Text: options.Text, WantsArgInfo: p.origin == fromSource}
}

// Build is clBuildProgram. No devices means all of the program's. Like Compile and Link, it returns when it is done.
func (p *Program) Build(devices []*Device, options Options) error {
	if p.origin == fromLink {
		return Refuse(icd.INVALID_OPERATION, "the program came from clLinkProgram")
	}
	defer trace.Begin(trace.Compile, "clBuildProgram").End()
	return p.translate(devices, options, true, func(d *Device) error {
		return d.driver.Build(p.natives[d], d.native, p.forDriver(options))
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
	return p.translate(devices, options, false, func(d *Device) error {
		return d.driver.Compile(p.natives[d], d.native, p.forDriver(options), nativeProgramsOf(headers, d), headerNames)
	})
}

func nativeProgramsOf(programs []*Program, d *Device) []icd.Program {
	natives := make([]icd.Program, len(programs))
	for i, p := range programs {
		natives[i] = p.natives[d]
	}
	return natives
}

// translate runs a build or a compilation for each device, also after one has failed, so that all have a log.
func (p *Program) translate(devices []*Device, options Options, executable bool, run func(*Device) error) (err error) {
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
	for _, d := range devices {
		failure := run(d)
		p.recordBuild(d, options, executable, failure)
		err = cmp.Or(err, p.explain(d, failure))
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

func (p *Program) recordBuild(d *Device, options Options, executable bool, failure error) {
	b := build{icd.BUILD_SUCCESS, options, executable}
	if failure != nil {
		b = build{status: icd.BUILD_ERROR, options: options}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.builds[d] = b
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
	failures := map[*Device]error{}
	p, err := c.newProgram(fromLink, nil, linked, func(context icd.Context, d *Device) (native icd.Program, _ error) {
		native, failures[d] = d.driver.Link(context, d.native, options.Text, nativeProgramsOf(inputs, d))
		return native, failures[d]
	})
	if p != nil {
		p.devices = slices.Clone(devices)
		for d, failure := range failures {
			p.recordBuild(d, options, !slices.Contains(strings.Fields(options.Text), "-create-library"), failure)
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
			return nil, Refuse(icd.INVALID_OPERATION, "only %d of the %d input_programs are compiled for %s",
				ready, len(inputs), d.name)
		case !d.links:
			return nil, Refuse(icd.LINKER_NOT_AVAILABLE, "%s has no linker", d.name)
		default:
			linkable = append(linkable, d)
		}
	}
	if len(linkable) == 0 {
		return nil, Refuse(icd.INVALID_OPERATION, "none of the %d input_programs is a compiled object or a library",
			len(inputs))
	}
	return linkable, nil
}
