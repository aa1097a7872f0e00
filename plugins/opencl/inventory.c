/* Lists the devices of every OpenCL platform, and checks that each can run the kernels. */
#include "api.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RUSTICL_PLATFORM "rusticl"

/* NVIDIA's driver takes a few bytes of local memory for itself, and reports the whole. */
enum { DRIVERS_SHARED_BYTES = 128, MOST_DIMENSIONS = 16 };

typedef struct attributes {
    cl_device_type type;
    cl_ulong memory, largest_allocation, local_memory;
    size_t group_size, item_sizes[MOST_DIMENSIONS], parameter_bytes;
    cl_uint compute_units;
    cl_bool is_available, has_compiler, is_little_endian, has_host_memory;
} attributes;

#define FIELD(name, field)                                                                         \
    {                                                                                              \
        name, &read->field, sizeof read->field                                                     \
    }

static bool read_attributes(cl_device_id device, attributes *read, char problem[PROBLEM_SIZE])
{
    const struct {
        cl_device_info name;
        void *value;
        size_t size;
    } wanted[] = {
        FIELD(CL_DEVICE_TYPE, type),
        FIELD(CL_DEVICE_GLOBAL_MEM_SIZE, memory),
        FIELD(CL_DEVICE_MAX_MEM_ALLOC_SIZE, largest_allocation),
        FIELD(CL_DEVICE_LOCAL_MEM_SIZE, local_memory),
        FIELD(CL_DEVICE_MAX_WORK_GROUP_SIZE, group_size),
        FIELD(CL_DEVICE_MAX_WORK_ITEM_SIZES, item_sizes),
        FIELD(CL_DEVICE_MAX_PARAMETER_SIZE, parameter_bytes),
        FIELD(CL_DEVICE_MAX_COMPUTE_UNITS, compute_units),
        FIELD(CL_DEVICE_AVAILABLE, is_available),
        FIELD(CL_DEVICE_COMPILER_AVAILABLE, has_compiler),
        FIELD(CL_DEVICE_ENDIAN_LITTLE, is_little_endian),
        FIELD(CL_DEVICE_HOST_UNIFIED_MEMORY, has_host_memory),
    };
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++) {
        cl_int result =
            opencl.clGetDeviceInfo(device, wanted[i].name, wanted[i].size, wanted[i].value, NULL);
        if (!opencl_succeeded("clGetDeviceInfo", result, problem))
            return false;
    }
    return true;
}

