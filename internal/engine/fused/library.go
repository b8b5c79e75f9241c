package fused

import (
	"errors"
	"strings"
	"sync"

	"ceedgo/internal/device"
	"ceedgo/internal/diag"
	"ceedgo/internal/engine/fused/kernelgen"
	"ceedgo/internal/jit/cache"
	"ceedgo/internal/trace"
)

// A kernel is a program that is loaded on the device.
type kernel struct {
	device.Kernel
	threads, sharedBytes, items int
}

// A library turns programs into kernels, through the cache on disk, and keeps them until the engine closes.
type library struct {
	device device.Device
	target kernelgen.Target
	disk   cache.Directory

	utilities sync.Map // of *kernel, by kernelgen.Utility

	mu      sync.Mutex // guards the rest
	loads   map[cache.Key]func() (*kernel, error)
	modules []device.Module
}

func newLibrary(d device.Device, target kernelgen.Target) *library {
	return &library{
		device: d, target: target, disk: cache.FromEnvironment(),
		loads: map[cache.Key]func() (*kernel, error){},
	}
}

// key stands for all that affects a program's image.
func (l *library) key(p kernelgen.Program) (cache.Key, error) {
	compiler, err := l.device.Compiler()
	if err != nil {
		return cache.Key{}, err
	}
	return cache.NewKey("image", compiler.Identity(), strings.Join(p.Options, " "), p.Source), nil
}

// load returns a program's kernel. The name is for traces and logs.
func (l *library) load(name string, p kernelgen.Program) (*kernel, error) {
	key, err := l.key(p)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	load := l.loads[key]
	if load == nil {
		load = sync.OnceValues(func() (*kernel, error) { return l.build(name, key, p) })
		l.loads[key] = load
	}
	l.mu.Unlock()

	k, err := load()
	if err != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.loads, key) // the next attempt may find more memory
	}
	return k, err
}

func (l *library) build(name string, key cache.Key, p kernelgen.Program) (*kernel, error) {
	if image, isCached := l.disk.Get(key); isCached {
		if k, err := l.loadImage(image, p); err == nil {
			diag.Log.Debug("loaded a kernel from the cache", "name", name)
			return k, nil
		}
	}
	image, err := l.compile(name, key, p)
	if err != nil {
		return nil, err
	}
	return l.loadImage(image, p)
}

// compile makes a program's image and stores it. It does not touch the device.
func (l *library) compile(name string, key cache.Key, p kernelgen.Program) ([]byte, error) {
	defer trace.Begin(trace.Compile, name).End()
	diag.Log.Info("compiling a kernel", "name", name, "threads", p.Threads, "shared_bytes", p.SharedBytes)
	compiler, err := l.device.Compiler()
	if err != nil {
		return nil, err
	}
	image, err := compiler.Compile(p.Source, p.Options)
	if err != nil {
		return nil, err
	}
	l.disk.Put(key, image)
	return image, nil
}

func (l *library) loadImage(image []byte, p kernelgen.Program) (*kernel, error) {
	module, err := l.device.Load(image)
	if err != nil {
		return nil, err
	}
	entry, err := module.Kernel(p.Entry)
	if err != nil {
		return nil, errors.Join(err, module.Close())
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.modules = append(l.modules, module)
	return &kernel{entry, p.Threads, p.SharedBytes, p.Items}, nil
}

func (l *library) utility(u kernelgen.Utility) (*kernel, error) {
	if k, isLoaded := l.utilities.Load(u); isLoaded {
		return k.(*kernel), nil
	}
	k, err := l.load(string(u), l.target.Utility(u))
	if err == nil {
		l.utilities.Store(u, k)
	}
	return k, err
}

func (l *library) close() (err error) {
	for _, module := range l.modules {
		err = errors.Join(err, module.Close())
	}
	return err
}
