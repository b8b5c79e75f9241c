package image

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"ceedgo/backends/hsa/codeobject"
	"ceedgo/internal/device"
)

const ptx = "//\n// A comment\n//\n\n.version 7.5\n.target sm_80\n.address_size 64\n"

func encode(values ...any) (data []byte) {
	for _, value := range values {
		data, _ = binary.Append(data, binary.LittleEndian, value)
	}
	return data
}

// cubin is a header alone, which is all that identifies one. Its version is that of CUDA 12.1.
func cubin(abiVersion byte, flags uint32) []byte {
	return encode(elf.Header64{
		Ident: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1, 0x33, abiVersion}, Machine: uint16(elf.EM_CUDA), Version: 121,
		Flags: flags,
	})
}

func wrap(image []byte) []byte {
	const headerSize, entrySize = 32, 40
	size := uint64(len(image))
	return encode(containerHeader{[4]byte(containerMagic), 1, headerSize + entrySize + size, headerSize, entrySize},
		containerEntry{ImageOffset: headerSize + entrySize, ImageSize: size}, image)
}

func codeObject(t testing.TB, flags ...string) []byte {
	if _, err := exec.LookPath("clang-15"); err != nil {
		t.Skip("skipped: ", err)
	}
	path := filepath.Join(t.TempDir(), "kernel.co")
	clang := exec.Command("clang-15", append(flags, "-target", "amdgcn-amd-amdhsa", "-nogpulib", "-cl-no-stdinc",
		"-xcl", "-", "-o", path)...)
	clang.Stdin = strings.NewReader("kernel void set(global int *x, int value) { local volatile int staged[5]; *x = staged[value]; }")
	output, err := clang.CombinedOutput()
	require.NoError(t, err, string(output))
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func TestParseNamesTheArchitecture(t *testing.T) {
	for want, data := range map[string][]byte{
		"cuda sm_80 PTX":    []byte(ptx),
		"cuda sm_90":        cubin(7, 0x5a055a),
		"cuda sm_120":       cubin(8, 0x6007802),
		"hsa gfx90a:xnack+": codeObject(t, "-mcpu=gfx90a:xnack+"),
	} {
		for _, form := range [][]byte{data, wrap(data)} {
			image, err := Parse(form)
			require.NoError(t, err)
			assert.Equal(t, want, image.Backend+" "+image.String())
			assert.Equal(t, data, image.Bytes)
		}
	}
}

func TestACodeObjectDescribesItsKernels(t *testing.T) {
	object, err := codeobject.Parse(codeObject(t, "-mcpu=gfx90a"))
	require.NoError(t, err)
	kernel := object.Kernels["set"]
	assert.Equal(t, []codeobject.Argument{{Kind: "global_buffer", Size: 8}, {Kind: "by_value", Offset: 8, Size: 4}},
		kernel.Args[:2])
	assert.EqualValues(t, 20, kernel.Descriptor.GroupSegmentSize)
	assert.Equal(t, 256, kernel.MaxBlockSize)
}

func TestRefusalsNameTheCause(t *testing.T) {
	for cause, data := range map[string][]byte{
		"0 bytes":              nil,
		"-fopenmp-target-jit":  []byte("BC\xc0\xde"),
		"truncated":            wrap([]byte(ptx))[:80],
		"version 3 is too old": codeObject(t, "-mcpu=gfx90a", "-mcode-object-version=3"),
	} {
		_, err := Parse(data)
		assert.ErrorContains(t, err, cause)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	data := codeObject(t, "-mcpu=gfx90a")
	for size := range data {
		_, err := Parse(data[:size])
		require.Error(t, err, size)
	}
}

func TestWhichImageRunsWhere(t *testing.T) {
	for _, c := range []struct {
		image    Image
		yes, not string
	}{
		{Image{Backend: "cuda", Arch: "sm_80"}, "sm_80 sm_86", "sm_75 sm_90"},
		{Image{Backend: "cuda", Arch: "sm_86"}, "sm_89", "sm_80"},
		{Image{Backend: "cuda", Arch: "sm_80", IsPTX: true}, "sm_80 sm_90 sm_120", "sm_75"},
		{Image{Backend: "cuda", Arch: "sm_90a", IsPTX: true}, "sm_90", "sm_100"},
		{Image{Backend: "hsa", Arch: "gfx90a"}, "gfx90a:sramecc+:xnack- gfx90a:xnack+", "gfx908 gfx90"},
		{Image{Backend: "hsa", Arch: "gfx90a:xnack+"}, "gfx90a:sramecc-:xnack+", "gfx90a:xnack- gfx90a"},
		{Image{Backend: "hsa", Arch: "gfx90a:sramecc+:xnack-"}, "gfx90a:sramecc+:xnack-", "gfx90a:sramecc-:xnack-"},
		{Image{Backend: "cpu", Arch: "x86_64"}, "x86_64", "aarch64"},
	} {
		for arch := range strings.FieldsSeq(c.yes) {
			assert.NoError(t, c.image.CheckDevice(device.Info{Backend: c.image.Backend, Arch: arch}))
		}
		for arch := range strings.FieldsSeq(c.not) {
			assert.EqualError(t, c.image.CheckDevice(device.Info{Backend: c.image.Backend, Name: "it", Arch: arch}),
				"an image for "+c.image.String()+" cannot run on it, which is "+arch)
		}
	}
}

func TestMachineCodeIsPreferredAndThenTheNewest(t *testing.T) {
	images := []Image{{Arch: "sm_86"}, {Arch: "sm_89", IsPTX: true}, {Arch: "sm_80"}}
	assert.Equal(t, images[0], slices.MaxFunc(images, ComparePreference))
}

func TestASectionHoldsPaddedContainers(t *testing.T) {
	images := inSection(slices.Concat(wrap([]byte(ptx)), make([]byte, 5), wrap([]byte("damaged")), wrap(cubin(7, 90))))
	require.Len(t, images, 2)
	assert.Equal(t, "sm_90", images[1].Arch)
}

func seeds(t testing.TB) [][]byte {
	object := codeObject(t, "-mcpu=gfx90a")
	return [][]byte{[]byte(ptx), wrap([]byte(ptx)), cubin(7, 90), object, wrap(object)}
}

// checkParsers holds whatever is accepted to what the loader and a launch rely on.
func checkParsers(t *testing.T, data []byte) {
	for _, image := range inSection(data) {
		require.True(t, bytes.Contains(data, image.Bytes))
	}
	image, err := Parse(data)
	if err != nil || image.Backend != "hsa" {
		return
	}
	object, err := codeobject.Parse(image.Bytes)
	require.NoError(t, err)
	for _, kernel := range object.Kernels {
		for _, arg := range kernel.Args {
			require.True(t,
				0 <= arg.Offset && arg.Offset <= arg.Offset+arg.Size && arg.Offset+arg.Size <= kernel.ArgsSize)
		}
	}
}

func TestRandomDamage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, seed := range seeds(t) {
		for range 2000 {
			data := slices.Clone(seed)
			for range 1 + random.IntN(4) {
				data[random.IntN(len(data))] = byte(random.Uint32())
			}
			checkParsers(t, data)
		}
	}
}

func FuzzParsers(f *testing.F) {
	for _, seed := range seeds(f) {
		f.Add(seed)
	}
	f.Fuzz(checkParsers)
}
