// Package include holds the public headers.
//
// Go's build cache sees only a package's own directory. A cgo package that includes these headers imports this one,
// so that editing a header rebuilds it.
package include

import "embed"

// Headers are the installed headers.
//
//go:embed *.h ceed/*.h
var Headers embed.FS
