package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"sync"
	"testing"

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
