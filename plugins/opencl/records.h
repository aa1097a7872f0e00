/* The records behind plugins/gpu/device.h. */
#ifndef HMSX_OPENCL_RECORDS_H
#define HMSX_OPENCL_RECORDS_H

#include "context.h"

struct device_memory {
    device_memory *next;
    cl_mem buffer;
    void *host;          /* Where it is mapped, if it is pinned. */
    uint64_t held_bytes; /* Its part of card_context.held_bytes. */
};

/* A cl_kernel holds its arguments, so each queue has its own. */
struct device_kernel {
    device_kernel *next;
    cl_kernel kernel;
    const device_memory *memories[DEVICE_KERNEL_MEMORIES]; /* As they were last set. */
    uint32_t shared_bytes;
    bool has_run;
};

struct device_queue {
    card_context *card;
    cl_command_queue commands;
    device_memory *memories;
    device_kernel *kernels;
    unsigned launches_since_finish;
    bool is_flushed; /* No launch has come since. */
    bool stays;      /* As the latest launch does. */
};

#define CALL(function, ...)                                                                        \
    context_check(queue->card->device, #function, opencl.function(__VA_ARGS__))

/* Frees every memory of a queue that is idle. */
void queue_free_memories(device_queue *queue);

#endif
