// HIP, through hiprtc.
#define KERNEL(threads, blocks) extern "C" __global__ void __launch_bounds__(threads)
#define FUNCTION static __device__ inline __attribute__((always_inline))
#define GLOBAL
#define SHARED
#define SHARED_ARRAY __shared__
#define SHARED_PARAMETER
#define SHARED_MEMORY extern __shared__ double shared[]
#define THREAD ((int)threadIdx.x)
#define BLOCK ((long)blockIdx.x)
#define BLOCKS ((long)gridDim.x)
#define BARRIER __syncthreads()
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
// With -munsafe-fp-atomics this is one instruction, which on MI200 needs coarse-grained memory such as hipMalloc's.
#define ATOMIC_ADD(p, x) atomicAdd(p, x)
#define LOAD_ONCE(p) __builtin_nontemporal_load(p)
#define LOAD_ONCE_SINGLE(p) __builtin_nontemporal_load(p)
#define PREFETCH(p) (void)(p)
#define UNQUALIFIED(p) ((void *)(p))
