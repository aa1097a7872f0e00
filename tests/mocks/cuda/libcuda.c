/* A libcuda.so.1; see ../driver.h. The header's macros give these functions their versioned names.
 */
#include "../driver.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop

#include "architectures.h"

enum {
    SHARED_BYTES = 48 << 10,
    MOST_SHARED_BYTES = 96 << 10,
    MOST_THREADS = 1024,
    STACK_DEPTH = 8
};

struct CUctx_st {
    int card;
    atomic_int holders;
};
struct CUstream_st {
    CUcontext context;
};
struct CUfunc_st {
    CUcontext context;
    atomic_int shared_bytes;
};
struct CUmod_st {
    struct CUfunc_st function;
};

/* A device address is a place in this table, and an offset. */
enum { MOST_ALLOCATIONS = 4096, OFFSET_BITS = 40 };
static struct allocation {
    _Atomic(CUcontext) context;
    size_t bytes;
} allocations[MOST_ALLOCATIONS];

static struct CUctx_st contexts[MOCK_MOST_CARDS];
static _Thread_local CUcontext stack[STACK_DEPTH]; /* Place 0 stays NULL. */
static _Thread_local int depth;
static bool is_started;

#define REQUIRE(condition)                                                                         \
    if (mock_misused(!(condition), __func__))                                                      \
    return CUDA_ERROR_INVALID_VALUE
#define MAY_FAIL(code)                                                                             \
    if (mock_fails(__func__))                                                                      \
    return code
#define IN_CONTEXT(code)                                                                           \
    REQUIRE(depth > 0);                                                                            \
    if (mock_ledger.is_lost[stack[depth]->card])                                                   \
        return CUDA_ERROR_ILLEGAL_ADDRESS;                                                         \
    MAY_FAIL(code)
#define RELEASED() (mock_release_fails(__func__) ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS)

CUresult cuGetErrorName(CUresult error, const char **name)
{
    *name = error == CUDA_ERROR_OUT_OF_MEMORY     ? "CUDA_ERROR_OUT_OF_MEMORY"
            : error == CUDA_ERROR_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS"
            : error == CUDA_ERROR_NO_DEVICE       ? "CUDA_ERROR_NO_DEVICE"
                                                  : "CUDA_ERROR_UNKNOWN";
    return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char **words)
{
    (void)error;
    *words = "the mock's own words";
    return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version)
{
    MAY_FAIL(CUDA_ERROR_UNKNOWN);
    *version = mock_has_habit("old-driver") ? 10020 : CUDA_VERSION;
    return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags)
{
    REQUIRE(flags == 0);
    MAY_FAIL(CUDA_ERROR_UNKNOWN);
    mock_start();
    is_started = !mock_has_habit("no-platform");
    return is_started ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

/* ---- Devices. A handle is not the card's number. ---- */

enum { FIRST_HANDLE = 100 };

CUresult cuDeviceGetCount(int *count)
{
    REQUIRE(is_started);
    *count = mock_card_count();
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int number)
{
    REQUIRE(is_started && number >= 0 && number < mock_card_count());
    MAY_FAIL(CUDA_ERROR_UNKNOWN);
    *device = FIRST_HANDLE + number;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device)
{
    REQUIRE(device >= FIRST_HANDLE);
    MAY_FAIL(CUDA_ERROR_UNKNOWN);
    mock_card_name(device - FIRST_HANDLE, name, (size_t)size);
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device)
{
    *bytes = mock_card_memory(device - FIRST_HANDLE);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    int card = device - FIRST_HANDLE;
    int capability = mock_card_is(card, "old")      ? 20
                     : mock_card_is(card, "future") ? 990
                                                    : mock_capability(CUDA_PORTABLE_CODE);
    const int values[CU_DEVICE_ATTRIBUTE_MAX] = {
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = capability / 10,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR] = capability % 10,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_MODE] =
            mock_card_is(card, "prohibited") ? CU_COMPUTEMODE_PROHIBITED : CU_COMPUTEMODE_DEFAULT,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK] = SHARED_BYTES,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] = MOST_SHARED_BYTES,
        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = MOST_THREADS,
        [CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X] = INT32_MAX,
        [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = 16,
        [CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT] = mock_has_habit("watchdog"),
        [CU_DEVICE_ATTRIBUTE_INTEGRATED] = mock_card_is(card, "integrated"),
        [CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY] = mock_card_is(card, "mapping"),
    };
    *value = values[attribute];
    return CUDA_SUCCESS;
}

