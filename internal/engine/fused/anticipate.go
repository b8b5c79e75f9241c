package fused

import (
	"sync"

	"ceedgo/internal/background"
	"ceedgo/internal/engine/fused/kernelgen"
	"ceedgo/internal/plan"
)

// Anticipate starts to compile an operator's kernel, so that the compilations of a program's operators overlap each
// other and the rest of its set-up. Whatever fails here fails again in Prepare.
func (e *deviceEngine) Anticipate(op *plan.Operator) {
	if e.needsOrder(op) {
		return
	}
	analysed, err := kernelgen.Analyse(op, e.target)
	if err != nil {
		return
	}
	if variant, fits := analysed.Default(); fits {
		if program, _, err := e.bestProgram(analysed, variant); err == nil {
			e.kernels.anticipate(op.QFunction.Name(), program)
		}
	}
}

// A futureImage is made by whichever comes to it first: the background, or the thread that needs it.
type futureImage struct {
	once  sync.Once
	image []byte
	err   error
}

func (f *futureImage) get(compile func() ([]byte, error)) ([]byte, error) {
	f.once.Do(func() { f.image, f.err = compile() })
	return f.image, f.err
}

// cancel returns once the image is not being made, and never will be.
func (f *futureImage) cancel() { f.once.Do(func() {}) }

func (l *library) anticipate(name string, p kernelgen.Program) {
	key, err := l.key(p)
	if err != nil {
		return
	}
	if _, isCached := l.disk.Get(key); isCached {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.loads[key] == nil && l.futures[key] == nil {
		future := &futureImage{}
		l.futures[key] = future
		background.Try(func() { _, _ = future.get(l.compilation(name, key, p)) })
	}
}
