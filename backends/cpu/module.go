package cpu

/*
#cgo CFLAGS: -D_GNU_SOURCE
#include <sys/mman.h>

static int create_memory_file(void) { return memfd_create("ceedgo-image", MFD_CLOEXEC); }
*/
import "C"

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"sync"
	"unsafe"

	"ceedgo/backends/internal/dl"
	"ceedgo/internal/device"
)

type module struct {
	library *dl.Library
	// The loader knows an object by its path. While the file is open no other load can have its number, and so
	// no other load shares its variables.
	file *os.File
	// sizes holds what the image itself defines. dlsym would also search the image's dependencies.
	sizes map[string]int
}

func (h *host) Load(image []byte) (device.Module, error) {
	sizes, err := definedSymbols(image)
	if err != nil {
		return nil, fmt.Errorf("cannot load an image on the %s: %w", h.info.Name, err)
	}
	file, err := memoryFile(image)
	if err != nil {
		return nil, fmt.Errorf("cannot load an image on the %s: %w", h.info.Name, err)
	}
	library, err := dl.Open("the image", pathOf(file))
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot load an image on the %s: %w", h.info.Name, err), file.Close())
	}
	return &module{library, file, sizes}, nil
}

func definedSymbols(image []byte) (map[string]int, error) {
	object, err := elf.NewFile(bytes.NewReader(image))
	if err != nil {
		return nil, err
	}
	symbols, err := object.DynamicSymbols()
	sizes := map[string]int{}
	for _, symbol := range symbols {
		if symbol.Section != elf.SHN_UNDEF {
			sizes[symbol.Name] = int(symbol.Size)
		}
	}
	return sizes, err
}

func memoryFile(contents []byte) (*os.File, error) {
	descriptor, err := C.create_memory_file()
	if descriptor < 0 {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	file := os.NewFile(uintptr(descriptor), "the image's file")
	if _, err := file.Write(contents); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// pathOf names the process, because a debugger would take /proc/self for its own.
func pathOf(file *os.File) string {
	process, _ := os.Readlink("/proc/self") // with no /proc, the loader reports the path
	return fmt.Sprintf("/proc/%s/fd/%d", process, file.Fd())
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

// kept holds the files of images that the loader would not unload, such as those with C++'s unique symbols.
var kept struct {
	sync.Mutex
	files []*os.File
}

func (m *module) Close() error {
	m.library.Close()
	if !dl.IsLoaded(pathOf(m.file)) {
		return m.file.Close()
	}
	kept.Lock()
	defer kept.Unlock()
	kept.files = append(kept.files, m.file)
	return nil
}
