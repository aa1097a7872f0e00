#include "api.h"

#include <CL/cl_ext.h>
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LOADER_FILE "libOpenCL.so.1"
#define OPENCL_SYMBOL(name) DRIVER_SYMBOL(opencl_api, name)

const char framework_name[] = "opencl", framework_title[] = "OpenCL";
const char broken_driver_remedy[] =
    "update or remove the faulty driver (those installed are in /etc/OpenCL/vendors, and "
    "OCL_ICD_VENDORS=FILE tries one alone)";

opencl_api opencl;

/* Some loaders take the name of one driver in place of a folder. */
static bool may_name_a_driver(const char *vendors)
{
    DIR *folder = opendir(vendors);
    if (!folder)
        return errno != ENOENT || strstr(vendors, ".icd") || strstr(vendors, ".so");
    bool found = false;
    for (const struct dirent *file; !found && (file = readdir(folder));) {
        const char *suffix = strrchr(file->d_name, '.');
        found = suffix && strcmp(suffix, ".icd") == 0;
    }
    closedir(folder);
    return found;
}

static const char *setting(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

bool driver_is_installed(char problem[PROBLEM_SIZE])
{
    const char *vendors =
        setting("OCL_ICD_VENDORS", setting("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors"));
    if (!setting("OCL_ICD_FILENAMES", NULL) && !may_name_a_driver(vendors))
        return explain(problem,
                       "no OpenCL driver is installed (%s has no .icd file); if this machine has "
                       "a GPU, install its maker's driver, or set OCL_ICD_VENDORS to its folder",
                       vendors);
    return library_is_installed(LOADER_FILE) ||
           explain(problem, "the OpenCL loader is not installed (there is no " LOADER_FILE
                            "); install the package ocl-icd-libopencl1");
}

bool opencl_start(char problem[PROBLEM_SIZE])
{
    static const driver_symbol symbols[] = {OPENCL_FUNCTIONS(OPENCL_SYMBOL)};
    static bool is_started;
    if (is_started)
        return true;
    void *library = library_open(LOADER_FILE, problem);
    if (!library)
        return false;
    const char *missing = library_bind(library, symbols, sizeof symbols / sizeof *symbols, &opencl);
    if (missing)
        return explain(problem, LOADER_FILE " has no %s; install a loader for OpenCL 1.2 or later",
                       missing);
    is_started = true;
    return true;
}

#define NAMED(code)                                                                                \
    case code:                                                                                     \
        return #code

/* OpenCL has no call for this. These are the codes that OPENCL_FUNCTIONS can give. */
static const char *code_name(cl_int code)
{
    switch (code) {
        NAMED(CL_BUILD_PROGRAM_FAILURE);
        NAMED(CL_COMPILER_NOT_AVAILABLE);
        NAMED(CL_DEVICE_NOT_AVAILABLE);
        NAMED(CL_DEVICE_NOT_FOUND);
        NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        NAMED(CL_INVALID_ARG_INDEX);
        NAMED(CL_INVALID_ARG_SIZE);
        NAMED(CL_INVALID_ARG_VALUE);
        NAMED(CL_INVALID_BINARY);
        NAMED(CL_INVALID_BUFFER_SIZE);
        NAMED(CL_INVALID_BUILD_OPTIONS);
        NAMED(CL_INVALID_COMMAND_QUEUE);
        NAMED(CL_INVALID_CONTEXT);
        NAMED(CL_INVALID_DEVICE);
        NAMED(CL_INVALID_GLOBAL_WORK_SIZE);
        NAMED(CL_INVALID_KERNEL);
        NAMED(CL_INVALID_KERNEL_ARGS);
        NAMED(CL_INVALID_KERNEL_NAME);
        NAMED(CL_INVALID_MEM_OBJECT);
        NAMED(CL_INVALID_OPERATION);
        NAMED(CL_INVALID_PLATFORM);
        NAMED(CL_INVALID_PROGRAM);
        NAMED(CL_INVALID_PROGRAM_EXECUTABLE);
        NAMED(CL_INVALID_VALUE);
        NAMED(CL_INVALID_WORK_GROUP_SIZE);
        NAMED(CL_INVALID_WORK_ITEM_SIZE);
        NAMED(CL_MAP_FAILURE);
        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        NAMED(CL_OUT_OF_HOST_MEMORY);
        NAMED(CL_OUT_OF_RESOURCES);
    default:
        return "an error";
    }
}

bool opencl_succeeded(const char *call, cl_int result, char problem[PROBLEM_SIZE])
{
    return result == CL_SUCCESS ||
           explain(problem, "%s failed with %s (%d)", call, code_name(result), (int)result);
}

bool opencl_get_platforms(cl_platform_id platforms[MOST_PLATFORMS], cl_uint *count,
                          char problem[PROBLEM_SIZE])
{
    cl_uint all = 0;
    cl_int result = opencl.clGetPlatformIDs(MOST_PLATFORMS, platforms, &all);
    *count = result != CL_SUCCESS ? 0 : all < MOST_PLATFORMS ? all : MOST_PLATFORMS;
    return result == CL_PLATFORM_NOT_FOUND_KHR ||
           opencl_succeeded("clGetPlatformIDs", result, problem);
}

bool opencl_get_devices(cl_platform_id platform, cl_device_id devices[MOST_CARDS], cl_uint *count,
                        char problem[PROBLEM_SIZE])
{
    cl_uint all = 0;
    cl_int result = opencl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_CARDS, devices, &all);
    *count = result != CL_SUCCESS ? 0 : all < MOST_CARDS ? all : MOST_CARDS;
    return result == CL_DEVICE_NOT_FOUND || opencl_succeeded("clGetDeviceIDs", result, problem);
}

char *opencl_get_text(cl_device_id device, cl_device_info what, char problem[PROBLEM_SIZE])
{
    size_t size = 0;
    char *text = NULL;
    cl_int result = opencl.clGetDeviceInfo(device, what, 0, NULL, &size);
    if (result == CL_SUCCESS) {
        text = calloc(size + 1, 1);
        result =
            text ? opencl.clGetDeviceInfo(device, what, size, text, NULL) : CL_OUT_OF_HOST_MEMORY;
    }
    if (opencl_succeeded("clGetDeviceInfo", result, problem))
        return text;
    free(text);
    return NULL;
}

bool opencl_get_name(cl_device_id device, char name[CARD_NAME_SIZE], char problem[PROBLEM_SIZE])
{
    char *text = opencl_get_text(device, CL_DEVICE_NAME, problem);
    if (!text)
        return false;
    for (size_t length = strlen(text); length > 0 && text[length - 1] == ' ';)
        text[--length] = '\0';
    snprintf(name, CARD_NAME_SIZE, "%s", text + strspn(text, " "));
    free(text);
    return true;
}
