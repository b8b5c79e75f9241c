package opencl

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPlaceIsADirectoryAFileOrALibrary(t *testing.T) {
	dir := t.TempDir()
	files := map[string]string{"b.icd": "libb.so\n", "a.icd": " /opt/liba.so\r\n", "notes": "libc.so"}
	for name, content := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	assert.Equal(t, []string{"/opt/liba.so", "libb.so"}, librariesAt(dir))
	assert.Equal(t, []string{"libb.so"}, librariesAt(filepath.Join(dir, "b.icd")))
	assert.Equal(t, []string{"libd.so.1"}, librariesAt("libd.so.1"))

	platforms, err := openDrivers([]string{"libabsent.so", "libm.so.6"})
	assert.Empty(t, platforms)
	assert.ErrorContains(t, err, "libabsent.so: cannot open")
	assert.ErrorContains(t, err, "libm.so.6: it has no clGetExtensionFunctionAddress")
}
