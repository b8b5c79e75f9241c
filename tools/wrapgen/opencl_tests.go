package main

import (
	"fmt"
	"strings"
)

// A clHandleParam is a parameter that takes a handle, or an array of them.
type clHandleParam struct{ Name, Kind string }

func (p param) clHandleKind() (kind string, isArray bool) {
	element, isInput := strings.CutPrefix(strings.TrimRight(p.Type(), " *"), "const ")
	isArray = strings.HasSuffix(p.Type(), "*")
	if !clHandle.MatchString(element) || isArray != isInput {
		return "", false
	}
	return strings.ToUpper(strings.TrimPrefix(element, "cl_")), isArray
}

// HandleParams lists the parameters that take handles.
func (f clFunction) HandleParams() (handles []clHandleParam) {
	for _, p := range f.Params {
		if kind, _ := p.clHandleKind(); kind != "" {
			handles = append(handles, clHandleParam{p.Name, kind})
		}
	}
	return handles
}

// TestArguments is an argument list of handles from the test's pick function, and otherwise of zeros.
func (f clFunction) TestArguments() string {
	arguments := make([]string, len(f.Params))
	for i, p := range f.Params {
		kind, isArray := p.clHandleKind()
		pick := fmt.Sprintf("pick(%s, %q)", kind, p.Name)
		switch {
		case isArray:
			arguments[i-1], arguments[i] = "1", fmt.Sprintf("&(%s){%s}", strings.TrimRight(p.Type(), " *"), pick)
		case kind != "":
			arguments[i] = pick
		case p.Name == "errcode_ret":
			arguments[i] = "&status"
		default:
			arguments[i] = "0"
		}
	}
	return strings.Join(arguments, ", ")
}

// CanFail is true of the calls that a test may fail in a driver's place. Failing a release would only leak.
func (f clFunction) CanFail() bool {
	return f.IsCore && f.Route() != "" && f.Result != "void" && !strings.HasPrefix(f.Name, "clRelease")
}
