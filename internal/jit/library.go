package jit

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"ceedgo/internal/background"
	"ceedgo/internal/device"
	"ceedgo/internal/diag"
	"ceedgo/internal/jit/cache"
	"ceedgo/internal/trace"
)

// maxUnused bounds the modules that stay loaded with no user, and the images that wait for their first. Programs that
// make the same operators at every step then load nothing, and those that make ever new ones do not grow.
const maxUnused = 32

// A Unit is the source of one module. The name is for traces and logs.
type Unit struct {
	Name, Source string
	Options      []string
}

// A Target compiles and loads code, for a device or for the processor.
type Target interface {
	Compiler() (device.Compiler, error)
	Load(image []byte) (device.Module, error)
}

// A Library turns units into modules, through the cache on disk.
type Library struct {
	Disk   cache.Directory
	target Target

	mu      sync.Mutex // guards the rest, and the modules' users
	modules map[cache.Key]*Module
	unused  []*Module // oldest first
	futures []*futureImage
}

// A Module is loaded code that its users share.
type Module struct {
	device.Module
	library *Library
	key     cache.Key
	users   int
	loading sync.Once
	err     error
}

// NewLibrary uses the cache that the environment names.
func NewLibrary(target Target) *Library {
	return &Library{Disk: cache.FromEnvironment(), target: target, modules: map[cache.Key]*Module{}}
}

// Key stands for all that affects a unit's image.
func (l *Library) Key(u Unit) (cache.Key, error) {
	compiler, err := l.target.Compiler()
	if err != nil {
		return cache.Key{}, err
	}
	return cache.NewKey("image", compiler.Identity(), strings.Join(u.Options, " "), u.Source), nil
}

// Load returns a unit's module, which the caller closes.
func (l *Library) Load(u Unit) (*Module, error) {
	return l.share(u, func(key cache.Key) (device.Module, error) { return l.build(key, u) })
}

// Adopt is Load for a unit that Compile has compiled.
func (l *Library) Adopt(u Unit, image []byte) (*Module, error) {
	return l.share(u, func(key cache.Key) (device.Module, error) {
		l.Disk.Put(key, image)
		return l.target.Load(image)
	})
}

// share calls build unless the unit has a module, or is getting one on another thread.
func (l *Library) share(u Unit, build func(cache.Key) (device.Module, error)) (*Module, error) {
	key, err := l.Key(u)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	m := l.modules[key]
	if m == nil {
		m = &Module{library: l, key: key}
		l.modules[key] = m
	}
	m.users++
	l.unused = slices.DeleteFunc(l.unused, func(other *Module) bool { return other == m })
	l.mu.Unlock()

	m.loading.Do(func() {
		if m.Module, m.err = build(key); m.err != nil {
			l.mu.Lock()
			defer l.mu.Unlock()
			delete(l.modules, key) // the next attempt may find more memory
		}
	})
	if m.err != nil {
		return nil, m.err
	}
	return m, nil
}

// Close ends one use of the module.
func (m *Module) Close() error {
	l := m.library
	l.mu.Lock()
	defer l.mu.Unlock()
	if m.users--; m.users == 0 {
		l.unused = append(l.unused, m)
	}
	if len(l.unused) <= maxUnused {
		return nil
	}
	oldest := l.unused[0]
	l.unused = slices.Delete(l.unused, 0, 1)
	delete(l.modules, oldest.key)
	return oldest.Module.Close()
}

func (l *Library) build(key cache.Key, u Unit) (device.Module, error) {
	future := l.takeFuture(key)
	defer future.cancel()
	if image, isCached := l.Disk.Get(key); isCached {
		if module, err := l.target.Load(image); err == nil {
			diag.Log.Debug("loaded a kernel from the cache", "name", u.Name)
			return module, nil
		}
		l.Disk.Remove(key)
	}
	image, err := future.get(l, u)
	if err != nil {
		return nil, err
	}
	return l.target.Load(image)
}

// Compile passes the cache by.
func (l *Library) Compile(u Unit) ([]byte, error) {
	compiler, err := l.target.Compiler()
	if err != nil {
		return nil, err
	}
	defer trace.Begin(trace.Compile, u.Name).End()
	diag.Log.Info("compiling a kernel", "name", u.Name)
	return compiler.Compile(u.Source, u.Options)
}

// Anticipate starts to compile a unit, if the process has a core to spare. Whatever fails here fails again in Load.
func (l *Library) Anticipate(u Unit) {
	key, err := l.Key(u)
	if err != nil {
		return
	}
	if _, isCached := l.Disk.Get(key); isCached {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.modules[key] != nil || slices.ContainsFunc(l.futures, func(f *futureImage) bool { return f.key == key }) {
		return
	}
	if len(l.futures) == maxUnused {
		l.futures[0].cancel()
		l.futures = slices.Delete(l.futures, 0, 1)
	}
	future := &futureImage{key: key}
	l.futures = append(l.futures, future)
	background.Try(func() { _, _ = future.get(l, u) })
}

// A futureImage is made by whichever comes to it first: the background, or the thread that needs it.
type futureImage struct {
	key   cache.Key
	once  sync.Once
	image []byte
	err   error
}

func (l *Library) takeFuture(key cache.Key) *futureImage {
	l.mu.Lock()
	defer l.mu.Unlock()
	at := slices.IndexFunc(l.futures, func(f *futureImage) bool { return f.key == key })
	if at < 0 {
		return &futureImage{key: key}
	}
	future := l.futures[at]
	l.futures = slices.Delete(l.futures, at, at+1)
	return future
}

func (f *futureImage) get(l *Library, u Unit) ([]byte, error) {
	f.once.Do(func() {
		f.image, f.err = l.Disk.GetOrMake(f.key, func() ([]byte, error) { return l.Compile(u) })
	})
	return f.image, f.err
}

// cancel returns once the image is not being made, and never will be.
func (f *futureImage) cancel() { f.once.Do(func() {}) }

// Close unloads every module, in use or not.
func (l *Library) Close() (err error) {
	for _, future := range l.futures {
		future.cancel()
	}
	for _, m := range l.modules {
		err = errors.Join(err, m.Module.Close())
	}
	return err
}
