package main

import (
	"path/filepath"
	"regexp"
	"strings"
)

func init() { generators = append(generators, generateCeed) }

var (
	ceedDeclaration = regexp.MustCompile(`CEED_EXTERN (int|Ceed) (\w+)\(([^;]*)\);`)
	ceedHandle      = regexp.MustCompile(`^Ceed(Object|Vector|ElemRestriction|Basis|QFunction(Field|Context|AssemblyData)?|` +
		`ContextFieldLabel|Operator(Field|AssemblyData)?)?$`)
)

// A ceedFunction is a function of libCEED's interface that Go implements.
type ceedFunction struct{ prototype }

func readCeedFunctions(root string) ([]ceedFunction, error) {
	var functions []ceedFunction
	for _, header := range []string{"ceed.h", "assembly.h", "backend.h"} {
		prototypes, err := readPrototypes(filepath.Join(root, "include/ceed", header), ceedDeclaration)
		if err != nil {
			return nil, err
		}
		for _, p := range prototypes {
			functions = append(functions, ceedFunction{p})
		}
	}
	return functions, nil
}

func generateCeed(root string) (files, error) {
	functions, err := readCeedFunctions(root)
	if err != nil {
		return nil, err
	}
	return render("ceed", "libceedgo/ceedapi", functions)
}

// Destroys reports whether the function releases the object that its one argument points to.
func (f ceedFunction) Destroys() bool {
	return strings.HasSuffix(f.Name, "Destroy") && len(f.Params) == 1
}

// Handles are the arguments that may lead to the Ceed whose error handler is in force.
func (f ceedFunction) Handles() []string {
	var handles []string
	for _, p := range f.Params {
		switch {
		case ceedHandle.MatchString(p.Type()):
			handles = append(handles, p.Name)
		case f.Destroys():
			handles = append(handles, p.Name+" ? *"+p.Name+" : NULL")
		}
	}
	return append(handles, "NULL")[:max(len(handles), 1)]
}

// Required are the pointers that must not be NULL. Go checks the handles.
func (f ceedFunction) Required() []string {
	var names []string
	for _, p := range f.Params {
		if strings.ContainsAny(p.Declaration, "*[") && !strings.HasPrefix(p.Declaration, "CEED_NULLABLE") {
			names = append(names, p.Name)
		}
	}
	return names
}
