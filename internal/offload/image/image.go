// Package image tells which device a compiler's image is for, and whether it is whole.
package image

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"ceedgo/backends/hsa/codeobject"
	"ceedgo/internal/device"
)

// An Image is device code.
type Image struct {
	Bytes []byte
	// Backend is "cpu", "cuda" or "hsa".
	Backend string
	// Arch is as in device.Info.
	Arch string
	// IsPTX means that the driver compiles it, for this architecture or any later one.
	IsPTX bool
}

func (i Image) String() string {
	if i.IsPTX {
		return i.Arch + " PTX"
	}
	return i.Arch
}

var ptxHeader = regexp.MustCompile(`^(?:\s|//.*\n)*\.version\s.*\n(?:\s|//.*\n)*\.target\s+(sm_\d{2,3}[a-z]?)`)

// Parse identifies an image, bare or in LLVM's container. The result refers to data.
func Parse(data []byte) (Image, error) {
	if bytes.HasPrefix(data, containerMagic) {
		var err error
		if data, _, err = unwrap(data); err != nil {
			return Image{}, err
		}
	}
	if bytes.HasPrefix(data, []byte(elf.ELFMAG)) {
		return parseELF(data)
	}
	if match := ptxHeader.FindSubmatch(data); match != nil {
		return Image{Bytes: data, Backend: "cuda", Arch: string(match[1]), IsPTX: true}, nil
	}
	if bytes.HasPrefix(data, []byte("BC\xc0\xde")) {
		return Image{}, errors.New("the image is LLVM bitcode: build without -fopenmp-target-jit")
	}
	return Image{}, fmt.Errorf("the image is damaged, or neither ELF nor PTX: it has %d bytes and starts with %q",
		len(data), data[:min(len(data), 8)])
}

func parseELF(data []byte) (Image, error) {
	file, err := elf.NewFile(currentVersion(data))
	if err == nil {
		err = checkExtents(file, data)
	}
	if err != nil {
		return Image{}, fmt.Errorf("the image is truncated or damaged: %w", err)
	}
	switch file.Machine {
	case elf.EM_CUDA:
		return Image{Bytes: data, Backend: "cuda", Arch: cubinArch(file, data)}, nil
	case elf.EM_AMDGPU:
		object, err := codeobject.Parse(data)
		if err != nil {
			return Image{}, err
		}
		return Image{Bytes: data, Backend: "hsa", Arch: object.Target.String()}, nil
	default:
		arch := strings.ToLower(strings.TrimPrefix(file.Machine.String(), "EM_"))
		return Image{Bytes: data, Backend: "cpu", Arch: arch}, nil
	}
}

// currentVersion reads an ELF file as if its e_version were 1. A cubin has the toolkit's version there, which
// debug/elf refuses.
type currentVersion []byte

func (data currentVersion) ReadAt(p []byte, offset int64) (int, error) {
	const machine, version, end = 18, 20, 24
	n, err := bytes.NewReader(data).ReadAt(p, offset)
	if offset == 0 && n >= end && elf.Machine(binary.LittleEndian.Uint16(p[machine:])) == elf.EM_CUDA {
		binary.LittleEndian.PutUint32(p[version:], uint32(elf.EV_CURRENT))
	}
	return n, err
}

// checkExtents keeps the loaders inside the image. CUDA's is not told the size, and glibc's faults on a short file.
func checkExtents(file *elf.File, data []byte) error {
	if file.Class != elf.ELFCLASS64 {
		return fmt.Errorf("its class is %v", file.Class)
	}
	for i, segment := range file.Progs {
		if !within(segment.Off, segment.Filesz, data) {
			return fmt.Errorf("segment %d ends past its %d bytes", i, len(data))
		}
	}
	for _, section := range file.Sections {
		// NVIDIA's own types of section, such as shared memory's, may have a size and no contents.
		hasContents := section.Type != elf.SHT_NOBITS && section.Type < elf.SHT_LOPROC
		if hasContents && !within(section.Offset, section.FileSize, data) {
			return fmt.Errorf("section %s ends past its %d bytes", section.Name, len(data))
		}
	}
	return nil
}

// cubinArch reads e_flags. The architecture moved to its second byte with version 8 of the ABI.
func cubinArch(file *elf.File, data []byte) string {
	const flagsOffset = 48
	if file.ABIVersion >= 8 {
		return fmt.Sprint("sm_", data[flagsOffset+1])
	}
	return fmt.Sprint("sm_", data[flagsOffset])
}

// CheckDevice is nil if the image runs on the device, and otherwise names both.
func (i Image) CheckDevice(info device.Info) error {
	if i.Backend == info.Backend && i.runsOn(info.Arch) {
		return nil
	}
	return fmt.Errorf("an image for %v cannot run on %s, which is %s", i, info.Name, info.Arch)
}

func (i Image) runsOn(arch string) bool {
	switch built, present := capability(i.Arch), capability(arch); {
	case i.Backend == "hsa":
		return codeobject.ParseTargetID(i.Arch).RunsOn(codeobject.ParseTargetID(arch))
	case i.Backend == "cpu":
		return i.Arch == arch
	case strings.HasSuffix(i.Arch, "a"): // it uses instructions that later architectures may lack
		return built == present
	default:
		return built <= present && (i.IsPTX || built/10 == present/10)
	}
}

// capability is 86 for "sm_86", and 0 for other vendors' names.
func capability(arch string) int {
	number, _ := strconv.Atoi(strings.TrimRight(strings.TrimPrefix(arch, "sm_"), "af"))
	return number
}

// ComparePreference orders images for one device, with the best last: machine code before PTX, and then the most
// specific.
func ComparePreference(a, b Image) int {
	switch {
	case a.IsPTX == b.IsPTX:
		return cmp.Or(cmp.Compare(capability(a.Arch), capability(b.Arch)), cmp.Compare(len(a.Arch), len(b.Arch)))
	case a.IsPTX:
		return -1
	default:
		return 1
	}
}
