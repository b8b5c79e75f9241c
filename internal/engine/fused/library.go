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
	module                      device.Module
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
	futures map[cache.Key]*futureImage
}

func newLibrary(d device.Device, target kernelgen.Target) *library {
	return &library{
		device: d, target: target, disk: cache.FromEnvironment(),
		loads: map[cache.Key]func() (*kernel, error){}, futures: map[cache.Key]*futureImage{},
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
	return l.once(p, func(key cache.Key) (*kernel, error) { return l.build(name, key, p) })
}

// adopt is load for a program that is compiled already.
func (l *library) adopt(p kernelgen.Program, image []byte) (*kernel, error) {
	return l.once(p, func(key cache.Key) (*kernel, error) {
		l.disk.Put(key, image)
		return l.loadImage(image, p)
	})
}

// once calls build unless the program has a kernel, or is getting one on another thread.
func (l *library) once(p kernelgen.Program, build func(cache.Key) (*kernel, error)) (*kernel, error) {
	key, err := l.key(p)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	load := l.loads[key]
	if load == nil {
		load = sync.OnceValues(func() (*kernel, error) {
			k, err := build(key)
			if err != nil {
				l.mu.Lock()
				defer l.mu.Unlock()
				delete(l.loads, key) // the next attempt may find more memory
			}
			return k, err
		})
		l.loads[key] = load
	}
	l.mu.Unlock()
	return load()
}

func (l *library) build(name string, key cache.Key, p kernelgen.Program) (*kernel, error) {
	l.mu.Lock()
	future := l.futures[key]
	delete(l.futures, key)
	l.mu.Unlock()
	if future == nil {
		future = &futureImage{}
	}
	defer future.cancel()
	if image, isCached := l.disk.Get(key); isCached {
		if k, err := l.loadImage(image, p); err == nil {
			diag.Log.Debug("loaded a kernel from the cache", "name", name)
			return k, nil
		}
	}
	image, err := future.get(l.compilation(name, key, p))
	if err != nil {
		return nil, err
	}
	return l.loadImage(image, p)
}

// compilation returns the work of making an image and caching it.
func (l *library) compilation(name string, key cache.Key, p kernelgen.Program) func() ([]byte, error) {
	return func() ([]byte, error) {
		image, err := l.compile(name, p)
		if err == nil {
			l.disk.Put(key, image)
		}
		return image, err
	}
}

func (l *library) compile(name string, p kernelgen.Program) ([]byte, error) {
	defer trace.Begin(trace.Compile, name).End()
	diag.Log.Info("compiling a kernel", "name", name, "threads", p.Threads, "shared_bytes", p.SharedBytes)
	compiler, err := l.device.Compiler()
	if err != nil {
		return nil, err
	}
	return compiler.Compile(p.Source, p.Options)
}

// loadImage returns a kernel whose module the caller closes.
func (l *library) loadImage(image []byte, p kernelgen.Program) (*kernel, error) {
	module, err := l.device.Load(image)
	if err != nil {
		return nil, err
	}
	entry, err := module.Kernel(p.Entry)
	if err != nil {
		return nil, errors.Join(err, module.Close())
	}
	return &kernel{entry, module, p.Threads, p.SharedBytes, p.Items}, nil
}

func (l *library) utility(u kernelgen.Utility) (*kernel, error) {
	if k, isLoaded := l.utilities.Load(u); isLoaded {
		return k.(*kernel), nil
	}
	program := l.target.Utility(u)
	sibling, err := l.load(u.Name, program)
	if err != nil {
		return nil, err
	}
	k := *sibling
	if k.Kernel, err = k.module.Kernel(program.Entry); err != nil {
		return nil, err
	}
	l.utilities.Store(u, &k)
	return &k, nil
}

func (l *library) close() (err error) {
	for _, future := range l.futures {
		future.cancel()
	}
	for _, load := range l.loads {
		if k, failure := load(); failure == nil {
			err = errors.Join(err, k.module.Close())
		}
	}
	return err
}
