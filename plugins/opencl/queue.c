/* plugins/gpu/device.h for OpenCL: queues and kernels. */
#include "records.h"

#include "plugins/driver/signals.h"

#include <stdlib.h>

typedef struct opening {
    int32_t device;
    device_queue *queue;
} opening;

static hmsx_status create_commands(void *argument)
{
    const opening *wanted = argument;
    device_queue *queue = wanted->queue;
    TRY(context_get(wanted->device, &queue->card));
    cl_int result;
    queue->commands =
        opencl.clCreateCommandQueue(queue->card->context, queue->card->id, 0, &result);
    return context_check(wanted->device, "clCreateCommandQueue", result);
}

hmsx_status device_open(int32_t device, device_queue **queue)
{
    TRY(card_check(device));
    opening wanted = {device, calloc(1, sizeof(device_queue))};
    if (!wanted.queue)
        return fail_for_host_memory();
    card_add_user(device);
    hmsx_status status = driver_set_up(create_commands, &wanted);
    if (status == HMSX_OK) {
        *queue = wanted.queue;
    } else {
        card_remove_user(device);
        free(wanted.queue);
    }
    return status;
}

/* Nothing can be done about a failure here, and it must not keep the rest from being freed. */
void device_close(device_queue *queue)
{
    bool has_driver = !driver_is_lost_to_fork();
    if (has_driver)
        opencl.clFinish(queue->commands);
    for (device_kernel *each = queue->kernels, *next; each; each = next) {
        next = each->next;
        if (has_driver)
            opencl.clReleaseKernel(each->kernel);
        free(each);
    }
    queue_free_memories(queue);
    if (has_driver)
        opencl.clReleaseCommandQueue(queue->commands);
    card_remove_user(queue->card->device);
    free(queue);
}

hmsx_status device_enter(device_queue *queue)
{
    return card_check(queue->card->device);
}

void device_leave(device_queue *queue)
{
    (void)queue; /* OpenCL has no current context. */
}

/* ---- Kernels ---- */

typedef struct kernel_request {
    device_queue *queue;
    const device_program *program;
    const char *name;
    cl_kernel kernel;
    size_t group_size;
} kernel_request;

static hmsx_status create_kernel(void *argument)
{
    kernel_request *wanted = argument;
    device_queue *queue = wanted->queue;
    cl_program program = NULL;
    cl_int result;
    TRY(context_get_program(queue->card, wanted->program, &program));
    wanted->kernel = opencl.clCreateKernel(program, wanted->name, &result);
    TRY(context_check(queue->card->device, "clCreateKernel", result));
    hmsx_status status =
        CALL(clGetKernelWorkGroupInfo, wanted->kernel, queue->card->id, CL_KERNEL_WORK_GROUP_SIZE,
             sizeof wanted->group_size, &wanted->group_size, NULL);
    if (status != HMSX_OK)
        opencl.clReleaseKernel(wanted->kernel);
    return status;
}

hmsx_status device_find_kernel(device_queue *queue, const device_program *program, const char *name,
                               device_kernel **kernel, uint32_t *group_size)
{
    device_kernel *made = malloc(sizeof *made);
    if (!made)
        return fail_for_host_memory();
    kernel_request wanted = {.queue = queue, .program = program, .name = name};
    hmsx_status status = driver_set_up(create_kernel, &wanted);
    if (status != HMSX_OK) {
        free(made);
        return status;
    }
    *made = (device_kernel){.next = queue->kernels, .kernel = wanted.kernel};
    *kernel = queue->kernels = made;
    uint32_t limit = queue->card->facts->limits.group_size;
    *group_size = wanted.group_size < limit ? (uint32_t)wanted.group_size : limit;
    return HMSX_OK;
}

static hmsx_status set_arguments(device_queue *queue, const device_launch *launch)
{
    enum { PARAMETERS = DEVICE_KERNEL_MEMORIES, SHARED };
    device_kernel *kernel = launch->kernel;
    for (cl_uint i = 0; i < DEVICE_KERNEL_MEMORIES; i++) {
        const device_memory *memory = launch->memories[i];
        if (kernel->memories[i] != memory)
            TRY(CALL(clSetKernelArg, kernel->kernel, i, sizeof(cl_mem),
                     (const void *)&memory->buffer));
        kernel->memories[i] = memory;
    }
    if (kernel->shared_bytes != launch->shared_bytes)
        TRY(CALL(clSetKernelArg, kernel->kernel, SHARED, launch->shared_bytes, NULL));
    kernel->shared_bytes = launch->shared_bytes;
    return CALL(clSetKernelArg, kernel->kernel, PARAMETERS, launch->parameter_bytes,
                launch->parameters);
}

static hmsx_status enqueue(device_queue *queue, const device_launch *launch)
{
    queue->launches_since_finish++;
    queue->is_flushed = false;
    queue->stays = launch->stays;
    size_t group = launch->group_size, all = group * launch->group_count;
    return CALL(clEnqueueNDRangeKernel, queue->commands, launch->kernel->kernel, 1, NULL, &all,
                &group, 0, NULL, NULL);
}

hmsx_status device_run(device_queue *queue, const device_launch *launch)
{
    TRY(set_arguments(queue, launch));
    if (launch->kernel->has_run && (launch->stays || !queue->card->facts->limits.is_cpu))
        return enqueue(queue, launch);

    /* A driver may compile at the first launch, and PoCL at any, on a thread of its own. */
    signal_guard guard;
    signals_save(&guard);
    hmsx_status status = enqueue(queue, launch);
    if (status == HMSX_OK)
        status = device_finish(queue);
    signals_restore(&guard);
    launch->kernel->has_run = status == HMSX_OK;
    return status;
}
