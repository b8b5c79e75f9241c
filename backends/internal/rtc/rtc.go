// Package rtc drives NVRTC and hiprtc, which differ only in their names.
package rtc

/*
#cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
#include <stdlib.h>
#include "rtc.h"

static rtc_status version(const rtc_api *api, int *major, int *minor) { return api->version(major, minor); }
static const char *describe(const rtc_api *api, rtc_status status) { return api->describe(status); }
static rtc_status create(const rtc_api *api, rtc_program *p, const char *source) {
  return api->create(p, source, "ceedgo.cu", 0, NULL, NULL);
}
static rtc_status compile(const rtc_api *api, rtc_program p, int count, rtc_strings options) {
  return api->compile(p, count, options);
}
static rtc_status get_size(rtc_status (*get)(rtc_program, size_t *), rtc_program p, size_t *size) {
  return get(p, size);
}
static rtc_status get_bytes(rtc_status (*get)(rtc_program, char *), rtc_program p, void *bytes) {
  return get(p, bytes);
}
static void destroy(const rtc_api *api, rtc_program p) { api->destroy(&p); }
*/
import "C"

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"ceedgo/backends/internal/dl"
	"ceedgo/internal/device"
)

// A Library is a vendor's run-time compiler.
type Library struct {
	// Version is the major and the minor number that the library reports.
	Version [2]int

	api      *C.rtc_api
	name     string
	identity string
}

// Bind fills the table in rtc.h from a library.
func Bind(name string, library *dl.Library, symbols dl.Symbols) (*Library, error) {
	l := &Library{api: new(C.rtc_api), name: name}
	if err := library.Bind(l.api, symbols); err != nil {
		return nil, err
	}
	var major, minor C.int
	if err := l.check(C.version(l.api, &major, &minor)); err != nil {
		return nil, err
	}
	// hiprtc has reported one version through many releases. The file's name tells them apart.
	l.identity = fmt.Sprintf("%s %d.%d %s", name, major, minor, library.Path())
	l.Version = [2]int{int(major), int(minor)}
	return l, nil
}

// IsAtLeast compares the version that the library reports.
func (l *Library) IsAtLeast(major, minor int) bool {
	return slices.Compare(l.Version[:], []int{major, minor}) >= 0
}

func (l *Library) check(status C.rtc_status) error {
	if status == 0 {
		return nil
	}
	return fmt.Errorf("%s: %s", l.name, C.GoString(C.describe(l.api, status)))
}

// A Target is what a backend knows about compiling for one of its devices.
type Target struct {
	Arch string
	// Options go before those of each compilation, and must depend on nothing but the library.
	Options  []string
	IsSerial bool
}

// Compiler makes code for exactly one architecture.
func (l *Library) Compiler(target Target) device.Compiler {
	// Every release gets one standard, and no warning buries an error in the log.
	target.Options = append([]string{"--gpu-architecture=" + target.Arch, "-std=c++17", "-w"}, target.Options...)
	return compiler{l, target}
}

type compiler struct {
	*Library
	target Target
}

func (c compiler) Identity() string { return c.identity + " " + strings.Join(c.target.Options, " ") }

func (c compiler) IsSerial() bool { return c.target.IsSerial }

func (c compiler) Compile(source string, options []string) ([]byte, error) {
	var texts []*C.char
	for _, text := range slices.Concat([]string{source}, c.target.Options, options) {
		p := C.CString(text)
		defer C.free(unsafe.Pointer(p))
		texts = append(texts, p)
	}
	var program C.rtc_program
	if err := c.check(C.create(c.api, &program, texts[0])); err != nil {
		return nil, err
	}
	defer C.destroy(c.api, program)
	if err := c.check(C.compile(c.api, program, C.int(len(texts)-1), &texts[1])); err != nil {
		log, _ := c.read(program, c.api.log_size, c.api.log) // the refusal matters more than a lost log
		return nil, fmt.Errorf("%w for %s:\n%s", err, c.target.Arch, bytes.TrimRight(log, "\x00\n"))
	}
	return c.read(program, c.api.image_size, c.api.image)
}

func (c compiler) read(program C.rtc_program, getSize, getBytes *[0]byte) ([]byte, error) {
	var size C.size_t
	if err := c.check(C.get_size(getSize, program, &size)); err != nil {
		return nil, err
	}
	buffer := make([]byte, size+1) // some releases of hiprtc write a terminator that they do not count
	if err := c.check(C.get_bytes(getBytes, program, unsafe.Pointer(&buffer[0]))); err != nil {
		return nil, err
	}
	return buffer[:size], nil
}
