/* The mock OpenCL driver's contexts, programs, buffers and commands. */
#include "objects.h"

#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter" /* OpenCL chooses them. */

enum { KERNEL_ARGUMENTS = 6 };

struct _cl_mem {
    mock_object base;
    size_t bytes;
    char *host; /* NULL unless it lies in the host's memory. */
    bool is_placed, is_mapped;
};

struct _cl_kernel {
    mock_object base;
    unsigned arguments_set;
};

#define CARD(object) (((const mock_object *)(object))->card)
#define WAITS cl_uint wait_count, const cl_event *waits, cl_event *event
#define REQUIRE(condition)                                                                         \
    if (mock_misused(!(condition), __func__))                                                      \
    return CL_INVALID_VALUE
#define MAY_FAIL(call)                                                                             \
    if (mock_fails(call))                                                                          \
    return CL_OUT_OF_RESOURCES

/* Makes an object on the card of `owner`, and counts it. */
static void *create(const char *call, const void *owner, size_t size, atomic_long *tally,
                    cl_int *result)
{
    mock_object *made = mock_fails(call) ? NULL : calloc(1, size);
    *result = made ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
    if (made) {
        *made = (mock_object){&mock_functions, CARD(owner)};
        ++*tally;
    }
    return made;
}

static cl_int release(const char *call, void *object, atomic_long *tally)
{
    free(object);
    --*tally;
    return mock_release_fails(call) ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *data, cl_int *result)
{
    return create("clCreateContext", *devices, sizeof(mock_object), &mock_ledger.contexts, result);
}

static cl_int release_context(cl_context context)
{
    return release("clReleaseContext", context, &mock_ledger.contexts);
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *result)
{
    mock_misused(CARD(context) != CARD(device) || properties != 0, __func__);
    return create("clCreateCommandQueue", context, sizeof(mock_object), &mock_ledger.objects,
                  result);
}

static cl_int release_queue(cl_command_queue queue)
{
    return release("clReleaseCommandQueue", queue, &mock_ledger.objects);
}

static cl_int flush(cl_command_queue queue)
{
    MAY_FAIL("clFlush");
    return CL_SUCCESS;
}

static cl_int finish(cl_command_queue queue)
{
    MAY_FAIL("clFinish");
    return mock_ledger.is_lost[CARD(queue)] ? CL_INVALID_COMMAND_QUEUE : CL_SUCCESS;
}

/* ---- Programs and kernels ---- */

static cl_program create_program(cl_context context, cl_uint count, const char **sources,
                                 const size_t *lengths, cl_int *result)
{
    mock_misused(count != 1 || !strstr(*sources, "__kernel"), __func__);
    return create("clCreateProgramWithSource", context, sizeof(mock_object), &mock_ledger.programs,
                  result);
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, void (*notify)(cl_program, void *), void *data)
{
    REQUIRE(!mock_card_is(CARD(program), "no-doubles") || strstr(options, "-DGPU_DOUBLES=0"));
    MAY_FAIL("clBuildProgram");
    mock_build();
    return mock_has_habit("bad-build") ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS;
}

static cl_int get_build_info(cl_program program, cl_device_id device, cl_program_build_info what,
                             size_t room, void *answer, size_t *size)
{
    static const char log[] = "a.cl:1: warning: harmless\na.cl:2: error: the mock's own words\n";
    return mock_answer(log, sizeof log, room, answer, size);
}

static cl_int release_program(cl_program program)
{
    return release("clReleaseProgram", program, &mock_ledger.programs);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *result)
{
    return create("clCreateKernel", program, sizeof(struct _cl_kernel), &mock_ledger.objects,
                  result);
}

static cl_int get_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what,
                             size_t room, void *answer, size_t *size)
{
    MAY_FAIL("clGetKernelWorkGroupInfo");
    return mock_answer(&(size_t){MOST_ITEMS}, sizeof(size_t), room, answer, size);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    REQUIRE(index < KERNEL_ARGUMENTS && size > 0);
    REQUIRE(index == KERNEL_ARGUMENTS - 1 ? !value && size < LOCAL_BYTES
                                          : value && size <= PARAMETER_BYTES);
    MAY_FAIL("clSetKernelArg");
    kernel->arguments_set |= 1U << index;
    return CL_SUCCESS;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offsets, const size_t *items, const size_t *group, WAITS)
{
    REQUIRE(CARD(queue) == CARD(kernel) && kernel->arguments_set == (1U << KERNEL_ARGUMENTS) - 1);
    REQUIRE(dimensions == 1 && *group > 0 && *group <= MOST_ITEMS && *items > 0 &&
            *items % *group == 0);
    MAY_FAIL("clEnqueueNDRangeKernel");
    mock_launch(CARD(queue), *group);
    return CL_SUCCESS;
}

