// Package cache keeps compiled kernels, and what was learned about them, between runs.
//
// It is disposable. An entry is a file that is renamed into place and carries a digest of its key and contents, so any
// number of processes may share a directory, and whatever goes wrong with it is only a miss.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"ceedgo/internal/diag"
	"ceedgo/internal/env"
)

// A Key names an entry.
type Key [sha256.Size]byte

// NewKey returns the key for everything that determines an entry.
func NewKey(parts ...string) Key {
	hash := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return Key(hash.Sum(nil))
}

// A Directory is a cache. The empty one is off, and holds nothing.
type Directory string

// FromEnvironment is the cache that CEEDGO_CACHE names, or else the one in the user's cache directory.
func FromEnvironment() Directory {
	switch chosen, xdg, home := env.Get("CEEDGO_CACHE"), env.Get("XDG_CACHE_HOME"), env.Get("HOME"); {
	case chosen == "off":
		return ""
	case chosen != "":
		return Directory(chosen)
	case filepath.IsAbs(xdg):
		return Directory(filepath.Join(xdg, "ceedgo"))
	case home != "":
		return Directory(filepath.Join(home, ".cache", "ceedgo"))
	}
	return ""
}

func (d Directory) path(key Key) string { return filepath.Join(string(d), hex.EncodeToString(key[:])) }

func digest(key Key, contents []byte) []byte {
	sum := NewKey(string(key[:]), string(contents))
	return sum[:]
}

// Get returns an entry's contents, if it is there and whole.
func (d Directory) Get(key Key) ([]byte, bool) {
	if d == "" {
		return nil, false
	}
	entry, err := os.ReadFile(d.path(key))
	if err != nil || len(entry) < sha256.Size || !bytes.Equal(entry[:sha256.Size], digest(key, entry[sha256.Size:])) {
		return nil, false
	}
	return entry[sha256.Size:], true
}

// Put stores an entry if it can.
func (d Directory) Put(key Key, contents []byte) {
	if d == "" {
		return
	}
	if err := d.write(key, append(digest(key, contents), contents...)); err != nil {
		diag.Log.Warn("cannot write to the kernel cache", "error", err)
	}
}

func (d Directory) write(key Key, entry []byte) error {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(string(d), "partial-")
	if err != nil {
		return err
	}
	_, err = file.Write(entry)
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), d.path(key))
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}
