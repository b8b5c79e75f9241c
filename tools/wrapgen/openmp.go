package main

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func init() { generators = append(generators, generatePlugin) }

var pluginDeclaration = regexp.MustCompile(`(\w+ \*?)(__tgt_rtl_\w+)\(([^;]*)\);`)

// A pluginFunction is an entry point of libomptarget's plugin interface.
type pluginFunction struct{ prototype }

func generatePlugin(root string) (files, error) {
	prototypes, err := readPrototypes(filepath.Join(root, "libceedgo/ompapi/plugin.h"), pluginDeclaration)
	if err != nil {
		return nil, err
	}
	var functions []pluginFunction
	for _, p := range prototypes {
		functions = append(functions, pluginFunction{p})
	}
	return render("openmp", "libceedgo/ompapi", functions)
}

// Failure is what the function returns when it fails.
func (f pluginFunction) Failure() string {
	switch f.Result {
	case "void":
		return ""
	case "tgt_status":
		return "TGT_FAIL"
	default:
		return "0"
	}
}

// RunsAtExit reports whether libomptarget calls the function as a library unloads.
func (f pluginFunction) RunsAtExit() bool {
	return slices.Contains([]string{"is_valid_binary", "is_valid_binary_info", "unregister_lib", "deinit_plugin"},
		strings.TrimPrefix(f.Name, "__tgt_rtl_"))
}

// Required are the pointers that must not be NULL.
func (f pluginFunction) Required() []string {
	var names []string
	for _, p := range f.Params {
		if strings.Contains(p.Declaration, "*") && !strings.HasPrefix(p.Declaration, "TGT_NULLABLE") {
			names = append(names, p.Name)
		}
	}
	return names
}