/* ---- Contexts and streams ---- */

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    REQUIRE(device >= FIRST_HANDLE);
    MAY_FAIL(CUDA_ERROR_OUT_OF_MEMORY);
    *context = &contexts[device - FIRST_HANDLE];
    (*context)->card = device - FIRST_HANDLE;
    (*context)->holders++;
    mock_ledger.contexts++;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device)
{
    REQUIRE(device >= FIRST_HANDLE && contexts[device - FIRST_HANDLE].holders > 0);
    contexts[device - FIRST_HANDLE].holders--;
    mock_ledger.contexts--;
    return RELEASED();
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
    *context = stack[depth];
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context)
{
    REQUIRE(context && context->holders > 0 && depth + 1 < STACK_DEPTH);
    MAY_FAIL(CUDA_ERROR_UNKNOWN);
    stack[++depth] = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context)
{
    REQUIRE(depth > 0);
    *context = stack[depth--];
    return RELEASED();
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags)
{
    REQUIRE(flags == CU_STREAM_NON_BLOCKING);
    IN_CONTEXT(CUDA_ERROR_UNKNOWN);
    *stream = malloc(sizeof **stream);
    (*stream)->context = stack[depth];
    mock_ledger.objects++;
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream)
{
    free(stream);
    mock_ledger.objects--;
    return RELEASED();
}

CUresult cuStreamSynchronize(CUstream stream)
{
    MAY_FAIL(CUDA_ERROR_UNKNOWN);
    return mock_ledger.is_lost[stream->context->card] ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_SUCCESS;
}

CUresult cuStreamQuery(CUstream stream)
{
    IN_CONTEXT(CUDA_ERROR_UNKNOWN);
    REQUIRE(stream->context == stack[depth]);
    return CUDA_SUCCESS;
}

/* ---- Memory ---- */

