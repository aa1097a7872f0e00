/* Lists the CUDA cards, and checks that the plugin has code for each. */
#include "plugins/driver/inventory.h"

#include "api.h"
#include "architectures.h"

#include <stdio.h>

enum { PARAMETER_BYTES = 4096, FIRST_WITH_TENSOR_INSTRUCTION = 80 };

static const int machine_codes[] = {CUDA_MACHINE_CODES};

typedef struct attributes {
    int major, minor, mode, shared, shared_on_request, threads, blocks, processors;
    int is_integrated, maps_host_memory, has_watchdog;
} attributes;

static bool read_attributes(CUdevice device, attributes *read, char problem[PROBLEM_SIZE])
{
    const struct {
        CUdevice_attribute name;
        int *value;
    } wanted[] = {
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &read->major},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &read->minor},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, &read->mode},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, &read->shared},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, &read->shared_on_request},
        {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &read->threads},
        {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, &read->blocks},
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &read->processors},
        {CU_DEVICE_ATTRIBUTE_INTEGRATED, &read->is_integrated},
        {CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY, &read->maps_host_memory},
        {CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, &read->has_watchdog},
    };
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++) {
        CUresult result = cuda.cuDeviceGetAttribute(wanted[i].value, wanted[i].name, device);
        if (!cuda_succeeded("cuDeviceGetAttribute", result, problem))
            return false;
    }
    return true;
}

/* Returns the capability of the code that the driver will run, or 0 with the reason. */
static int choose_code(const attributes *card, int driver_version, char problem[PROBLEM_SIZE])
{
    int capability = 10 * card->major + card->minor, chosen = 0;
    for (size_t i = 0; i < sizeof machine_codes / sizeof *machine_codes; i++) {
        if (machine_codes[i] / 10 == card->major && machine_codes[i] <= capability)
            chosen = machine_codes[i];
    }
    if (chosen)
        return chosen;
    if (capability < CUDA_PORTABLE_CODE)
        explain(problem,
                "it has compute capability %d.%d, for which this hmsx has no code (its oldest is "
                "for %d.%d); use the card through OpenCL, or build hmsx with a CUDA toolkit that "
                "offers sm_%d",
                card->major, card->minor, machine_codes[0] / 10, machine_codes[0] % 10, capability);
    else if (driver_version / 10 < CUDA_VERSION / 10)
        explain(problem,
                "its code must be compiled by the driver, which is for CUDA %d.%d and cannot read "
                "that of CUDA %d.%d; update the driver",
                driver_version / 1000, driver_version % 1000 / 10, CUDA_VERSION / 1000,
                CUDA_VERSION % 1000 / 10);
    else
        chosen = CUDA_PORTABLE_CODE;
    return chosen;
}

static void describe(card_facts *card, int driver_version)
{
    CUdevice device;
    size_t memory;
    attributes read;
    char words[PROBLEM_SIZE];
    if (!cuda_succeeded("cuDeviceGet", cuda.cuDeviceGet(&device, (int)card->number), words) ||
        !cuda_succeeded("cuDeviceGetName",
                        cuda.cuDeviceGetName(card->name, CARD_NAME_SIZE - 1, device), words) ||
        !cuda_succeeded("cuDeviceTotalMem", cuda.cuDeviceTotalMem(&memory, device), words) ||
        !read_attributes(device, &read, words)) {
        explain(card->problem, "%s; %s", words, broken_driver_remedy);
        return;
    }
    int code = choose_code(&read, driver_version, card->problem);
    if (read.mode == CU_COMPUTEMODE_PROHIBITED)
        explain(card->problem, "its compute mode is \"prohibited\"; an administrator can change "
                               "that with nvidia-smi --compute-mode=DEFAULT");
    card->maps_host_memory = read.maps_host_memory;
    card->limits = (device_limits){
        .memory_bytes = memory,
        .largest_allocation = memory,
        .shared_bytes = read.shared > read.shared_on_request ? read.shared : read.shared_on_request,
        .group_size = read.threads,
        .group_count = read.blocks,
        .parameter_bytes = PARAMETER_BYTES,
        .compute_units = read.processors,
        .doubles = true,
        .tensor_cores = code >= FIRST_WITH_TENSOR_INSTRUCTION,
        .fast_tensor = has_fast_tensor_cores(read.major, read.minor),
        .host_memory = read.is_integrated,
        .is_patient = !read.has_watchdog,
    };
}

void take_inventory(inventory *found)
{
    int version, count;
    char words[PROBLEM_SIZE];
    if (!cuda_start(&version, found->problem))
        return;
    if (!cuda_succeeded("cuDeviceGetCount", cuda.cuDeviceGetCount(&count), words)) {
        explain(found->problem, "%s; %s", words, broken_driver_remedy);
        return;
    }
    if (count <= 0)
        explain(found->problem, "the NVIDIA driver has no card; check CUDA_VISIBLE_DEVICES");
    for (; (int)found->count < count && found->count < MOST_CARDS; found->count++) {
        card_facts *card = &found->cards[found->count];
        card->number = found->count;
        snprintf(card->name, sizeof card->name, "NVIDIA card %u", card->number);
        describe(card, version);
    }
}
