#include "context.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The kernels' files, joined by the build. */
extern const char opencl_source[];

typedef struct built_program {
    struct built_program *next;
    device_program kind;
    cl_program program;
} built_program;

static card_context contexts[MOST_CARDS];

hmsx_status context_fail(int32_t device, const char *call, cl_int result)
{
    char words[PROBLEM_SIZE];
    opencl_succeeded(call, result, words);
    bool is_memory = result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_HOST_MEMORY;
    return gpu_host->fail(is_memory ? HMSX_ERROR_MEMORY : HMSX_ERROR_DEVICE, "on %s, %s; %s",
                          card_get_facts(device)->name, words,
                          is_memory ? "end other programs that use the device, or use the CPU"
                                    : "hmsx-info --self-test tries the device and its driver");
}

static hmsx_status find_device(card_context *card, cl_platform_id *platform)
{
    const card_facts *facts = card->facts;
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_device_id devices[MOST_CARDS];
    cl_uint platform_count = 0, device_count = 0;
    char problem[PROBLEM_SIZE], name[CARD_NAME_SIZE] = "";
    bool asked = opencl_start(problem) && opencl_get_platforms(platforms, &platform_count, problem);
    if (asked && facts->platform < platform_count) {
        *platform = platforms[facts->platform];
        asked = opencl_get_devices(*platform, devices, &device_count, problem);
    }
    if (asked && facts->number < device_count) {
        card->id = devices[facts->number];
        errno = 0;
        asked = opencl_get_name(card->id, name, problem);
        if (!asked && errno == ENOMEM)
            return fail_for_host_memory();
    }
    if (!asked)
        return gpu_host->fail(HMSX_ERROR_DEVICE, "%s", problem);
    return card_confirm(card->device, name);
}

static hmsx_status create_context(card_context *card)
{
    cl_platform_id platform = NULL;
    TRY(find_device(card, &platform));
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    cl_int result;
    cl_context made = opencl.clCreateContext(properties, 1, &card->id, NULL, NULL, &result);
    TRY(context_check(card->device, "clCreateContext", result));
    card->context = made;
    if (card->facts->maps_host_memory && !card->facts->limits.is_cpu)
        card->create_buffer = (create_nvidia_buffer)opencl.clGetExtensionFunctionAddressForPlatform(
            platform, "clCreateBufferNV");
    return HMSX_OK;
}

hmsx_status context_get(int32_t device, card_context **card)
{
    card_context *kept = *card = &contexts[device];
    if (kept->context)
        return HMSX_OK;
    kept->device = device;
    kept->facts = card_get_facts(device);
    return create_context(kept);
}

/* Nothing can be done about a failure here. */
void context_release(int32_t device)
{
    card_context *card = &contexts[device];
    for (built_program *each = card->programs, *next; each; each = next) {
        next = each->next;
        opencl.clReleaseProgram(each->program);
        free(each);
    }
    if (card->context)
        opencl.clReleaseContext(card->context);
    card->programs = NULL;
    card->context = NULL;
}

/* ---- Programs ---- */

/* Returns a string to free, or NULL. */
static char *read_build_log(const card_context *card, cl_program program)
{
    size_t size = 0;
    if (opencl.clGetProgramBuildInfo(program, card->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) !=
        CL_SUCCESS)
        return NULL;
    char *log = calloc(size + 1, 1);
    if (log && opencl.clGetProgramBuildInfo(program, card->id, CL_PROGRAM_BUILD_LOG, size, log,
                                            NULL) != CL_SUCCESS)
        log[0] = '\0';
    return log;
}

/* A message is one line of limited length, so warnings must not crowd out the first error. */
static const char *shorten_log(char *log)
{
    char *start = strstr(log, "error");
    if (!start)
        start = log;
    while (start > log && start[-1] != '\n')
        start--;
    for (char *each = start; (each = strpbrk(each, "\r\n\t"));)
        *each = ' ';
    return start;
}

static hmsx_status fail_with_log(const card_context *card, cl_program program, cl_int result)
{
    char words[PROBLEM_SIZE], *log = read_build_log(card, program);
    opencl_succeeded("clBuildProgram", result, words);
    hmsx_status status = gpu_host->fail(
        HMSX_ERROR_DEVICE, "on %s, %s; update the driver, whose compiler says: %.1200s",
        card->facts->name, words, log && *log ? shorten_log(log) : "nothing");
    free(log);
    return status;
}

static hmsx_status build(const card_context *card, built_program *made)
{
    const char *source = opencl_source;
    cl_int result;
    made->program = opencl.clCreateProgramWithSource(card->context, 1, &source, NULL, &result);
    TRY(context_check(card->device, "clCreateProgramWithSource", result));

    /* -w, since some compilers print their count of warnings on the host's stderr. */
    char options[192];
    const bool tensor_cores = card->facts->limits.tensor_cores;
    const int length =
        snprintf(options, sizeof options,
                 "-cl-std=CL1.2 -w -DGPU_REAL_BITS=%d -DGPU_DOUBLES=%d -DGPU_FAMILY=%d "
                 "-DGPU_TENSOR_CORES=%d",
                 made->kind.real_bits, made->kind.doubles, made->kind.family, tensor_cores);
    if (tensor_cores && made->kind.registers > 0) /* Of the extension cl_nv_compiler_options. */
        snprintf(options + length, sizeof options - length, " -cl-nv-maxrregcount=%d",
                 made->kind.registers);
    result = opencl.clBuildProgram(made->program, 1, &card->id, options, NULL, NULL);
    if (result == CL_SUCCESS)
        return HMSX_OK;
    hmsx_status status = fail_with_log(card, made->program, result);
    opencl.clReleaseProgram(made->program);
    return status;
}

hmsx_status context_get_program(card_context *card, const device_program *wanted,
                                cl_program *program)
{
    built_program *found = card->programs;
    while (found && memcmp(&found->kind, wanted, sizeof *wanted) != 0)
        found = found->next;
    if (!found) {
        found = malloc(sizeof *found);
        if (!found)
            return fail_for_host_memory();
        *found = (built_program){.next = card->programs, .kind = *wanted};
        hmsx_status status = build(card, found);
        if (status != HMSX_OK) {
            free(found);
            return status;
        }
        card->programs = found;
    }
    *program = found->program;
    return HMSX_OK;
}
