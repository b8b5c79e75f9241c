package target

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"unsafe"
)

type pins struct {
	mu     sync.Mutex // guards ranges
	ranges []*pin
}

type pin struct {
	host    []byte
	address unsafe.Pointer // on the device
	count   int
}

func (p *pins) find(address unsafe.Pointer, size int) int {
	return slices.IndexFunc(p.ranges, func(r *pin) bool {
		offset, length := uintptr(address)-uintptr(unsafe.Pointer(&r.host[0])), uintptr(len(r.host))
		return offset < length && uintptr(size) <= length-offset
	})
}

// Pin locks host memory, and returns the address at which the device reaches it. Locks nest.
func (d *Device) Pin(p unsafe.Pointer, size int) (unsafe.Pointer, error) {
	if size <= 0 || uintptr(p)+uintptr(size) < uintptr(p) {
		return nil, fmt.Errorf("cannot lock %d bytes at %p for %s", size, p, d.info.Name)
	}
	d.pins.mu.Lock()
	defer d.pins.mu.Unlock()
	if i := d.pins.find(p, size); i >= 0 {
		outer := d.pins.ranges[i]
		outer.count++
		return unsafe.Add(outer.address, uintptr(p)-uintptr(unsafe.Pointer(&outer.host[0]))), nil
	}
	address, err := d.driver.Pin(p, size)
	if err == nil {
		d.pins.ranges = append(d.pins.ranges, &pin{unsafe.Slice((*byte)(p), size), address, 1})
	}
	return address, err
}

// Unpin undoes one Pin.
func (d *Device) Unpin(p unsafe.Pointer) error {
	d.pins.mu.Lock()
	defer d.pins.mu.Unlock()
	i := d.pins.find(p, 1)
	if i < 0 {
		return fmt.Errorf("cannot unlock %p: it is not locked", p)
	}
	locked := d.pins.ranges[i]
	if locked.count == 1 {
		if err := d.driver.Unpin(unsafe.Pointer(&locked.host[0])); err != nil {
			return err
		}
		d.pins.ranges = slices.Delete(d.pins.ranges, i, i+1)
	}
	locked.count--
	return nil
}

func (d *Device) unpinAll() (err error) {
	d.pins.mu.Lock()
	defer d.pins.mu.Unlock()
	for _, locked := range d.pins.ranges {
		err = errors.Join(err, d.driver.Unpin(unsafe.Pointer(&locked.host[0])))
	}
	d.pins.ranges = nil
	return err
}
