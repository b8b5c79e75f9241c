// Package backends holds the suite that every device.Backend with a compiler passes. Each directory below is one
// driver. The others, cpu and hsa, are tested through the OpenMP plugin, whose images they run.
package backends
