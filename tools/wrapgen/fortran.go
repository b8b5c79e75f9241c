package main

import (
	"fmt"
	"slices"
	"strings"
)

func init() { generators = append(generators, generateFortran) }

// fortranFunctions are the functions that libCEED gives to Fortran, by object. Those that need more than a conversion
// of arguments are written by hand, in libceedgo/ceedapi/fortran*.c.
var fortranFunctions = []struct{ prefix, names string }{
	{"Ceed", `Init IsDeterministic GetPreferredMemType SetNumViewTabs View Destroy GaussQuadrature LobattoQuadrature`},
	{"CeedVector", `Create SetArray TakeArray SyncArray SetValue GetArray GetArrayRead GetArrayWrite RestoreArray
		RestoreArrayRead Norm Reciprocal SetNumViewTabs View Destroy`},
	{"CeedElemRestriction", `Create CreateOriented CreateCurlOriented CreateStrided CreateBlocked CreateBlockedOriented
		CreateBlockedCurlOriented CreateBlockedStrided Apply ApplyBlock GetMultiplicity GetELayout SetNumViewTabs View
		Destroy`},
	{"CeedBasis", `CreateTensorH1Lagrange CreateTensorH1 CreateH1 CreateHdiv CreateHcurl Apply GetNumNodes
		GetNumQuadraturePoints GetInterp1D GetGrad1D GetQRef GetCollocatedGrad SetNumViewTabs View Destroy`},
	{"CeedQFunctionContext", `Create SetData GetData RestoreData SetNumViewTabs View Destroy`},
	{"CeedQFunction", `CreateInteriorByName CreateIdentity SetContext SetNumViewTabs View Destroy`},
	{"CeedOperator", `Create CreateComposite SetField CompositeAddSub SetName Apply ApplyAdd SetNumViewTabs View Destroy
		LinearAssembleQFunction LinearAssembleDiagonal MultigridLevelCreate MultigridLevelCreateTensorH1
		MultigridLevelCreateH1 CreateFDMElementInverse`},
}

// A subroutine is the Fortran form of a C function. Before and After are the statements around the call.
type subroutine struct {
	Callee                           string
	Params, Before, Arguments, After []string
	// lengths are the hidden parameters that follow all others, one for each string.
	lengths []string
}

// Symbol is the name as gfortran, flang and ifx link it.
func (s subroutine) Symbol() string { return strings.ToLower(s.Callee) + "_" }

func generateFortran(root string) (files, error) {
	functions, err := readCeedFunctions(root)
	if err != nil {
		return nil, err
	}
	var subroutines []subroutine
	for _, object := range fortranFunctions {
		for name := range strings.FieldsSeq(object.names) {
			i := slices.IndexFunc(functions, func(f ceedFunction) bool { return f.Name == object.prefix+name })
			if i < 0 {
				return nil, fmt.Errorf("the headers do not declare %s%s", object.prefix, name)
			}
			subroutines = append(subroutines, newSubroutine(functions[i].prototype))
		}
	}
	return render("fortran", "libceedgo/ceedapi", subroutines)
}

func newSubroutine(f prototype) subroutine {
	s := subroutine{Callee: f.Name}
	for _, p := range f.Params {
		p.Declaration = strings.TrimPrefix(p.Declaration, "CEED_NULLABLE ")
		c := convertForFortran(f.Name, p)
		add := func(list *[]string, text string) {
			if text != "" {
				*list = append(*list, strings.ReplaceAll(text, "$", p.Name))
			}
		}
		add(&s.Params, c.params)
		add(&s.lengths, c.length)
		add(&s.Before, c.before)
		add(&s.Arguments, c.argument)
		add(&s.After, c.after)
	}
	s.Params = slices.Concat(s.Params, []string{"int *err"}, s.lengths)
	return s
}

// A conversion is the C text that one C parameter becomes, with $ for its name.
type conversion struct{ params, length, before, argument, after string }

func convertForFortran(function string, p param) conversion {
	cType := p.Type()
	pointee, isPointer := strings.CutSuffix(cType, " *")
	isData := cType == "void *"
	switch {
	// Objects
	case ceedHandle.MatchString(cType):
		return conversion{params: "const int *$", argument: "ceedgo_from_fortran(*$)"}
	case ceedHandle.MatchString(pointee) && strings.HasSuffix(function, "Destroy"):
		// A stand-in is a constant, which may be in read-only memory.
		return conversion{params: "int *$", before: pointee + " c_$ = ceedgo_from_fortran(*$);", argument: "&c_$",
			after: "if (*$ >= 0) *$ = FORTRAN_NULL;"}
	case ceedHandle.MatchString(pointee):
		return conversion{params: "int *$", before: pointee + " c_$ = NULL;", argument: "&c_$",
			after: "*$ = ceedgo_to_fortran(c_$);"}
	case pointee == "CeedRequest":
		return conversion{params: "const int *$", argument: "CEED_REQUEST_IMMEDIATE"}

	// Text
	case pointee == "FILE":
		return conversion{argument: "stdout"}
	case p.Name == "fp_fmt":
		return conversion{argument: `"%12.8f"`}
	case pointee == "const char":
		return conversion{params: "const char *$", length: "fortran_length $_length",
			before: "FORTRAN_STRING(c_$, $, $_length);", argument: "c_$"}

	// Addresses, as an array and an offset from it
	case cType == "CeedScalar *" && strings.HasSuffix(function, "SetArray"), isData && strings.HasSuffix(function, "SetData"):
		return conversion{params: "CeedScalar *$, const int64_t *offset", argument: "ceedgo_address_at($, *offset)"}
	case isData || strings.HasSuffix(cType, "CeedScalar **"):
		c := conversion{params: "const CeedScalar *$, int64_t *offset", argument: "&c_$"}
		local := strings.Replace(strings.TrimSuffix(cType, "*"), "void ", "CeedScalar *", 1) + "c_$"
		if strings.Contains(function, "Restore") {
			c.before, c.after = local+" = ceedgo_address_at($, *offset);", "*offset = 0;"
		} else {
			c.before, c.after = local+" = NULL;", "*offset = ceedgo_offset_of($, c_$);"
		}
		return c

	// Numbers
	case p.Name == "strides":
		return conversion{params: "const int *$", argument: "*$ == FORTRAN_STRIDES_BACKEND ? CEED_STRIDES_BACKEND : $"}
	case cType == "bool *":
		return conversion{params: "int *$", before: "bool c_$ = false;", argument: "&c_$", after: "*$ = c_$;"}
	case isPointer || strings.HasSuffix(p.Declaration, "]"):
		return conversion{params: p.Declaration, argument: "$"}
	case cType == "size_t":
		return conversion{params: "const int *$", argument: "*$ * sizeof(CeedScalar)"}
	case cType == "CeedScalar":
		return conversion{params: "const CeedScalar *$", argument: "*$"}
	default:
		return conversion{params: "const int *$", argument: "*$"}
	}
}
