/*
 * What the shared GPU logic asks of a framework, and what it gives back.
 *
 * plugins/cuda and plugins/opencl each define the device_ functions below, link libhmsx-gpu.la, and
 * fill their hmsx_plugin with GPU_PLUGIN_FUNCTIONS and their own list_devices.
 *
 * A function that fails returns gpu_host->fail(...) with the driver's own words, and has freed what
 * it took. The status is HMSX_ERROR_MEMORY for a refused allocation and HMSX_ERROR_DEVICE for any
 * other fault. Calls on one queue never overlap, but may come from any thread.
 */
#ifndef HMSX_GPU_DEVICE_H
#define HMSX_GPU_DEVICE_H

#include <hmsx/plugin.h>

#include <stdbool.h>

/* ---- Limits ---- */

enum { MOST_CARDS = 64 };

typedef struct device_limits {
    const char *name;            /* For messages; lasts for the process. */
    uint64_t memory_bytes;       /* The whole memory. */
    uint64_t largest_allocation; /* Of one device_allocate(). */
    uint32_t shared_bytes;       /* The most that a work-group can have, CUDA's opt-in included. */
    uint32_t group_size;         /* The most work-items in a one-dimensional group. */
    uint32_t group_count;        /* The most groups in a one-dimensional launch. */
    uint32_t parameter_bytes;    /* The most that a kernel's arguments can take in all. */
    uint32_t compute_units;
    bool doubles;      /* Kernels can use double. */
    bool tensor_cores; /* NVIDIA's compute capability 8.0 or more, in code built for it. */
    bool fast_tensor;  /* Those cores take doubles. Other cards only accept the instruction. */
    bool host_memory;  /* Its memory is the host's, so it counts against the host's budget. */
    bool is_patient;   /* It is known to have no watchdog, which ends long kernels for a display. */
    bool is_cpu;       /* Its cores are the host's too, unlike those of an integrated GPU. */
} device_limits;

/** For a position in the plugin's list, from what the listing found. It loads no driver. */
hmsx_status device_get_limits(int32_t device, device_limits *limits);

/* ---- Queues: one for each instance. Work on a queue runs in order. ---- */

typedef struct device_queue device_queue;

/** Loads the driver and sets the device up if need be. It leaves the queue not entered. */
hmsx_status device_open(int32_t device, device_queue **queue);

/**
 * Waits for the queue's work, and frees the queue with every memory and kernel made from it. It is
 * called on a queue that is not entered, also after a fault, and leaves the error message alone.
 */
void device_close(device_queue *queue);

/**
 * All functions below are called between these two, which do not nest. Entering makes the device's
 * context current, and fails if a fault has spoiled the device; leaving puts the caller's back, and
 * is called only if entering succeeded. They run for each evaluation, so they must be cheap.
 */
hmsx_status device_enter(device_queue *queue);
void device_leave(device_queue *queue);

/** What can be allocated now, or the best estimate that the framework allows. */
hmsx_status device_free_memory(device_queue *queue, uint64_t *bytes);

/* ---- Memory: it lasts until device_close(). ---- */

typedef struct device_memory device_memory;

/** Really reserves the bytes, even where the driver is lazy. They hold anything. */
hmsx_status device_allocate(device_queue *queue, uint64_t bytes, device_memory **memory);

/**
 * Allocates page-locked host memory, aligned to 64 bytes or more. Where running kernels can read
 * and write these very bytes, with no call in between, *mapped is the handle to give them.
 * Elsewhere *mapped is NULL, and the caller uses transfers instead.
 */
hmsx_status device_allocate_pinned(device_queue *queue, size_t bytes, void **host,
                                   device_memory **mapped);

/** These only queue the transfer. `host` lies in pinned memory, and `bytes` is not 0. */
hmsx_status device_upload(device_queue *queue, device_memory *memory, uint64_t offset,
                          const void *host, size_t bytes);
hmsx_status device_download(device_queue *queue, device_memory *memory, uint64_t offset, void *host,
                            size_t bytes);

/* ---- Kernels ----
 *
 * A program is the files of gpu_kernel_sources (plugins/gpu/local.mk), joined in that order; they
 * have no #include. It is compiled with -DGPU_REAL_BITS=, -DGPU_DOUBLES= and -DGPU_FAMILY=, from
 * the fields below, as CUDA C++ or with -cl-std=CL1.2, and never with fast or unsafe mathematics or
 * with denormals flushed. OpenCL also gets -DGPU_TENSOR_CORES=, from the limits. CUDA ships each of
 * gpu_kernel_families in 32 and in 64 bits, always with GPU_DOUBLES=1. Kernels have C linkage. A
 * program is built or loaded once for each context of a device.
 */

