package offload

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"ceedgo/internal/offload/image"
)

// libraries are the executables and shared objects that have registered images and are still loaded.
type libraries struct {
	mu       sync.Mutex // guards the rest
	loaded   []library  // oldest first
	anyKnown bool
}

type library struct {
	id     uintptr
	chosen []byte // nil if none of its images can run
}

// Register chooses one of a library's images. The error says why none can run.
func (p *Plugin) Register(id uintptr, contents [][]byte) error {
	chosen, err := p.pickFrom(contents)
	p.libraries.mu.Lock()
	defer p.libraries.mu.Unlock()
	p.libraries.loaded = append(p.libraries.loaded, library{id, chosen.Bytes})
	p.libraries.anyKnown = true
	return err
}

func (p *Plugin) pickFrom(contents [][]byte) (image.Image, error) {
	if len(p.devices) == 0 {
		return image.Image{}, errors.New("there is no device to offload to")
	}
	var images []image.Image
	var damage error
	for _, data := range contents {
		parsed, err := image.Parse(data)
		if damage = errors.Join(damage, err); err == nil {
			images = append(images, parsed)
		}
	}
	chosen, refusal := p.pick(images)
	switch {
	case chosen.Bytes != nil:
		return chosen, nil
	case len(images) > 0 && len(imagesFor(p.backend, images)) == 0:
		refusal = fmt.Errorf("%w\nthis process offloads to %s devices alone; CEEDGO_OFFLOAD chooses the kind", refusal, p.backend.Name())
	}
	return image.Image{}, errors.Join(damage, refusal)
}

// Unregister forgets a library. Its modules stay loaded, because libomptarget keeps its variables mapped.
func (p *Plugin) Unregister(id uintptr) {
	p.libraries.mu.Lock()
	defer p.libraries.mu.Unlock()
	p.libraries.loaded = slices.DeleteFunc(p.libraries.loaded, func(l library) bool { return l.id == id })
}

// Accepts reports whether an image is the one to use.
//
// For each new library, libomptarget offers every image that it has ever seen, even those of libraries that are
// unmapped by now, and runs the constructors of each one that is accepted. So only the newest library's chosen
// image is, and no other is read.
func (p *Plugin) Accepts(data []byte) bool {
	p.libraries.mu.Lock()
	defer p.libraries.mu.Unlock()
	if !p.libraries.anyKnown {
		_, err := p.pickFrom([][]byte{data})
		return err == nil
	}
	if n := len(p.libraries.loaded); n > 0 {
		chosen := p.libraries.loaded[n-1].chosen
		return chosen != nil && encloses(data, unsafe.Pointer(&chosen[0]), len(chosen))
	}
	return false
}

// encloses reports whether the size bytes at p are part of outer.
func encloses(outer []byte, p unsafe.Pointer, size int) bool {
	offset := uintptr(p) - uintptr(unsafe.Pointer(unsafe.SliceData(outer)))
	return offset < uintptr(len(outer)) && uintptr(size) <= uintptr(len(outer))-offset
}
