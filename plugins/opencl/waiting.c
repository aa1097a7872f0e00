/* plugins/gpu/device.h for OpenCL: waiting for a queue. */
#include "records.h"

hmsx_status device_finish(device_queue *queue)
{
    queue->launches_since_finish = 0;
    cl_int result = opencl.clFinish(queue->commands);
    if (result == CL_SUCCESS)
        return HMSX_OK;
    /* Once a command has failed on the device, OpenCL promises nothing about its context. */
    char words[PROBLEM_SIZE];
    opencl_succeeded("clFinish", result, words);
    card_spoil(queue->card->device, words);
    context_fail(queue->card->device, "clFinish", result);
    return HMSX_ERROR_DEVICE;
}

hmsx_status device_await(device_queue *queue, const volatile uint32_t *flag, uint32_t value)
{
    /* A driver may keep its records of commands until it is asked to finish them. */
    enum { MOST_LAUNCHES_WITHOUT_FINISH = 1000 };
    if ((queue->stays || !queue->card->facts->limits.is_cpu) &&
        queue->launches_since_finish < MOST_LAUNCHES_WITHOUT_FINISH) {
        if (!queue->is_flushed)
            TRY(CALL(clFlush, queue->commands));
        queue->is_flushed = true;
        if (spin_for_flag(flag, value, 3e-3))
            return HMSX_OK;
    }
    TRY(device_finish(queue));
    return check_flag(flag, value);
}
