// Package backends holds the suite that every device.Backend passes. Each directory below is one driver.
package backends
