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
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"ceedgo/internal/diag"
	"ceedgo/internal/env"
)

const (
	// maxEntryBytes is far above any kernel. A larger file is not read.
	maxEntryBytes = 64 << 20
	// The cache is kept to maxTotalBytes. Counting an entry as at least leastEntryBytes also keeps it quick to list.
	maxTotalBytes, leastEntryBytes = 512 << 20, 128 << 10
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
	hash := sha256.New()
	hash.Write(key[:])
	hash.Write(contents)
	return hash.Sum(nil)
}

// isPrivate reports whether nobody else can write a file or a directory. Entries are code that the process runs.
func isPrivate(info fs.FileInfo) bool {
	status, isKnown := info.Sys().(*syscall.Stat_t)
	return isKnown && int(status.Uid) == os.Geteuid() && info.Mode()&0o022 == 0
}

// open makes the directory if it is missing, and refuses one that others can write.
func (d Directory) open() error {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return err
	}
	info, err := os.Stat(string(d))
	if err == nil && !isPrivate(info) {
		return fmt.Errorf("other users can write to %s", d)
	}
	return err
}

// Get returns an entry's contents, if it is there and whole.
func (d Directory) Get(key Key) ([]byte, bool) {
	if info, err := os.Stat(string(d)); err != nil || !isPrivate(info) {
		return nil, false
	}
	file, err := os.OpenFile(d.path(key), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, false
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil || !isPrivate(info) || info.Size() < sha256.Size || info.Size() > maxEntryBytes {
		return nil, false
	}
	entry := make([]byte, info.Size())
	if _, err := io.ReadFull(file, entry); err != nil {
		return nil, false
	}
	contents := entry[sha256.Size:]
	return contents, bytes.Equal(entry[:sha256.Size], digest(key, contents))
}

// Put stores an entry if it can.
func (d Directory) Put(key Key, contents []byte) {
	if d == "" {
		return
	}
	if err := d.write(key, append(digest(key, contents), contents...)); err != nil {
		diag.Log.Warn("cannot write to the kernel cache", "error", err)
		return
	}
	d.trim(maxTotalBytes)
}

// Remove drops an entry that has turned out to be of no use.
func (d Directory) Remove(key Key) { _ = os.Remove(d.path(key)) }

// GetOrMake has one of the processes that want an entry make it, while the others wait.
func (d Directory) GetOrMake(key Key, produce func() ([]byte, error)) ([]byte, error) {
	defer d.lock(key)()
	if contents, isCached := d.Get(key); isCached {
		return contents, nil
	}
	contents, err := produce()
	if err == nil {
		d.Put(key, contents)
	}
	return contents, err
}

// lock only saves work. So it gives up where the file system has no locks, or the holder seems to be stopped.
func (d Directory) lock(key Key) (unlock func()) {
	const patience, pause = time.Minute, 10 * time.Millisecond
	if d == "" || d.open() != nil {
		return func() {}
	}
	file, err := os.OpenFile(d.path(key)+".lock", os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return func() {}
	}
	interval := syscall.NsecToTimespec(int64(pause))
	for start := time.Now(); time.Since(start) < patience; _ = syscall.Nanosleep(&interval, nil) {
		if !errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
			break
		}
	}
	return func() {
		// A child of the host may hold a copy of the descriptor, so closing it is not enough.
		_, _, _ = os.Remove(file.Name()), syscall.Flock(int(file.Fd()), syscall.LOCK_UN), file.Close()
	}
}

// trim removes the oldest entries beyond a total size. It leaves alone any file that is not named as an entry is.
func (d Directory) trim(limit int64) {
	files, _ := os.ReadDir(string(d))
	var entries []fs.FileInfo
	for _, file := range files {
		key, notKey := hex.DecodeString(file.Name())
		if info, err := file.Info(); err == nil && notKey == nil && len(key) == sha256.Size {
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, entry := range entries {
		if limit -= max(entry.Size(), leastEntryBytes); limit < 0 {
			_ = os.Remove(filepath.Join(string(d), entry.Name()))
		}
	}
}

func (d Directory) write(key Key, entry []byte) error {
	if err := d.open(); err != nil {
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
