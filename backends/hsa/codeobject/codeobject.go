// Package codeobject reads AMDGPU code objects of version 4 and later, as LLVM's AMDGPUUsage specifies them.
package codeobject

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/vmihailenco/msgpack/v5"
)

// An Object is what a launch needs to know about a code object.
type Object struct {
	Target  TargetID
	Kernels map[string]Kernel
	// Variables holds the size of each.
	Variables map[string]int
}

// A Kernel is an entry of the metadata, with the descriptor that the hardware reads.
type Kernel struct {
	Name         string     `msgpack:".name"`
	Symbol       string     `msgpack:".symbol"` // of the descriptor
	Args         []Argument `msgpack:".args"`
	ArgsSize     int        `msgpack:".kernarg_segment_size"`
	MaxBlockSize int        `msgpack:".max_flat_workgroup_size"`
	SGPRs        int        `msgpack:".sgpr_count"`
	VGPRs        int        `msgpack:".vgpr_count"`
	SGPRSpills   int        `msgpack:".sgpr_spill_count"`
	VGPRSpills   int        `msgpack:".vgpr_spill_count"`
	Descriptor   Descriptor `msgpack:"-"`
}

// An Argument is a field of a kernel's argument segment.
type Argument struct {
	Kind   string `msgpack:".value_kind"`
	Offset int    `msgpack:".offset"`
	Size   int    `msgpack:".size"`
}

// IsHidden reports whether the runtime supplies the argument, and not the caller.
func (a Argument) IsHidden() bool { return strings.HasPrefix(a.Kind, "hidden_") }

// A Descriptor has the layout of a kernel's 64-byte ".kd" symbol.
type Descriptor struct {
	GroupSegmentSize   uint32 // bytes per work-group
	PrivateSegmentSize uint32 // bytes per work-item
	_                  [48]byte
	Properties         uint16
	_                  [6]byte
}

// UsesDynamicStack reports whether recursion or indirect calls hid the stack's depth from the compiler.
func (d Descriptor) UsesDynamicStack() bool { return d.Properties&(1<<11) != 0 }

const (
	osABIHSA         = 64
	abiVersionOfV4   = 2
	noteTypeMetadata = 32
	// maxArgsSize is far above any real kernel's, and keeps a damaged size from becoming an allocation.
	maxArgsSize = 1 << 20
)

// Parse reads a code object. It keeps no reference to the image.
func Parse(image []byte) (*Object, error) {
	file, err := elf.NewFile(bytes.NewReader(image))
	switch {
	case err != nil:
		return nil, fmt.Errorf("not an AMDGPU code object: %w", err)
	case file.Machine != elf.EM_AMDGPU || file.OSABI != osABIHSA:
		return nil, fmt.Errorf("not an AMDGPU code object: it is for %v and %v", file.Machine, file.OSABI)
	case file.ABIVersion < abiVersionOfV4:
		return nil, fmt.Errorf("code object version %d is too old: build with -mcode-object-version=4", file.ABIVersion+2)
	}
	object, err := parse(file)
	if err != nil {
		return nil, fmt.Errorf("the AMDGPU code object is damaged: %w", err)
	}
	return object, nil
}

func parse(file *elf.File) (*Object, error) {
	note, err := metadataNote(file)
	if err != nil {
		return nil, err
	}
	var metadata struct {
		Target  string   `msgpack:"amdhsa.target"`
		Kernels []Kernel `msgpack:"amdhsa.kernels"`
	}
	// The decoder allocates an array before reading it. Skipping first shows that the lengths are true.
	if err := msgpack.NewDecoder(bytes.NewReader(note)).Skip(); err != nil {
		return nil, fmt.Errorf("metadata: %w", err)
	}
	if err := msgpack.Unmarshal(note, &metadata); err != nil {
		return nil, fmt.Errorf("metadata: %w", err)
	}
	object := &Object{Target: ParseTargetID(metadata.Target), Kernels: map[string]Kernel{}, Variables: map[string]int{}}
	if object.Target.Processor == "" {
		return nil, errors.New("the metadata names no target")
	}

	symbols, err := file.DynamicSymbols()
	if err != nil {
		return nil, err
	}
	addresses := map[string]uint64{}
	for _, symbol := range symbols {
		if elf.ST_TYPE(symbol.Info) == elf.STT_OBJECT && symbol.Section != elf.SHN_UNDEF {
			addresses[symbol.Name], object.Variables[symbol.Name] = symbol.Value, int(symbol.Size)
		}
	}
	for _, kernel := range metadata.Kernels {
		address, found := addresses[kernel.Symbol]
		if !found {
			return nil, fmt.Errorf("kernel %s has no descriptor", kernel.Name)
		}
		if err := errors.Join(kernel.checkLayout(), read(file, address, &kernel.Descriptor)); err != nil {
			return nil, fmt.Errorf("kernel %s: %w", kernel.Name, err)
		}
		object.Kernels[kernel.Name] = kernel
	}
	return object, nil
}

func (k Kernel) checkLayout() error {
	if k.ArgsSize < 0 || k.ArgsSize > maxArgsSize || k.MaxBlockSize < 1 {
		return fmt.Errorf("it takes %d bytes of arguments and %d threads", k.ArgsSize, k.MaxBlockSize)
	}
	for i, arg := range k.Args {
		if arg.Offset < 0 || arg.Size < 0 || arg.Size > k.ArgsSize-arg.Offset {
			return fmt.Errorf("argument %d lies outside the %d bytes of arguments", i, k.ArgsSize)
		}
	}
	return nil
}

// read decodes the value at a virtual address.
func read(file *elf.File, address uint64, value any) error {
	for _, segment := range file.Progs {
		if offset := address - segment.Vaddr; segment.Type == elf.PT_LOAD && offset < segment.Filesz {
			return binary.Read(io.NewSectionReader(segment, int64(offset), int64(binary.Size(value))), file.ByteOrder, value)
		}
	}
	return fmt.Errorf("address %#x is outside the image", address)
}

func metadataNote(file *elf.File) ([]byte, error) {
	padded := func(size uint32) int { return (int(size) + 3) &^ 3 }
	for _, section := range file.Sections {
		if section.Type != elf.SHT_NOTE {
			continue
		}
		data, err := section.Data()
		if err != nil {
			return nil, err
		}
		var header struct{ NameSize, Size, Type uint32 }
		for notes := bytes.NewBuffer(data); binary.Read(notes, file.ByteOrder, &header) == nil; {
			name, contents := notes.Next(padded(header.NameSize)), notes.Next(padded(header.Size))
			if header.Type == noteTypeMetadata && bytes.HasPrefix(name, []byte("AMDGPU\x00")) {
				return contents, nil
			}
		}
	}
	return nil, errors.New("it has no metadata")
}
