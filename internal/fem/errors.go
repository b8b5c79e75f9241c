package fem

import (
	"errors"
	"fmt"

	"ceedgo/internal/device"
)

// A Code is a class of errors. The values are libCEED's.
type Code int

// The codes.
const (
	Unsupported  Code = -3
	Backend      Code = -2
	Major        Code = -1
	Minor        Code = 1
	Dimension    Code = 2
	Incomplete   Code = 3
	Incompatible Code = 4
	Access       Code = 5
)

type codedError struct {
	error
	code Code
}

func (e codedError) Unwrap() error { return e.error }

// Errorf is fmt.Errorf for an error of this class.
func (c Code) Errorf(format string, args ...any) error {
	return codedError{fmt.Errorf(format, args...), c}
}

// CodeOf classifies an error. One from an engine or a driver is a Backend error.
func CodeOf(err error) Code {
	if coded, ok := errors.AsType[codedError](err); ok {
		return coded.code
	}
	if errors.Is(err, device.ErrOutOfMemory) {
		return Major
	}
	return Backend
}
