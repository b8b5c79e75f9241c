package boundary

import _ "embed"

// Header is here for Go's build cache: editing boundary.h then rebuilds the packages that import this one.
//
//go:embed boundary.h
var Header string
