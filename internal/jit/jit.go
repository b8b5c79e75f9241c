// Package jit compiles code while the program runs, for processors and devices alike.
package jit