static bool has_extension(const char *extensions, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = extensions; (at = strstr(at, name)); at += length) {
        if ((at == extensions || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    }
    return false;
}

/* The text is "OpenCL MAJOR.MINOR ..." or "OpenCL C MAJOR.MINOR ...". */
static bool is_new_enough(const char *version)
{
    char *end;
    long major = strtol(version + strcspn(version, "0123456789"), &end, 10);
    return major > 1 || (major == 1 && *end == '.' && strtol(end + 1, NULL, 10) >= 2);
}

/* Returns false if the driver would not say. A version that is too old becomes the problem. */
static bool check_version(cl_device_id device, cl_device_info what, card_facts *card,
                          char words[PROBLEM_SIZE])
{
    if (card->problem[0])
        return true;
    char *version = opencl_get_text(device, what, words);
    if (!version)
        return false;
    if (!is_new_enough(version))
        explain(card->problem,
                "its driver offers \"%.100s\", and hmsx needs OpenCL 1.2; install a newer driver "
                "from the card's maker",
                version);
    free(version);
    return true;
}

static uint32_t at_most(uint64_t value, uint64_t limit)
{
    return (uint32_t)(value < limit ? value : limit);
}

static void set_limits(card_facts *card, const attributes *read, const char *extensions)
{
    uint32_t group_size = at_most(read->group_size, at_most(read->item_sizes[0], INT32_MAX));
    uint32_t shared_bytes = at_most(read->local_memory, INT32_MAX);
    bool is_cpu = read->type & CL_DEVICE_TYPE_CPU;
    card->maps_host_memory = is_cpu || has_extension(extensions, "cl_nv_create_buffer");
    card->limits = (device_limits){
        .memory_bytes = read->memory,
        .largest_allocation = read->largest_allocation,
        .shared_bytes = shared_bytes - at_most(shared_bytes, DRIVERS_SHARED_BYTES),
        .group_size = group_size,
        /* Many drivers count work-items in 32 bits, whatever the width of their addresses. */
        .group_count = at_most(UINT32_MAX / (group_size ? group_size : 1), INT32_MAX),
        .parameter_bytes = at_most(read->parameter_bytes, INT32_MAX),
        .compute_units = read->compute_units,
        .doubles = has_extension(extensions, "cl_khr_fp64"),
        .host_memory = is_cpu || read->has_host_memory,
        .is_cpu = is_cpu,
    };
}

/* NVIDIA's compiler takes PTX inside OpenCL C, which reaches the tensor cores. */
static void ask_nvidia(cl_device_id device, const char *extensions, device_limits *limits)
{
    cl_uint major, minor;
    if (!has_extension(extensions, "cl_nv_device_attribute_query") ||
        opencl.clGetDeviceInfo(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof major, &major,
                               NULL) != CL_SUCCESS ||
        opencl.clGetDeviceInfo(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, sizeof minor, &minor,
                               NULL) != CL_SUCCESS)
        return;
    limits->tensor_cores = major >= 8;
    limits->fast_tensor = has_fast_tensor_cores((int)major, (int)minor);

    cl_bool has_watchdog;
    limits->is_patient =
        opencl.clGetDeviceInfo(device, CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV, sizeof has_watchdog,
                               &has_watchdog, NULL) == CL_SUCCESS &&
        !has_watchdog;
}

static void check_attributes(const attributes *read, char problem[PROBLEM_SIZE])
{
    if (!read->is_available)
        explain(problem, "its driver says that it is not available; end the program that holds "
                         "it, or ask for access to its file in /dev");
    else if (!read->has_compiler)
        explain(problem, "its driver has no compiler; install the maker's full OpenCL driver");
    else if (read->is_little_endian != (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__))
        explain(problem, "its byte order is not the host's; use another device");
}

static void describe(cl_device_id device, card_facts *card)
{
    attributes read = {0};
    char words[PROBLEM_SIZE], *extensions = NULL;
    if (opencl_get_name(device, card->name, words) &&
        check_version(device, CL_DEVICE_VERSION, card, words) &&
        check_version(device, CL_DEVICE_OPENCL_C_VERSION, card, words) &&
        read_attributes(device, &read, words))
        extensions = opencl_get_text(device, CL_DEVICE_EXTENSIONS, words);
    if (!extensions) {
        explain(card->problem, "%s; %s", words, broken_driver_remedy);
        return;
    }
    set_limits(card, &read, extensions);
    ask_nvidia(device, extensions, &card->limits);
    check_attributes(&read, card->problem);
    free(extensions);
}

/* A platform that will not list its devices appears as one device, with the reason. */
static void add_platform(inventory *found, cl_platform_id platform, cl_uint place, const char *name)
{
    cl_device_id devices[MOST_CARDS];
    cl_uint count;
    char words[PROBLEM_SIZE];
    bool is_listed = opencl_get_devices(platform, devices, &count, words);
    for (cl_uint i = 0; i < (is_listed ? count : 1) && found->count < MOST_CARDS; i++) {
        card_facts *card = &found->cards[found->count++];
        card->platform = place;
        card->number = i;
        snprintf(card->name, sizeof card->name, "a device of %.200s", name);
        if (is_listed)
            describe(devices[i], card);
        else
            explain(card->problem, "%s; %s", words, broken_driver_remedy);
    }
}

/* Clients take the first device after the CPU for a GPU. */
static void move_cpus_last(inventory *found)
{
    for (uint32_t i = 0, first_cpu = 0; i < found->count; i++) {
        if (found->cards[i].limits.is_cpu)
            continue;
        card_facts moved = found->cards[i];
        memmove(&found->cards[first_cpu + 1], &found->cards[first_cpu],
                (i - first_cpu) * sizeof moved);
        found->cards[first_cpu++] = moved;
    }
}

/* Mesa's Rusticl offers a card only if its driver was enabled, in Mesa's build or by a variable. */
static void explain_empty_rusticl(char problem[PROBLEM_SIZE])
{
    const char *enabled = getenv("RUSTICL_ENABLE");
    if (enabled && *enabled)
        explain(
            problem,
            "Mesa's Rusticl has no device with RUSTICL_ENABLE=%.64s; set that to the card's "
            "Mesa driver, such as radeonsi or iris, and check that you may use its file in /dev",
            enabled);
    else
        explain(problem,
                "Mesa's Rusticl lists no device until it is asked to; set RUSTICL_ENABLE to "
                "the card's Mesa driver, such as radeonsi for AMD or iris for Intel");
}

static bool has_usable_gpu(const inventory *found)
{
    for (uint32_t i = 0; i < found->count; i++) {
        if (!found->cards[i].limits.is_cpu && !found->cards[i].problem[0])
            return true;
    }
    return false;
}

/* Beside other devices, the reason needs an entry. It comes last, so that it renumbers none. */
static void add_empty_rusticl(inventory *found, const char *reason)
{
    if (found->count == MOST_CARDS)
        return;
    card_facts *card = &found->cards[found->count++];
    snprintf(card->name, sizeof card->name, "a device of " RUSTICL_PLATFORM);
    explain(card->problem, "%s", reason);
}

void take_inventory(inventory *found)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count;
    char words[PROBLEM_SIZE], names[PROBLEM_SIZE / 2] = "", rusticl[PROBLEM_SIZE] = "";
    if (!opencl_start(found->problem))
        return;
    if (!opencl_get_platforms(platforms, &count, words)) {
        explain(found->problem, "%s; %s", words, broken_driver_remedy);
        return;
    }
    for (cl_uint i = 0; i < count; i++) {
        char name[CARD_NAME_SIZE] = "";
        if (opencl.clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name - 1, name, NULL) !=
            CL_SUCCESS)
            snprintf(name, sizeof name, "platform %u", i);
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%.64s", i ? ", " : "", name);
        uint32_t earlier = found->count;
        add_platform(found, platforms[i], i, name);
        if (found->count == earlier && strcmp(name, RUSTICL_PLATFORM) == 0)
            explain_empty_rusticl(rusticl);
    }
    move_cpus_last(found);
    if (count == 0)
        explain(found->problem,
                "the OpenCL loader found no platform, so no installed driver loads or has its "
                "hardware here; if this machine has a GPU, install its maker's driver again");
    else if (found->count == 0)
        explain(found->problem,
                "no OpenCL platform (%s) has a device; if this machine has a GPU, install its "
                "maker's driver, and check that you may use its file in /dev%s%s",
                names, rusticl[0] ? "; " : "", rusticl);
    else if (rusticl[0] && !has_usable_gpu(found))
        add_empty_rusticl(found, rusticl);
}
