package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestKeysTellTheirPartsApart(t *testing.T) {
	require.NotEqual(t, NewKey("ab", "c"), NewKey("a", "bc"))
}

func TestDamageIsAMiss(t *testing.T) {
	d, key, other := Directory(filepath.Join(t.TempDir(), "new")), NewKey("a"), NewKey("b")
	d.Put(key, []byte("image"))
	contents, found := d.Get(key)
	require.True(t, found)
	require.Equal(t, "image", string(contents))

	whole, err := os.ReadFile(d.path(key))
	require.NoError(t, err)
	misses := func(key Key, entry []byte) {
		require.NoError(t, os.WriteFile(d.path(key), entry, 0o600))
		_, found := d.Get(key)
		require.False(t, found)
	}
	misses(other, whole)
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i] ^= 1
		misses(key, flipped)
		misses(key, whole[:i])
	}
}

func TestAFailedWriteLeavesNothing(t *testing.T) {
	d, key := Directory(t.TempDir()), NewKey("a")
	require.NoError(t, os.Mkdir(d.path(key), 0o700))
	for _, unusable := range []Directory{d, "/dev/null/cache", ""} {
		unusable.Put(key, []byte("image"))
		_, found := unusable.Get(key)
		require.False(t, found)
	}
	entries, err := os.ReadDir(string(d))
	require.NoError(t, err)
	require.Len(t, entries, 1)
}

func TestReadersSeeWholeEntriesWhileManyWrite(t *testing.T) {
	d, key := Directory(t.TempDir()), NewKey("a")
	var ranks sync.WaitGroup
	for rank := range 16 {
		ranks.Go(func() {
			for range 10 {
				d.Put(key, bytes.Repeat([]byte{byte(rank)}, 1<<16))
				if contents, found := d.Get(key); assert.True(t, found) {
					assert.Equal(t, 1<<16, bytes.Count(contents, contents[:1]))
				}
			}
		})
	}
	ranks.Wait()
}

func TestWhatOthersCanWriteIsNotRead(t *testing.T) {
	d, key := Directory(t.TempDir()), NewKey("a")
	d.Put(key, []byte("image"))
	for _, path := range []string{string(d), d.path(key)} {
		for mode, want := range map[os.FileMode]bool{0o720: false, 0o702: false, 0o755: true} {
			require.NoError(t, os.Chmod(path, mode))
			_, found := d.Get(key)
			require.Equal(t, want, found, "%s with mode %o", path, mode)
		}
		require.NoError(t, os.Chmod(path, 0o700))
	}
}

func TestAnOversizedEntryIsNotRead(t *testing.T) {
	d, key := Directory(t.TempDir()), NewKey("a")
	d.Put(key, []byte("image"))
	require.NoError(t, os.Truncate(d.path(key), 1<<40))
	_, found := d.Get(key)
	require.False(t, found)
}

func TestOneOfManyMakesAnEntry(t *testing.T) {
	d, key := Directory(t.TempDir()), NewKey("a")
	var made atomic.Int32
	var ranks sync.WaitGroup
	for range 128 {
		ranks.Go(func() {
			contents, err := d.GetOrMake(key, func() ([]byte, error) {
				made.Add(1)
				time.Sleep(20 * time.Millisecond)
				return []byte("image"), nil
			})
			assert.NoError(t, err)
			assert.Equal(t, "image", string(contents))
		})
	}
	ranks.Wait()
	require.EqualValues(t, 1, made.Load())
}

func TestTrimmingTakesTheOldestEntriesAndNothingElse(t *testing.T) {
	d, older, newer := Directory(t.TempDir()), NewKey("a"), NewKey("b")
	notes := filepath.Join(string(d), "notes")
	require.NoError(t, os.WriteFile(notes, nil, 0o600))
	d.Put(older, nil)
	d.Put(newer, nil)
	require.NoError(t, os.Chtimes(d.path(older), time.Time{}, time.Unix(1, 0)))
	d.trim(leastEntryBytes)
	require.NoFileExists(t, d.path(older))
	require.FileExists(t, d.path(newer))
	require.FileExists(t, notes)
}

func TestFromEnvironment(t *testing.T) {
	for want, values := range map[Directory][3]string{
		"/mine": {"/mine", "/xdg", "/home"}, "": {"off", "/xdg", "/home"},
		"/xdg/ceedgo": {"", "/xdg", "/home"}, "/home/.cache/ceedgo": {"", "", "/home"},
	} {
		for i, name := range []string{"CEEDGO_CACHE", "XDG_CACHE_HOME", "HOME"} {
			t.Setenv(name, values[i])
		}
		require.Equal(t, want, FromEnvironment())
	}
}