CUresult cuMemGetInfo(size_t *free_bytes, size_t *all_bytes)
{
    IN_CONTEXT(CUDA_ERROR_UNKNOWN);
    int card = stack[depth]->card;
    *all_bytes = mock_card_memory(card);
    *free_bytes = *all_bytes - mock_ledger.taken_bytes[card] - mock_ledger.held_bytes[card];
    if (mock_card_is(card, "integrated")) /* The system's file cache has it, until it is wanted. */
        *free_bytes = 0;
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes)
{
    REQUIRE(bytes > 0);
    IN_CONTEXT(CUDA_ERROR_OUT_OF_MEMORY);
    if (!mock_take_memory(stack[depth]->card, bytes))
        return CUDA_ERROR_OUT_OF_MEMORY;
    for (CUdeviceptr place = 1; place < MOST_ALLOCATIONS; place++) {
        CUcontext vacant = NULL;
        if (atomic_compare_exchange_strong(&allocations[place].context, &vacant, stack[depth])) {
            allocations[place].bytes = bytes;
            *address = place << OFFSET_BITS;
            mock_ledger.objects++;
            return CUDA_SUCCESS;
        }
    }
    return CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemFree(CUdeviceptr address)
{
    struct allocation *freed = &allocations[address >> OFFSET_BITS];
    CUcontext owner = freed->context;
    REQUIRE(owner);
    mock_ledger.held_bytes[owner->card] -= freed->bytes;
    freed->context = NULL;
    mock_ledger.objects--;
    return RELEASED();
}

CUresult cuMemHostAlloc(void **host, size_t bytes, unsigned flags)
{
    IN_CONTEXT(CUDA_ERROR_OUT_OF_MEMORY);
    REQUIRE(bytes > 0 && (flags == 0 || mock_card_is(stack[depth]->card, "mapping")));
    if (posix_memalign(host, 4096, bytes) != 0)
        return CUDA_ERROR_OUT_OF_MEMORY;
    memset(*host, 0, bytes);
    mock_ledger.objects++;
    return CUDA_SUCCESS;
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *address, void *host, unsigned flags)
{
    REQUIRE(flags == 0);
    IN_CONTEXT(CUDA_ERROR_UNKNOWN);
    *address = (uintptr_t)host;
    return CUDA_SUCCESS;
}

CUresult cuMemFreeHost(void *host)
{
    free(host);
    mock_ledger.objects--;
    return RELEASED();
}

static bool can_reach(CUstream stream, CUdeviceptr address, size_t bytes)
{
    CUdeviceptr place = address >> OFFSET_BITS, offset = address - (place << OFFSET_BITS);
    return stream->context == stack[depth] && place < MOST_ALLOCATIONS &&
           allocations[place].context == stack[depth] && offset + bytes <= allocations[place].bytes;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr address, const void *host, size_t bytes, CUstream stream)
{
    IN_CONTEXT(CUDA_ERROR_UNKNOWN);
    REQUIRE(host && can_reach(stream, address, bytes));
    return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoHAsync(void *host, CUdeviceptr address, size_t bytes, CUstream stream)
{
    IN_CONTEXT(CUDA_ERROR_UNKNOWN);
    REQUIRE(can_reach(stream, address, bytes));
    memset(host, 0, bytes);
    return CUDA_SUCCESS;
}

/* ---- Kernels ---- */

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    const uint32_t fatbin_mark = 0xba55ed50;
    REQUIRE((uintptr_t)image % 8 == 0 && memcmp(image, &fatbin_mark, sizeof fatbin_mark) == 0);
    IN_CONTEXT(CUDA_ERROR_UNKNOWN);
    mock_build();
    *module = malloc(sizeof **module);
    **module = (struct CUmod_st){{stack[depth], SHARED_BYTES}};
    mock_ledger.programs++;
    return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module)
{
    REQUIRE(module->function.context == stack[depth]);
    free(module);
    mock_ledger.programs--;
    return RELEASED();
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    IN_CONTEXT(CUDA_ERROR_UNKNOWN);
    REQUIRE(*name && module->function.context == stack[depth]);
    *function = &module->function;
    if (strcmp(name, "stay") == 0)
        mock_ledger.may_stay = true;
    return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function)
{
    IN_CONTEXT(CUDA_ERROR_UNKNOWN);
    REQUIRE(function->context == stack[depth]);
    *value = attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? MOST_THREADS : 0;
    return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value)
{
    IN_CONTEXT(CUDA_ERROR_UNKNOWN);
    REQUIRE(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES &&
            value <= MOST_SHARED_BYTES);
    function->shared_bytes = value;
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned blocks_y, unsigned blocks_z,
                        unsigned threads, unsigned threads_y, unsigned threads_z,
                        unsigned shared_bytes, CUstream stream, void **arguments, void **extra)
{
    IN_CONTEXT(CUDA_ERROR_UNKNOWN);
    REQUIRE(function->context == stack[depth] && stream->context == stack[depth]);
    REQUIRE(blocks > 0 && blocks <= INT32_MAX && blocks_y == 1 && blocks_z == 1);
    REQUIRE(threads > 0 && threads <= MOST_THREADS && threads_y == 1 && threads_z == 1);
    REQUIRE(shared_bytes <= (unsigned)function->shared_bytes && arguments && !extra);
    mock_launch(stack[depth]->card, threads);
    return (CUresult)atomic_exchange(&mock_ledger.cuda_error, CUDA_SUCCESS);
}
