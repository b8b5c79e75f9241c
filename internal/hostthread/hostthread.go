// Package hostthread keeps what belongs to the host's thread while Go runs on it, and gives it back to the host's own
// code. To use it from C, import it and include hostthread.h.
package hostthread

// #cgo CFLAGS: -Wall -Wextra -Werror -Wno-unused-parameter
import "C"

import "embed"

// Headers is here for Go's build cache: editing one then rebuilds the packages that import this one.
//
//go:embed *.h
var Headers embed.FS
