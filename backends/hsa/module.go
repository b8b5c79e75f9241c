package hsa

// #include "calls.h"
import "C"

import (
	"errors"
	"fmt"
	"unsafe"

	"ceedgo/backends/hsa/codeobject"
	"ceedgo/backends/internal/dl"
	"ceedgo/internal/device"
	"ceedgo/internal/memory"
)

type module struct {
	device     *gpu
	object     *codeobject.Object
	image      []byte // the runtime and its debugger read it for as long as it is loaded
	reader     C.hsa_code_object_reader_t
	executable C.hsa_executable_t
}

func (d *gpu) Load(image []byte) (device.Module, error) {
	m := &module{device: d}
	if err := m.load(image); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot load an image on %s (%s): %w", d.info.Name, d.info.Arch, err), m.unload())
	}
	return m, nil
}

func (m *module) load(image []byte) (err error) {
	d := m.device
	if m.object, err = codeobject.Parse(image); err != nil {
		return err
	}
	if !m.object.Target.RunsOn(codeobject.ParseTargetID(d.info.Arch)) {
		return fmt.Errorf("it is for %v", m.object.Target)
	}
	if m.image, err = memory.Alloc[byte](len(image)); err != nil {
		return err
	}
	copy(m.image, image)

	var reader C.hsa_code_object_reader_t
	status := C.hsa_code_object_reader_create_from_memory(d.api, memory.Address(m.image), C.size_t(len(image)), &reader)
	if err := d.check("hsa_code_object_reader_create_from_memory", status); err != nil {
		return err
	}
	m.reader = reader
	var executable C.hsa_executable_t
	if err := d.check("hsa_executable_create_alt", C.hsa_executable_create_alt(d.api, &executable)); err != nil {
		return err
	}
	m.executable = executable
	status = C.hsa_executable_load_agent_code_object(d.api, executable, d.handle, reader)
	if err := d.check("hsa_executable_load_agent_code_object", status); err != nil {
		return err
	}
	return d.check("hsa_executable_freeze", C.hsa_executable_freeze(d.api, executable))
}

func (m *module) Close() error {
	if err := m.device.drain(); err != nil {
		return err
	}
	return m.unload()
}

func (m *module) unload() (err error) {
	d := m.device
	if m.executable != 0 {
		err = d.check("hsa_executable_destroy", C.hsa_executable_destroy(d.api, m.executable))
	}
	if m.reader != 0 && err == nil {
		err = d.check("hsa_code_object_reader_destroy", C.hsa_code_object_reader_destroy(d.api, m.reader))
	}
	if err == nil {
		memory.Free(m.image)
	}
	return err
}

// address asks the loader where it has put a symbol.
func (m *module) address(name string, attribute C.int) (unsafe.Pointer, error) {
	d := m.device
	var symbol C.hsa_executable_symbol_t
	status := C.hsa_executable_get_symbol_by_name(d.api, m.executable, unsafe.Pointer(dl.CString(name)), d.handle, &symbol)
	if err := d.check("hsa_executable_get_symbol_by_name", status); err != nil {
		return nil, err
	}
	var address unsafe.Pointer
	err := d.check("hsa_executable_symbol_get_info", C.hsa_executable_symbol_get_info(d.api, symbol, attribute, unsafe.Pointer(&address)))
	return address, err
}

func (m *module) Global(name string) (unsafe.Pointer, int, error) {
	size, found := m.object.Variables[name]
	if !found {
		return nil, 0, fmt.Errorf("variable %s: %w", name, device.ErrNotFound)
	}
	address, err := m.address(name, C.HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS)
	if err != nil {
		return nil, 0, fmt.Errorf("variable %s: %w", name, err)
	}
	return address, size, nil
}

type kernel struct {
	metadata   codeobject.Kernel
	descriptor uint64 // its address on the device
	// callsHost comes from the image's marker. The metadata lists a hostcall buffer whenever the compiler cannot
	// rule out its use, as at -O0.
	callsHost bool
}

func (m *module) Kernel(name string) (device.Kernel, error) {
	metadata, found := m.object.Kernels[name]
	if !found {
		return nil, fmt.Errorf("kernel %s: %w", name, device.ErrNotFound)
	}
	descriptor, err := m.address(metadata.Symbol, C.HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT)
	if err != nil {
		return nil, fmt.Errorf("kernel %s: %w", name, err)
	}
	_, callsHost := m.object.Variables["needs_hostcall_buffer"]
	return &kernel{metadata, uint64(uintptr(descriptor)), callsHost}, nil
}

func (k *kernel) MaxBlockSize() int { return k.metadata.MaxBlockSize }

// Usage is the kernel's part of a line of LIBOMPTARGET_KERNEL_TRACE.
func (k *kernel) Usage(sharedBytes int) string {
	m := &k.metadata
	return fmt.Sprintf("lds_usage:%dB sgpr_count:%d vgpr_count:%d sgpr_spill_count:%d vgpr_spill_count:%d",
		int(m.Descriptor.GroupSegmentSize)+sharedBytes, m.SGPRs, m.VGPRs, m.SGPRSpills, m.VGPRSpills)
}
