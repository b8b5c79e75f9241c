package main

import (
	"cmp"
	"go/format"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

func init() { generators = append(generators, generateOpenCL) }

const khronosHeaders = "/usr/include/CL/"

var (
	clDeclaration = regexp.MustCompile(
		`extern CL_API_ENTRY (?:CL_API_PREFIX\w+ )?([\w *]+?) CL_API_CALL (\w+) ?\(([^;]*)\) ?\w*;`)
	clSince   = regexp.MustCompile(`CL_API_CALL\s+(\w+)\s*\([^;]*CL_API_SUFFIX__VERSION_(\d)_(\d)`)
	clSlot    = regexp.MustCompile(`cl_api_\w+\s+(cl\w+);`)
	clDefine  = regexp.MustCompile(`(?m)^#define CL_(\w+)[ \t]+(\S.*?)[ \t]*(?:/[/*].*)?$`)
	clTypedef = regexp.MustCompile(`(?m)^typedef +([\w ]+?[ *]+)((?:cl_|CL)\w+);`)
	clHandle  = regexp.MustCompile(
		`^cl_(platform_id|device_id|context|command_queue|mem|sampler|program|kernel|event)$`)
)

// irregularVersions are the loader's symbol versions where the header gives the year of deprecation, or a later one.
var irregularVersions = map[string]string{
	"clCreateImage2D": "1.0", "clCreateImage3D": "1.0", "clEnqueueMarker": "1.0", "clEnqueueWaitForEvents": "1.0",
	"clEnqueueBarrier": "1.0", "clUnloadCompiler": "1.0", "clGetExtensionFunctionAddress": "1.0",
	"clCreateCommandQueue": "1.0", "clCreateSampler": "1.0", "clEnqueueTask": "1.0",
	"clCreateFromGLTexture2D": "1.0", "clCreateFromGLTexture3D": "1.0",
}

// fromExtensions is what the library needs of cl_ext.h, besides the functions in the dispatch table.
var fromExtensions = []string{
	"CL_DEVICE_UUID_KHR", "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR", "CL_PLATFORM_ICD_SUFFIX_KHR",
	"CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR", "CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR",
	"cl_device_partition_property_ext",
}

// scalarTypes are those of cl_platform.h, which has them once for each compiler.
var scalarTypes = []clConstant{
	{"cl_int", "int32_t"}, {"cl_uint", "uint32_t"}, {"cl_long", "int64_t"}, {"cl_ulong", "uint64_t"},
	{"cl_GLint", "int"}, {"cl_GLuint", "unsigned"}, {"cl_GLenum", "unsigned"},
}

// A clFunction is one export of an OpenCL loader.
type clFunction struct {
	prototype
	Version string
	IsCore  bool
}

type clConstant struct{ Name, Value string }

type clInterface struct {
	Functions           []clFunction
	Slots               []string // the dispatch table
	Macros, Types       []clConstant
	WindowsSlots        []string // in the dispatch table, but declared by no header that compiles here
	Statuses, Constants []clConstant
}

func generateOpenCL(string) (files, error) {
	api, err := readOpenCL()
	if err != nil {
		return nil, err
	}
	all := files{}
	directories := map[string]string{
		"opencl": "libceedgo/clapi", "opencl-binding": "internal/device/icd", "opencl-tests": "tests/opencl",
	}
	for name, directory := range directories {
		rendered, err := render(name, directory, api)
		if err != nil {
			return nil, err
		}
		maps.Copy(all, rendered)
	}
	const constants = "internal/device/icd/constants.go"
	all[constants], err = format.Source(all[constants])
	return all, err
}

func readOpenCL() (api clInterface, err error) {
	table, err := os.ReadFile(khronosHeaders + "cl_icd.h")
	if err != nil {
		return api, err
	}
	var slots []string
	for _, match := range clSlot.FindAllSubmatch(table, -1) {
		slots = append(slots, string(match[1]))
	}
	api.Slots, api.Types = slices.Clone(slots), slices.Clone(scalarTypes)
	for _, header := range []string{"cl.h", "cl_gl.h", "cl_egl.h", "cl_ext.h"} {
		text, err := os.ReadFile(khronosHeaders + header)
		if err != nil {
			return api, err
		}
		prototypes, err := readPrototypes(khronosHeaders+header, clDeclaration)
		if err != nil {
			return api, err
		}
		since := map[string]string{}
		for _, match := range clSince.FindAllStringSubmatch(string(text), -1) {
			since[match[1]] = match[2] + "." + match[3]
		}
		for _, p := range prototypes {
			if i := slices.Index(slots, p.Name); i >= 0 {
				slots = slices.Delete(slots, i, i+1)
				version := cmp.Or(irregularVersions[p.Name], since[p.Name])
				api.Functions = append(api.Functions, clFunction{p, version, header == "cl.h"})
			}
		}
		api.readABI(header, string(text))
		if header == "cl.h" {
			api.readConstants(string(text))
		}
	}
	api.WindowsSlots = slots
	return api, nil
}

func (api *clInterface) readABI(header, text string) {
	for _, match := range clDefine.FindAllStringSubmatch(text, -1) {
		if name := "CL_" + match[1]; header == "cl.h" || slices.Contains(fromExtensions, name) {
			api.Macros = append(api.Macros, clConstant{name, match[2]})
		}
	}
	for _, match := range clTypedef.FindAllStringSubmatch(text, -1) {
		if name := match[2]; header != "cl_ext.h" || slices.Contains(fromExtensions, name) {
			api.Types = append(api.Types, clConstant{name, strings.TrimSpace(match[1])})
		}
	}
}

// IsForWindows reports whether a slot of the dispatch table has no function here.
func (api clInterface) IsForWindows(slot string) bool { return slices.Contains(api.WindowsSlots, slot) }

func (api *clInterface) readConstants(header string) {
	for _, match := range clDefine.FindAllStringSubmatch(header, -1) {
		switch c := (clConstant{strings.ToUpper(match[1][:1]) + match[1][1:], strings.ReplaceAll(match[2], "CL_", "")}); {
		case strings.HasPrefix(c.Name, "VERSION_"):
		case c.Value[0] == '-' && !slices.Contains([]string{"BUILD_NONE", "BUILD_ERROR", "BUILD_IN_PROGRESS"}, c.Name):
			api.Statuses = append(api.Statuses, c)
		default:
			api.Constants = append(api.Constants, c)
		}
	}
}

// Versions groups the exports by symbol version.
func (api clInterface) Versions() map[string][]string {
	versions := map[string][]string{}
	for _, f := range api.Functions {
		versions[f.Version] = append(versions[f.Version], f.Name)
	}
	return versions
}

// Route is the C expression for the handle that says whose call this is, or "" if there is none.
func (f clFunction) Route() string {
	switch {
	case f.Name == "clCreateContext":
		return "context_owner(properties, num_devices, devices)"
	case f.Name == "clCreateContextFromType" || f.Name == "clGetGLContextInfoKHR":
		return "context_owner(properties, 0, NULL)"
	case f.Name == "clWaitForEvents":
		return "num_events && event_list ? event_list[0] : NULL"
	case len(f.Params) > 0 && clHandle.MatchString(f.Params[0].Type()):
		return f.Params[0].Name
	}
	return ""
}

// SharesWithGraphics is true of the GL and EGL functions, which one Go function refuses.
func (f clFunction) SharesWithGraphics() bool { return strings.Contains(f.Name, "GL") }

// Releases is true of the functions that a forked child's exit calls, as it runs its parent's clean-up.
func (f clFunction) Releases() bool {
	return strings.HasPrefix(f.Name, "clRelease") || f.Name == "clSVMFree"
}

// Fail is the C statement that ends the function with a status.
func (f clFunction) Fail(status string) string {
	switch {
	case f.Result == "cl_int":
		return "return " + status + ";"
	case f.Result == "void":
		return "return;"
	case f.Params[len(f.Params)-1].Name == "errcode_ret":
		return "return fail_with(" + status + ", errcode_ret);"
	}
	return "return NULL;"
}

// Return is the keyword that passes on the result of a call, if there is one.
func (f clFunction) Return() string {
	if f.Result == "void" {
		return ""
	}
	return "return "
}

// RefusalOf names the function in wrapper.h that has the signature of a Direct3D slot.
func (clInterface) RefusalOf(slot string) string {
	switch {
	case !strings.HasPrefix(slot, "clCreateFrom"):
		return "no_direct3d"
	case strings.Contains(slot, "Buffer"):
		return "no_direct3d_buffer"
	case strings.Contains(slot, "Texture"):
		return "no_direct3d_texture"
	}
	return "no_direct3d_surface"
}
