package backends

import (
	"testing"

	"github.com/stretchr/testify/require"

	"ceedgo/internal/device"
)

// One source serves every device language, through a prelude each.
const kernels = `
KERNEL void axpy(GLOBAL double *y, double a, GLOBAL const double *x, long n) {
  FOR_EACH_THREAD(i) if (i < n) y[i] += a * x[i];
}
#ifdef __CUDACC_RTC__
#define DYNAMIC_SHARED
#elif defined(__HIPCC_RTC__)
#define DYNAMIC_SHARED
#endif
#ifdef DYNAMIC_SHARED
KERNEL void reverse(double *x, long n) {
  extern __shared__ double staged[];
  for (long i = threadIdx.x; i < n; i += blockDim.x) staged[i] = x[i];
  __syncthreads();
  for (long i = threadIdx.x; i < n; i += blockDim.x) x[i] = staged[n - 1 - i];
}
#endif
#ifdef VARIABLE
VARIABLE double table[3] = {1, 2, 3};
KERNEL void read_table(double *x) { x[0] = table[0] + table[1] + table[2]; }
#endif
`

const gpuPrelude = `
#define KERNEL extern "C" __global__
#define GLOBAL
#define VARIABLE __device__
#define FOR_EACH_THREAD(i) const long i = blockIdx.x * (long)blockDim.x + threadIdx.x;
`

var preludes = map[string]string{"cuda": gpuPrelude, "hip": gpuPrelude}

func (f fixture) image() []byte {
	compiler, err := f.Compiler()
	require.NoError(f, err)
	image, err := compiler.Compile(preludes[f.Info().Backend]+kernels, nil)
	require.NoError(f, err)
	return image
}

func (f fixture) module() device.Module {
	module, err := f.Load(f.image())
	require.NoError(f, err)
	f.Cleanup(func() { require.NoError(f, module.Close()) })
	return module
}

func (f fixture) kernel(name string) device.Kernel {
	kernel, err := f.module().Kernel(name)
	require.NoError(f, err)
	return kernel
}

func only(t testing.TB, backend string, those ...string) {
	for _, name := range those {
		if name == backend {
			return
		}
	}
	t.Skip("skipped: this is a feature of ", those)
}