typedef struct device_program {
    int32_t real_bits; /* 32 or 64. */
    int32_t doubles;   /* 1, or 0 for a program that never mentions double. */
    int32_t family;    /* One of gpu_kernel_families. */
    int32_t registers; /* The most for a thread, where the source cannot say so; or 0. */
} device_program;

typedef struct device_kernel device_kernel;

/**
 * Finds a kernel, for this queue alone, and lets it use up to device_limits.shared_bytes, less what
 * it declares itself. *group_size is the largest group that this kernel can be launched with.
 */
hmsx_status device_find_kernel(device_queue *queue, const device_program *program, const char *name,
                               device_kernel **kernel, uint32_t *group_size);

enum { DEVICE_KERNEL_MEMORIES = 4 };

/**
 * Every kernel takes the memories, as pointers, and then one struct by value. Its shared memory is
 * dynamic: in OpenCL, one more argument, which is __local. Launches are one-dimensional.
 */
typedef struct device_launch {
    device_kernel *kernel;
    uint32_t group_count, group_size;
    uint32_t shared_bytes;                           /* Never 0. */
    device_memory *memories[DEVICE_KERNEL_MEMORIES]; /* Never NULL; seldom changed. */
    const void *parameters;                          /* Copied before the call returns. */
    size_t parameter_bytes;                          /* Always the same for one kernel. */
    bool stays; /* The kernel goes on after its results, so waiting for its end takes long. */
} device_launch;

/** Only queues the kernel. */
hmsx_status device_run(device_queue *queue, const device_launch *launch);

/* ---- Waiting ---- */

/** Waits until all queued work is done, with as little delay as the framework allows. */
hmsx_status device_finish(device_queue *queue);

/**
 * Starts all queued work, and returns as soon as *flag, in mapped memory, equals `value`, with an
 * acquiring load; a kernel may still be running. It spins, and asks the driver only after about
 * 200 microseconds, and then now and again: a fault, or an idle queue with the flag still unequal,
 * is HMSX_ERROR_DEVICE. After a few milliseconds it may block as device_finish() does.
 */
hmsx_status device_await(device_queue *queue, const volatile uint32_t *flag, uint32_t value);

/* ---- From plugins/gpu ---- */

/** The plugin's list_devices sets this first. */
extern const hmsx_host *gpu_host;

/** For hmsx_plugin_device.kernels. Single precision is always offered, double with `doubles`. */
const char *gpu_kernel_names(const device_limits *limits);

hmsx_status gpu_check(const hmsx_shape *shape, hmsx_memory_need *need);
hmsx_status gpu_create(const hmsx_shape *shape, hmsx_state **state);
void gpu_destroy(hmsx_state *state);
void gpu_get_usage(const hmsx_state *state, hmsx_usage *usage);
hmsx_status gpu_set_partitions(hmsx_state *state, int32_t partition_count,
                               const int32_t *partitions);
hmsx_status gpu_set_buffer(hmsx_state *state, int32_t buffer, hmsx_buffer_form form,
                           const void *data);
hmsx_status gpu_set_scaled_buffer(hmsx_state *state, int32_t buffer, const double *values,
                                  const int32_t *exponents);
hmsx_status gpu_get_buffer(hmsx_state *state, int32_t buffer, double *values, int32_t *exponents);
hmsx_status gpu_set_matrix(hmsx_state *state, int32_t matrix, const double *values, double row_sum);
hmsx_status gpu_get_matrix(hmsx_state *state, int32_t matrix, double *values);
hmsx_status gpu_run(hmsx_state *state, const hmsx_plan *plan);
hmsx_status gpu_get_sites(hmsx_state *state, int32_t order, double *values);

#define GPU_PLUGIN_FUNCTIONS                                                                       \
    .check = gpu_check, .create = gpu_create, .destroy = gpu_destroy, .get_usage = gpu_get_usage,  \
    .set_partitions = gpu_set_partitions, .set_buffer = gpu_set_buffer,                            \
    .get_buffer = gpu_get_buffer, .set_matrix = gpu_set_matrix, .get_matrix = gpu_get_matrix,      \
    .run = gpu_run, .get_sites = gpu_get_sites, .set_scaled_buffer = gpu_set_scaled_buffer

#endif
