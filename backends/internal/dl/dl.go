// Package dl opens vendor libraries at run time, so that one binary runs with and without them.
package dl

/*
#cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter -D_GNU_SOURCE
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>

// dlerror is per thread, so it is read in the same call from Go.
static void *open_library(const char *name, char *reason, size_t capacity) {
  void *handle = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  if (!handle) snprintf(reason, capacity, "%s", dlerror());
  return handle;
}

static const char *library_path(void *handle) {
  struct link_map *map;
  return dlinfo(handle, RTLD_DI_LINKMAP, &map) ? "" : map->l_name;
}
*/
import "C"

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"ceedgo/internal/device"
	"ceedgo/internal/env"
)

// A Library is a loaded shared object.
type Library struct{ handle unsafe.Pointer }

// Open loads the first of the names that the dynamic loader accepts. The error wraps device.ErrUnavailable.
func Open(what string, names ...string) (*Library, error) {
	var broken []string
	for _, name := range names {
		var reason [512]C.char
		if handle := C.open_library(CString(name), &reason[0], C.size_t(len(reason))); handle != nil {
			return &Library{handle}, nil
		}
		if text := C.GoString(&reason[0]); !strings.HasPrefix(text, name+": cannot open") {
			broken = append(broken, "; "+text)
		}
	}
	return nil, fmt.Errorf("%s is %w: looked for %s%s", what, device.ErrUnavailable,
		strings.Join(names, ", "), strings.Join(broken, ""))
}

// IsLoaded reports whether the dynamic loader holds an object of this name.
func IsLoaded(name string) bool {
	handle := C.dlopen(CString(name), C.RTLD_LAZY|C.RTLD_NOLOAD)
	if handle != nil {
		C.dlclose(handle)
	}
	return handle != nil
}

// Candidates lists the files on the loader's path, and then in each directory. A directory may start
// with a variable, as in "$ROCM_PATH/lib", and is left out if that is not set.
func Candidates(files []string, directories ...string) []string {
	names := slices.Clone(files)
	for _, directory := range directories {
		if variable, rest, _ := strings.Cut(directory, "/"); strings.HasPrefix(variable, "$") {
			root := env.Get(variable[1:])
			if root == "" {
				continue
			}
			directory = filepath.Join(root, rest)
		}
		for _, file := range files {
			names = append(names, filepath.Join(directory, file))
		}
	}
	return names
}

// Path is the library's file, with links followed, which makes it carry the full version.
func (l *Library) Path() string {
	path := C.GoString(C.library_path(l.handle))
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// Symbol is the address of a symbol, or nil.
func (l *Library) Symbol(name string) unsafe.Pointer { return C.dlsym(l.handle, CString(name)) }

// Symbols maps the fields of a C struct of function pointers to the functions that fill them.
type Symbols map[string]string

// Bind fills the named fields of the struct that table points to. With no symbols, it fills every
// field with the function of the field's name.
func (l *Library) Bind(table any, symbols Symbols) error {
	pointer := reflect.ValueOf(table)
	for field := range pointer.Type().Elem().Fields() {
		name, wanted := symbols[field.Name]
		if symbols == nil {
			name = field.Name
		} else if !wanted {
			continue
		}
		address := l.Symbol(name)
		if address == nil {
			return fmt.Errorf("%s is %w: it lacks %s, so it may be too old", l.Path(), device.ErrUnavailable, name)
		}
		*(*unsafe.Pointer)(unsafe.Add(pointer.UnsafePointer(), field.Offset)) = address
	}
	return nil
}

// Close unloads the library. Vendor libraries are never closed, since their threads and exit handlers live on.
func (l *Library) Close() { C.dlclose(l.handle) }

// CString is a terminated copy of s on the Go heap, for a C call that does not keep it.
func CString(s string) *C.char { return (*C.char)(unsafe.Pointer(&append([]byte(s), 0)[0])) }
