package cpu

/*
static int device_0(void) { return 0; }
static int device_1(void) { return 1; }
static int device_2(void) { return 2; }
static int device_3(void) { return 3; }

static void *device_number_function(int device) {
  return (void *[]){device_0, device_1, device_2, device_3}[device];
}
*/
import "C"

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"ceedgo/backends/internal/dl"
	"ceedgo/internal/device"
)

type module struct {
	library *dl.Library
	file    memoryFile
	// sizes holds what the image itself defines. dlsym would also search the image's dependencies.
	sizes map[string]int
}

func (h *host) Load(image []byte) (device.Module, error) {
	m, err := h.load(slices.Clone(image))
	if err != nil {
		return nil, fmt.Errorf("cannot load an image on the %s: %w", h.info.Name, err)
	}
	return m, nil
}

func (h *host) load(image []byte) (*module, error) {
	object, err := elf.NewFile(bytes.NewReader(image))
	if err != nil {
		return nil, err
	}
	symbols, err := object.DynamicSymbols()
	if err != nil {
		return nil, err
	}
	m := &module{sizes: map[string]int{}}
	for i, symbol := range symbols {
		switch {
		case symbol.Section != elf.SHN_UNDEF:
			m.sizes[symbol.Name] = int(symbol.Size)
		case symbol.Name == "omp_get_device_num": // libomp's answers as if the region were on the host
			entry := image[object.SectionByType(elf.SHT_DYNSYM).Offset:][(i+1)*elf.Sym64Size:]
			define(entry, C.device_number_function(C.int(h.number)))
		}
	}
	if m.file, err = newMemoryFile(image); err != nil {
		return nil, err
	}
	if m.library, err = dl.Open("the image", m.file.uniquePath()); err != nil {
		return nil, errors.Join(err, m.file.close())
	}
	return m, nil
}

// define makes an Elf64_Sym stand for a function of this process.
func define(entry []byte, function unsafe.Pointer) {
	entry[4] = elf.ST_INFO(elf.STB_LOCAL, elf.STT_FUNC)
	binary.LittleEndian.PutUint16(entry[6:], uint16(elf.SHN_ABS))
	binary.LittleEndian.PutUint64(entry[8:], uint64(uintptr(function)))
}

// A memoryFile stays open for as long as its image is loaded, so that a debugger can read it.
type memoryFile struct {
	descriptor int
	identity   unix.Stat_t
}

func newMemoryFile(contents []byte) (f memoryFile, err error) {
	if f.descriptor, err = unix.MemfdCreate("ceedgo-image", unix.MFD_CLOEXEC); err != nil {
		return f, os.NewSyscallError("memfd_create", err)
	}
	err = errors.Join(unix.Fstat(f.descriptor, &f.identity), os.WriteFile(f.uniquePath(), contents, 0))
	if err != nil {
		return f, errors.Join(err, unix.Close(f.descriptor))
	}
	return f, nil
}

var numPaths atomic.Uint64

// uniquePath spells a serial number with "./" and "//". The loader knows an object by its path, and would otherwise
// answer with an earlier image whose descriptor had the same number.
func (f memoryFile) uniquePath() string {
	serial := strings.NewReplacer("0", "//", "1", "./").Replace(strconv.FormatUint(numPaths.Add(1), 2))
	// A debugger would take /proc/self for its own. With no /proc, the error names the path.
	process, _ := os.Readlink("/proc/self")
	return fmt.Sprintf("/proc/%s/fd/%s%d", process, serial, f.descriptor)
}

// close leaves the descriptor alone if the host has closed it, and perhaps used its number again.
func (f memoryFile) close() error {
	var now unix.Stat_t
	if unix.Fstat(f.descriptor, &now) == nil && now.Dev == f.identity.Dev && now.Ino == f.identity.Ino {
		return unix.Close(f.descriptor)
	}
	return nil
}

type kernel struct {
	name     string
	function unsafe.Pointer
}

func (*kernel) MaxBlockSize() int { return 1 }

func (m *module) Kernel(name string) (device.Kernel, error) {
	function, _, err := m.symbol("kernel", name)
	if err != nil {
		return nil, err
	}
	return &kernel{name, function}, nil
}

func (m *module) Global(name string) (unsafe.Pointer, int, error) { return m.symbol("variable", name) }

func (m *module) symbol(kind, name string) (unsafe.Pointer, int, error) {
	if size, defined := m.sizes[name]; defined {
		if address := m.library.Symbol(name); address != nil {
			return address, size, nil
		}
	}
	return nil, 0, fmt.Errorf("%s %s: %w", kind, name, device.ErrNotFound)
}

func (m *module) Close() error {
	m.library.Close()
	return m.file.close()
}