static cl_int release_kernel(cl_kernel kernel)
{
    return release("clReleaseKernel", kernel, &mock_ledger.objects);
}

/* ---- Buffers. As on real cards, the first command finds them room. ---- */

static cl_mem create_memory(const char *call, cl_context context, size_t bytes, bool is_in_host,
                            cl_int *result)
{
    mock_misused(bytes == 0 || (!is_in_host && bytes > mock_card_memory(CARD(context)) / 4), call);
    cl_mem made = create(call, context, sizeof *made, &mock_ledger.objects, result);
    if (made)
        made->bytes = bytes;
    if (made && is_in_host && posix_memalign((void **)&made->host, 4096, bytes) == 0)
        memset(made->host, 0, bytes);
    return made;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                            cl_int *result)
{
    return create_memory("clCreateBuffer", context, bytes, flags & CL_MEM_ALLOC_HOST_PTR, result);
}

cl_mem mock_create_nvidia_buffer(cl_context context, cl_mem_flags flags, cl_bitfield nvidia_flags,
                                 size_t bytes, void *host, cl_int *result)
{
    return create_memory("clCreateBufferNV", context, bytes, nvidia_flags & 1, result);
}

static cl_int use_buffer(const char *call, cl_command_queue queue, cl_mem buffer, size_t end)
{
    if (mock_misused(CARD(queue) != CARD(buffer) || end > buffer->bytes, call))
        return CL_INVALID_VALUE;
    MAY_FAIL(call);
    if (!buffer->host && !buffer->is_placed)
        buffer->is_placed = mock_take_memory(CARD(buffer), buffer->bytes);
    return buffer->host || buffer->is_placed ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

static cl_int fill(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                   size_t offset, size_t bytes, WAITS)
{
    REQUIRE(offset % pattern_size == 0 && bytes % pattern_size == 0);
    return use_buffer("clEnqueueFillBuffer", queue, buffer, offset + bytes);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t bytes, const void *host, WAITS)
{
    return use_buffer("clEnqueueWriteBuffer", queue, buffer, offset + bytes);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                          size_t bytes, void *host, WAITS)
{
    memset(host, 0, bytes);
    return use_buffer("clEnqueueReadBuffer", queue, buffer, offset + bytes);
}

static cl_int copy(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                   size_t to_offset, size_t bytes, WAITS)
{
    cl_int result = use_buffer("clEnqueueCopyBuffer", queue, to, to_offset + bytes);
    if (result == CL_SUCCESS && mock_card_is(CARD(queue), "mapping"))
        memcpy(to->host + to_offset, from->host + from_offset, bytes);
    return result;
}

static void *map(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                 size_t offset, size_t bytes, WAITS, cl_int *result)
{
    *result = use_buffer("clEnqueueMapBuffer", queue, buffer, offset + bytes);
    buffer->is_mapped = *result == CL_SUCCESS;
    return buffer->is_mapped ? buffer->host + offset : NULL;
}

static cl_int unmap(cl_command_queue queue, cl_mem buffer, void *host, WAITS)
{
    REQUIRE(buffer->is_mapped && host == buffer->host);
    buffer->is_mapped = false;
    return mock_release_fails("clEnqueueUnmapMemObject") ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

static cl_int release_buffer(cl_mem buffer)
{
    REQUIRE(!buffer->is_mapped);
    if (buffer->is_placed)
        mock_ledger.held_bytes[CARD(buffer)] -= buffer->bytes;
    free(buffer->host);
    return release("clReleaseMemObject", buffer, &mock_ledger.objects);
}

void add_work_functions(void)
{
    cl_icd_dispatch *table = &mock_functions;
    table->clBuildProgram = build_program;
    table->clCreateBuffer = create_buffer;
    table->clCreateCommandQueue = create_queue;
    table->clCreateContext = create_context;
    table->clCreateKernel = create_kernel;
    table->clCreateProgramWithSource = create_program;
    table->clEnqueueCopyBuffer = copy;
    table->clEnqueueFillBuffer = fill;
    table->clEnqueueMapBuffer = map;
    table->clEnqueueNDRangeKernel = launch;
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueUnmapMemObject = unmap;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clFinish = finish;
    table->clFlush = flush;
    table->clGetKernelWorkGroupInfo = get_group_info;
    table->clGetProgramBuildInfo = get_build_info;
    table->clReleaseCommandQueue = release_queue;
    table->clReleaseContext = release_context;
    table->clReleaseKernel = release_kernel;
    table->clReleaseMemObject = release_buffer;
    table->clReleaseProgram = release_program;
    table->clSetKernelArg = set_argument;
}
