/* All that differs between CUDA and OpenCL, and between the precisions. */

#ifdef __CUDACC__

#define HAS_PTX 1
#define GPU_TENSOR_CORES (__CUDA_ARCH__ >= 800)
#define GLOBAL
#define SHARED
#define FUNCTION __device__ __forceinline__
#define KERNEL(name, bounds)                                                                       \
    extern "C" __global__ void __launch_bounds__(bounds)                                           \
        name(char *partials, char *annex, char *store, char *results,                              \
             const struct parameters parameters)

extern __shared__ uint4 shared[];

#define EXACT_GROUP(threads)
#define thread_index() threadIdx.x
#define thread_count() blockDim.x
#define group_index() blockIdx.x
#define group_count() gridDim.x
#define group_barrier() __syncthreads()
#define atomic_inc(word) atomicAdd((u32 *)(word), 1)
#define atomic_cmpxchg(word, before, after) atomicCAS((u32 *)(word), before, after)
#define shared_offset(pointer) ((u32)__cvta_generic_to_shared(pointer))
#define assume_global(pointer) __builtin_assume(__isGlobal(pointer))
#define as_float(bits) __uint_as_float(bits)
#define as_uint(value) __float_as_uint(value)
#define as_double(bits) __longlong_as_double((i64)(bits))
#define as_ulong(value) ((u64)__double_as_longlong(value))

#else

#if GPU_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#if defined(__NV_CL_C_VERSION) || defined(cl_nv_pragma_unroll)
#define HAS_PTX 1
#else
#define HAS_PTX 0
#endif
#define GLOBAL __global
#define SHARED __local

/*
 * PoCL adds barriers of its own to the inner loops that it finds in a kernel. With ours inlined,
 * version 5 then crashes, and version 6 gives wrong numbers. It still inlines what needs a group.
 */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define FUNCTION static __attribute__((noinline, unused))
#else
#define FUNCTION static inline __attribute__((always_inline, unused))
#endif

#define KERNEL(name, bounds)                                                                       \
    __kernel void name(__global char *partials, __global char *annex, __global char *store,        \
                       __global char *results, const struct parameters parameters,                 \
                       __local uint4 *shared)

/* Without it, NVIDIA's compiler saves registers at the cost of waiting for each load. */
#define EXACT_GROUP(threads) __attribute__((reqd_work_group_size(threads, 1, 1)))
#define thread_index() ((u32)get_local_id(0))
#define thread_count() ((u32)get_local_size(0))
#define group_index() ((u32)get_group_id(0))
#define group_count() ((u32)get_num_groups(0))
#define shared_offset(pointer) ((u32)(size_t)(pointer))
#define assume_global(pointer)
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#endif

#if GPU_DOUBLES
typedef double wide;
#else
typedef float wide;
#endif

#if GPU_REAL_BITS == 64
typedef double real;
#else
typedef float real;
#endif

/* NVIDIA's OpenCL compiler keeps a large struct in memory if it is ever copied whole. */
FUNCTION void copy_frame(struct frame *copy, const struct frame *frame)
{
#if HAS_PTX && !defined(__CUDACC__)
#pragma unroll
    for (u32 at = 0; at < sizeof *frame; at += sizeof(u64))
        __builtin_memcpy((char *)copy + at, (const char *)frame + at, sizeof(u64));
#else
    *copy = *frame;
#endif
}

/* Aligned, so that it moves in the widest loads. */
typedef struct __attribute__((aligned(16))) tile {
    real at[TILE];
} tile;

/* The host sees what the group wrote before this, before it sees what is written after. */
FUNCTION void fence_for_host(void)
{
#if GPU_TENSOR_CORES
    asm volatile("fence.acq_rel.sys;" ::: "memory");
#elif HAS_PTX
    asm volatile("membar.sys;" ::: "memory");
#else
    mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

/* The same among groups. It also keeps this group's later loads from stale copies in its cache. */
FUNCTION void fence_for_groups(void)
{
#if GPU_TENSOR_CORES
    asm volatile("fence.acq_rel.gpu;" ::: "memory");
#elif HAS_PTX
    asm volatile("membar.gl;" ::: "memory");
#else
    mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

/* After these loads, and a barrier, the group sees what the writer wrote before the word. */
FUNCTION u32 load_from_groups(GLOBAL const volatile u32 *word)
{
    u32 value;
#if GPU_TENSOR_CORES
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"((u64)word) : "memory");
#else
    value = *word;
    fence_for_groups();
#endif
    return value;
}

FUNCTION u64 load_from_host(GLOBAL const volatile u64 *word)
{
    u64 value;
#if GPU_TENSOR_CORES
    asm volatile("ld.acquire.sys.global.u64 %0, [%1];" : "=l"(value) : "l"((u64)word) : "memory");
#else
    value = *word;
    fence_for_host();
#endif
    return value;
}

/*
 * Starts to bring 32 bytes into the compute unit's own cache, and does not wait. PTX's prefetch
 * gets them only as far as the device's; an asynchronous copy of one word does better.
 */
FUNCTION void prefetch_into_unit(SHARED u32 *sink, GLOBAL const void *address)
{
#if GPU_TENSOR_CORES
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(shared_offset(sink)),
                 "l"((u64)address / 4 * 4));
#elif HAS_PTX
    asm volatile("prefetch.global.L2 [%0];" ::"l"((u64)address));
#endif
}

/* A thread that has prefetched calls this before it ends. */
FUNCTION void finish_prefetching(void)
{
#if GPU_TENSOR_CORES
    asm volatile("cp.async.wait_all;");
#endif
}
